"""The open questions about a table: ambiguities that only the user can settle, with answers.

Each `Answer` holds a button's label, its edit to the document, and the matching option.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from model.document import columns, shaping
from model.document.document import Document
from model.document.doses import dose_question
from model.document.row_marks import RowMarks
from model.document.rows import RowReader
from model.meaning import storage
from model.meaning.axes import study_time
from model.meaning.evidence import LOOKED_AT, distinct_labels, labels_among, top_rows
from model.meaning.families import Across, side_by_side, what_runs_across
from model.meaning.labels import SampleKind, kind_in, labels_in_use, sample_kind, stem
from model.meaning.proposal import names_concentration
from model.meaning.questions import Answer, OpenQuestion, Setting, Unsettled
from model.meaning.series import dividing_column
from model.parsing.times import is_start
from model.refusal import Refusal
from model.stats.curves.named import NAMED_CURVES
from model.support.arrays import Ints
from model.support.i18n import N_, _
from model.table import Column, Table
from model.table.roles import Role
from model.table.table import Filter

MOST_CHOICES = 6
"""The most series or storage conditions that get an answer button each."""

TableQuestion = OpenQuestion[Document]
TableAnswer = Answer[Document]
Asked = TypeVar("Asked", bound=TableQuestion)

_READ_BY_JOBS = Role.BATCH, Role.CONDITION, Role.DILUTION, Role.LEVEL, Role.SAMPLE_TYPE
_KINDS = {
    SampleKind.STANDARD: N_("Standards"),
    SampleKind.QC: N_("QCs"),
    SampleKind.UNKNOWN: N_("Unknowns"),
    SampleKind.BLANK: N_("Blanks"),
}
_ACROSS = {
    Across.TIME_POINTS: N_("The columns {names} look like time points across the top."),
    Across.CONDITIONS: N_("The columns {names} look like storage conditions side by side."),
    Across.VALUES_OF_X: N_("The columns {names} look like values of x across the top."),
    Across.REPLICATES: N_("The columns {names} look like replicates or batches side by side."),
}


@dataclass(frozen=True)
class ConditionsQuestion(TableQuestion):
    """The open question of which storage condition to fit."""

    conditions: Sequence[Filter] = ()
    """A row filter for each storage condition; empty unless each can be analysed separately."""


def with_answers(question: Asked, *answers: TableAnswer) -> Asked:
    return replace(question, answers=[*question.answers, *answers])


def only(label: str, column: Column, values: Sequence[str]) -> TableAnswer:
    """The answer that keeps only the rows with these `values` in `column`."""
    setting = Setting("where", tuple(f"{column.name}={value}" for value in values))
    return Answer(label, partial(shaping.only_where, key=column.key, labels=values), setting)


def no_difference(column: Column) -> TableAnswer:
    """The answer that ignores `column`, by giving it the role of a note."""
    change = partial(columns.with_role, key=column.key, role=Role.NOTE)
    return Answer(_("It makes no difference"), change, Setting("ignore", (column.name,)))


def fit_for_each(column: Column) -> TableAnswer:
    change = partial(columns.with_fit_for_each, key=column.key)
    return Answer(_("A fit for each"), change, Setting("by", (column.name,)))


def stack(family: Sequence[Column]) -> TableAnswer:
    change = partial(shaping.stacked, keys=[column.key for column in family])
    return Answer(_("Stack them"), change, Setting("stack", tuple(c.name for c in family)))


def fill_down(column: Column) -> TableAnswer:
    change = partial(shaping.filled_down, keys=[column.key])
    return Answer(_("Fill from above"), change, Setting("fill-down", (column.name,)))


def leave_out(table: Table, ids: Ints) -> TableAnswer:
    rows = table.order.positions(ids[: shaping.MOST_LISTED_ROWS]) + 1
    return Answer(
        _("Leave this row out") if len(ids) == 1 else _("Leave such rows out"),
        lambda document: document.with_table(document.table.leave_out(ids)),
        Setting("leave-out", tuple(map(str, rows.tolist()))),
    )


def series_question(column: Column, labels: Sequence[str]) -> TableQuestion:
    """Ask which one of the series, the `labels` of `column`, to fit."""
    message = _("“{name}” divides the rows into separate series: {values}.")
    each = (only(_("Only {value}").format(value=v), column, [v]) for v in labels[:MOST_CHOICES])
    return OpenQuestion(
        message.format(name=column.name, values=shaping.quoted(labels)),
        [*each, no_difference(column)],
    )


def condition_question(column: Column, groups: Sequence[tuple[str, ...]]) -> ConditionsQuestion:
    """Ask which storage condition to fit. Each of `groups` holds one condition's labels."""
    message = _("“{name}” holds several storage conditions ({values}), which must not be mixed.")
    names = [storage.condition_of(column, group).name for group in groups]
    labels = (_("Only {value}").format(value=name) for name in names[:MOST_CHOICES])
    return ConditionsQuestion(
        message.format(name=column.name, values=shaping.quoted(names)),
        [only(label, column, group) for label, group in zip(labels, groups, strict=False)],
        conditions=[Filter(column.key, group) for group in groups],
    )


