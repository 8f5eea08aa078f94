"""Questions that a student answers by changing the model."""

import numpy as np

from model.analysis.analysis import Analysis
from model.document.document import Document
from model.teaching.homework.assignment import HomeworkQuestion, MarkingRule


def recorded(question: HomeworkQuestion, work: Document, dealt: Document) -> str:
    """What a hand-in keeps of the student's model: its degree, or the rows newly left out."""
    if question.kind == "degree":
        return str(work.spec.degree)
    ids = np.arange(dealt.table.id_count)
    gone = (work.table.left_out.holds(ids) | work.table.absent(ids)) & ~dealt.table.left_out.holds(
        ids
    )
    return ", ".join(map(str, ids[gone] + 1))


def right_records(question: HomeworkQuestion, rule: MarkingRule, dealt: Analysis) -> list[str]:
    """Each right answer, written as a hand-in keeps it. Several rows may tie as the outlier."""
    if question.kind == "degree":
        return [str(rule.right_choice)]
    results, table = dealt.all_results, dealt.table
    sizes = np.nan_to_num(np.abs(results.measured_residuals))
    sizes[table.left_out.ids()] = 0
    return [str(row + 1) for row in np.flatnonzero(np.isclose(sizes, sizes.max(), atol=0))]
