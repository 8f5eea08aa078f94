"""Lists of unknown samples: read from the clipboard or a file, and exported with their results."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from model.analysis.analysis import Analysis
from model.calibration.sample_columns import ListColumnNames, ListRole, is_name, is_serial_number
from model.calibration.sample_edits import (
    NOT_YET_READ,
    SampleField,
    edited,
    is_reading,
    is_reading_placeholder,
    parse_dilution,
    require_room,
)
from model.calibration.sample_rows import read_list_file, rows_of_text
from model.calibration.sample_wording import exported_listing
from model.calibration.settings import samples_of
from model.document.document import Document
from model.document.edits import conventions
from model.document.questions import Question
from model.meaning.questions import Answer, OpenQuestion, Setting, Unsettled
from model.parsing.cell import CellKind, both_readings, has_comma, read_cell
from model.parsing.dilution import written_dilution
from model.reading.structure.lines import Row
from model.refusal import Refusal
from model.support.atomic import write_bytes
from model.support.decimal_mark import decimal_points
from model.support.formatting import format_exact, short_list
from model.support.i18n import _
from model.support.progress import checkpoint
from model.table import name_key

_BETWEEN_READINGS = re.compile(r" *; *| {2,}|, ")


@dataclass(frozen=True)
class Choices:
    """The user's answers to the open questions about a list of samples."""

    roles: Mapping[str, ListRole] = field(default_factory=dict)
    """The role of each column, keyed by the `name_key` of its name or by its number from 1."""
    decimal: str | None = None
    nameless_repeat: bool | None = None
    """Whether a row with no name belongs to the sample above it."""


def _answer(label: str, setting: Setting | None = None, **chosen: Any) -> Answer[Choices]:
    return Answer(label, partial(replace, **chosen), setting)


class SampleList(NamedTuple):
    samples: tuple[Question, ...]
    notes: tuple[str, ...]
    """Notes on every cell and column of the list that did not go into the samples."""


def _number(text: str, decimal: str | None = None) -> float | None:
    """The number in a cell, or None. Brackets, as in (0.03), mark a doubtful reading: also None."""
    reading = read_cell(text)
    value = (
        reading.second if reading.kind is CellKind.EITHER_MARK and decimal == "," else reading.first
    )
    return value if isinstance(value, float) and "(" not in text else None


def _pieces(cell: str) -> list[str]:
    """Split a cell into its readings, as in “182  183”."""
    pieces: list[str] = []
    for piece in filter(None, _BETWEEN_READINGS.split(cell)):
        words = piece.split()
        several = _number(piece) is None and all(_is_reading(word) for word in words)
        pieces += words if several else [piece]
    return pieces


def _is_reading(text: str) -> bool:
    return _number(text) is not None or is_reading_placeholder(text)


def _holds_number(cell: str) -> bool:
    return any(_number(piece.partition("|")[0]) is not None for piece in _pieces(cell))


def _is_numeric(cells: Sequence[str]) -> bool:
    telling = [cell for cell in cells if cell and not is_reading_placeholder(cell)]
    count = sum(_holds_number(cell) or bool(written_dilution(cell)) for cell in telling)
    return count > 0 and 2 * count >= len(telling)


def _decimal_mark(cells: Iterable[str], document: Document, choices: Choices) -> str | None:
    """The list's decimal mark. Raises `Unsettled` if the user must be asked.

    The list's cells decide first: a cell of 70,5 shows that 1,200 means 1.2.
    """
    readings = [read_cell(p) for cell in cells for piece in _pieces(cell) for p in piece.split("|")]
    kinds = {reading.kind for reading in readings}
    shown = [mark for mark, kind in ((".", CellKind.POINT), (",", CellKind.COMMA)) if kind in kinds]
    doubted = [reading.text for reading in readings if reading.kind is CellKind.EITHER_MARK]
    if len(shown) == 1:
        return shown[0]
    if choices.decimal or not doubted:
        return choices.decimal
    usual = conventions(document)[0]
    if {"," if has_comma(text) else "." for text in doubted} == {usual}:
        return usual
    both = both_readings(doubted[0])
    answers = [
        _answer(both[reading], Setting("decimal", (mark,)), decimal=mark)
        for reading, mark in (("first", "."), ("second", ","))
    ]
    message = _("Does “{text}” mean {first} or {second}?")
    raise Unsettled(OpenQuestion(message.format(**both), answers))