def _side_by_side(document: Document) -> Iterator[TableQuestion]:
    """Ask whether to stack side-by-side columns, if y is only a guess at one of them."""
    table, spec = document.table, document.spec
    if spec.y is None or "y" not in document.guessed:
        return
    family, y = side_by_side(table, spec.predictors), table.column(spec.y.columns[0])
    if y in family:
        message = _(_ACROSS[what_runs_across(table, family)])
        alone = Answer[Document](
            _("Only {value}").format(value=y.name),
            lambda document: document.confirming("y"),
            Setting("y", (y.name,)),
        )
        names = shaping.quoted([column.name for column in family])
        yield OpenQuestion(message.format(names=names), [stack(family), alone])


def _x_written_once(document: Document, ids: Ints) -> Iterator[TableQuestion]:
    """Ask whether to fill x down, if it is written only beside the first of its replicates."""
    table, key, y = document.table, document.plotted, document.spec.y
    if key is None or y is None:
        return
    column, ids = table.column(key), ids[np.isfinite(table.column(y.columns[0]).numbers(ids))]
    if not np.isnan(column.numbers(ids)).any():
        return
    marks = RowMarks(table, document.spec)
    ids = ids[~(marks.other_samples(ids) | marks.declared_unknowns(ids))]
    blank = column.labels(ids) == ""
    gaps = np.diff(np.flatnonzero(~blank))
    if len(gaps) > 1 and gaps.min() > 1 and not blank[0]:
        message = _("“{name}” seems to be written once for each group of replicates.")
        answers = [fill_down(column), leave_out(table, ids[blank])]
        if _reads_unknowns(document) and not (marks.types or column.is_text):
            answers.append(_are_unknowns(column, marks.names(ids[blank]).tolist()))
        yield OpenQuestion(message.format(name=column.name), answers)


def _mixed_conditions(document: Document, column: Column, ids: Ints) -> TableQuestion | None:
    """Ask which storage condition to fit, if `column` mixes several and x is a time. Outside a
    stability study a name is not enough: Condition may be a treatment, Temperature the weather."""
    table = document.table
    if not any(table.column(key).role is Role.TIME for key in document.spec.predictors):
        return None
    labels = labels_among(column, ids)
    groups = [group for group in storage.conditions(column, labels) if not is_start(group[0])]
    written_out = sum(bool(storage.condition_in(group[0])) for group in groups) > 1
    if not (1 < len(groups) <= MOST_CHOICES and (written_out or study_time(table))):
        return None
    return with_answers(condition_question(column, groups), no_difference(column))


def _mixed_series(document: Document, column: Column, ids: Ints) -> TableQuestion | None:
    """Ask which series to fit, if `column` names several tests or analytes that share x values."""
    table, key = document.table, document.plotted
    if key is None or column.role is not Role.SERIES:
        return None
    labels = labels_among(column, ids)
    xs = np.unique(table.column(key).numbers(ids))
    evident = len(ids) >= max(3 * len(labels), 1.5 * len(xs))
    if len(labels) < 2 or not (evident or column.role_is_chosen):
        return None
    return _fit_each_question(document, column, labels)


