"""Rejecting the standards that fail, and setting anchor points, which are fitted but not judged."""

from collections.abc import Sequence

import numpy as np

from model.analysis.analysis import Analysis
from model.calibration.acceptance import accept
from model.calibration.levels import are_anchors, at_level
from model.calibration.read_back import read_back
from model.calibration.run import Run
from model.calibration.settings import CalibrationSettings, criteria_of
from model.document.document import Document
from model.document.open_questions import require_settled
from model.meaning.labels import SampleKind
from model.refusal import Refusal
from model.support.arrays import Ints
from model.support.formatting import format_exact, format_percent
from model.support.i18n import _
from model.support.progress import checkpoint
from model.table.reasons import reason_texts

MOST_STANDARDS = 1_000
"""The most standards that automatic rejection takes on, since each rejection needs a refit."""


def _reason(recovery: float, limit: float) -> str:
    if np.isnan(recovery):
        return _("Rejected: the curve does not reach this standard’s reading.")
    text = _("Rejected: read back at {recovery} of nominal while in the fit, outside ±{limit}.")
    return text.format(recovery=format_percent(recovery, 4), limit=format_percent(limit, 6))


def with_failing_rejected(document: Document) -> Document:
    """The document with failing standards left out one at a time, each with its reason.

    The standard that is furthest out, as a multiple of its limit, goes first. Refitting and
    rejecting repeat until no fitted standard fails, or the rest could not be fitted.
    """
    if (criteria := criteria_of(document)) is None:
        raise Refusal(_("Rejecting standards needs acceptance criteria."))
    require_settled(document)
    analysis = Analysis(document).finished()
    if analysis.is_grouped:
        return _rejected_in_each_group(analysis)
    if (count := len(read_back(analysis).ids)) > MOST_STANDARDS:
        message = _("Rejecting standards one by one takes at most {count:,} of them.")
        raise Refusal(message.format(count=MOST_STANDARDS))
    for done in range(count):
        checkpoint(done / count)
        result = accept(back := read_back(analysis), criteria)
        if not len(failing := np.flatnonzero(result.to_reject)):
            break
        recoveries, limits = back.recovery[failing], result.limits[back.level_of[failing]]
        worst = np.nan_to_num(np.abs(recoveries - 1) / limits, nan=np.inf).argmax()
        ids = back.ids[failing[[worst]]]
        without = analysis.document.with_table(analysis.table.leave_out(ids))
        refit = Analysis(without.with_reason(ids, _reason(recoveries[worst], limits[worst])))
        if refit.problem:
            break
        analysis = refit.finished()
    return analysis.document


def _rejected_in_each_group(analysis: Analysis) -> Document:
    document = analysis.document
    if document.spec.shared:
        raise Refusal(_("Standards cannot be rejected one by one while groups share parameters."))
    for group in map(analysis.of_group, analysis.grouped.fits):
        after = with_failing_rejected(group.document)
        new = np.setdiff1d(after.table.left_out.ids(), group.table.left_out.ids())
        for ids, text in zip(
            group.group.ids[new, None], reason_texts(after.reasons, new), strict=True
        ):
            document = document.with_table(document.table.leave_out(ids)).with_reason(ids, text)
    return document


def rejected(analysis: Analysis) -> Ints:
    """The indices, in `ReadBack`'s arrays, of the standards left out or marked not to be used."""
    back = read_back(analysis)
    aside = Run(analysis.document).set_aside(back.ids)
    return np.flatnonzero(aside & back.is_standard & ~back.is_lost)


def with_anchors(document: Document, anchors: Sequence[float]) -> Document:
    run = Run(document)
    x = run.nominal[run.judged(SampleKind.STANDARD)]
    beyond = x[are_anchors(x, anchors)]
    for level in anchors:
        if not at_level(beyond, level).any():
            message = _(
                "{x} cannot be an anchor point, which is a level of the standards "
                "below or above all that are judged."
            )
            raise Refusal(message.format(x=format_exact(level)))
    return CalibrationSettings.update(document, anchors=tuple(sorted(set(anchors))))
