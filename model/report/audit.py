"""A report's audit trail: the data as written, and each row that was changed or not used."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from model.analysis.analysis import Analysis
from model.document.document import Document
from model.document.quantity import with_quantity_names
from model.document.row_marks import RowMarks
from model.meaning.steps import Step, StepKind, listed_steps
from model.presentation.fit import change_notes
from model.presentation.listing import Listing, Row
from model.presentation.shape import filter_notes, row_list
from model.report.numbering import spans
from model.report.parts import MOST_ROWS, Part, cap_notes, width_notes
from model.stats.factor import BLOCK_ROWS, blocks
from model.support.arrays import Ints, Mask
from model.support.decimal_mark import with_mark
from model.support.formatting import format_exact, format_number
from model.support.i18n import _, ngettext
from model.support.lazy import lazy
from model.table import Column, Table
from model.table.cells import NO_ROWS, union
from model.table.reasons import Reason, reason_texts
from model.table.text_rule import BelowLimit, is_below_limit

MOST_COLUMNS = 6
DATA_WIDTH = 56
"""The width, in characters, that the data's columns may take beside the remarks on them."""
MOST_FILTERED_ROWS = 100
MOST_CHANGES_IN_A_ROW = 4
"""The most changes that are listed for one row of the table."""
LONGEST_VALUE = 60
MOST_DECIMALS = 8
"""A number with more decimals was computed, and does not set the decimals of its column."""


def _short(text: str) -> str:
    return text if len(text) <= LONGEST_VALUE else f"{text[:LONGEST_VALUE]}…"


def _decimals(value: float | str | None) -> int | None:
    """The number of decimals in a value; None if it is not a plain decimal number."""
    if not isinstance(value, float) or "e" in (text := format_exact(value)):
        return None
    return len(text.partition(".")[2])


def _padded(column: Column, ids: Ints, decimals: int) -> list[str]:
    """The cells as text, padded with zeros to this many decimals. No digit is ever dropped."""
    texts = column.shown_labels(ids)
    if column.origin is None and not column.is_text:
        for place, own in enumerate(map(_decimals, column.values(ids))):
            if own is not None and own < decimals:
                texts[place] += ("" if own else with_mark(".")) + "0" * (decimals - own)
    return texts


def _naming(text: str, ids: Ints) -> list[str]:
    """The sentence with these rows' numbers in place of {rows}; none if there are no rows."""
    return [text.format(rows=row_list(ids + 1))] if len(ids) else []


