"""The fit as a calibration curve: standards read back through it, and its detection limits."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from model.analysis.analysis import Analysis
from model.document.document import Question
from model.document.numbers import parse_readings
from model.document.rows import RowValues
from model.files.reading import read_block
from model.refusal import Refusal
from model.support.i18n import _
from model.table import name_key

MOST_SAMPLES = 10_000
_NAMES = re.compile(
    r"^(#|no\.?|(sample|unknown|mẫu|mã)( (id|no\.?|name|số|mẫu))?|id|name|stt|tên.*)$"
)


class Standard(NamedTuple):
    row: int
    x: float
    y: float
    found: float
    recovery: float
    """found / x; NaN for a blank."""


class DetectionLimits(NamedTuple):
    detection: float
    quantitation: float
    method: str


def back_calculate(analysis: Analysis, rows: RowValues, place: int) -> Standard:
    """Read a standard as if it were unknown; of several roots, the one nearest its x."""
    profile = analysis.profile
    point = {key: rows.values[key][place] for key in profile.held}
    curve = (profile.holding(point) if len(point) > 1 else profile).curve
    assert profile.column is not None
    x, y = float(point[profile.column]), rows.y[place : place + 1]
    found = min(curve.roots(y.item()).tolist(), key=lambda root: abs(root - x), default=math.nan)
    dated = analysis.table.column(profile.column).origin is not None
    recovery = found / x if x and not dated else math.nan
    return Standard(int(rows.ids[place]), x, profile.response.measured(y).item(), found, recovery)


def detection_limits(analysis: Analysis) -> DetectionLimits | None:
    """None unless the fit is a sloping straight line with an estimate of its scatter."""
    fit, profile = analysis.fit, analysis.profile
    plain = len(fit.beta) - fit.intercept == 1 and not profile.response.transformed
    x = analysis.document.spec.xs[0].simple
    if not (plain and x and x.transform == "none" and profile.column is not None):
        return None
    if not (fit.dof and fit.coefficients[-1]):
        return None
    s = fit.residual_sd
    method = _("3.3 and 10 × s / slope, where s is the residual standard deviation (ICH Q2).")
    if analysis.document.spec.weights is not None:
        rows = analysis.reader.training(slice(0, analysis.table.id_count))
        assert rows.weights is not None
        lowest = rows.values[profile.column] == profile.ranges[profile.column][0]
        s /= math.sqrt(np.mean(rows.weights[lowest]))
        method = _(
            "3.3 and 10 × s / slope, where s is the standard deviation that the weighted fit "
            "gives for the lowest standard."
        )
    unit = s / abs(float(fit.coefficients[-1]))
    return DetectionLimits(3.3 * unit, 10 * unit, method)


def samples_from_text(
    text: str, decimal: str | None = None, ignored: Sequence[str] = ()
) -> tuple[Question, ...]:
    """A sample for each pasted row: its name, if the first column is text, then its readings.

    Rows with the same name are repeat readings of one sample. Columns headed by an `ignored`
    name, such as that of x, hold no readings.
    """
    if text.count("\n") > MOST_SAMPLES:
        raise Refusal(_("The list holds at most {count:,} samples.").format(count=MOST_SAMPLES))
    block = read_block(text, decimal)
    # Under a header that says so, numbers too can be names.
    titled = block.names is not None and _NAMES.search(name_key(block.names[0])) is not None
    columns = [c for c in block.columns if name_key(c.name) not in map(name_key, ignored)]
    named = len(columns) > 1 and (columns[0].is_text or titled)
    samples: dict[str | int, list[float]] = {}
    for row in range(block.row_count):
        cells = [column.labels(slice(row, row + 1)).item() for column in columns]
        readings = parse_readings(" ".join(cells[named:]), decimal)
        samples.setdefault(cells[0] if named and cells[0] else row, []).extend(readings)
    if not any(samples.values()):
        raise Refusal(_("Copy a list first: one sample a row, with its readings side by side."))
    return tuple(
        Question(tuple(readings), name=name if isinstance(name, str) else "")
        for name, readings in samples.items()
        if readings
    )
