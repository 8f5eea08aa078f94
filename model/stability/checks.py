"""The open questions that the user must settle before a table can give a shelf life."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from model.document import open_questions as asking
from model.document import shaping
from model.document.document import Document
from model.document.open_questions import TableQuestion, with_answers
from model.meaning import storage
from model.meaning.axes import may_be_result
from model.meaning.families import are_alike, side_by_side
from model.meaning.labels import names_a_repeat
from model.meaning.questions import Answer, OpenQuestion, Setting
from model.meaning.vocabulary import starts_with
from model.stability import slips
from model.stability.columns import batch_key, condition_groups, prepared, with_batch, with_response
from model.stability.settings import Limits, StabilitySettings, limits_of
from model.stats import batch_lines
from model.support.arrays import Ints, Texts
from model.support.i18n import _
from model.support.lazy import lazy
from model.table import Column, Table
from model.table.column import label_key
from model.table.roles import Role
from model.table.text_rule import BelowLimit, TextRule, is_below_limit

MOST_RESPONSES = 12
SERIES_LEVEL = 0.001
"""The significance level at which a column's groups count as following different lines."""
_SPREADSHEET_ERROR = re.compile(r"#|Err:")


def keeping_conditions_apart(document: Document) -> Document:
    """The document set to give each storage condition a separate result."""
    setup = StabilitySettings.of(document)
    return StabilitySettings.update(document, condition=setup.condition or "")


def may_hide_a_failure(text: str, limits: Limits) -> bool:
    """Whether a non-numeric result, such as OOS or 94.8 / 95.3, could be out of specification."""
    if is_below_limit(text):  # Under a lower limit, that is a failure.
        return limits.lower is not None and TextRule(BelowLimit.LIMIT).number(text) <= limits.lower
    doubtful = any(map(str.isdigit, text)) or starts_with(text, "failing_result")
    return doubtful and not _SPREADSHEET_ERROR.match(text)


def _stack_as_response(document: Document, keys: list[int]) -> Document:
    return prepared(shaping.stacked(with_response(document, keys[-1]), keys))


