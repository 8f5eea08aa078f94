"""Detect evident mistakes in a study's limits, and offer the limits that were probably meant."""

from decimal import Decimal
from functools import partial

from model.document.document import Document
from model.meaning.questions import Answer, OpenQuestion, Unsettled
from model.stability.settings import Limits, limits_text, with_limits
from model.stability.slips import on_scale
from model.support.arrays import Floats
from model.support.i18n import _

_MOST_PLACES = 3
"""The furthest that a decimal point is taken to have slipped, as from mg to µg."""


def _answer(label: str, limits: Limits) -> Answer[Document]:
    return Answer(label, partial(with_limits, limits=limits))


def _suits(limit: float, results: Floats) -> bool:
    return bool(on_scale(results, limit).mean() > 0.5)


def _rescaled(limits: Limits, results: Floats) -> Limits:
    """The limits, each with its decimal point moved if that brings it near most of the results."""

    def rescaled(limit: float) -> float:
        places = range(-_MOST_PLACES, _MOST_PLACES + 1)
        moved = (float(Decimal(str(limit)).scaleb(place)) for place in places)
        return next((each for each in moved if _suits(each, results)), limit)

    return Limits(*(limit and rescaled(limit) for limit in (limits.lower, limits.upper)))


def _scale_question(given: Limits, meant: Limits) -> OpenQuestion[Document]:
    text = _("The limits ({given}) are not on the scale of the results. Did you mean {meant}?")
    message = text.format(given=limits_text(given), meant=limits_text(meant))
    return OpenQuestion(message, [_answer(_("Use {name}").format(name=limits_text(meant)), meant)])


def require_ordered(limits: Limits) -> None:
    if limits.lower is not None and limits.upper is not None and limits.lower >= limits.upper:
        swap = [_answer(_("Swap them"), limits.swapped)] if limits.lower > limits.upper else []
        raise Unsettled(OpenQuestion(_("The lower limit must be below the upper limit."), swap))


def require_no_fraction(limits: Limits, results: Floats) -> None:
    """Refuse a lower limit that is a fraction, such as 0.95, for results in per cent. It would
    never be met, and so give the longest shelf life that is allowed."""
    if limits.lower and 0 < limits.lower < 1 and _suits(100 * limits.lower, results):
        raise Unsettled(_scale_question(limits, _rescaled(limits, results)))


def doubt_about(limits: Limits, times: Floats, results: Floats) -> OpenQuestion[Document] | None:
    """A question about limits that look mistaken but may be right, and so stop no result.

    An upper limit far above the results raises no doubt, since that is usual for impurities.
    """
    starts, meant = results[times == times.min()], _rescaled(limits, results)
    fails_at_once = limits.exclude(starts).all()
    if (fails_at_once or meant.lower != limits.lower) and not meant.exclude(starts).all():
        return _scale_question(limits, meant)
    if not fails_at_once:
        return None
    label = _("Make it the upper limit") if limits.upper is None else _("Make it the lower limit")
    answers = [_answer(label, limits.swapped)] if len(limits.given) == 1 else []
    text = _("Every first result is already outside the limits ({given}). Are the limits right?")
    return OpenQuestion(text.format(given=limits_text(limits)), answers)
