"""What a stability table may leave open, and the ways to settle it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from model.analysis.study_columns import are_repeats, prepared, start_labels
from model.document import offers, roles, shaping, storage
from model.document.document import Document
from model.document.offers import Fix, Offer
from model.document.terms import Term
from model.support.arrays import Ints, Texts
from model.support.i18n import _
from model.table import Column, Table
from model.table.column import label_key
from model.table.text_rule import BelowLimit, TextRule, is_below_limit

_MAY_BE_A_RESULT = re.compile(r"\d|^(oos|fail|không đạt|out of spec)", re.IGNORECASE)
_SPREADSHEET_ERROR = re.compile(r"#|Err:")


def _settle(document: Document, key: int) -> Document:
    return replace(document, shelf_life=document.shelf_life.settling(key))


def _with_batch(document: Document, key: int) -> Document:
    return replace(document, shelf_life=replace(document.shelf_life, batch=key))


def _with_response(document: Document, key: int) -> Document:
    """The limits were typed for whichever column is meant, so they stay."""
    unasked = replace(document, spec=replace(document.spec, y=None))
    return _settle(unasked.with_spec(unasked.spec.with_y(Term.of(key))), key)


def _stack_as_response(document: Document, keys: list[int]) -> Document:
    return prepared(shaping.stacked(_with_response(document, keys[-1]), keys))


def leave_out(document: Document, ids: Ints) -> Document:
    return document.with_table(document.table.leave_out(ids))


@dataclass(frozen=True, eq=False)
class Checks:
    document: Document
    table: Table
    time: Column
    ids: Ints
    """The rows that are neither filtered nor left out."""

    @property
    def _responses(self) -> list[Column]:
        assert self.document.spec.y is not None
        return [self.table.column(key) for key in self.document.spec.y.columns]

    @property
    def _others(self) -> list[Column]:
        taken = self.time.key, *(column.key for column in self._responses)
        return [c for c in self.table.columns if c.key not in taken and c.origin is None]

    def _with_results(self, ids: Ints) -> Ints:
        return ids[np.isfinite(self._responses[0].numbers(ids))]

    def batches(self, ids: Ints) -> Texts:
        key = self.document.shelf_life.batch
        if key is None:
            return np.full(len(ids), "", object)
        labels = self.table.column(key).labels(ids)
        first: dict[str, str] = {}
        for label in dict.fromkeys(labels.tolist()):
            first.setdefault(label_key(label), label)
        same = {label: first[label_key(label)] for label in set(labels.tolist())}
        return np.array([same[label] for label in labels.tolist()], object)

    def offers(self) -> Iterator[Offer]:
        yield from self._which_response()
        yield from self._blank_labels()
        yield from self._conditions()
        yield from self._other_series()
        yield from self._unreadable_results()
        yield from self._unreadable_times()

    def _which_response(self) -> Iterator[Offer]:
        document, y = self.document, self._responses[0]
        setup, family = document.shelf_life, roles.side_by_side(self.table, (self.time.key,))
        across = self.time in family
        if y.key in setup.settled and not across:
            return
        rivals = [
            column
            for column in self._others
            if column.holds_numbers
            and column.key not in (setup.batch, *(wanted.key for wanted in self.table.filters))
            and not (roles.is_derived(column) or roles.is_identifier(column))
            and not (roles.is_time(column) or storage.names_conditions(column))
            and not (roles.is_bookkeeping(column.name) and column not in family)
            and len(roles.distinct_labels(self.table, column)) > 1
        ]
        if not (rivals or across):
            return
        possible = family if across else [c for c in self.table.columns if c in rivals or c is y]
        family = family or possible
        stack = Fix(_("Stack them"), partial(_stack_as_response, keys=[c.key for c in family]))
        each = [Fix(c.name, partial(_with_response, key=c.key)) for c in possible if not across]
        message = _("Several columns could hold the results: {names}.")
        options = _(
            "Choose one with --y, or use batches, replicates or times together with {option}."
        )
        yield Offer(
            message.format(names=shaping.quoted([column.name for column in possible])),
            [stack, *each[: offers.MOST_CHOICES]],
            options.format(option=offers.stack_option(family)),
        )

    def _blank_labels(self) -> Iterator[Offer]:
        """As a sheet's merged cells leave them when it is saved as text."""
        table, batch = self.table, self.document.shelf_life.batch
        every = self._with_results(table.order.ids[~table.left_out.holds(table.order.ids)])
        filtered = [wanted.key for wanted in table.filters]
        for column in self._others:
            ids = every if column.key in filtered else self._with_results(self.ids)
            labels = column.labels(ids)
            blank = labels == ""
            if column.key != batch:
                known = [*dict.fromkeys(labels[~blank].tolist())]
                count = len(storage.conditions(column, known))
                matters = count > 1 or (count and column.key in filtered)
                if column.key in self.document.shelf_life.settled or not matters:
                    continue
                blank &= self.time.numbers(ids) != 0
            if blank.any() and not blank.all():
                yield self._fill_offer(column, ids[blank])

    def _fill_offer(self, column: Column, ids: Ints) -> Offer:
        message = _("Row {row} has a result but nothing in “{name}”, so its place is unknown.")
        return Offer(
            message.format(row=self._number(ids[0]), name=column.name),
            [
                Fix(_("Fill from above"), partial(shaping.filled_down, keys=[column.key])),
                Fix(_("Leave such rows out"), partial(leave_out, ids=ids)),
            ],
            _("Fill it in, or take the value above with {option}.").format(
                option=f'--fill-down "{column.name}"'
            ),
            (int(ids[0]), column.key),
        )

    def _number(self, row: int) -> int:
        return int(self.table.order.positions(np.array([row]))[0]) + 1

    def _conditions(self) -> Iterator[Offer]:
        ids = self._with_results(self.ids)
        at_start = self.time.numbers(ids) == 0
        for column in self._others:
            labels = column.labels(ids)
            shared = start_labels(column, labels, at_start) | {""}
            groups = storage.conditions(
                column, [label for label in dict.fromkeys(labels.tolist()) if label not in shared]
            )
            if len(groups) < 2:
                continue
            offer = offers.condition_offer(column, groups)
            if not column.is_text or sum(bool(storage.condition_in(g[0])) for g in groups) > 1:
                yield offer
            elif column.key not in self.document.shelf_life.settled:  # Only its name says so.
                yield self._or_pooled(offer, column)

    def _or_pooled(self, offer: Offer, column: Column) -> Offer:
        pool = Fix(_("It makes no difference"), partial(_settle, key=column.key))
        option = _("If it makes no difference, say so with {option}.")
        return offer._replace(
            fixes=[*offer.fixes, pool],
            options=offer.options + " " + option.format(option=f'--ignore "{column.name}"'),
        )

    def _other_series(self) -> Iterator[Offer]:
        """Packs, strengths, tests or unnamed batches: values that each run through time."""
        setup, ids = self.document.shelf_life, self._with_results(self.ids)
        times = np.unique(self.time.numbers(ids), return_inverse=True)[1]
        batches = np.unique(self.batches(ids), return_inverse=True)[1]
        points = np.unique(batches * len(ids) + times, return_inverse=True)[1]
        if len(ids) == points.max(initial=-1) + 1:  # No time point has two results.
            return
        for column in self._others:
            if column.key in (setup.batch, *setup.settled) or roles.is_bookkeeping(column.name):
                continue
            if not column.is_text and np.nansum(column.numbers(ids) % 1):
                continue
            names, codes = np.unique(column.labels(ids), return_inverse=True)
            if not 1 < len(names) <= len(ids) / 2:
                continue
            if all(map(roles.is_bookkeeping, names)) or (
                column.name == shaping.SERIES and are_repeats(names.tolist())
            ):
                continue
            through_time = _distinct_within(codes, times) > 1
            crossed = _distinct_within(points, codes) > 1
            if through_time.mean() > 0.75 and through_time.sum() > 1 and crossed.mean() > 0.25:
                yield self._series_offer(column, [name for name in names.tolist() if name])

    def _series_offer(self, column: Column, names: list[str]) -> Offer:
        message = _("“{name}” divides the rows into separate series: {values}.")
        fixes = offers.row_choices(column, [(name,) for name in names])
        options = _("Choose one with {option}.").format(
            option=offers.where_option(column, names[:1])
        )
        if self.document.shelf_life.batch is None:
            fixes.insert(0, Fix(_("They are batches"), partial(_with_batch, key=column.key)))
            batches = _("If they are batches, say so with {option}.")
            options += " " + batches.format(option=f'--batch "{column.name}"')
        offer = Offer(
            message.format(name=column.name, values=shaping.quoted(names)), fixes, options
        )
        return self._or_pooled(offer, column)

    def _unread(self, column: Column, ids: Ints) -> Iterator[tuple[int, str]]:
        ids = ids[np.isnan(column.numbers(ids))]
        return zip(ids.tolist(), column.labels(ids).tolist(), strict=True)

    def _unreadable_results(self) -> Iterator[Offer]:
        lower = self.document.shelf_life.lower
        for column in self._responses:
            for row, text in self._unread(column, self.ids):
                if is_below_limit(text):  # Under a lower limit, that is a failure.
                    bound = TextRule(BelowLimit.LIMIT).number(text)
                    doubtful = lower is not None and bound <= lower
                else:
                    doubtful = bool(_MAY_BE_A_RESULT.search(text))
                if doubtful and not _SPREADSHEET_ERROR.match(text):
                    message = _(
                        "The result in row {row}, “{text}”, cannot be read as a number, "
                        "and leaving it out could lengthen the shelf life."
                    )
                    yield self._cell_offer(message, row, column, text)

    def _unreadable_times(self) -> Iterator[Offer]:
        unread = list(self._unread(self.time, self._with_results(self.ids)))
        if blank := [row for row, text in unread if not text]:
            yield self._fill_offer(self.time, np.array(blank))
        for row, text in unread:
            message = _("Row {row} has a result, but its time, “{text}”, cannot be read.")
            yield self._cell_offer(message, row, self.time, text)

    def _cell_offer(self, message: str, row: int, column: Column, text: str) -> Offer:
        return Offer(
            message.format(row=self._number(row), text=text),
            [Fix(_("Leave this row out"), partial(leave_out, ids=np.array([row])))],
            _("Correct the cell, or leave the row out with {option}.").format(
                option=f"--leave-out {self._number(row)}"
            ),
            (row, column.key),
        )


def _distinct_within(groups: Ints, values: Ints) -> Ints:
    """For each group, how many different values it has."""
    size = values.max() + 1
    return np.bincount(np.unique(groups * size + values) // size)
