"""Check a study's limits against its results, and offer the limits that were probably meant."""

from decimal import Decimal
from functools import partial
from typing import NamedTuple

import numpy as np

from model.document.document import Document
from model.meaning.questions import Answer, OpenQuestion, Unsettled
from model.stability.settings import Limits, limits_text, with_limits
from model.stability.slips import on_scale
from model.support.arrays import Floats
from model.support.i18n import _

_MOST_PLACES = 3
"""The furthest that a decimal point is taken to have slipped, as from mg to µg."""
_FAR = 5
"""A limit that differs from the results by more than this factor is off their scale."""
_FAR_ABOVE_IMPURITY = 100
"""Replaces `_FAR` above results that have no lower limit: impurities are often far below theirs."""


class Course(NamedTuple):
    """How one attribute's results run over time, in the units of its limits."""

    values: Floats
    starts: Floats
    """The results at the first time point."""
    direction: int
    """1 if the results rise significantly with time, −1 if they fall significantly, else 0."""


def _suits(limit: float, values: Floats) -> bool:
    return bool(on_scale(values, limit).mean() > 0.5)


def _rescaled(limits: Limits, values: Floats) -> Limits:
    """The limits, each with its decimal point moved if that brings it near most of the values."""

    def rescaled(limit: float) -> float:
        places = range(-_MOST_PLACES, _MOST_PLACES + 1)
        moved = (float(Decimal(str(limit)).scaleb(place)) for place in places)
        return next((each for each in moved if _suits(each, values)), limit)

    return Limits(*(limit and rescaled(limit) for limit in (limits.lower, limits.upper)))


def _is_fraction(limits: Limits, values: Floats) -> bool:
    """Whether the lower limit is a fraction, such as 0.95, for values in per cent."""
    return bool(limits.lower and 0 < limits.lower < 1 and _suits(100 * limits.lower, values))


def _is_off_scale(limits: Limits, values: Floats) -> bool:
    """Whether a limit is many times larger or smaller than the values, and further from their
    median than their interquartile range. Zero is on every scale."""
    low, median, high = np.percentile(values, [25, 50, 75])
    largest = np.abs(values).max() * (_FAR if limits.lower else _FAR_ABOVE_IMPURITY)
    return bool(largest) and any(
        not abs(median) / _FAR <= abs(limit) <= largest and abs(limit - median) > high - low
        for limit in limits.given
        if limit
    )


def _is_disordered(limits: Limits) -> bool:
    return limits.lower is not None and limits.upper is not None and limits.lower >= limits.upper


def _flaw(limits: Limits, course: Course) -> str:
    """Why the limits look mistaken; empty if the results start inside them, are on their scale,
    and do not head for a side that has no limit."""
    if _is_disordered(limits):
        text = _("The lower limit must be below the upper limit.")
    elif _is_fraction(limits, course.values) or _is_off_scale(limits, course.values):
        text = _("The limits ({given}) are not on the scale of the results.")
    elif limits.exclude(course.starts).all():
        text = _("Every first result is already outside the limits ({given}).")
    elif course.direction < 0 and limits.lower is None:
        text = _("The results fall, but have no lower limit, so the shelf life ignores their fall.")
    elif course.direction > 0 and limits.upper is None:
        text = _("The results rise, but have no upper limit, so the shelf life ignores their rise.")
    else:
        return ""
    return text.format(given=limits_text(limits))


def doubt_about(limits: Limits, course: Course) -> OpenQuestion[Document] | None:
    """A question about limits that look mistaken. It offers them rescaled or swapped, but only if
    that leaves nothing to doubt."""
    if not (flaw := _flaw(limits, course)):
        return None
    for meant in _rescaled(limits, course.values), limits.swapped:
        if not _flaw(meant, course):
            name = limits_text(meant)
            use = Answer(_("Use {name}").format(name=name), partial(with_limits, limits=meant))
            return OpenQuestion(f"{flaw} {_('Did you mean {meant}?').format(meant=name)}", [use])
    return OpenQuestion(flaw, [])


def require_possible(limits: Limits, course: Course) -> None:
    """Refuse limits that cannot be meant. Other doubtful limits may be right, so stop no result."""
    is_impossible = _is_disordered(limits) or _is_fraction(limits, course.values)
    if is_impossible and (doubt := doubt_about(limits, course)):
        raise Unsettled(doubt)