@dataclass
class _Sample:
    title: str
    readings: list[float] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    parts: list[tuple[float, ...]] = field(default_factory=list)


class _ListReader:
    def __init__(self, rows: list[Row], document: Document, choices: Choices) -> None:
        self._choices, self._headings = choices, ListColumnNames(document)
        self._document = document
        self._notes: list[str] = []
        self._header, rows = self._split_header(rows)
        self._lines = [row.line for row in rows]
        width = max((len(row.cells) for row in rows), default=0)
        columns = zip(*(row.cells + [""] * (width - len(row.cells)) for row in rows), strict=True)
        self._columns = {place: cells for place, cells in enumerate(columns) if any(cells)}

    def _is_header(self, cells: list[str]) -> bool:
        filled = [cell for cell in cells if cell]
        if is_name(filled[0]) and filled[1:] == [str(n) for n in range(1, len(filled))]:
            return len(filled) > 2
        return not any(_holds_number(cell) or is_reading_placeholder(cell) for cell in filled)

    def _is_known(self, cells: list[str]) -> bool:
        known = any(self._headings.roles(cells)) or any(map(is_name, cells))
        return self._is_header(cells) and known

    def _split_header(self, rows: list[Row]) -> tuple[list[str], list[Row]]:
        """Separate the header from the rows, skipping titles above it and repeats of it below."""
        known = (place for place, row in enumerate(rows[:20]) if self._is_known(row.cells))
        start = max(known, key=lambda place: sum(map(bool, rows[place].cells)), default=0)
        if not rows or not self._is_header(header := rows[start].cells):
            return [], rows
        if start or not self._is_known(header):
            note = _("Line {line} was taken as the header: {cells}.")
            self._notes.append(note.format(line=rows[start].line, cells=short_list(header)))
        above = list(filter(None, rows[start - 1].cells)) if start else []
        if len(above) == len(header) and _holds_number(above[-1]):
            message = _("Line {line} is a header, but has readings above it. Put it first.")
            raise Refusal(message.format(line=rows[start].line))
        body = [row for row in rows[start + 1 :] if row.cells != header]
        for row in body:
            if any(row.cells[len(header) :]):
                message = _("Line {line} has more cells than the header has names.")
                raise Refusal(message.format(line=row.line))
            if sum(map(bool, row.cells)) > 1 and any(map(self._headings.role, row.cells[1:])):
                message = _("Line {line} starts another list. Give one list at a time.")
                raise Refusal(message.format(line=row.line))
        return header, body

    def _heading(self, place: int) -> str:
        return self._header[place] if self._header else ""

    def _title(self, place: int) -> str:
        if heading := self._heading(place):
            return f"“{heading}”"
        first = next(filter(None, self._columns[place]))
        return _("column {number} ({first}, …)").format(number=place + 1, first=first)

    def _chosen(self, place: int) -> ListRole | None:
        roles = self._choices.roles
        return roles.get(str(place + 1)) or roles.get(name_key(self._heading(place)))

    def _roles(self) -> dict[int, ListRole]:
        evident = self._roles_by_heading() if self._header else self._roles_by_cells()
        roles = {}
        for place in self._columns:
            if (role := self._chosen(place) or evident[place]) is None:
                raise self._ask_role(place)
            roles[place] = role
        return roles

    def _roles_by_heading(self) -> dict[int, ListRole | None]:
        places = list(self._columns)
        headings = [self._header[place] for place in places]
        roles = dict(zip(places, self._headings.roles(headings), strict=True))
        if len(places) == 1:
            return {places[0]: roles[places[0]] or ListRole.READINGS}
        if is_serial_number(headings[0]) and any(map(is_name, headings[1:])):
            roles[places[0]] = ListRole.IGNORED
            places = [place for place in places if is_name(self._header[place])]
        if not self._headings.role(self._header[places[0]]) and (
            roles[places[0]] is not ListRole.READINGS or not _is_numeric(self._columns[places[0]])
        ):
            roles[places[0]] = ListRole.NAME
        for place, cells in self._columns.items():
            if roles[place] is None and not _is_numeric(cells):
                named = ListRole.NAME in roles.values()
                roles[place] = ListRole.IGNORED if named else ListRole.NAME
        return roles

    def _roles_by_cells(self) -> dict[int, ListRole | None]:
        first, *others = self._columns
        roles: dict[int, ListRole | None] = dict.fromkeys(self._columns, ListRole.READINGS)
        for place in others:
            cells = list(filter(None, self._columns[place]))
            if any(map(written_dilution, cells)):
                roles[place] = ListRole.DILUTION
            elif len(cells) > 1 and not any(
                _holds_number(c) or is_reading_placeholder(c) for c in cells
            ):
                roles[place] = ListRole.IGNORED
        readings = [p for p in others if (self._chosen(p) or roles[p]) is ListRole.READINGS]
        if readings:
            cells = list(filter(None, self._columns[first]))
            worded = any(
                not (_holds_number(cell) or is_reading_placeholder(cell)) for cell in cells
            )
            # Vial numbers are names, but what looks like one more replicate must not be lost.
            roles[first] = ListRole.NAME if worded or self._stands_apart(first, readings) else None
        for place in readings:
            if self._stands_apart(place, [other for other in readings if other != place]):
                roles[place] = None
        return roles

    def _stands_apart(self, place: int, others: list[int]) -> bool:
        """Whether a column holds whole numbers, mostly of another size than their neighbours."""
        apart = []
        for row, cell in enumerate(self._columns[place]):
            if cell and not cell.isdecimal():
                return False
            own, beside = _number(cell), [_number(self._columns[other][row]) for other in others]
            if own and any(beside):
                apart.append(all(not 0.5 < own / abs(other) < 2 for other in beside if other))
        return bool(apart) and 2 * sum(apart) >= len(apart)

    def _ask_role(self, place: int) -> Unsettled[Choices]:
        labels = {
            ListRole.IGNORED: _("Ignore it"),
            ListRole.READINGS: _("Readings"),
            ListRole.DILUTION: _("Dilution"),
            ListRole.NAME: _("Part of the name"),
        }
        key = str(place + 1)
        answers = [
            _answer(
                label,
                Setting("sample-column", (f"{self._heading(place) or key}={role.value}",)),
                roles={**self._choices.roles, key: role},
            )
            for role, label in labels.items()
        ]
        message = _("What are the numbers in {column}?")
        return Unsettled(OpenQuestion(message.format(column=self._title(place)), answers))

    def _repeats_above(self, row: int, above: str) -> bool:
        """Whether a row with no name repeats the sample above, as under merged cells. The user is
        asked once for the whole list."""
        if self._choices.nameless_repeat is None:
            question = _("Line {line} has no name. Is it a repeat of “{name}”?")
            answers = [
                _answer(_("Repeat readings"), nameless_repeat=True),
                _answer(_("Separate samples"), nameless_repeat=False),
            ]
            message = question.format(line=self._lines[row], name=above)
            raise Unsettled(OpenQuestion(message, answers))
        return self._choices.nameless_repeat

    def _cells(self, places: list[int], row: int) -> list[str]:
        return [self._columns[place][row] for place in places if self._columns[place][row]]

    def _names(self, naming: list[int], ignored: list[int]) -> list[str]:
        """Each row's sample name.

        Rows that share a name but differ in another word, such as Day 1 and Day 2, get that word
        added.
        """
        rows = range(len(self._lines))
        names = [" ".join(self._cells(naming, row)) for row in rows]
        worded = [place for place in ignored if not _is_numeric(self._columns[place])]
        for place in worded:
            words: dict[str, set[str]] = {}
            for name, cell in zip(names, self._columns[place], strict=True):
                if cell and not is_reading_placeholder(cell):
                    words.setdefault(name, set()).add(cell)
            names = [
                f"{name} {cell}".strip() if name and len(words.get(name, ())) > 1 else name
                for name, cell in zip(names, self._columns[place], strict=True)
            ]
        return names

    def _dilution(self, cells: list[str], mark: str | None, title: str) -> float:
        numbers = (written_dilution(c) or (None if "%" in c else _number(c, mark)) for c in cells)
        try:
            return math.prod(
                number if number and number > 0 else parse_dilution(cell, mark)
                for number, cell in zip(numbers, cells, strict=True)
            )
        except Refusal as refusal:
            raise Refusal(f"{title}: {refusal}") from None

    def _joined_parts(self, readings: list[int]) -> list[tuple[int, ...]]:
        """For a y such as Area/IS, the columns of each reading. One IS may serve them all."""
        headings, names = self._headings, self._headings.parts
        columns = [
            [
                place
                for place, heading in enumerate(self._header)
                if headings.part(heading) == part
                and self._chosen(place) in (None, ListRole.READINGS)
            ]
            for part in range(len(names))
        ]
        most = max(map(len, columns), default=0)
        if not most and (self._header or len(readings) == 1 or not names):
            return []
        if not most or any(len(own) not in (1, most) for own in columns):
            message = _(
                "y is {y}, so the list needs a header, and for each reading the columns {names}."
            )
            raise Refusal(message.format(y=headings.y_name, names=", ".join(names)))
        return list(zip(*(own if len(own) == most else own * most for own in columns), strict=True))

    def _written_readings(
        self, row: int, readings: list[int], joined: list[tuple[int, ...]]
    ) -> list[str]:
        if not joined:
            return [piece for cell in self._cells(readings, row) for piece in _pieces(cell)]
        columns = self._columns
        cells = [[columns[p][row] if p in columns else "" for p in places] for places in joined]
        return ["|".join(parts) for parts in cells if parts[0]]

    def _add_reading(self, sample: _Sample, text: str, mark: str | None) -> None:
        numbers = [_number(piece, mark) for piece in text.split("|")]
        parts = tuple(number for number in numbers if number is not None)
        if len(numbers) == len(parts) == 1:
            sample.readings.append(parts[0])
        elif len(numbers) == len(parts) == len(self._headings.parts) and is_reading(
            self._document, parts
        ):
            sample.parts.append(parts)
        else:
            sample.unread.append(text)

    def _question(
        self, sample: _Sample, name: str, dilution: float, weight: float | None
    ) -> Question:
        question = Question((), False, weight, name, dilution, NOT_YET_READ, tuple(sample.parts))
        y = self._document.spec.y
        readings = (*(question.worked_out(y).readings if y else ()), *sample.readings)
        return replace(
            question,
            readings=readings,
            unread=tuple(sample.unread) or (() if readings else NOT_YET_READ),
            parts=() if sample.readings else question.parts,
        )

    def read(self) -> SampleList:
        roles = self._roles() if self._columns else {}
        having = {role: [place for place in roles if roles[place] is role] for role in ListRole}
        if not having[ListRole.READINGS]:
            message = _("The list has no readings. Give one sample a row: its name, then {y}.")
            raise Refusal(message.format(y=self._headings.y_name))
        joined = self._joined_parts(having[ListRole.READINGS])
        numeric = having[ListRole.READINGS] + having[ListRole.DILUTION] + having[ListRole.WEIGHT]
        written = (cell for place in numeric for cell in self._columns[place])
        mark = _decimal_mark(written, self._document, self._choices)
        # Rows are repeats of one sample if they agree in name, dilution and weight.
        samples: dict[tuple[str | int, float, float | None], _Sample] = {}
        above, undiluted = ("", 1.0), []
        for row, name in enumerate(self._names(having[ListRole.NAME], having[ListRole.IGNORED])):
            checkpoint(row / len(self._lines))
            cells = self._written_readings(row, having[ListRole.READINGS], joined)
            if not (name or cells):
                continue
            repeat = not name and bool(above[0]) and self._repeats_above(row, above[0])
            name = above[0] if repeat else name
            title = name or _("line {line}").format(line=self._lines[row])
            factors = self._cells(having[ListRole.DILUTION], row)
            dilution = above[1] if repeat and not factors else self._dilution(factors, mark, title)
            if having[ListRole.DILUTION] and not (factors or repeat):
                undiluted.append(title)
            weight = _number("".join(self._cells(having[ListRole.WEIGHT][:1], row)), mark)
            sample = samples.setdefault((name or row, dilution, weight), _Sample(title))
            for cell in cells:
                self._add_reading(sample, cell, mark)
            above = name, dilution
        require_room(len(samples))
        self._note_losses(list(samples.values()), undiluted, having[ListRole.IGNORED])
        questions = (
            self._question(sample, name if isinstance(name, str) else "", float(dilution), weight)
            for (name, dilution, weight), sample in samples.items()
        )
        return SampleList(tuple(questions), tuple(self._notes))

    def _note_losses(
        self, samples: list[_Sample], undiluted: list[str], ignored: list[int]
    ) -> None:
        unread = [
            f"{s.title} “{text}”" for s in samples if s.readings or s.parts for text in s.unread
        ]
        empty = [
            " ".join([s.title, *(f"“{text}”" for text in s.unread)])
            for s in samples
            if not (s.readings or s.parts)
        ]
        for message, items in (
            (_("Left out of the mean, being no number: {items}."), unread),
            (_("No reading, and so no result: {items}."), empty),
            (_("Taken as undiluted, having no factor: {items}."), undiluted),
            (_("Not used as readings: {items}."), list(map(self._title, ignored))),
        ):
            if items:
                self._notes.append(message.format(items=short_list(items)))


