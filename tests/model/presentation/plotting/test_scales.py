import numpy as np
import pytest

from model.presentation.plotting.scales import Scale


def test_zero_has_a_place_below_the_decades_and_every_place_leads_back():
    values = np.array([0, 1e-4, 0.01, 5, 1e6])
    scale = Scale.logarithmic_for(values[[0, 2, 3]])
    places = scale.places(values)
    assert places[2:] == pytest.approx(np.log10(values[2:]))
    assert -3 < places[0] < places[1] < -2
    assert scale.values(places) == pytest.approx(values)


@pytest.mark.parametrize(
    ("span", "step", "expected"),
    [
        ((-2.2, 2.2), 0.5, [0.01, 0.1, 1, 10, 100]),
        ((-0.1, 1.1), 0.1, [1, 2, 5, 10]),
        ((1.95, 2.09), 0.03, [90, 100, 110, 120]),
        ((-7, 7), 2.5, [1e-6, 1e-3, 1, 1e3, 1e6]),
        ((-1e9, 1e9), 1e8, [1]),
        ((-5000, -400), 500, []),
    ],
)
def test_ticks_are_round_at_any_zoom(span, step, expected):
    assert Scale(logarithmic=True).ticks(span, step) == expected
