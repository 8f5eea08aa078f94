"""Proposes each column's type and role: from its values first, and from its name second.

A name never decides against the values: a column called Charge that holds 4.6 is not a batch.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache

import numpy as np

from model.meaning import storage
from model.meaning.errors import UNIT, delta_of
from model.meaning.evidence import Evidence, rank_correlation, top_rows
from model.meaning.families import side_by_side
from model.meaning.labels import (
    SampleKind,
    are_batch_labels,
    labels_in_use,
    names_one_batch,
    sample_kind,
)
from model.meaning.times import as_times, has_time_labels, names_time, split_time
from model.meaning.vocabulary import is_just, plain, says, starts_with
from model.parsing.times import unit_called
from model.support.lazy import lazy
from model.table import Column, Table
from model.table.roles import Role

_MOST_LEVELS = 24


def proposed(table: Table) -> Table:
    """The table with a type and a role proposed for each column. The user's choices stay."""
    for column in table.columns:
        undecided = not (column.rule.times or column.chosen_type or storage.names_storage(column))
        if undecided and has_time_labels(table, column):
            table = as_times(table, column.key)
    return with_proposed_roles(table)


def with_proposed_roles(table: Table) -> Table:
    """The table with roles proposed, but with its column types left as they are."""
    roles = _Proposal(table).roles
    changed = [replace(c, role=roles[c.key]) for c in table.columns if c.role is not roles[c.key]]
    return table.with_columns(changed) if changed else table


def names_logarithm(column: Column) -> bool:
    return says(column.name, "logarithm")


def names_concentration(name: str) -> bool:
    """Whether the name is that of a nominal concentration, and not of a back-calculated one."""
    return says(name, "concentration") and not says(name, "read_back")


