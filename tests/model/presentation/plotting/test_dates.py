from datetime import datetime
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from model.presentation.plotting.dates import date_ticks
from model.support.formatting import format_date

ORIGIN = datetime(2025, 1, 17, 8, 13)


@pytest.mark.parametrize(
    ("days", "least_step", "expected"),
    [
        (0.1, 0.03, ["2025-01-17 09:00:00", "2025-01-17 10:00:00"]),
        (2, 0.9, ["2025-01-18", "2025-01-19"]),
        (300, 80, ["2025-04-01", "2025-07-01", "2025-10-01"]),
        (40_000, 18_000, ["2050-01-01", "2100-01-01"]),
        (1e-7, 1e-8, []),
        (1e200, 1e199, []),
    ],
)
def test_ticks_fall_on_round_dates(days, least_step, expected):
    ticks = date_ticks(ORIGIN, 0, days, least_step)
    assert [format_date(ORIGIN, tick) for tick in ticks] == expected


@given(st.floats(-1e5, 1e5), st.floats(-3, 5))
def test_ticks_are_in_view_and_have_room(low, magnitude):
    span = 10**magnitude
    ticks = date_ticks(ORIGIN, low, low + span, span / 8)
    assert len(ticks) > 1
    assert low <= ticks[0] < ticks[-1] <= low + span
    assert min(b - a for a, b in pairwise(ticks)) > 0.9 * span / 8
