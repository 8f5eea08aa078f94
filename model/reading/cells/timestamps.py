"""Parses many dates at once with numpy, giving the same results as the cell parser.

Dates that differ only in their digits have their fields at the same offsets, so one regex match
serves them all.
"""

import re
from collections import defaultdict
from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from model.parsing.cell import CellKind
from model.parsing.dates import date_fields, month_number
from model.support.arrays import Floats, Ints, Mask, Texts

FEWEST_ALIKE = 20
"""The fewest timestamps of one pattern that are worth parsing together."""
_ZEROED = bytes.maketrans(b"123456789", b"000000000")


def read_timestamps(texts: Texts, epoch: datetime) -> tuple[NDArray[np.int8], Floats, Floats]:
    """Each text's `CellKind`, and its day-first and month-first values in ms from `epoch`.

    An unambiguous date has only the first value. That is NaN for a text left to the cell parser.
    """
    kinds = np.full(len(texts), CellKind.DATE, np.int8)
    first, second = np.full(len(texts), np.nan), np.full(len(texts), np.nan)
    if not any(map(date_fields, texts[:: len(texts) // 20 + 1])):
        return kinds, first, second
    alike = defaultdict(list)
    for index, text in enumerate(texts.tolist()):
        alike[text.encode(errors="replace").translate(_ZEROED)].append(index)
    for shape, indices in alike.items():
        tidy = len(indices) >= FEWEST_ALIKE and shape.isascii() and shape == shape.strip()
        found = date_fields(shape.decode()) if tidy else None
        if found is None or len(found[0]["second"] or "") > len("00.000000"):
            continue
        match, either_order = found
        fields = _Fields(texts[indices], match, epoch)
        day = fields.number("day")
        month = fields.number("month") + month_number(match["month"])  # One of them is 0.
        one = fields.moments(day, month)
        other = fields.moments(month, day) if either_order else one
        differing = (np.isnan(one), np.isnan(other), one != other)
        ways = (CellKind.MONTH_FIRST, CellKind.DAY_FIRST, CellKind.EITHER_ORDER)
        kinds[indices] = np.select(differing, ways, CellKind.DATE)
        first[indices] = np.where(np.isnan(one), other, one)
        second[indices] = np.where(kinds[indices] == CellKind.EITHER_ORDER, other, np.nan)
    return kinds, first, second


class _Fields:
    """The fields (year, month …) of date texts that differ only in their digits."""

    def __init__(self, texts: Texts, match: re.Match[str], epoch: datetime) -> None:
        characters = np.frombuffer("".join(texts.tolist()).encode(), np.uint8)
        self._digits = characters.reshape(len(texts), -1) - ord("0")
        self._match, self._epoch = match, np.datetime64(epoch, "us")

    def number(self, field: str) -> Ints:
        """The field's digits as a whole number; 0 if it has none."""
        number = np.zeros(len(self._digits), np.intp)
        for index in range(*self._match.span(field)):
            if self._match.string[index] == "0":
                number = 10 * number + self._digits[:, index]
        return number

    def moments(self, day: Ints, month: Ints) -> Floats:
        """The dates as milliseconds from the epoch; NaN where no such date or time exists."""
        year = self.number("year")
        if len(self._match["year"]) == 2:
            year += np.where(year >= 69, 1900, 2000)
        months = (12 * (year - 1970) + month - 1).astype("datetime64[M]")
        days = months.astype("datetime64[D]") + (day - 1).astype("timedelta64[D]")
        microseconds, valid = self._time_of_day()
        # Further from the epoch, a float no longer holds every microsecond.
        valid &= (year >= 1750) & (year <= 2250) & (month >= 1) & (month <= 12)
        valid &= days.astype("datetime64[M]") == months
        microseconds += (days - self._epoch).astype(np.intp)
        return np.where(valid, microseconds / 1000, np.nan)

    def _time_of_day(self) -> tuple[Ints, Mask]:
        hour, minute = self.number("hour"), self.number("minute")
        if half := self._match["half"]:
            start = 12 if half.upper() in ("PM", "CH") else 0
            hour = np.where(hour <= 12, start + hour % 12, hour)
        decimals = len((self._match["second"] or "")[3:])
        microseconds = self.number("second") * 10 ** (6 - decimals)
        zone, zone_minute = self.number("zone"), self.number("zone_minute")
        valid = (hour < 24) & (minute < 60) & (microseconds < 61e6)
        ahead = (60 * zone + zone_minute) * (1 if self._match["side"] == "+" else -1)
        microseconds += (60 * hour + minute - ahead) * 60_000_000
        return microseconds, valid & (zone < 20) & (zone_minute < 60)
