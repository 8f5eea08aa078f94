"""The cautions shown with a calibration's verdict: rows that fail, and rows that are not judged."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from model.analysis.analysis import Analysis
from model.calibration.acceptance import Acceptance, QcAcceptance
from model.calibration.read_back import read_back
from model.calibration.rejection import rejected
from model.calibration.role_changes import role_change_texts
from model.calibration.run import Run
from model.calibration.settings import CalibrationSettings, anchors_of
from model.document.shaping import quoted
from model.meaning.labels import SampleKind
from model.presentation.answers import x_scale
from model.support.arrays import Ints
from model.support.formatting import short_list
from model.support.i18n import _, ngettext
from model.table.cells import union

_QC_LEVELS = 3


def _naming(analysis: Analysis, *cautions: tuple[str, Ints]) -> Iterator[str]:
    """Each caution that has rows, with the rows' numbers filled in for {rows}."""
    for text, ids in cautions:
        if len(ids):
            numbers = short_list(analysis.table.order.positions(ids) + 1)
            rows = ngettext("row {numbers}", "rows {numbers}", len(ids))
            yield text.format(rows=rows.format(numbers=numbers))


def needs_weighting(analysis: Analysis, result: Acceptance) -> bool:
    """Whether a standard at the lowest level fails in an unweighted fit."""
    is_unweighted = analysis.kind.takes_weights and not analysis.document.spec.is_weighted
    return is_unweighted and bool((result.to_reject & (read_back(analysis).level_of == 0)).any())


def _of_standards(analysis: Analysis, result: Acceptance) -> Iterator[str]:
    back, column = read_back(analysis), x_scale(analysis.profile)[0]
    unused = back.is_standard & ~back.used & ~back.is_lost
    unused[aside := rejected(analysis)] = False
    yield from _naming(
        analysis,
        (
            _("Outside the limits, and still in the fit: {rows}."),
            back.ids[result.to_reject & back.is_read],
        ),
        (
            _("Not read back, and counted as failing: {rows}."),
            back.ids[result.to_reject & ~back.is_read],
        ),
        (_("Rejected, and counted as failing: {rows}."), back.ids[aside]),
        (_("Filtered out or unreadable, and counted as failing: {rows}."), back.ids[unused]),
    )
    if needs_weighting(analysis, result):
        yield _(
            "Low standards often fail in an unweighted fit. Check the weighting before rejecting."
        )
    if back.is_anchor.any():
        anchors = "; ".join(column.show(x, 6) for x in np.unique(back.x[back.is_anchor]))
        yield _("Anchor points, fitted but not judged: {levels}.").format(levels=anchors)
    if CalibrationSettings.of(analysis.document).anchors != anchors_of(analysis.document):
        yield _("ICH M10 has no anchor points in chromatography, so every level is judged.")
    if result.range and result.curve_passed and not result.level_passes[[0, -1]].all():
        low, high = (column.show(x, 6) for x in result.range)
        text = _("An end level fails, so the accepted range is {low} to {high}.")
        yield text.format(low=low, high=high)


def _of_qcs(analysis: Analysis, result: QcAcceptance) -> Iterator[str]:
    qcs = read_back(analysis, SampleKind.QC)
    yield from _naming(
        analysis,
        (
            _("QCs that are left out, or lack a nominal value or a result, fail: {rows}."),
            qcs.ids[~qcs.is_read & ~qcs.is_lost],
        ),
        (_("QCs outside the accepted range fail: {rows}."), qcs.ids[result.outside & qcs.is_read]),
    )
    if (qcs.levels.standards > 1).sum() < _QC_LEVELS:
        yield _("ICH M10 asks for QCs at three levels, in duplicate. This run has fewer.")


def _of_the_table(analysis: Analysis) -> Iterator[str]:
    run, table = Run(analysis.document), analysis.table
    backs = (read_back(analysis, kind) for kind in (SampleKind.STANDARD, SampleKind.QC))
    if lost := sum(int((back.is_lost & ~back.is_anchor).sum()) for back in backs):
        text = ngettext(
            "{count:,} standard or QC was removed since loading, and counts as failing.",
            "{count:,} standards or QCs were removed since loading, and count as failing.",
            lost,
        )
        yield text.format(count=lost)
    counted, changes = run.counted, table.changes()
    changed = counted[np.isin(counted, union(changes.added, *changes.values.values()))]
    others = run.holds(SampleKind.UNKNOWN) | run.holds(SampleKind.BLANK)
    misnamed = run.judged(SampleKind.STANDARD) & (run.named == SampleKind.QC)
    yield from _naming(
        analysis,
        (_("Standards and QCs changed or added since loading: {rows}."), changed),
        (
            _("Not judged, though they have a nominal value: {rows}."),
            run.ids[others & (run.nominal > 0)],
        ),
        (
            _("Not judged, for want of a nominal value: {rows}."),
            run.ids[run.marks.lack_nominal(run.ids) & run.has_reading],
        ),
        (_("Named as QCs, but fitted as standards: {rows}."), run.ids[misnamed]),
    )
    if run.filters:
        whole = Run(analysis.document.with_table(replace(table, filters=())))
        if hidden := len(whole.counted) - len(counted):
            text = ngettext(
                "The filter on {names} hides {count:,} standard or QC, which is not judged.",
                "The filter on {names} hides {count:,} standards or QCs, which are not judged.",
                hidden,
            )
            names = quoted([table.column(wanted.key).name for wanted in run.filters])
            yield text.format(names=names, count=hidden)


def caution_texts(analysis: Analysis, result: Acceptance) -> list[str]:
    qcs = _of_qcs(analysis, result.qc) if result.qc else ()
    choices = role_change_texts(analysis)
    return [*choices, *_of_standards(analysis, result), *qcs, *_of_the_table(analysis)]
