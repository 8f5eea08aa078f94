"""Builds a table from scanned columns, recording each automatic change and each open question."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from model.meaning.read_options import ReadingQuestion, ReadOptions, Way
from model.meaning.steps import Step
from model.parsing.cell import CellKind, both_readings, has_comma
from model.reading.cells import columns
from model.reading.cells.conventions import DecimalMarks, choose_orders
from model.reading.cells.conversions import ColumnConverter
from model.reading.cells.scan import Scan
from model.reading.cells.words import is_entry
from model.reading.description import describe
from model.reading.limits import check_shape
from model.reading.results import MOST_LISTED, listed
from model.reading.structure.clutter import Clutter, find_clutter, header_below
from model.reading.structure.headings import all_numbered
from model.reading.structure.layout import Layout
from model.reading.structure.sections import Sections, with_label_columns
from model.reading.structure.totals import Totals, find_totals
from model.refusal import Refusal
from model.support.arrays import Ints
from model.support.i18n import N_, _, ngettext
from model.support.progress import checkpoint
from model.table import Column, Table
from model.table.cells import NO_ROWS, union
from model.table.roles import ColumnType, Role
from model.table.table import unique_name

_MEASURES = ColumnType.NUMBER, ColumnType.DURATION


@dataclass
class Assembly:
    """Builds one table. Call `table` once; then `steps`, `questions`, `remarks` and `options` say
    what was changed, what is left open, and how the file was read."""

    layout: Layout
    marks: DecimalMarks
    options: ReadOptions
    remarks: list[str] = field(default_factory=list)
    hidden: Ints = field(default_factory=lambda: NO_ROWS)
    """The positions, among the scanned rows, of those that the sheet hides."""
    misfits: Ints = field(default_factory=lambda: NO_ROWS)
    """The positions of the rows whose fields cannot be matched to the columns."""
    steps: list[Step] = field(default_factory=list)
    questions: list[ReadingQuestion] = field(default_factory=list)

    def line_up(self, width: int, align: str | None) -> None:
        """Align a header that is shorter or longer than the rows' `width`, or ask how to."""
        named = len(self.layout.names)
        self.layout = self.layout.aligned(width, align or "first")
        message = _(
            "The header on line {line} has {names} names, but the rows have {count} fields."
        )
        message = message.format(line=self.layout.header_line, names=named, count=width)
        if align:
            taken = (
                _("Its first name is taken for the first column.")
                if align == "first"
                else _("Its last name is taken for the last column.")
            )
            self.remarks.append(f"{message} {taken}")
        else:
            left, right = _("Line up at the left"), _("Line up at the right")
            self._ask(message, (left, "align", "first"), (right, "align", "last"))

    def summary(self, table: Table) -> str:
        return describe(table, self.options)

    def table(self, scans: list[Scan]) -> Table:
        self._check_header(scans)
        sections = self._drop_clutter(scans)
        names = list(self.layout.names)
        if sections.columns and len(own := all_numbered(names)) == 1:  # Only the first block's.
            names = [name.replace(min(own), "").strip(" -,()") for name in names]
        scans += [Scan.blank(len(scans[0])) for _name in names[len(scans) :]]
        names += [""] * (len(scans) - len(names))
        indices = [p for p, scan in enumerate(scans) if names[p] or not scan.is_empty]
        check_shape(len(scans[0]), len(indices))
        has_row_names = indices[0] == 0 and self._has_row_names(scans[0], names)
        if self.layout.quotes_text and any(scan.counts[CellKind.POINT] for scan in scans):
            # Where bare numbers have a decimal point, a quoted "4,6" is a list.
            scans = [scan.as_text(scan.parsed.kinds == CellKind.COMMA) for scan in scans]
        names = _unique([names[index] for index in indices])
        converters = self._converters(scans, names, indices)
        scans = [converter.scan for converter in converters]
        made = self._columns(converters)
        if has_row_names:
            made[0] = replace(made[0], role=Role.IDENTIFIER)
        unnamed = [k for k, p in enumerate(indices) if 0 < len(self.layout.names) <= p]
        misfits = union(self.misfits, _shifted(scans, unnamed), self._split_rows(scans, unnamed))
        for key in unnamed:  # Stray cells beside the table must not become the default y.
            cells = made[key].current.base
            if 2 * sum(cells.counts) <= len(cells) and made[key].origin is None:
                made[key] = Column.loaded(key, names[key], columns.as_text(cells))
        measured = [c for c in made if c.type in _MEASURES and c.role is Role.NONE]
        totals = find_totals(scans, [column.current.base.numbers for column in measured])
        made, later_blocks = self._with_sections(made, sections)
        if not self.options.as_written:
            self._leave_out(self._settled_totals(totals), misfits, later_blocks)
        return Table.loaded(made, union(*(s.ids() for s in self.steps if s.column is None)))

    def _converters(
        self, scans: list[Scan], names: Sequence[str], indices: Sequence[int]
    ) -> list[ColumnConverter]:
        converters = [
            ColumnConverter(key, names[key], scans[p], self.options, self.layout, self._unit_of(p))
            for key, p in enumerate(indices)
        ]
        for converter in converters:
            converter.run()
            self.steps += converter.steps
            self.questions += converter.questions
        return converters

    def _ask(self, message: str, *ways: Way, key: int | None = None) -> None:
        self.questions.append(ReadingQuestion.of(message, ways, key))

    def _has_row_names(self, first: Scan, names: list[str]) -> bool:
        """Whether the first column holds row names: R's, or pandas' unnamed index 0, 1, 2 …"""
        if self.layout.has_row_names or names[0] or len(names) < 3 or not all(names[1:]):
            return self.layout.has_row_names
        return first.numbers[0] in (0, 1) and bool(np.all(np.diff(first.numbers) == 1))

    def _with_sections(self, made: list[Column], sections: Sections) -> tuple[list[Column], Ints]:
        """The columns plus the blocks' label columns, and the rows of any declined blocks."""
        labelled, count = list(sections.columns), len(made[0].current.base)
        if self.options.blocks == "batches" and any(sections.apart):
            labelled[-1] = labelled[-1]._replace(name=_("Batch"))
        whole = with_label_columns(made, labelled, sections.starts)
        message = _("The column “{column}” says which block of the file each row is from.")
        self.remarks += [message.format(column=column.name) for column in whole[len(made) :]]
        if self.options.blocks != "first" or not any(sections.apart):
            return whole, NO_ROWS
        sizes = np.diff([0, *sections.starts[1:], count])
        return whole, np.flatnonzero(np.repeat(sections.apart, sizes))

    def _settled_totals(self, totals: Totals) -> Ints:
        if len(totals.suspected) and not self.options.totals:
            message = _("Row {row} is labelled as a total or an average, but does not add up.")
            self._ask(
                message.format(row=totals.suspected[0] + 1),
                (_("Keep as written"), "totals", "keep"),
                (_("Leave it out"), "totals", "leave-out"),
            )
        return union(*totals) if self.options.totals == "leave-out" else totals.proven

    def _leave_out(self, totals: Ints, misfits: Ints, later_blocks: Ints) -> None:
        misfits = np.setdiff1d(misfits, totals)
        summing = ngettext(
            "Row {rows} is a total or an average and is left out.",
            "Rows {rows} are totals or averages and are left out.",
            len(totals),
        )
        hidden = ngettext(
            "Row {rows} is hidden in the sheet and is left out.",
            "Rows {rows} are hidden in the sheet and are left out.",
            len(self.hidden),
        )
        misfit = ngettext(
            "Row {rows} has more or fewer fields than there are columns, and is left out.",
            "Rows {rows} have more or fewer fields than there are columns, and are left out.",
            len(misfits),
        )
        later = _("Only the first block is used. The rows of the others are left out: {rows}.")
        for ids, message, reason in (
            (later_blocks, later, N_("It stands under another heading")),
            (totals, summing, N_("It is a total or an average")),
            (self.hidden, hidden, N_("It is hidden in the sheet")),
            (misfits, misfit, N_("Its fields do not match the columns")),
        ):
            if len(ids):
                rows = listed((ids[: MOST_LISTED + 1] + 1).tolist())
                self.steps.append(Step.of_rows(message.format(rows=rows), ids, reason))

    def _check_header(self, scans: list[Scan]) -> None:
        line = self.layout.header_line
        if self.layout.tentative and (row := header_below(scans)) is not None:
            line, names = self.layout.data_line + row, tuple(s.cell_at(row) for s in scans)
            self.layout = Layout(line, names, line + 1, header_rows=(names,))
            self.options, self.misfits = replace(self.options, header_row=line), NO_ROWS
            self._drop(scans, np.arange(row + 1))
        elif self.layout.may_be_data:
            message = _("Line {line} ({cells}) may be the header, or the first row of data.")
            message = message.format(line=line, cells=", ".join(self.layout.names[:5]))
            header, data = _("It is the header"), _("It is data")
            self._ask(message, (header, "header_row", line), (data, "header_row", 0))
        elif above := self.layout.table_above:
            second, first = _("Open the second"), _("Open the first")
            ways = (second, "header_row", line), (first, "header_row", above)
            self._ask(_two_tables(above, line), *ways)

    def _drop(self, scans: list[Scan], dropped: Ints) -> None:
        if len(dropped):
            self.hidden, self.misfits = _after(self.hidden, dropped), _after(self.misfits, dropped)
            for index, scan in enumerate(scans):
                scans[index] = scan.without(dropped)

    def _drop_clutter(self, scans: list[Scan]) -> Sections:
        clutter = find_clutter(scans, self.layout) if scans else Clutter()
        if not scans or len(clutter.rows) == len(scans[0]):
            raise Refusal(_("The table has no rows of data below its header."))
        self._drop(scans, clutter.rows)
        if units := self.layout.units:
            message = _("Line {line} holds units ({units}) and is skipped.")
            named = ", ".join(filter(None, units.cells))
            self.remarks.append(message.format(line=units.line, units=named))
        if clutter.remarks:
            message = ngettext(
                "{count} line with a comment or a repeated header is skipped.",
                "{count} lines with comments or repeated headers are skipped.",
                clutter.remarks,
            )
            self.remarks.append(message.format(count=clutter.remarks))
        sections = clutter.sections
        if any(sections.apart) and not (self.options.blocks or self.options.as_written):
            index = sections.apart.index(True)
            message = _("Another block of rows, “{label}”, starts on line {line}. Does it belong?")
            line = self.layout.data_line + sections.starts[index]
            self._ask(
                message.format(label=sections.columns[-1].labels[index], line=line),
                (_("Use all blocks"), "blocks", "all"),
                (_("Use only the first block"), "blocks", "first"),
            )
        if clutter.second_table is not None:
            self._tell_of_second_table(self.layout.data_line + clutter.second_table)
        starts = np.array(sections.starts, np.intp)
        return sections._replace(starts=_after(starts, clutter.rows).tolist())

    def _tell_of_second_table(self, line: int) -> None:
        first = self.layout.header_line
        if self.layout.is_chosen or self.options.blocks == "first":
            message = _("Another table starts on line {line}. Make that the header row to open it.")
            self.remarks.append(message.format(line=line))
            return
        # Tomorrow's file may have its header on another line, so "first" is the better answer.
        has_blocks = self.options.blocks or any(q.columns is None for q in self.questions)
        label = _("Open the first")
        this: Way = (label, "header_row", first) if has_blocks else (label, "blocks", "first")
        other = _("Open the second"), "header_row", line
        self._ask(_two_tables(first or self.layout.data_line, line), this, other)

    def _unit_of(self, index: int) -> str:
        cells = self.layout.units.cells[index : index + 1] if self.layout.units else []
        unit = re.sub(r"^[(\[](.*)[)\]]$", r"\1", "".join(cells)).strip()
        return unit if unit.strip("-–:0123456789") else ""

    def _columns(self, converters: list[ColumnConverter]) -> list[Column]:
        scans = [converter.scan for converter in converters]
        marks, orders = self.marks.choose(scans), choose_orders(scans, self.options.dates)
        made = []
        for key, (scan, converter) in enumerate(zip(scans, converters, strict=True)):
            checkpoint(1)
            mark, order = marks.by_column[key], orders.by_column[key]
            column = Column.loaded(key, converter.name, *columns.to_cells(scan, mark, order, True))
            chosen = ColumnType.DURATION if converter.is_duration else None
            made.append(replace(column, unit=converter.unit, chosen_type=chosen))
            if column.origin is not None:
                either = scan.parsed.texts[scan.parsed.kinds == CellKind.EITHER_ORDER]
                if order is None and len(either):
                    self._ask_which(column, either[0], "dates", ("dmy", "mdy"))
                self._note_exception(column.name, order, self.options.dates)
            elif not scan.is_text:
                if mark is None and (text := self.marks.ambiguous_cell(scan)):
                    self._ask_which(column, text, "decimal", (".", ","))
                self._note_exception(column.name, mark, self.options.decimal)
        self.options = replace(self.options, decimal=marks.overall, dates=orders.overall)
        return made

    def _ask_which(self, column: Column, text: str, option: str, values: tuple[str, str]) -> None:
        message = _("In the column “{column}”, “{text}” can mean {first} or {second}.")
        readings = both_readings(text)
        ways = [(readings["first"], option, values[0]), (readings["second"], option, values[1])]
        if option == "decimal" and has_comma(text):  # Meanwhile its own mark is the decimal one.
            ways.reverse()
        self._ask(message.format(column=column.name, **readings), *ways, key=column.key)

    def _note_exception(self, name: str, used: str | None, given: str | None) -> None:
        if given and used != given:
            message = _("“{column}” is read with “{used}”, as its cells do not fit “{given}”.")
            self.remarks.append(message.format(column=name, used=used, given=given))

    def _split_rows(self, scans: list[Scan], unnamed: list[int]) -> Ints:
        """The rows to leave out because an unquoted 70,5 may have become two cells."""
        if self.options.separator != "," or not unnamed or self.marks.given == ".":
            return NO_ROWS
        rows = np.flatnonzero(scans[unnamed[0]].holding(CellKind.NUMBER))
        rows = np.setdiff1d(rows, _shifted(scans, unnamed))
        if self.marks.given or not len(rows):
            return rows
        message = _(
            "Row {row} has more numbers than the header has names, so a comma may have split "
            "a number in two. Put such numbers in quotes, or choose the decimal point to read "
            "the cells as they stand."
        ).format(row=rows[0] + 1)
        self.options = replace(self.options, decimal=None)
        stand, out = _("Read the cells as they stand"), _("Leave such rows out")
        self._ask(message, (stand, "decimal", "."), (out, "decimal", ","))
        return NO_ROWS


def _two_tables(first: int, second: int) -> str:
    message = _("One table starts on line {first}, and another on line {second}.")
    return message.format(first=first, second=second)


def _after(rows: Ints, dropped: Ints) -> Ints:
    """The new positions of `rows` once the rows `dropped` are removed."""
    kept = np.setdiff1d(rows, dropped)
    return kept - dropped.searchsorted(kept)


def _shifted(scans: list[Scan], unnamed: list[int]) -> Ints:
    """Rows whose numbers have been pushed past the header, as by the comma in Smith, J."""
    named = scans[: unnamed[0]] if unnamed else []
    numeric = [scan for scan in named if not scan.is_text and scan.counts[CellKind.TEXT]]
    if not numeric or 2 * scans[unnamed[0]].number_count > len(scans[0]):
        return NO_ROWS
    worded = union(*(s.parsed.rows[s.parsed.matching(lambda t: not is_entry(t))] for s in numeric))
    return np.intersect1d(worded, np.flatnonzero(scans[unnamed[0]].holding(CellKind.NUMBER)))


def _unique(wanted: list[str]) -> list[str]:
    names: list[str] = []
    for number, name in enumerate(wanted, 1):
        names.append(unique_name(name or _("Column {number}").format(number=number), names))
    return names
