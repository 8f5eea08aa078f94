"""Reads a number as a student types it, in homework or a lesson, and says whether it is right."""

import contextlib
import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from model.document.numbers import require_number
from model.parsing.numbers import read_number
from model.refusal import Refusal
from model.table import Column
from model.teaching.homework.assignment import LONGEST_LINE, MarkingRule
from model.teaching.homework.questions import AnswerKey

_BETWEEN = re.compile(r";|, | (?:or|and|hoặc|hay|và) ", re.IGNORECASE)
_BEFORE = re.compile(r".*[=≈~:] ?|(?:about|approx\.?|khoảng|xấp xỉ) ", re.IGNORECASE)
_ERROR = re.compile(r" ?(?:±|\+/-).*")
_UNIT = re.compile(r"(?: ?\(?(?:[^\W\d]|[°/])[^ ]*+)*+")
_EXPONENT = re.compile(r"[eE×x*·]")
_NUMBER_GOES_ON = re.compile(r" ?(?:[eE×x*·/] ?[-−+]?\d)")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_SPOKEN = (
    (r"^(?:it |nó )?(?:(?:falls|drops|decreases|loses|down)(?: by)?|giảm(?: đi)?) [-−]?", "-"),
    (r"^(?:it |nó )?(?:(?:rises|grows|increases|gains|up)(?: by)?|tăng(?: thêm)?|gấp) ", ""),
    (r"(?<=\d) (?:out of|of|in|trong|trên) (?=\d)", "/"),
    (r"per ?cent|phần trăm", "%"),
)
"""Patterns for words within a typed answer, such as "falls by", and the signs that they mean."""


class TypedNumber(NamedTuple):
    value: float
    digits: int = 0
    """The significant digits that were typed, or 0 for an exact value such as a fraction."""
    decimals: int = 0
    percent: bool = False


def in_signs(typed: str) -> str:
    """The answer with words turned into signs, so that "falls by 3" reads as a negative number."""
    typed = " ".join(unicodedata.normalize("NFC", typed).split())
    for words, sign in _SPOKEN:
        typed = re.sub(words, sign, typed, flags=re.IGNORECASE)
    return typed


def _names_other_unit(text: str, units: tuple[str, ...]) -> bool:
    """Whether a number in the text is followed by a known unit that is none of `units`."""
    from model.reading.cells.units import size_of  # slow to import
    from model.reading.cells.words import is_unit

    text = re.sub(r" ?/ ?| (?:per|mỗi|trên) ", "/", text)
    text = re.sub(r"(?<=\d)[eE][-−+]?\d+", "", text)  # An exponent would pass for the unit.
    named = re.findall(r"(?<![\w.,])[\d.,]*\d ?\(?((?:[^\W\d]|°)[^ ;,()]*)", text)
    allowed = set(map(size_of, units))
    return any(
        is_unit(unit) and size_of(unit) not in allowed for unit in (n.rstrip(".!") for n in named)
    )


def names_other_time(text: str, unit: str, time_units: Iterable[str]) -> bool:
    """Whether an answer names another unit of time anywhere. The d of "d = 2.3" is no unit."""
    from model.reading.cells.units import size_of  # slow to import

    times = {size_of(name).dimension for name in time_units}
    sizes = map(size_of, re.findall(r"[^\W\d]+", re.sub(r"^\D*", "", text)))
    return any(size.dimension in times and size != size_of(unit) for size in sizes)


def _plain(text: str) -> list[TypedNumber]:
    """The values of a number under both decimal marks, since 1,234 may mean either."""
    mantissa = _EXPONENT.split(text)[0]
    digits = len(re.sub(r"\D", "", mantissa).lstrip("0"))
    return [
        TypedNumber(value, digits, len(re.sub(r"\D", "", mantissa.partition(mark)[2])), "%" in text)
        for value, mark in zip(read_number(text), ".,", strict=True)
        if value is not None
    ]


def _readings(text: str) -> list[TypedNumber]:
    text = _ERROR.sub("", _BEFORE.sub("", text.strip(), count=1)).rstrip(".,! ")
    text = re.sub(r"^\((.*)\)$", r"\1", text)
    above, _bar, below = (part.strip() for part in text.partition("/"))
    pairs = ((top.value, bottom.value) for top in _plain(above) for bottom in _plain(below))
    if fractions := [TypedNumber(top / bottom) for top, bottom in pairs if bottom]:
        return fractions
    for end in range(len(text), 0, -1):
        if found := _plain(text[:end]):
            rest = text[end:]
            return found if _UNIT.fullmatch(rest) and not _NUMBER_GOES_ON.match(rest) else []
    return []


def _dates(text: str, column: Column) -> list[TypedNumber]:
    found = []
    for order in "dmy", "mdy":
        with contextlib.suppress(Refusal):
            date = text.rpartition("=")[2].strip()
            found.append(TypedNumber(require_number(date, None, order, column)))
    return found


def read_answer(text: str, key: AnswerKey) -> list[list[TypedNumber]]:
    """For each number in the text, the ways to read it. Empty if any part is unreadable."""
    text = " ".join(unicodedata.normalize("NFC", text).translate(_FULL_WIDTH).split())
    if len(text) > LONGEST_LINE:
        return []
    if key.digits:
        text = in_signs(text)
    if key.column and key.is_date:
        parts = [_dates(part, key.column) for part in text.split(";")]
    else:
        # "3, 5" is a slip for 3,5 as likely as it is two numbers; "3.1, 5.2" is not.
        text = re.sub(r"^([-−]?\d+) ?([.,]) ?(\d+)$", r"\1\2\3", text)
        parts = [_readings(part) for part in _BETWEEN.split(text) if part.strip()]
    return parts if all(parts) else []


def _scales(reading: TypedNumber, key: AnswerKey) -> tuple[float, ...]:
    """The factors by which a right answer may differ from the key: 100 for a percentage."""
    if key.is_share:
        return (100,) if reading.percent or reading.value > 1 else (1,)
    return (1, 100) if reading.percent else (1,)


def _matches(reading: TypedNumber, right: float, allowed: float, digits: int) -> bool:
    if abs(reading.value - right) <= allowed * (1 + 1e-9):
        return True
    enough = digits or (2 if reading.decimals >= 2 or reading.percent else 3)
    if reading.digits < enough or not reading.value:
        return False
    last_place = 10.0 ** (int(f"{reading.value:e}".partition("e")[2]) - reading.digits + 1)
    return abs(reading.value - right) <= last_place / 2 * (1 + 1e-9)


def is_right(text: str, key: AnswerKey, rule: MarkingRule) -> bool:
    """Whether a typed answer matches the key, within the rule's tolerance."""
    if key.units is not None and _names_other_unit(text, key.units):
        return False
    return are_right(read_answer(text, key), key, rule)


def are_right(parts: list[list[TypedNumber]], key: AnswerKey, rule: MarkingRule) -> bool:
    """Whether every number of a parsed answer is right, so a list of guesses earns nothing."""

    def allowed(right: float) -> float:
        return max(key.noise, rule.tolerance * (abs(right) / 100 if rule.relative else 1))

    return bool(parts) and all(
        any(
            _matches(reading, right * scale, allowed(right) * scale, key.digits)
            for reading in readings
            for scale in _scales(reading, key)
            for right in key.values
        )
        for readings in parts
    )