def _fit_each_question(document: Document, column: Column, labels: Sequence[str]) -> TableQuestion:
    question = series_question(column, labels)
    if document.spec.by is not None:
        return question
    return replace(question, answers=[fit_for_each(column), *question.answers])


def evident_series(document: Document) -> TableQuestion | None:
    """Ask which series to fit, if a column's groups clearly follow different curves in one x."""
    table, spec = document.table, document.spec
    if len(spec.predictors) != 1 or document.plotted is None or spec.by is not None:
        return None
    try:
        rows = RowReader(table, spec).sample(LOOKED_AT)
    except Refusal:  # The fit says what is wrong.
        return None
    taken = {*spec.columns, *(wanted.key for wanted in table.filters)}
    column = dividing_column(table, taken, rows.ids, rows.values[document.plotted], rows.y)
    if column is None:
        return None
    labels = labels_among(column, rows.ids)
    return _fit_each_question(document, column, labels)


def rows_not_to_fit(document: Document, column: Column, ids: Ints) -> TableQuestion | None:
    """Ask whether to drop the rows that a Use or Exclude column flags as unused."""
    kept = labels_in_use(column, distinct_labels(document.table, column))
    if not (kept and set(column.labels(ids).tolist()) - {"", *kept}):
        return None
    answers = [only(_("Do without them"), column, kept), no_difference(column)]
    message = _("“{name}” marks some rows as not to be used.")
    return OpenQuestion(message.format(name=column.name), answers)


def _of_kind(column: Column, labels: Sequence[str], kind: SampleKind) -> TableAnswer:
    change = partial(columns.with_sample_kinds, key=column.key, kinds=dict.fromkeys(labels, kind))
    setting = Setting("sample-type", tuple(f"{label}={kind}" for label in labels))
    return Answer(_(_KINDS[kind]), change, setting)


def _reads_unknowns(document: Document) -> bool:
    return any(job.reads_unknowns for job in document.jobs)


def _are_unknowns(x: Column, names: Sequence[str]) -> TableAnswer:
    label = _("It is an unknown") if len(names) == 1 else _("Such rows are unknowns")
    return replace(_of_kind(x, [*dict.fromkeys(names)], SampleKind.UNKNOWN), label=label)


def _unclear_samples(document: Document) -> Iterator[TableQuestion]:
    """Ask about rows with a nominal x that may be QCs, which check the curve and are not fitted."""
    table, key, ids = document.table, document.plotted, top_rows(document.table)
    if key is None:
        return
    marks = RowMarks(table, document.spec)
    others = tuple(f for f in table.filters if table.column(f.key) is not marks.types)
    ids = ids[np.isfinite(table.column(key).numbers(ids))]
    ids = ids[~replace(table, filters=others).filtered_out(ids)]
    if types := marks.types:
        # A filter that keeps a label has already said that it is to be fitted.
        kept = {label for f in table.filters if f.key == types.key for label in f.labels}
        labels = dict.fromkeys(types.labels(ids).tolist())
        if unclear := [own for own in labels if own not in kept and not kind_in(types, own)]:
            alike = [label for label in unclear if stem(label) == stem(unclear[0])]
            message = _("What are the rows that have a value of “{x}”, and {values} in “{name}”?")
            values = shaping.quoted(alike) if any(alike) else _("nothing")
            yield OpenQuestion(
                message.format(x=table.column(key).name, values=values, name=types.name),
                [_of_kind(types, alike, kind) for kind in _KINDS],
            )
    elif not columns.column_with_role(table, Role.SAMPLE_TYPE):
        texts = [c for c in table.columns if c.is_text and c.key not in document.spec.columns]
        for column in texts:
            in_lab = names_concentration(table.column(key).name)
            if column.role is Role.SAMPLE_NAME or (in_lab and column.role is not Role.NOTE):
                yield from _named_as_qcs(column, [*dict.fromkeys(column.labels(ids).tolist())])


