"""Which texts of a column count as numbers. The cells themselves stay as they were written."""

import functools
import math
import re
from dataclasses import dataclass
from enum import StrEnum

from model.parsing import parse_cell
from model.parsing.times import TimeUnit, read_time
from model.support.lazy import lazy_pattern

_BELOW = lazy_pattern(
    r"(?:<=?|≤) ?(?:(?:L?LO[DQ]|RL|RT) ?[(=:]? ?)?(?P<limit>[\d.,]+(?:e[-+]?\d+)?) ?[^\d]*"
    r"|(?:<=?|≤) ?(?:L?LO[DQ]|RL|RT|DL|QL)|BLO?[QD]|B[DQR]L|n\.?d\.?|not detected|KPH",
    re.IGNORECASE,
)


class BelowLimit(StrEnum):
    """How a result below a detection or reporting limit, such as `<0.05`, becomes a number."""

    OMIT = "omit"
    LIMIT = "limit"
    HALF = "half"
    ZERO = "zero"


def is_below_limit(text: str) -> bool:
    return bool(_BELOW.fullmatch(text))


@dataclass(frozen=True)
class TextRule:
    below_limit: BelowLimit = BelowLimit.OMIT
    times: bool = False
    """Whether Initial, T3 and 1Y are time points."""
    time_unit: TimeUnit | None = None
    """The unit of the column's plain numbers, to which times with a unit are converted."""

    def __bool__(self) -> bool:
        return self.times or self.below_limit is not BelowLimit.OMIT

    @functools.lru_cache(maxsize=4096)  # noqa: B019 - rules are few, and equal ones share entries
    def number(self, text: str) -> float:
        """The number that `text` stands for under this rule, or NaN if there is none."""
        if self.times and (time := read_time(text)):
            if time.unit is None:
                return time.amount
            return time.unit.convert(time.amount, self.time_unit) if self.time_unit else math.nan
        if self.below_limit is BelowLimit.OMIT or not (match := _BELOW.fullmatch(text)):
            return math.nan
        if self.below_limit is BelowLimit.ZERO:
            return 0.0
        limit = parse_cell(match["limit"] or "")
        share = 0.5 if self.below_limit is BelowLimit.HALF else 1
        return share * limit if isinstance(limit, float) else math.nan