@dataclass(frozen=True, eq=False)
class Audit:
    """Makes the sections and cautions of the audit trail. Rows are in the order of loading."""

    document: Document
    keys: tuple[int, ...]
    """The keys of the columns that the answer rests on."""
    used: Mask
    """Whether each row, by id, is used. Test rows count as used."""
    results: Callable[[Ints], dict[str, list[str]]]
    """Gives the columns of results for some rows, such as Fitted and Residual, by title."""
    objection: Callable[[int], str]
    """Gives the reason why a row that has all its numbers is still not used."""
    tested: Ints
    """The rows that are held out for testing."""
    elsewhere: Ints
    """The ids of the QCs, blanks and unknown samples, which other sections list."""
    qcs: Ints = field(default_factory=lambda: NO_ROWS)
    """The ids of the QCs, which are also listed with the data, the only section with their
    readings."""
    named_by_job: Ints = field(default_factory=lambda: NO_ROWS)
    """The ids of the unused rows that the job's own cautions name, such as rejected standards."""

    @classmethod
    def of_fit(cls, analysis: Analysis, elsewhere: Ints = NO_ROWS) -> Audit:
        table, spec, reader = analysis.table, analysis.document.spec, analysis.reader
        used = np.zeros(table.id_count, bool)
        for rows in blocks(table.id_count, 8 * BLOCK_ROWS):
            selected = reader.read(rows)
            used[rows] = selected.usable & analysis.fit.has_fit(selected)

        def results(ids: Ints) -> dict[str, list[str]]:
            if analysis.fit.objection or not len(ids):
                return {}
            found = analysis.results(ids)
            figures = {_("Fitted"): found.measured_fitted, _("Residual"): found.measured_residuals}
            return {name: [*map(format_number, own.tolist())] for name, own in figures.items()}

        def objection(row: int) -> str:
            if not analysis.fit.has_fit(reader.read(slice(row, row + 1))).all():
                return _("Its group has no fit")
            own = reader.read(slice(row, row + 1))
            if spec.sigma is not None and not own.values[spec.sigma][0] > 0:
                return _("Its error is missing, zero or negative")
            weights = own.weights
            if weights is not None and not 0 < weights[0] < math.inf:
                return _("It has no finite weight above 0")
            return _("A value is outside the model’s domain")

        keys = *spec.predictors, *spec.columns
        tested = table.held_out.ids()
        return cls(
            analysis.document, keys, used, results, objection, tested[used[tested]], elsewhere
        )

    @lazy
    def _table(self) -> Table:
        return with_quantity_names(self.document.table)

    @lazy
    def _ids(self) -> Ints:
        return np.sort(self._table.order.ids)

    @lazy
    def _columns(self) -> list[Column]:
        """The columns to list: as many as a page holds, starting with those that the answer
        needs."""
        table, y = self._table, self.document.spec.y
        keys = [*(y.columns if y else ()), *self.keys, *(wanted.key for wanted in table.filtering)]
        keys += [column.key for column in reversed(table.columns[-2:]) if table.stacked_from]
        shown = list(dict.fromkeys(keys + [c.key for c in table.columns]))[:MOST_COLUMNS]
        return [*map(table.column, shown)]

    @lazy
    def _is_filtered(self) -> Mask:
        """The rows that only a filter keeps out of the report's results."""
        rows = slice(0, self._table.id_count)
        filtered = self._table.filtered_out(rows) & ~self.used & ~self._table.left_out.holds(rows)
        filtered[self.elsewhere] = False
        return filtered

    @lazy
    def _unused(self) -> Ints:
        """The ids of the unused rows, apart from those that are listed elsewhere, are filtered, or
        were always empty."""
        ids = self._ids[~(self.used | self._is_filtered)[self._ids]]
        ids = ids[~np.isin(ids, self.elsewhere)]
        holds_something = np.zeros(len(ids), bool)
        for column in self._columns:
            for cells in column.current.read(ids), column.original.read(ids):
                holds_something |= ~np.isnan(cells.numbers) | (cells.all_texts() != "")
        return ids[holds_something]

    @lazy
    def _changed(self) -> dict[int, Ints]:
        return self._table.changes().values

    @lazy
    def _steps(self) -> list[Step]:
        return listed_steps(self.document.source.steps if self.document.source else ())

    @lazy
    def _footnotes(self) -> dict[int, list[str]]:
        """For each row id, sentences on the footnote marks that the file reader dropped."""
        found: dict[int, list[str]] = {}
        names = {column.key: column.name for column in self._table.columns}
        message = _("{column} is written “{text}”; the mark is ignored")
        for step in (step for step in self._steps if step.kind is StepKind.FOOTNOTE):
            name = names.get(step.column or 0, _("A cell"))
            for row, text in zip(step.ids().tolist(), step.texts(), strict=True):
                found.setdefault(row, []).append(message.format(column=name, text=text))
        return found

    @lazy
    def _marked(self) -> Ints:
        """The rows that are used and have a footnote mark."""
        ids = np.array(sorted(self._footnotes), np.intp)
        return ids[self.used[ids]]

    @lazy
    def _substituted(self) -> dict[int, Ints]:
        """The rows in which a result below a limit counts as a number, by column key."""
        found, ids = {}, np.flatnonzero(self.used)
        for column in map(self._table.column, self.keys):
            if column.rule.below_limit is not BelowLimit.OMIT:
                found[column.key] = ids[column.current.read(ids).all_texts() != ""]
        return found

    def _loaded_and_now(self, column: Column, ids: Ints) -> tuple[list[str], list[str]]:
        """The cells as loaded and as they are now, with equal decimals: 99.0 beside 98.6."""
        written = map(_decimals, column.as_loaded.values(self._ids[:MOST_ROWS]))
        decimals = max((own for own in written if own and own <= MOST_DECIMALS), default=0)
        return _padded(column.as_loaded, ids, decimals), _padded(column, ids, decimals)

    def _cells(self, column: Column, ids: Ints) -> list[str]:
        """The cells to print. A deleted row shows its values as loaded, and an unchanged cell keeps
        its footnote mark or ± spread."""
        gone = self._table.deleted.holds(ids)
        pairs = zip(*self._loaded_and_now(column, ids), gone, strict=True)
        texts = [was if deleted else now for was, now, deleted in pairs]
        changed, marked = self._changed.get(column.key, NO_ROWS), dict[int, str]()
        for step in self._steps:
            if step.column == column.key and step.kind in (StepKind.FOOTNOTE, StepKind.SPREAD):
                marked.update(zip(step.ids().tolist(), step.texts(), strict=True))
        rows = zip(ids.tolist(), texts, np.isin(ids, changed), strict=True)
        return [_short(text if edited else marked.get(row, text)) for row, text, edited in rows]

    def _listing(self, title: str, ids: Ints, more: dict[str, list[str]], notes: Row) -> Listing:
        numbers = [str(row + 1) for row in ids.tolist()]
        texts = {column.key: self._cells(column, ids) for column in self._columns}
        # Words may wrap, but a number must not.
        words = (" ".join(own).split() for own in texts.values())
        ends = np.cumsum([2 + max(map(len, own), default=0) for own in words])
        fitting = list(texts)[: max(int(np.sum(ends <= DATA_WIDTH)), 2)]
        columns = [column for column in self._table.columns if column.key in fitting]
        cells = [numbers, *(texts[column.key] for column in columns), *more.values()]
        header = _("Row"), *(_short(column.name) for column in columns), *more
        notes = *width_notes(len(columns), len(self._table.columns)), *notes
        return Listing(title, header, list(zip(*cells, strict=True)), notes)

    def _why_unusable(self, row: int) -> str:
        rows = slice(row, row + 1)
        marks = RowMarks(self._table, self.document.spec)
        if marks.unused(rows)[0] or marks.other_samples(rows)[0]:
            cells = (
                f"{column.name} = {_short(column.labels(rows)[0])}" for column in marks.columns
            )
            return ", ".join(cells)
        for column in map(self._table.column, self.keys):
            if not (text := column.labels(rows)[0]):
                return _("{column} is blank").format(column=column.name)
            if not column.is_text and math.isnan(column.numbers(rows)[0]):
                below = is_below_limit(text)
                why = _("“{text}” is below a limit") if below else _("“{text}” is not a number")
                return why.format(text=_short(text))
        return self.objection(row)

    def _changes(self, ids: Ints) -> list[list[str]]:
        """For each row, how its cells differ from the file."""
        found = [list(self._footnotes.get(row, ())) for row in ids.tolist()]
        for key, changed in self._changed.items():
            column, places = self._table.column(key), np.flatnonzero(np.isin(ids, changed))
            pairs = self._loaded_and_now(column, ids[places])
            for place, was, now in zip(places, *pairs, strict=True):
                text = _("{column} changed from {was} to {now}")
                was, now = (_short(value) or _("blank") for value in (was, now))
                found[place].append(text.format(column=column.name, was=was, now=now))
        for key, substituted in self._substituted.items():
            column, places = self._table.column(key), np.flatnonzero(np.isin(ids, substituted))
            counted = column.labels(ids[places]), column.numbers(ids[places])
            for place, was, number in zip(places, *counted, strict=True):
                text = _("“{text}” counts as {number}")
                found[place].append(text.format(text=was, number=column.in_full(number)))
        return found

    def _reasons(self, ids: Ints) -> list[str]:
        """Each row's reason: the user's, or else the file reader's for leaving the row out."""
        left_out = self._table.left_out.holds(ids)
        given = reason_texts(self.document.reasons, ids)
        read = reason_texts([Reason(s.reason, s.edges) for s in self._steps if s.reason], ids)
        return [
            own or (_(text) if text and out else "")
            for own, text, out in zip(given, read, left_out, strict=True)
        ]

    def _events(self, ids: Ints) -> Iterator[tuple[str, str]]:
        """What became of each row, and why."""
        table, unused, tested = self._table, np.isin(ids, self._unused), np.isin(ids, self.tested)
        added, deleted = table.added.holds(ids), table.deleted.holds(ids)
        left_out, reasons = table.left_out.holds(ids), self._reasons(ids)
        by_hand = np.isin(ids, union(*self._changed.values())) | added | deleted | left_out
        for place, (row, changes) in enumerate(zip(ids.tolist(), self._changes(ids), strict=True)):
            events, reason = [_("Added")] if added[place] else [], reasons[place]
            if deleted[place]:
                events.append(_("Deleted"))
            elif unused[place]:
                events.append(_("Left out"))
                if not left_out[place]:
                    reason = "; ".join(filter(None, (self._why_unusable(row), reason)))
            elif tested[place]:
                events.append(_("Held out for testing"))
                reason = reason or _("Drawn at random")
            events += changes[:MOST_CHANGES_IN_A_ROW]
            if (more := len(changes) - MOST_CHANGES_IN_A_ROW) > 0:
                text = ngettext("{count:,} more change", "{count:,} more changes", more)
                events.append(text.format(count=more))
            yield "; ".join(events), reason or (_("none given") if by_hand[place] else "")

    def _exceptions(self) -> Listing:
        title, changes = _("Rows changed or left out"), self._table.changes()
        by_hand = union(*changes.values.values(), changes.added, changes.deleted)
        chosen = self._unused[self._table.left_out.holds(self._unused)]
        # Where the list is capped, what someone decided comes before what merely happened.
        first = union(by_hand, chosen)
        others = union(self._unused, self._marked, self.tested, *self._substituted.values())
        ids = np.concatenate((first, np.setdiff1d(others, first, assume_unique=True)))
        if not len(ids):
            if self._is_filtered.any():
                return Listing(
                    title, notes=(_("None, apart from those that a filter sets aside."),)
                )
            if self._steps:
                return Listing(title, notes=(_("None, apart from the changes on opening."),))
            return Listing(title, notes=(_("None: every row is used just as it was loaded."),))
        shown = np.sort(ids[:MOST_ROWS])
        events, reasons = map(list, zip(*self._events(shown), strict=True))
        more = {_("What happened"): events, _("Reason"): reasons}
        if len(shown) == len(ids):
            return self._listing(title, shown, more, ())
        capped = _(
            "Details and reasons are given for {shown:,} of {count:,} rows. All of them are:"
        )
        notes = capped.format(shown=len(shown), count=len(ids)), *self._every_exception()
        return self._listing(title, shown, more, notes)

    def _every_exception(self) -> Iterator[str]:
        changes = self._table.changes()
        for event, ids in (
            (_("Changed"), union(*changes.values.values())),
            (_("Added"), changes.added),
            (_("Deleted"), changes.deleted),
            (_("Left out"), self._unused),
            (_("Held out for testing"), self.tested),
            (_("With a footnote mark"), self._marked),
            (_("Below a limit, and counted as a number"), union(*self._substituted.values())),
        ):
            text = ngettext("{event}: row {rows}", "{event}: rows {rows}", len(ids))
            yield from (text.format(event=event, rows=rows) for rows in spans(ids))

    def _data(self) -> Listing:
        ids = self._ids[self.used[self._ids] | np.isin(self._ids, union(self._unused, self.qcs))]
        shown = ids[:MOST_ROWS]
        notes = list(cap_notes(len(shown), len(ids)))
        if not np.array_equal(self._table.order.ids, np.arange(len(self._ids))):
            notes.append(_("Rows are numbered in the order of loading, whatever the sorting."))
        if len(self.elsewhere) > len(self.qcs):
            notes.append(_("Blanks and unknown samples stand in their own sections."))
        if self._table.stacked_from:
            notes.append(_("Row numbers run down each stacked column in turn."))
        changed = np.isin(shown, union(*self._changed.values())) | self._table.added.holds(shown)
        uses = np.select(
            [np.isin(shown, self.qcs), ~self.used[shown], np.isin(shown, self.tested), changed],
            [_("QC"), _("left out"), _("test"), _("changed")],
            "",
        )
        more = self.results(shown) | {_("Remark"): uses.tolist()}
        return self._listing(_("Data"), shown, more, tuple(notes))

    def _filtered_out(self) -> Listing:
        ids = self._ids[self._is_filtered[self._ids]]
        shown, title = ids[:MOST_FILTERED_ROWS], _("Rows set aside by a filter")
        notes = *filter_notes(self._table), *cap_notes(len(shown), len(ids))
        return self._listing(title, shown, {}, notes) if len(ids) else Listing(title)

    def parts(self) -> list[Part]:
        parts = [Part(self._exceptions(), "words"), Part(self._data()), Part(self._filtered_out())]
        steps = Listing(_("Changes on opening"), notes=tuple(s.message for s in self._steps))
        return [Part(steps), *parts] if self._steps else parts

    def change_cautions(self) -> list[str]:
        """Cautions on how the data differ from the file."""
        substituted = union(*self._substituted.values())
        marked = ngettext(
            "Row {rows} is used although a value has a footnote mark.",
            "Rows {rows} are used although a value has a footnote mark.",
            len(self._marked),
        )
        counted = ngettext(
            "In row {rows}, a result below a limit counts as a number.",
            "In rows {rows}, a result below a limit counts as a number.",
            len(substituted),
        )
        notes = change_notes(self._table) + filter_notes(self._table)
        return notes + _naming(marked, self._marked) + _naming(counted, substituted)

    def cautions(self) -> list[str]:
        """Cautions on the rows that are not in the fit, followed by the `change_cautions`."""
        unused = np.setdiff1d(self._unused, self.named_by_job)
        left_out = ngettext(
            "Row {rows} is left out of the fit.",
            "Rows {rows} are left out of the fit.",
            len(unused),
        )
        tested = ngettext(
            "Row {rows} is held out for testing.",
            "Rows {rows} are held out for testing.",
            len(self.tested),
        )
        return _naming(left_out, unused) + _naming(tested, self.tested) + self.change_cautions()
