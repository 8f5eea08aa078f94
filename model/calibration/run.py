"""Sorts the rows of an analytical run into standards, QCs, blanks and unknowns."""

from collections import defaultdict
from dataclasses import replace
from functools import partial

import numpy as np

from model.calibration.levels import level_indices
from model.document.columns import column_with_role
from model.document.document import Document
from model.document.row_marks import RowMarks, by_label
from model.meaning.labels import SampleKind, kind_in, sample_kind
from model.support.arrays import Floats, Ints, Mask, Texts
from model.support.lazy import lazy
from model.table.roles import Role
from model.table.table import Filter

_WITHIN_A_RUN = Role.SAMPLE_TYPE, Role.SAMPLE_NAME, Role.LEVEL, Role.USE, Role.EXCLUDE
_WHOLE_CURVE, _MOST_OF_A_CURVE = 6, 0.75
"""Hidden standards are another curve with this many levels, or this share of the shown curve's."""


def _level_count(x: Floats) -> int:
    return int(level_indices(x, None).max(initial=-1)) + 1


def _choosing_filters(document: Document) -> list[Filter]:
    """The filters that could select one run among several, coarsest first: filtered by vial alone,
    the rows of several analytes would look like a curve."""
    table, y = document.table, document.spec.y
    picking = {c.key for c in table.columns if c.role in _WITHIN_A_RUN}
    picking.update(y.columns if y else ())

    def fineness(wanted: Filter) -> tuple[bool, int]:
        column = table.column(wanted.key)
        return column.role is not Role.SERIES, len(set(column.labels(table.order.ids).tolist()))

    choosing = (f for f in table.filters if f.key not in picking and f.key != document.plotted)
    return sorted(choosing, key=fineness)


class Run:
    """The rows of the run, in the table's order, and the kind of each.

    A filter takes rows out of the run only if they have a curve of their own, as another analyte's
    or day's rows do. Any other row that it hides is still in the run.
    """

    def __init__(self, document: Document, ids: Ints | None = None) -> None:
        table = document.table
        self.document, self.table, self.marks = document, table, RowMarks(table, document.spec)
        self.ids: Ints = table.order.ids if ids is None else ids
        self.filters: list[Filter] = []
        """The filters that take other runs away."""
        for wanted in _choosing_filters(document) if ids is None else ():
            if (others := Run(document, self.ids)._other_runs(wanted)).any():
                self.filters.append(wanted)
                self.ids = self.ids[~others]

    def _other_runs(self, wanted: Filter) -> Mask:
        """Which of `ids` the filter hides, and have a label whose standards make a whole curve."""
        column, standards = self.table.column(wanted.key), self.judged(SampleKind.STANDARD)
        hidden = replace(self.table, filters=(wanted,), bounds=()).filtered_out(self.ids)
        labels, theirs = column.labels(self.ids), defaultdict[str, list[float]](list)
        for label, x in zip(*(a[standards & hidden] for a in (labels, self.nominal)), strict=True):
            theirs[label].append(x)
        kept = _level_count(self.nominal[standards & ~hidden])
        needed = 2 if column.role is Role.SERIES else min(_WHOLE_CURVE, _MOST_OF_A_CURVE * kept)
        runs = {label for label, x in theirs.items() if _level_count(np.array(x)) >= needed}
        return by_label(column, self.ids, runs.__contains__, bool)

    @lazy
    def nominal(self) -> Floats:
        """Each row's nominal x; NaN if it has none."""
        key = self.document.plotted
        if key is None:
            return np.full(len(self.ids), np.nan)
        return self.table.column(key).numbers(self.ids)

    @lazy
    def has_reading(self) -> Mask:
        """Whether each row has a number or text for y, or had one when the table was loaded."""
        y, written = self.document.spec.y, np.zeros(len(self.ids), bool)
        for column in map(self.table.column, y.columns if y else ()):
            for cells in column.current.read(self.ids), column.original.read(self.ids):
                written |= ~np.isnan(cells.numbers)
                if cells.texts is not None:
                    written |= cells.texts != ""
        return written

    @lazy
    def named(self) -> Texts:
        """The kind that each row's name suggests, or None."""
        if names := column_with_role(self.table, Role.SAMPLE_NAME):
            return by_label(names, self.ids, sample_kind, object)
        return np.full(len(self.ids), None, object)

    @lazy
    def _labelled(self) -> Texts:
        """The kind that each row's type gives, or None. Without types, a name or the text in
        place of x can mark a blank."""
        if (types := self.marks.types) is None:
            kinds, no_x = np.full(len(self.ids), None, object), np.isnan(self.nominal)
            is_blank = self.named[no_x] == SampleKind.BLANK
            if (key := self.document.plotted) is not None:
                written = by_label(self.table.column(key), self.ids[no_x], sample_kind, object)
                is_blank |= written == SampleKind.BLANK
            kinds[np.flatnonzero(no_x)[is_blank]] = SampleKind.BLANK
            return kinds
        kinds = by_label(types, self.ids, partial(kind_in, types), object)
        # Some instruments have no type for a QC, and call it a sample.
        is_qc = (kinds == SampleKind.UNKNOWN) & (self.named == SampleKind.QC) & (self.nominal > 0)
        kinds[is_qc] = SampleKind.QC
        return kinds

    def holds(self, kind: SampleKind) -> Mask:
        """Which of `ids` are of this kind. A row whose labels do not say is a standard if it has
        a nominal x, and an unknown if it has only a reading and does not look like a standard."""
        has_x = np.isfinite(self.nominal)
        unlabelled = np.zeros(len(has_x), bool)
        if kind is SampleKind.STANDARD:
            unlabelled = has_x
        elif kind is SampleKind.UNKNOWN:
            unlabelled = ~has_x & self.has_reading & ~self.marks.unread_standards(self.ids)
        kinds = self._labelled
        return np.where(kinds.astype(bool), kinds == kind, unlabelled)

    def rows(self, kind: SampleKind) -> Ints:
        """The ids of the rows of this kind, including those that are `set_aside`."""
        return self.ids[self.holds(kind)]

    def set_aside(self, ids: Ints) -> Mask:
        """Which of these rows are left out by hand, or marked Use = No or Exclude = Yes."""
        return self.table.left_out.holds(ids) | self.marks.unused(ids)

    def judged(self, kind: SampleKind) -> Mask:
        """Which of `ids` are judged as this kind, standard or QC. A row needs a reading, unless the
        table has a column of sample types. A standard also needs a nominal x above 0."""
        own = self.holds(kind) & (self.has_reading | (self.marks.types is not None))
        return own if kind is SampleKind.QC else own & (self.nominal > 0)

    @lazy
    def counted(self) -> Ints:
        """The ids of the standards and the QCs."""
        return self.ids[self.judged(SampleKind.STANDARD) | self.judged(SampleKind.QC)]

    @lazy
    def _as_loaded(self) -> "Run":
        changes = self.table.changes()
        if not (changes.values or len(changes.deleted)):
            return self
        return Run(self.document.with_table(self.table.restored()))

    def lost(self, kind: SampleKind) -> tuple[Ints, Floats]:
        """The ids and nominal x of the file's standards or QCs that have since been deleted, or
        edited into something that is not judged."""
        if (loaded := self._as_loaded) is self:
            return self.ids[:0], self.nominal[:0]
        gone = loaded.judged(kind) & ~np.isin(loaded.ids, self.counted)
        return loaded.ids[gone], loaded.nominal[gone]
