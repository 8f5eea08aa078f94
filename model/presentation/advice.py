"""The diagnostics' findings as advice: each one's sentence, with the edits that act on it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from model.analysis.analysis import GroupAnalysis
from model.analysis.diagnostics import Diagnostics
from model.document.document import Document
from model.document.open_questions import TableAnswer, TableQuestion, fit_for_each
from model.document.weights import parse_weights
from model.meaning.questions import Answer, OpenQuestion
from model.presentation.findings import finding_texts
from model.stats.checks.base import Finding
from model.support.i18n import _


def _leaving_out(row_numbers: tuple[int, ...]) -> TableAnswer:
    def change(document: Document) -> Document:
        ids = np.sort(document.table.order.ids[np.array(row_numbers) - 1])
        return document.with_table(document.table.leave_out(ids))

    return Answer(_("Leave it out") if len(row_numbers) == 1 else _("Leave them out"), change)


def _answers(diagnostics: Diagnostics, finding: Finding) -> Iterator[TableAnswer]:
    remedies, in_group = diagnostics.remedies, isinstance(diagnostics.analysis, GroupAnalysis)
    if finding.kind == "series" and diagnostics.series and not in_group:
        yield diagnostics.series.answers[0]
    elif finding.kind == "outlier":
        yield _leaving_out(finding.rows)
    elif finding.kind == "curve":
        if remedies.groups:
            yield fit_for_each(remedies.groups)
        if degree := remedies.next_degree:
            label = _("Use degree {degree}").format(degree=degree)
            yield Answer(label, lambda d: d.with_spec(replace(d.spec, degree=degree)))
    elif finding.grows and remedies.takes_weights and remedies.weights and not remedies.is_weighted:
        weights = parse_weights(diagnostics.analysis.table, remedies.weights)
        label = _("Weight by {weights}").format(weights=remedies.weights)
        yield Answer(label, lambda d: d.with_spec(d.spec.weighted(weights)))


def finding_advice(diagnostics: Diagnostics) -> list[TableQuestion]:
    worded = zip(finding_texts(diagnostics), diagnostics.findings, strict=True)
    return [OpenQuestion(text, [*_answers(diagnostics, finding)]) for text, finding in worded]
