"""Reads one cell's text as a number, a date or text, keeping both readings if it is ambiguous."""

from __future__ import annotations

import re
import unicodedata
from datetime import datetime
from enum import IntEnum
from typing import NamedTuple

from model.parsing.dates import read_date
from model.parsing.numbers import in_brackets, read_number, without_footnote
from model.support.formatting import format_date, format_exact
from model.support.i18n import _

Value = float | datetime | str | None
"""One cell. None is blank."""

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u202a\u202c"))
_TIDY = _INVISIBLE | dict.fromkeys(map(ord, "\xa0\u202f\u2009"), " ")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_DIGIT = re.compile("[0-9]")
_LONGEST_VALUE = 400


class CellKind(IntEnum):
    """What a cell's text can be read as."""

    BLANK = 0
    TEXT = 1
    NUMBER = 2
    """The same number whatever the decimal mark: 12."""
    POINT = 3
    """A number only with a decimal point: 70.5."""
    COMMA = 4
    """A number only with a decimal comma: 70,5."""
    EITHER_MARK = 5
    """Two different numbers, depending on the decimal mark: 1,200."""
    DATE = 6
    DAY_FIRST = 7
    MONTH_FIRST = 8
    EITHER_ORDER = 9
    """Two different dates, depending on whether the day or the month comes first: 01/02/2025."""


class Reading(NamedTuple):
    """The possible values of a cell. `second` is set only if there are two."""

    kind: CellKind
    text: str
    first: float | datetime | None = None
    """The only value or, of two, the one with a decimal point or with the day first."""
    second: float | datetime | None = None


def clean(text: str) -> str:
    """The text without outer spaces or invisible marks, in composed Unicode form."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_TIDY))
    return text.strip().strip("\0 ")


def read_cell(text: str) -> Reading:
    """Every reading of a cell, with no choice made between them."""
    text = clean(text)
    plain = text if text.isascii() else text.translate(_FULL_WIDTH)
    if len(text) > _LONGEST_VALUE or not _DIGIT.search(plain):
        return Reading(CellKind.TEXT if text else CellKind.BLANK, text)
    plain = " ".join(plain.split())
    first: float | datetime | None
    second: float | datetime | None
    first, second = read_number(plain)
    if first is None and second is None and (bare := without_footnote(plain)):
        first, second = read_number(bare)
    same, only_first, only_second, either = _NUMBER_KINDS
    if first is None and second is None:
        first, second = read_date(plain)
        same, only_first, only_second, either = _DATE_KINDS
    if first is None:
        return Reading(CellKind.TEXT if second is None else only_second, text, second)
    if second is None:
        return Reading(only_first, text, first)
    return Reading(same, text, first) if first == second else Reading(either, text, first, second)


_NUMBER_KINDS = (CellKind.NUMBER, CellKind.POINT, CellKind.COMMA, CellKind.EITHER_MARK)
_DATE_KINDS = (CellKind.DATE, CellKind.DAY_FIRST, CellKind.MONTH_FIRST, CellKind.EITHER_ORDER)


def has_comma(text: str) -> bool:
    return "," in text or "，" in text


def parse_cell(text: str, decimal: str | None = None, dates: str | None = None) -> Value:
    """A typed cell's value.

    1,200 stays text unless `decimal` gives the mark, and 01/02/2025 unless `dates` gives the order.
    """
    kind, text, first, second = read_cell(text)
    # Cells are edited with a decimal point, so a typed one never separates thousands.
    if kind is CellKind.EITHER_MARK and has_comma(text):
        return {".": first, ",": second}.get(decimal or "", text)
    if kind is CellKind.EITHER_ORDER:
        return {"dmy": first, "mdy": second}.get(dates or "", text)
    return text if kind is CellKind.TEXT else first


def both_readings(text: str) -> dict[str, str]:
    """The fields `text`, `first` and `second` for a message on a cell with two readings."""
    reading = read_cell(text)
    if digits := in_brackets(reading.text):
        return {"text": reading.text, "first": f"-{digits}", "second": digits}
    first, second = (
        format_date(value, 0) if isinstance(value, datetime) else format_exact(value or 0.0)
        for value in (reading.first, reading.second)
    )
    return {"text": reading.text, "first": first, "second": second}


def cell_doubt(text: str) -> str | None:
    """A message giving both readings of an ambiguous cell; None for any other cell."""
    two_ways = read_cell(text).second is not None or in_brackets(clean(text))
    if not two_ways or not isinstance(parse_cell(text), str):
        return None
    message = _("“{text}” can mean {first} or {second}. Type the one you mean in that form.")
    return message.format(**both_readings(text))


def cell_note(text: str) -> str | None:
    """A message that a typed number's footnote mark was dropped; None if it has no such mark."""
    bare = without_footnote(clean(text))
    if bare is None or not isinstance(parse_cell(text), float):
        return None
    message = _("“{text}” is read as {number}, without its footnote mark.")
    return message.format(text=clean(text), number=bare)
