"""Time points as stability studies write them: Initial, T0, 3M, 1Y, 6 months, 3 tháng."""

import re
from enum import StrEnum
from typing import NamedTuple

from model.parsing.cell import clean


class TimeUnit(StrEnum):
    DAYS = "days"
    WEEKS = "weeks"
    MONTHS = "months"
    YEARS = "years"

    def convert(self, amount: float, into: "TimeUnit") -> float:
        return amount if into is self else amount * _DAYS_IN[self] / _DAYS_IN[into]


_DAYS_IN = dict(zip(TimeUnit, (1, 7, 365.25 / 12, 365.25), strict=True))
_WORDS = {
    TimeUnit.DAYS: ("days?|ngày", "d"),
    TimeUnit.WEEKS: ("weeks?|wks?|tuần", "w"),
    TimeUnit.MONTHS: ("months?|mths?|mnths?|mos?|mons?|tháng", "m|thg"),
    TimeUnit.YEARS: ("years?|yrs?|năm", "y"),
}
_START = re.compile(
    r"init(ial)?\.?|initial value|release|baseline|start|zero|(thời điểm )?(ban|bắt) đầu|xuất xưởng"
)
_TIME = re.compile(
    r"(?:(?P<before>[^\W\d]+)\.? ?[-=:_]? ?)?(?P<amount>\d+(?:[.,]\d+)?)"
    r"(?:st|nd|rd|th(?= ))? ?-?(?P<after>[^\W\d]+)?\.?"
)


class Time(NamedTuple):
    amount: float
    unit: TimeUnit | None
    """None where the text names none."""


def unit_called(word: str) -> TimeUnit | None:
    """By its name or its abbreviation, down to a single letter."""
    patterns = ((unit, "|".join(spellings)) for unit, spellings in _WORDS.items())
    return next((unit for unit, p in patterns if re.fullmatch(p, word.casefold())), None)


def unit_in_name(name: str) -> TimeUnit | None:
    """As in Months, Time (wk), time_days or Tháng. A lone letter counts only after “time”."""
    words = re.findall(r"[^\W\d_]+", clean(name).casefold())
    clear = is_time_name(name)
    return next(filter(None, (unit_called(w) for w in words if len(w) > 1 or clear)), None)


def is_time_name(name: str) -> bool:
    """Whether a column's name says that it holds time points, without needing a unit for it."""
    pattern = (
        r"(?<![^\W_])(time ?_?(points?)?|age|pull|interval|duration|thời (gian|điểm))(?![^\W_])"
    )
    other = r"retention|lưu(?! (trữ|kho|mẫu))|disint|dissol|run|tan rã"
    name = clean(name).casefold().replace("_", " ")
    return bool(re.search(pattern, name)) and not re.search(other, name)


def is_start(text: str) -> bool:
    return bool(_START.fullmatch(clean(text).casefold()))


def read_time(text: str) -> Time | None:
    """None unless the whole text is one time point. A remark in brackets may follow the start."""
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


def split_time(name: str) -> tuple[str, str] | None:
    """The time point in a heading such as “Assay (3 months)”, and the other words."""
    words = re.findall(r"[^\s_()]+", name)
    for size in 3, 2, 1:
        for first in range(len(words) - size + 1):
            text = " ".join(words[first : first + size])
            time = read_time(text)
            if time and (time.unit or is_start(text) or size == len(words) or text[0] in "Tt"):
                return text, " ".join(words[:first] + words[first + size :]).casefold()
    return None