def _named_as_qcs(column: Column, labels: Sequence[str]) -> Iterator[TableQuestion]:
    qcs = [label for label in labels if sample_kind(label) is SampleKind.QC]
    if 0 < len(qcs) < len(labels):
        message = _("“{name}” names some rows as QCs: {values}.")
        change = partial(columns.with_role, key=column.key, role=Role.SAMPLE_TYPE)
        setting = Setting("role", (f"{column.name}={Role.SAMPLE_TYPE}",))
        yield OpenQuestion(
            message.format(name=column.name, values=shaping.quoted(qcs)),
            [Answer(_("Do not fit them"), change, setting), no_difference(column)],
        )


def _unread_standards(document: Document) -> Iterator[TableQuestion]:
    """In a calibration, ask about rows that seem to be standards but have no number for x, since
    the run would otherwise be judged without them."""
    table, key, y = document.table, document.plotted, document.spec.y
    if key is None or y is None or not _reads_unknowns(document):
        return
    marks, x = RowMarks(table, document.spec), table.column(key)
    ids = table.order.ids[marks.unread_standards(table.order.ids)]
    aside = table.left_out.holds(ids) | table.filtered_out(ids) | marks.unused(ids)
    ids = ids[~aside & (table.column(y.columns[0]).labels(ids) != "")]
    if not len(ids):
        return
    message = _("Row {row} seems to be a standard, but “{name}” is blank.")
    if text := x.labels(ids[:1])[0]:
        message = _("Row {row} may be a standard, but “{text}” in “{name}” is not a number.")
    row = int(table.order.positions(ids[:1])[0]) + 1
    names, in_series = marks.names(ids), marks.among_standards(ids)
    answers = [leave_out(table, ids[names == names[0]])]
    is_typed = marks.types and kind_in(marks.types, marks.types.labels(ids[:1])[0])
    if in_series[0] or (text and not is_typed):
        # One answer declares all the rows that are doubted for one reason, such as 1A and 2A.
        alike = [label for label in labels_among(x, ids) if stem(label) == stem(text)]
        answers.append(_are_unknowns(x, names[in_series].tolist() if in_series[0] else alike))
    message = message.format(row=row, text=text, name=x.name)
    yield OpenQuestion(message, answers, cell=(int(ids[0]), key))


def table_questions(document: Document) -> Iterator[TableQuestion]:
    """The open questions about the table's layout, without whose answers a fit may mislead."""
    table = document.table
    ids = top_rows(table)
    ids = ids[~(table.left_out.holds(ids) | table.filtered_out(ids))]
    yield from _side_by_side(document)
    yield from _x_written_once(document, ids)
    taken = {*document.spec.columns, *(wanted.key for wanted in table.filters)}
    others = [c for c in table.columns if c.key not in taken and c.role is not Role.NOTE]
    others = [column for column in others if column.is_text or column.role is not Role.NONE]
    for mixed in _mixed_conditions, _mixed_series:
        yield from filter(None, (mixed(document, column, ids) for column in others))
    yield from _unclear_samples(document)
    yield from _unread_standards(document)
    # A line through several series is still a trend, so there they are only a finding.
    if document.spec.kind in NAMED_CURVES or document.spec.option("formula", ""):
        yield from filter(None, [evident_series(document)])
    yield from filter(None, [dose_question(table, document.spec)])


def reading_questions(document: Document) -> Iterator[OpenQuestion[Any]]:
    """The open questions from reading the file that concern a column in use."""
    used = {*document.spec.columns, *(wanted.key for wanted in document.table.filters)}
    used.update(c.key for c in document.table.columns if c.role in _READ_BY_JOBS)
    asked = document.source.questions if document.source else ()
    lacks_axis = not (document.spec.y and document.spec.xs)  # An answer may give it one.
    return (question for question in asked if lacks_axis or question.bears_on(used))


def open_questions(document: Document) -> Iterator[OpenQuestion[Any]]:
    """Every open question that bears on the fit, with those from reading the file first."""
    yield from reading_questions(document)
    yield from table_questions(document)


def require_settled(document: Document) -> None:
    """Raise `Unsettled` if a question is open, since no verdict or report may be given then."""
    for question in open_questions(document):
        raise Unsettled(question)
