"""Reads dates and times in the forms that people write. A time with a zone is converted to UTC."""

import functools
import re
from datetime import datetime, timedelta

from model.support.lazy import lazy_pattern

_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for spelling in (name, name[:3])
} | {"sept": 9}

_TIME = (
    r"(?:(?:T|,? )(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?"
    r"(?: ?(?P<half>[AP]M|SA|CH))?"
    r"(?: ?(?:Z|UTC|GMT)?(?:(?P<side>[-+])(?P<zone>[01]\d)(?::?(?P<zone_minute>[0-5]\d))?)?))?"
)
_YEAR = r"(?P<year>\d{4}|\d\d)"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_NAME = r"(?P<month>[a-z]{3,9})\.?"


@functools.cache
def date_pattern(date: str) -> re.Pattern[str]:
    """Matches `date` and an optional time. Compiled on first use, since that is slow."""
    return re.compile(date + _TIME, re.IGNORECASE)


# Turns away most codes and labels at the cost of one match.
_START = lazy_pattern(rf"\d|{_WEEKDAY}(?:\d|{'|'.join(_MONTHS)}|ngày)", re.IGNORECASE)
_EITHER_ORDER = rf"(?P<day>\d\d?)(?P<gap>[-/])(?P<month>\d\d?)(?P=gap){_YEAR}"
MONTH_AND_YEAR = rf"{_NAME}(?:-| ?['’])(?P<year>\d\d)"
"""The pattern of a month as spreadsheets show it: Jan-25."""
_WHOLE_DATES = (
    r"(?P<year>\d{4})(?P<gap>[-/.])(?P<month>\d\d?)(?P=gap)(?P<day>\d\d?)",
    # Nobody writes the month first with dots. The look-ahead keeps out versions like 1.2.10.
    rf"(?=\d\d\.\d\d|.*\d{{4}})(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?{_YEAR}",
    rf"{_WEEKDAY}{_DAY}[-/ ]?{_NAME},?[-/ ]?{_YEAR}",
    rf"{_WEEKDAY}{_NAME} {_DAY},? {_YEAR}",
)
_ONE_ORDER = (
    *_WHOLE_DATES,
    MONTH_AND_YEAR,
    rf"{_NAME}[- ](?P<year>\d{{4}})",
    r"(?P<year>(?:1[89]|2[01])\d\d)[-/](?P<month>\d\d)",
    r"(?P<month>\d\d?)/(?P<year>(?:19|20)\d\d)",
    r"(?:ngày )?(?P<day>\d\d?) tháng (?P<month>\d\d?),? (?:năm )?(?P<year>\d{4})",
)


def read_date(text: str) -> tuple[datetime | None, datetime | None]:
    """The text's date read day first, and read month first; None for a reading that is no date."""
    if not _START.match(text):
        return None, None
    if match := date_pattern(_EITHER_ORDER).fullmatch(text):
        parts = match.groupdict("")
        swapped = parts | {"day": parts["month"], "month": parts["day"]}
        return _moment(parts), _moment(swapped)
    for date in _ONE_ORDER:
        if match := date_pattern(date).fullmatch(text):
            moment = _moment(match.groupdict(""))
            return moment, moment
    return None, None


def date_fields(text: str) -> tuple[re.Match[str], bool] | None:
    """The match of a date with day, month and year, and whether day and month may be swapped.

    The match's spans hold for every text that differs from `text` only in its digits.
    """
    if not _START.match(text):
        return None
    found = (date_pattern(date).fullmatch(text) for date in (_EITHER_ORDER, *_WHOLE_DATES))
    match = next(filter(None, found), None)
    return match and (match, match.re is date_pattern(_EITHER_ORDER))


def month_number(text: str) -> int:
    """The number of a month that is given by name or in digits; 0 for any other text."""
    return int(text) if text.isdigit() else _MONTHS.get(text.lower(), 0)


def _moment(parts: dict[str, str]) -> datetime | None:
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year += 1900 if year >= 69 else 2000
    try:
        moment = datetime(year, month_number(parts["month"]), int(parts.get("day", 1)))
        return _at_time(moment, parts) if parts["hour"] else moment
    except (ValueError, OverflowError):
        return None


def _at_time(day: datetime, parts: dict[str, str]) -> datetime | None:
    hour, second = int(parts["hour"]), float(parts["second"].replace(",", ".") or 0)
    if second >= 61:
        return None
    if parts["half"] and hour <= 12:
        hour = hour % 12 + (12 if parts["half"].upper() in ("PM", "CH") else 0)
    moment = day.replace(hour=hour, minute=int(parts["minute"])) + timedelta(seconds=second)
    if not parts["zone"]:
        return moment
    offset = timedelta(hours=int(parts["zone"]), minutes=int(parts["zone_minute"] or 0))
    return moment - offset if parts["side"] == "+" else moment + offset