class _Proposal:
    """Assigns the roles rule by rule, so that a later rule sees only the columns still free."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.columns = [Evidence(table, column) for column in table.columns]
        self.roles = {c.key: c.role if c.role_is_chosen else Role.NONE for c in table.columns}
        self._numeric = sum(
            each.column.holds_numbers and self._role(each) in (Role.NONE, Role.TIME)
            for each in self.columns
        )
        self._bare_names = {UNIT.sub("", each.name).strip() for each in self.columns}
        self._correlation = cache(lambda one, other: rank_correlation(one.top, other.top))
        self._has_standards = any(names_concentration(each.name) for each in self.columns)
        self._give(Role.IDENTIFIER, self._is_unnamed_numbering)
        self._give(Role.TIME, self._is_time)
        self._give(Role.BATCH, self._is_batch, once=True)
        self._give_sample_type()
        self._give(Role.USE, lambda each: self._says_yes_or_no(each, "use"))
        self._give(Role.EXCLUDE, lambda each: self._says_yes_or_no(each, "exclude"))
        if self._has_standards or self._has(Role.SAMPLE_TYPE):
            self._give(Role.SAMPLE_NAME, self._is_sample_name, once=True)
            self._give(Role.DILUTION, self._is_dilution)
            self._give(Role.LEVEL, self._is_level, once=True)
        self._give(Role.NOTE, self._is_note)
        self._give(Role.IDENTIFIER, self._is_named_identifier)
        self._give(Role.LIMIT, self._is_limit)
        self._give(Role.ERROR, self._is_error)
        self._give(Role.NOTE, self._is_sample_size)
        self._give_bounds()
        if self._has(Role.TIME) or self._has(Role.BATCH) or any(c.origin for c in table.columns):
            self._give(Role.CONDITION, self._is_condition)
        self._give(Role.SERIES, self._is_series)
        self._give_means()
        self._give(Role.IDENTIFIER, self._numbers_the_rows)

    def _role(self, each: Evidence) -> Role:
        return self.roles[each.column.key]

    def _has(self, role: Role) -> bool:
        return role in self.roles.values()

    def _free(self) -> list[Evidence]:
        undecided = (each for each in self.columns if not each.column.role_is_chosen)
        return [each for each in undecided if self._role(each) is Role.NONE]

    def _give(self, role: Role, suits: Callable[[Evidence], bool], once: bool = False) -> None:
        for each in self._free():
            if once and self._has(role):
                return
            if suits(each):
                self.roles[each.column.key] = role
                self._numeric -= each.column.holds_numbers and role is not Role.TIME

    def _can_spare(self, each: Evidence) -> bool:
        """Whether an x and a y remain without this column."""
        return not each.column.holds_numbers or self._numeric > 2

    def _is_unnamed_numbering(self, each: Evidence) -> bool:
        """Whether the file reader marked this first column as row names, as R and pandas write."""
        return each is self.columns[0] and each.column.role is Role.IDENTIFIER

    def _is_time(self, each: Evidence) -> bool:
        column = each.column
        if not each.is_numeric:
            return False
        if column.rule.times or (len(column.unit) > 1 and unit_called(column.unit)):
            return True
        if not names_time(each.name) or says(each.name, "error"):
            return False
        # “Assay (3 months)” holds results at one time point, but “Month 2” may be a second clock.
        return not split_time(each.name) or each.rises_from_zero

    def _names_batches(self, each: Evidence) -> bool:
        name = each.name
        return says(name, "batch") and not (says(name, "not_batch") or names_one_batch(name))

    def _is_batch(self, each: Evidence) -> bool:
        if self._names_batches(each):
            return each.could_be_labels and (each.repeats or each.column.is_text)
        # A column that is named for batches comes before one whose labels only look like them.
        if not (each.column.is_text and each.repeats and are_batch_labels(each.labels)):
            return False
        return not any(self._names_batches(o) and o.could_be_labels for o in self.columns)

    def _give_sample_type(self) -> None:
        """Choose the sample-type column. The fewest labels win, so Standard, QC beats STD1, QC2."""

        def marks_standards(each: Evidence) -> bool:
            if not any(sample_kind(label) is SampleKind.STANDARD for label in each.labels[:200]):
                return False
            kinds = set(map(sample_kind, each.labels))
            return len(kinds - {None}) > 1 or (
                self._has_standards and is_just(each.name, "sample_type")
            )

        found = [each for each in self._free() if each.column.is_text and marks_standards(each)]
        best = min(found, key=lambda each: each.value_count, default=None)
        self._give(Role.SAMPLE_TYPE, lambda each: each is best, once=True)

    def _says_yes_or_no(self, each: Evidence, concept: str) -> bool:
        """Whether this is a Use or Exclude column. Outside a lab's table it may be a survey's
        answer, so there it counts only if it keeps most rows."""
        if not (is_just(each.name, concept) and self._can_spare(each)):
            return False
        if not all(is_just(label, "yes", "no") or label in ("0", "1") for label in each.labels):
            return False
        kept = labels_in_use(replace(each.column, role=Role(concept)), each.labels)
        share = each.column.has(top_rows(self.table), [*kept, ""]).mean()
        return self._has_standards or self._has(Role.SAMPLE_TYPE) or bool(share > 2 / 3)

    def _is_sample_name(self, each: Evidence) -> bool:
        return is_just(each.name, "sample_name") and each.could_be_labels and self._can_spare(each)

    def _is_dilution(self, each: Evidence) -> bool:
        named = says(each.name, "dilution") and not is_just(each.name, "concentration_or_dilution")
        return named and self._can_spare(each)

    def _is_level(self, each: Evidence) -> bool:
        return is_just(each.name, "level") and each.could_be_labels and self._can_spare(each)

    def _is_note(self, each: Evidence) -> bool:
        if not each.column.holds_numbers:
            return says(each.name, "replicate", "person", "remark") or is_just(each.name, "status")
        name = each.name
        # Run 1 and Run 2 hold results, and so do Home run and Number of repeats.
        if says(name, "replicate", "person") and not re.search(r"\d", name):
            coded = starts_with(name, "replicate", "person") and each.is_whole and each.repeats
            if (coded or each.counts_up) and not says(name, "not_identifier"):
                return self._can_spare(each)
        return says(name, "run_detail") and self._can_spare(each)

    def _is_named_identifier(self, each: Evidence) -> bool:
        if not each.could_be_labels or says(each.name, "not_identifier"):
            return False
        first, _space, rest = plain(each.name).partition(" ")
        paired = is_just(first, "identifier_alone") and is_just(rest, "identifier_alone")
        alone = paired or is_just(each.name, "identifier_alone")
        # A column called Number or Case may also be a count.
        orderly = each.column.is_text or each.keeps_rows_together or each.is_balanced
        orderly &= each.value_count > 2  # Student may be a yes or a no.
        if says(each.name, "identifier") or (alone and orderly):
            return self._can_spare(each) or each.is_consecutive
        is_last = not any(o.is_numeric for o in self.columns[self.columns.index(each) + 1 :])
        return self._names_batches(each) and self._can_spare(each) and not is_last

    def _is_limit(self, each: Evidence) -> bool:
        return says(each.name, "limit") and each.repeats and self._can_spare(each)

    def _is_error(self, each: Evidence) -> bool:
        named = says(each.name, "error") or is_just(each.name, "error_alone")
        named = named or delta_of(each.name) in self._bare_names
        if not (named and each.is_numeric and self._can_spare(each)):
            return False
        describes_one = each is not next(other for other in self.columns if other.is_numeric)
        return describes_one and bool((each.distinct >= 0).all())

    def _is_sample_size(self, each: Evidence) -> bool:
        """Whether the column is a sample size, like n after a mean and its standard deviation."""
        if not (is_just(each.name, "sample_size") and each.is_whole and self._can_spare(each)):
            return False
        return any(self._role(o) is Role.ERROR for o in self.columns[: self.columns.index(each)])

    def _give_bounds(self) -> None:
        """Mark Lower and Upper columns as notes, if they follow a column and enclose its values."""
        free = [each for each in self._free() if each.is_numeric]
        for middle, low, high in zip(free, free[1:], free[2:], strict=False):
            named = says(low.name, "lower") and says(high.name, "upper") and self._numeric > 3
            if named and not ((middle.top < low.top) | (middle.top > high.top)).any():
                self._give(Role.NOTE, (low, high).__contains__)

    def _is_condition(self, each: Evidence) -> bool:
        column = each.column
        if column.origin is not None:
            return False
        if not column.holds_numbers:
            return storage.names_storage(column) or storage.are_conditions(each.labels)
        if not (storage.names_storage(column) and self._can_spare(each)):
            return False
        # A chamber keeps near a few set points, while the weather takes every value in between.
        set_points = storage.by_set_point(each.labels)
        tight = all(
            np.ptp([float(x) for x in group if storage.is_number(x)] or [0]) < 4
            for group in set_points
        )
        return (each.repeats and each.value_count <= _MOST_LEVELS) or (
            tight and len(set_points) <= len(each.top) / 3
        )

    def _is_series(self, each: Evidence) -> bool:
        if each.column.is_text:
            return each.repeats and (is_just(each.name, "quantity") or says(each.name, "article"))
        few = each.is_numeric and each.value_count <= min(4, len(each.top) / 3)
        return few and says(each.name, "article") and self._can_spare(each)

    def _give_means(self) -> None:
        means = {each for each in self._free() if each.is_numeric and says(each.name, "mean")}
        if means and self._family(each for each in self._free() if each not in means):
            self._give(Role.MEAN, means.__contains__)

    def _numbers_the_rows(self, each: Evidence) -> bool:
        """Whether the values alone show that the column identifies the rows or their subjects."""
        if each.column.is_text:
            return each.value_count == len(each.top) > 3
        if not (self._can_spare(each) and (each.is_consecutive or each.numbers_row_groups)):
            return False
        measures = names_concentration(each.name) or is_just(each.name, "predictor", "response")
        if measures or each.column.unit or UNIT.search(each.name) or each.holds_calendar_years:
            return False
        others = [
            o for o in self._measured if o is not each and self._role(o) is not Role.IDENTIFIER
        ]
        if len(others) < 2:
            return False
        if each.numbers_row_groups and each.value_count > _MOST_LEVELS:  # Too many for an x.
            return True
        # A true x, such as 1 to 6 hours, explains the last column as well as any other does.
        *rivals, last = others
        own = rank_correlation(each.top, last.top)
        if own <= 0.9:
            return True
        best = max(rivals[:_MOST_LEVELS], key=lambda rival: self._correlation(rival, last))
        if own == self._correlation(best, last):
            return best.rises_evenly or not each.counts_up
        return own < self._correlation(best, last)

    @lazy
    def _measured(self) -> list[Evidence]:
        """The numeric columns that may be axes. The last of side-by-side columns stands for all."""
        found = [each for each in self.columns if each.column.holds_numbers]
        found = [each for each in found if self._role(each) in (Role.NONE, Role.TIME)]
        repeated = {column.key for column in self._family(found)[:-1]}
        return [each for each in found if each.column.key not in repeated]

    def _family(self, columns: Iterable[Evidence]) -> list[Column]:
        return side_by_side(replace(self.table, columns=tuple(each.column for each in columns)))
