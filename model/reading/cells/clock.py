"""Times and durations written with colons, such as 0:10:00, 1:15 or 11:30 PM."""

import re
from collections.abc import Sequence

import numpy as np

from model.support.arrays import Floats

CLOCK = re.compile(
    r"(?:(?P<days>\d{1,9})(?: days?,? | ?d |\.(?=\d\d:\d\d:)))?"
    r"(?P<first>\d{1,9}):(?P<second>[0-5]\d)"
    r"(?::(?P<third>[0-5]\d))?(?:[.,](?P<decimals>\d+))?(?: ?(?P<half>[AP]M))?"
)


def shows_hours(match: re.Match[str]) -> bool:
    return bool(match["third"] or match["half"])


def _seconds(match: re.Match[str]) -> float:
    first, fraction = int(match["first"]), float(f"0.{match['decimals'] or 0}")
    if match["half"]:
        first = first % 12 + (12 if match["half"] == "PM" else 0)
    whole = 60 * first + int(match["second"])
    if shows_hours(match):
        whole = 60 * whole + int(match["third"] or 0)
    return 86_400 * int(match["days"] or 0) + whole + fraction


def seconds_of(matches: Sequence[re.Match[str]]) -> Floats:
    """Each time in seconds, with 3:45 as minutes and seconds, and a day added after midnight.

    A midnight is assumed only if the times rise throughout but for one drop, and they either keep
    their pace across it or are written as a clock shows them (03:45, 3:45 AM).
    """
    times = np.array(list(map(_seconds, matches)))
    day = 86_400 if any(map(shows_hours, matches)) else 1440
    steps = np.diff(times)
    drops = np.flatnonzero(steps < 0)
    if len(drops) != 1 or times.max() >= day or times[-1] >= times[0]:
        return times
    after, across = matches[drops[0] + 1], steps[drops[0]] + day
    keeps_pace = len(steps) > 1 and across <= 2 * np.median(steps[steps >= 0])
    if across <= day / 2 and (keeps_pace or after["half"] or after["first"][0] == "0"):
        times[drops[0] + 1 :] += day
    return times


def are_ratios(matches: Sequence[re.Match[str]]) -> bool:
    """Whether the cells are not times but ratios: dilutions such as 1:10, or mixtures as 60:40."""
    if any(shows_hours(m) or m["decimals"] or m["second"][0] == "0" for m in matches):
        return False
    firsts, seconds = (np.array([int(m[field]) for m in matches]) for field in ("first", "second"))
    is_series = np.gcd.reduce(seconds) >= 5 or np.all(seconds % 8 * (seconds % 5) == 0)
    return bool((np.all(firsts == 1) and is_series) or np.all(firsts + seconds == 100))