@dataclass(frozen=True, eq=False)
class Checks:
    """Finds the open questions about a study's table."""

    document: Document
    table: Table
    time: Column
    ids: Ints
    """The ids of the rows that are neither filtered nor left out, and hold no limits."""

    @property
    def _responses(self) -> list[Column]:
        assert self.document.spec.y is not None
        return [self.table.column(key) for key in self.document.spec.y.columns]

    @property
    def _others(self) -> list[Column]:
        taken = self.time.key, *(column.key for column in self._responses)
        return [c for c in self.table.columns if c.key not in taken and c.origin is None]

    @lazy
    def _batch(self) -> int | None:
        return batch_key(self.document)

    def _with_results(self, ids: Ints) -> Ints:
        return ids[np.isfinite(self._responses[0].numbers(ids))]

    @lazy
    def _measured(self) -> Ints:
        return self._with_results(self.ids)

    @lazy
    def _batch_numbers(self) -> Ints:
        return _numbered(self.batches(self._measured))[1]

    def batches(self, ids: Ints) -> Texts:
        """Each row's batch. “Lot A” and “LOT A” are one batch, under the spelling that comes
        first."""
        if (key := self._batch) is None:
            return np.full(len(ids), "", object)
        labels = self.table.column(key).labels(ids)
        first: dict[str, str] = {}
        for label in dict.fromkeys(labels.tolist()):
            first.setdefault(label_key(label), label)
        same = {label: first[label_key(label)] for label in set(labels.tolist())}
        return np.array([same[label] for label in labels.tolist()], object)

    def questions(self) -> Iterator[OpenQuestion[Any]]:
        yield from asking.reading_questions(self.document)
        yield from self._which_response()
        yield from self._blank_labels()
        yield from self._conditions()
        yield from self._rows_marked_unused()
        yield from self._unreadable_times()
        yield from self._other_series()
        yield from self._unreadable_results()
        yield from self._slips()

    def _which_response(self) -> Iterator[TableQuestion]:
        y, family = self._responses[0], side_by_side(self.table, (self.time.key,))
        across = self.time in family
        if "y" not in self.document.guessed and not across:
            return
        filtered = [wanted.key for wanted in self.table.filters]
        rivals = [
            column
            for column in self._others
            if may_be_result(column)
            and column.key not in filtered
            and self._varies_within_a_batch(column)
        ]
        if not (rivals or across):
            return
        possible = family if across else [c for c in self.table.columns if c in rivals or c is y]
        answers = [
            Answer(c.name, partial(with_response, key=c.key), Setting("y", (c.name,)))
            for c in ([] if across else possible[:MOST_RESPONSES])
        ]
        if stackable := family or (are_alike(self.table, possible) and possible):
            change = partial(_stack_as_response, keys=[column.key for column in stackable])
            answers.insert(0, replace(asking.stack(stackable), apply=change))
        message = _("Several columns could hold the results: {names}.")
        names = shaping.quoted([column.name for column in possible])
        yield OpenQuestion(message.format(names=names), answers)

    def _varies_within_a_batch(self, column: Column) -> bool:
        """Whether the column varies within a batch, as a result does but a batch size does not."""
        numbers = column.numbers(self.ids)
        known = np.isfinite(numbers)
        if not known.any():
            return False
        batches = _numbered(self.batches(self.ids[known]))[1]
        return bool(_distinct_within(batches, _numbered(numbers[known])[1]).max() > 1)

    def _blank_labels(self) -> Iterator[TableQuestion]:
        """Ask about results with a blank batch or condition, as merged cells leave in a CSV."""
        table, batch = self.table, self._batch
        every = self._with_results(table.order.ids[~table.left_out.holds(table.order.ids)])
        filtered = [wanted.key for wanted in table.filters]
        for column in self._others:
            if not (column.key == batch or column.is_text or column.role is Role.CONDITION):
                continue
            ids = every if column.key in filtered else self._measured
            labels = column.labels(ids)
            blank = shaping.are_gaps(labels)
            if column.key != batch:
                known = [*dict.fromkeys(labels[~blank].tolist())]
                count = len(storage.conditions(column, known))
                matters = count > 1 or (count and column.key in filtered)
                if column.role is Role.NOTE or not matters:
                    continue
                blank &= self.time.numbers(ids) != 0
            if blank.any() and not blank.all():
                yield self._fill_question(column, ids[blank])

    def _fill_question(self, column: Column, ids: Ints) -> TableQuestion:
        message = _("Row {row} has a result but nothing in “{name}”, so its place is unknown.")
        return OpenQuestion(
            message.format(row=self._number(ids[0]), name=column.name),
            [asking.fill_down(column), asking.leave_out(self.table, ids)],
            cell=(int(ids[0]), column.key),
        )

    def _number(self, row: int) -> int:
        return self.table.order.position(row) + 1

    @lazy
    def _condition_groups(self) -> list[tuple[Column, list[tuple[str, ...]]]]:
        """Each column that holds storage conditions, with its labels grouped by condition."""
        at_start = self.time.numbers(self._measured) == 0
        found = [(c, condition_groups(c, self._measured, at_start)) for c in self._others]
        return [(c, groups) for c, groups in found if groups]

    @property
    def condition(self) -> storage.Condition:
        """The storage condition of all the rows. Valid once no open question remains."""
        parts = [
            storage.condition_of(column, groups[0])
            for column, groups in self._condition_groups
            if len(groups) == 1
        ]
        return storage.Condition.joined(parts or [storage.condition_in_heading(self._responses[0])])

    def _conditions(self) -> Iterator[TableQuestion]:
        kept_apart = StabilitySettings.of(self.document).condition is not None
        each = Answer(_("A result for each"), keeping_conditions_apart, Setting("each-condition"))
        for column, groups in self._condition_groups:
            if len(groups) < 2:
                continue
            question = with_answers(asking.condition_question(column, groups), each)
            spelt_out = sum(bool(storage.condition_in(group[0])) for group in groups) > 1
            if spelt_out or kept_apart or not column.is_text:
                yield question
            else:  # Only the column's name says that these are storage conditions.
                yield replace(with_answers(question, asking.no_difference(column)), conditions=())

    def _rows_marked_unused(self) -> Iterator[TableQuestion]:
        marks = (c for c in self._others if c.role in (Role.USE, Role.EXCLUDE))
        return filter(
            None, (asking.rows_not_to_fit(self.document, c, self._measured) for c in marks)
        )

    def _other_series(self) -> Iterator[TableQuestion]:
        """Ask about columns that split the rows into time series, such as packs or strengths."""
        ids = self._measured
        for column in self._others:
            if column.key == self._batch or column.role is Role.NOTE:
                continue
            declared = column.role is Role.SERIES
            if not (declared or column.is_text) and np.nansum(column.numbers(ids) % 1):
                continue
            names, codes = _numbered(column.labels(ids))
            if not 1 < len(names) <= len(ids) / 2 or all(map(names_a_repeat, names)):
                continue
            if column.role is Role.CONDITION and not storage.name_batches_too(column, names):
                continue
            through_time = _distinct_within(codes, _numbered(self.time.numbers(ids))[1]) > 1
            if through_time.mean() <= 0.75 or through_time.sum() < 2:
                continue
            declared = declared and all(names)
            if declared or self._share_time_points(column, codes) or self._differ(codes):
                yield self._series_question(column, [name for name in names if name])

    def _share_time_points(self, column: Column, codes: Ints) -> bool:
        """Whether the column's groups occur together at the same time points of a batch. Numeric
        groups must also be balanced, or the column is just another measured result."""
        times = _numbered(self.time.numbers(self._measured))[1]
        points = _numbered(self._batch_numbers * len(times) + times)[1]
        counts = np.unique(points * len(codes) + codes, return_counts=True)[1]
        even = not np.ptp(counts) and codes.max() < np.bincount(points).max()
        return bool(
            (_distinct_within(points, codes) > 1).mean() > 0.25 and (column.is_text or even)
        )

    def _differ(self, codes: Ints) -> bool:
        """Whether an F test finds different lines for the groups in `codes`, within batches."""
        x, y = self.time.numbers(self._measured), self._responses[0].numbers(self._measured)
        series = _numbered(self._batch_numbers * len(codes) + codes)[1]
        kept = (_distinct_within(series, _numbered(x)[1]) > 1)[series]
        if not kept.any():
            return False
        together, apart = (
            batch_lines.pooled(x[kept], y[kept], _numbered(groups[kept])[1], common_slope=False)
            for groups in (self._batch_numbers, series)
        )
        return apart.test_against(together)[1] < SERIES_LEVEL

    def _series_question(self, column: Column, names: list[str]) -> TableQuestion:
        question = asking.series_question(column, names)
        if self._batch is not None:
            return question
        change = partial(with_batch, key=column.key)
        batches = Answer(_("They are batches"), change, Setting("batch", (column.name,)))
        return replace(question, answers=[batches, *question.answers])

    def _unread(self, column: Column, ids: Ints) -> Iterator[tuple[int, str]]:
        ids = ids[np.isnan(column.numbers(ids))]
        return zip(ids.tolist(), column.labels(ids).tolist(), strict=True)

    def _unreadable_results(self) -> Iterator[TableQuestion]:
        for column in self._responses:
            for row, text in self._unread(column, self.ids):
                if may_hide_a_failure(text, limits_of(self.document)):
                    message = _(
                        "The result in row {row}, “{text}”, cannot be read as a number, "
                        "and leaving it out could lengthen the shelf life."
                    )
                    yield self._rows_question(message, np.array([row]), column)

    def _unreadable_times(self) -> Iterator[TableQuestion]:
        unread = list(self._unread(self.time, self._measured))
        if blank := [row for row, text in unread if not text]:
            yield self._fill_question(self.time, np.array(blank))
        for row, _text in unread:
            message = _("Row {row} has a result, but its time, “{text}”, cannot be read.")
            yield self._rows_question(message, np.array([row]), self.time)

    def _slips(self) -> Iterator[TableQuestion]:
        ids, column = self._measured, self._responses[0]
        times, results = self.time.numbers(ids), column.numbers(ids)
        written = ~np.isnan(column.current.numbers(ids))  # not a stand-in for <0.05
        if (zeros := slips.unfilled(times, results, self._batch_numbers) & written).any():
            message = _("Row {row} ends its batch with a result of 0, as a test not yet done does.")
            yield self._rows_question(message, ids[zeros], column)
        # Impurities do rise tenfold from next to nothing; what has a lower limit does not.
        if limits_of(self.document).lower is not None and (far := slips.off_scale(results)).any():
            message = _("The result in row {row}, {text}, is not on the scale of the others.")
            yield self._rows_question(message, ids[far], column)
        cells = [each.labels(ids) for each in self.table.columns]
        if (twice := slips.pasted_twice(cells, results)).any():
            message = _(
                "From row {row} on, rows repeat earlier ones in every cell. If they are true "
                "repeats, number them in a column called Replicate."
            )
            yield self._rows_question(message, ids[twice], column)

    def _rows_question(self, message: str, ids: Ints, column: Column) -> TableQuestion:
        """An open question that offers to leave these rows out. The {row} and {text} of `message`
        are filled from the first row."""
        return OpenQuestion(
            message.format(row=self._number(ids[0]), text=column.labels(ids[:1]).item()),
            [asking.leave_out(self.table, ids)],
            cell=(int(ids[0]), column.key),
        )


def _numbered(values: NDArray[Any]) -> tuple[list[Any], Ints]:
    """The distinct values, sorted, and the index of each value among them."""
    distinct, places = np.unique(values, return_inverse=True)
    return distinct.tolist(), places


def _distinct_within(groups: Ints, values: Ints) -> Ints:
    """For each group, how many different values it has."""
    size = values.max() + 1
    return np.bincount(np.unique(groups * size + values) // size)
