"""Where a date axis has its ticks."""

from datetime import datetime

import numpy as np

_DAYS_IN = {"s": 1 / 86_400, "m": 1 / 1_440, "h": 1 / 24, "D": 1, "M": 30, "Y": 365}
_STEPS = [
    *((count, unit) for unit in "sm" for count in (1, 2, 5, 10, 15, 30)),
    *((count, "h") for count in (1, 2, 3, 6, 12)),
    *((count, "D") for count in (1, 2, 4, 7, 14)),
    *((count, "M") for count in (1, 2, 3, 6)),
    *((count, "Y") for count in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1_000)),
]
_FARTHEST_DAYS = 1e7


def date_ticks(origin: datetime, low: float, high: float, least_step: float) -> list[float]:
    """Ticks at round dates or times, as days from `origin`. Empty if no calendar step fits."""
    suited = [
        (count, unit) for count, unit in _STEPS if least_step <= count * _DAYS_IN[unit] < high - low
    ]
    if not suited or max(-low, high) > _FARTHEST_DAYS:
        return []
    (count, unit), start = suited[0], np.datetime64(origin, "ms")
    ends = start + (86_400_000 * np.array([low, high])).astype("timedelta64[ms]")
    first, last = ends.astype(f"datetime64[{unit}]").astype(int).tolist()
    epoch = 1970 if unit == "Y" else 0
    first -= (first + epoch) % count
    moments = np.arange(first, last + 1, count).astype(f"datetime64[{unit}]")
    days: list[float] = ((moments - start) / np.timedelta64(1, "D")).tolist()
    return [day for day in days if low <= day <= high]