_NOTHING_CHOSEN = Choices()


def samples_from_text(
    text: str, document: Document, choices: Choices = _NOTHING_CHOSEN
) -> SampleList:
    """Read a list with a sample in each row. Raises `Unsettled` if the user must be asked, and
    `Refusal` if the text is no such list."""
    return _ListReader(rows_of_text(text), document, choices).read()


def pasted_over(
    text: str, rows: Sequence[int], target: SampleField, document: Document, choices: Choices
) -> SampleList:
    """The samples from the first of `rows` down, with a column of cells pasted over one field.

    A single cell fills all the `rows`.
    """
    cells, old = (
        [line.strip() for line in text.splitlines()] or [""],
        samples_of(document)[rows[0] :],
    )
    if len(cells) > len(old):
        message = _("That is more cells than there are samples below. To add some, use Paste list.")
        raise Refusal(message)
    mark = None if target is SampleField.NAME else _decimal_mark(cells, document, choices)
    places = [row - rows[0] for row in rows] if len(cells) == 1 else range(len(cells))
    samples = list(old)
    for place, cell in zip(places, itertools.cycle(cells)):
        if target is not SampleField.NAME:
            cell = "  ".join(_with_decimal_point(piece, mark) for piece in _pieces(cell))
        samples[place] = edited(document, old[place], target, cell)
    return SampleList(tuple(samples), ())


def _with_decimal_point(text: str, mark: str | None) -> str:
    number = _number(text, mark)
    return text if number is None or "%" in text else format_exact(number)


def samples_from_file(
    path: Path, document: Document, choices: Choices = _NOTHING_CHOSEN
) -> SampleList:
    rows, point_is_safe, hidden = read_list_file(path)
    texts = (cell for row in rows for cell in row.cells if has_comma(cell))
    if point_is_safe and not choices.decimal and all(_number(text) is None for text in texts):
        choices = replace(choices, decimal=".")
    samples, notes = _ListReader(rows, document, choices).read()
    if hidden:
        note = _("Left out of the list, being hidden: rows {items}.")
        notes += (note.format(items=short_list(hidden)),)
    return SampleList(samples, notes)


@decimal_points()
def export_samples(path: Path, analysis: Analysis) -> None:
    write_bytes(path, exported_listing(analysis).for_spreadsheet(",").encode("utf-8-sig"))
