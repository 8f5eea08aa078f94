"""Reads the time points of stability studies: Initial, T0, 3M, 1Y, 6 months, 3 tháng."""

import re
from enum import StrEnum
from typing import NamedTuple

from model.parsing.cell import clean
from model.support.lazy import lazy_pattern


class TimeUnit(StrEnum):
    DAYS = "days"
    WEEKS = "weeks"
    MONTHS = "months"
    YEARS = "years"

    def convert(self, amount: float, into: "TimeUnit") -> float:
        return amount if into is self else amount * _DAYS_IN[self] / _DAYS_IN[into]


_DAYS_IN = dict(zip(TimeUnit, (1, 7, 365.25 / 12, 365.25), strict=True))
_WORDS = {
    TimeUnit.DAYS: ("days?|ngày|ngay", "d"),
    TimeUnit.WEEKS: ("weeks?|wks?|tuần|tuan", "w"),
    TimeUnit.MONTHS: ("months?|mths?|mnths?|mos?|mons?|tháng|thang", "m|thg"),
    TimeUnit.YEARS: ("years?|yrs?|năm", "y"),
}
_START = lazy_pattern(
    r"init(ial)?\.?|initial value|release|baseline|start|zero|(thời điểm )?(ban|bắt) đầu|xuất xưởng"
)
_TIME = lazy_pattern(
    r"(?:(?P<before>[^\W\d]+)\.? ?[-=:_]? ?)?(?P<amount>\d+(?:[.,]\d+)?)"
    r"(?:st|nd|rd|th(?= ))? ?-?(?P<after>[^\W\d]+)?\.?"
)


class Time(NamedTuple):
    amount: float
    unit: TimeUnit | None
    """None if the text names no unit."""


def unit_called(word: str) -> TimeUnit | None:
    """The time unit with this name or abbreviation, which may be a single letter."""
    patterns = ((unit, "|".join(spellings)) for unit, spellings in _WORDS.items())
    return next((unit for unit, p in patterns if re.fullmatch(p, word.casefold())), None)


def is_start(text: str) -> bool:
    """Whether the text is a word for time zero, such as Initial or Baseline."""
    return bool(_START.fullmatch(clean(text).casefold()))


def read_time(text: str) -> Time | None:
    """The time point that the whole text spells, or None. "Initial (T0)" is time zero too."""
    text = " ".join(clean(text).casefold().split())
    first, _bracket, remark = text.removesuffix(")").partition("(")
    if is_start(first) or (is_start(remark) and read_time(first.strip())):
        return Time(0.0, None)
    if not (match := _TIME.fullmatch(text)):
        return None
    words = [word for word in (match["before"], match["after"]) if word and word not in ("t", "tp")]
    unit = unit_called(words[0]) if len(words) == 1 else None
    if words and unit is None:
        return None
    return Time(float(match["amount"].replace(",", ".")), unit)
