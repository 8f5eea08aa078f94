"""Whether the x of a dose–response curve holds doses, or their logarithms."""

import math
from functools import partial

import numpy as np

from model.document.document import Document
from model.document.rows import RowReader
from model.document.spec import DOSES, ModelSpec
from model.meaning.proposal import names_logarithm
from model.meaning.questions import Answer, OpenQuestion, Setting
from model.refusal import Refusal
from model.stats.curves.named import NAMED_CURVES
from model.support.i18n import _
from model.table import Table

BASES = {"log10": 10.0, "ln": math.e, "log2": 2.0, "plain": None}
"""The base of the logarithm for each scale that doses may be on; None for plain doses."""


def base_of(spec: ModelSpec) -> float | None:
    """The base of the logarithms that x holds; None for plain doses."""
    return BASES.get(str(spec.option(DOSES, "")))


def rows_below_zero(table: Table, spec: ModelSpec) -> int:
    """How many rows could be fitted but for their negative x."""
    below = table.column(spec.predictors[0]).numbers(slice(0, table.id_count)) < 0
    if not below.any():
        return 0
    unbounded = RowReader(table, spec.weighted(None))
    return int(np.count_nonzero(unbounded.read(np.flatnonzero(below)).usable))


def with_doses(document: Document, scale: str) -> Document:
    """Record whether x holds plain doses or their logarithms. `scale` is a key of `BASES`."""
    return document.with_spec(document.spec.with_option(DOSES, scale))


def dose_question(
    table: Table, spec: ModelSpec, heed_name: bool = True
) -> OpenQuestion[Document] | None:
    """Ask whether x holds log doses, if its name says so or at least two rows have a negative x. A
    single negative x is taken for an outlier."""
    curve = NAMED_CURVES.get(spec.kind)
    if not (curve and curve.takes_doses and spec.xs) or spec.option(DOSES, ""):
        return None
    try:
        below = rows_below_zero(table, spec)
    except Refusal:  # The fit says what is wrong.
        return None
    column = table.column(spec.predictors[0])
    if below < 2 and not (heed_name and names_logarithm(column)):
        return None
    plain = _("No: leave out the rows below 0") if below else _("No: plain doses")
    labels = "log₁₀", "ln", "log₂", plain
    answers = [
        Answer(label, partial(with_doses, scale=scale), Setting(DOSES, (scale,)))
        for label, scale in zip(labels, BASES, strict=True)
    ]
    message = _("“{name}” may hold the logarithms of the doses. If it does, which logarithm?")
    return OpenQuestion(message.format(name=column.name), answers)
