"""Makes a table of scanned columns, and says what was done and what is in doubt."""

from dataclasses import dataclass, field, replace

import numpy as np

from model.files.reading import columns
from model.files.reading.clutter import Clutter, find_clutter
from model.files.reading.conventions import Marks, choose_orders
from model.files.reading.layout import Layout
from model.files.reading.limits import check_shape
from model.files.reading.results import Doubt, ReadOptions
from model.files.reading.scan import Scan
from model.files.reading.totals import find_totals
from model.parsing.cell import Kind, both_readings
from model.refusal import Refusal
from model.support.arrays import Ints
from model.support.i18n import _, ngettext
from model.support.progress import checkpoint
from model.table import Column, Table
from model.table.cells import NO_ROWS, union
from model.table.table import unique_name

_MOST_LISTED = 8


@dataclass
class Assembly:
    """Build one, call `table` once, then read the other fields."""

    layout: Layout
    marks: Marks
    options: ReadOptions
    notes: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    hidden: Ints = field(default_factory=lambda: NO_ROWS)
    """The places, among the scanned rows, of those that the sheet hides."""

    def table(self, scans: list[Scan]) -> Table:
        self._drop_clutter(scans)
        names = list(self.layout.names)
        scans += [Scan.blank(len(scans[0])) for _name in names[len(scans) :]]
        names += [""] * (len(scans) - len(names))
        places = [p for p, scan in enumerate(scans) if names[p] or not scan.is_empty]
        check_shape(len(scans[0]), len(places))
        names = _unique([names[place] for place in places])
        scans = [self._without_unit(scans[p], name) for p, name in zip(places, names, strict=True)]
        made = self._columns(scans, names)
        unnamed = [k for k, p in enumerate(places) if 0 < len(self.layout.names) <= p]
        split = self._split_rows(scans, unnamed)
        for key in unnamed:  # Stray cells beside the table must not become the default y.
            cells = made[key].current.base
            if 2 * sum(cells.counts) <= len(cells) and made[key].origin is None:
                made[key] = Column.loaded(key, names[key], columns.as_text(cells))
        numeric = [c.current.base.numbers for c in made if not c.is_text and c.origin is None]
        totals = find_totals(scans, numeric)
        if len(totals):
            message = ngettext(
                "Row {rows} is a total or an average and is left out.",
                "Rows {rows} are totals or averages and are left out.",
                len(totals),
            )
            self.notes.append(message.format(rows=_listed(totals)))
        if len(self.hidden):
            message = ngettext(
                "Row {rows} is hidden in the sheet and is left out.",
                "Rows {rows} are hidden in the sheet and are left out.",
                len(self.hidden),
            )
            self.notes.append(message.format(rows=_listed(self.hidden)))
        return Table.loaded(made, union(totals, split, self.hidden))

    def _drop_clutter(self, scans: list[Scan]) -> None:
        dropped, worded, second = find_clutter(scans, self.layout) if scans else Clutter()
        if not scans or len(dropped) == len(scans[0]):
            raise Refusal(_("The table has no rows of data below its header."))
        if len(dropped):
            kept = np.setdiff1d(self.hidden, dropped)
            self.hidden = kept - np.sort(dropped).searchsorted(kept)
            for place, scan in enumerate(scans):
                scans[place] = scan.without(dropped)
        if units := self.layout.units:
            message = _("Line {line} holds units ({units}) and is skipped.")
            listed = ", ".join(filter(None, units.cells))
            self.notes.append(message.format(line=units.line, units=listed))
        if second is not None:
            message = _("Another table starts on line {line}. Make that the header row to open it.")
            self.notes.append(message.format(line=self.layout.data_line + second))
        if worded:
            message = ngettext(
                "{count} line with a comment or a repeated header is skipped.",
                "{count} lines with comments or repeated headers are skipped.",
                worded,
            )
            self.notes.append(message.format(count=worded))

    def _without_unit(self, scan: Scan, name: str) -> Scan:
        scan, unit = columns.without_shared_unit(scan)
        if unit:
            message = _("The cells of “{column}” are read without their unit, {unit}.")
            self.notes.append(message.format(column=name, unit=unit))
        return scan

    def _columns(self, scans: list[Scan], names: list[str]) -> list[Column]:
        marks, orders = self.marks.choose(scans), choose_orders(scans, self.options.dates)
        made = []
        for key, (scan, name) in enumerate(zip(scans, names, strict=True)):
            checkpoint(1)
            mark, order = marks.by_column[key], orders.by_column[key]
            made.append(Column.loaded(key, name, *columns.to_cells(scan, mark, order, guess=True)))
            if made[key].origin is not None:
                either = scan.parsed.texts[scan.parsed.kinds == Kind.EITHER_ORDER]
                if order is None and len(either):
                    self._doubt(made[key], "--dates", either[0])
                self._note_exception(name, order, self.options.dates)
            elif not scan.is_text:
                if mark is None and (text := self.marks.doubted(scan)):
                    self._doubt(made[key], "--decimal", text)
                self._note_exception(name, mark, self.options.decimal)
        self.options = replace(self.options, decimal=marks.overall, dates=orders.overall)
        return made

    def _doubt(self, column: Column, option: str, text: str) -> None:
        message = _("In the column “{column}”, “{text}” can mean {first} or {second}.")
        message = message.format(column=column.name, **both_readings(text))
        self.doubts.append(Doubt(frozenset({column.key}), option, message))

    def _note_exception(self, name: str, used: str | None, given: str | None) -> None:
        if given and used != given:
            message = _("“{column}” is read with “{used}”, as its cells do not fit “{given}”.")
            self.notes.append(message.format(column=name, used=used, given=given))

    def _split_rows(self, scans: list[Scan], unnamed: list[int]) -> Ints:
        """Rows in which an unquoted 70,5 may have become two cells."""
        if self.options.separator != "," or not unnamed or self.marks.given == ".":
            return NO_ROWS
        rows = np.flatnonzero(scans[unnamed[0]].holding(Kind.NUMBER))
        if not len(rows):
            return NO_ROWS
        message = _(
            "Row {row} has more numbers than the header has names, so a comma may have split "
            "a number in two. Put such numbers in quotes, or choose the decimal point to read "
            "the cells as they stand."
        ).format(row=rows[0] + 1)
        if self.marks.given:
            self.notes.append(message)
            return rows
        self.options = replace(self.options, decimal=None)
        self.doubts.append(Doubt(frozenset(range(len(scans))), "--decimal", message))
        return NO_ROWS


def _unique(wanted: list[str]) -> list[str]:
    names: list[str] = []
    for number, name in enumerate(wanted, 1):
        names.append(unique_name(name or _("Column {number}").format(number=number), names))
    return names


def _listed(rows: Ints) -> str:
    listed = ", ".join(str(row + 1) for row in rows[:_MOST_LISTED])
    return listed + (", …" if len(rows) > _MOST_LISTED else "")
