import numpy as np
import pytest
import statsmodels.api as sm

from model.analysis.calibration import back_calculate, detection_limits, samples_from_text
from model.refusal import Refusal
from tests.model.support import analyse

X, Y = np.array([1.0, 2, 4, 8, 16]), np.array([0.9, 2.2, 3.9, 8.4, 15.7])


@pytest.mark.parametrize(("weights", "power"), [(None, 0), ("1/x^2", 2)])
def test_recoveries_and_limits(weights, power):
    x = 3 * X
    analysis = analyse({"x": x, "y": Y}, weights=weights)
    peer = sm.WLS(Y, sm.add_constant(x), x**-power).fit()
    (start, slope), rows = peer.params, analysis.sample(9)
    recoveries = [back_calculate(analysis, rows, place).recovery for place in range(5)]
    assert recoveries == pytest.approx((Y - start) / slope / x)
    unit = np.sqrt(peer.scale * 3**power) / slope
    assert detection_limits(analysis)[:2] == pytest.approx((3.3 * unit, 10 * unit))


@pytest.mark.parametrize("options", [{"degree": 2}, {"y": "log(y)"}, {"xs": ["sqrt(x)"]}])
def test_only_a_straight_line_has_limits(options):
    assert detection_limits(analyse({"x": X, "y": Y}, **options)) is None


def test_a_standard_is_read_back_on_its_own_branch():
    analysis = analyse({"x": [-2, -1, 1, 2], "y": [4, 1, 1, 4]}, degree=2)
    found = [back_calculate(analysis, analysis.sample(9), place).found for place in range(4)]
    assert found == pytest.approx([-2, -1, 1, 2])


@pytest.mark.parametrize(
    ("text", "samples"),
    [
        ("0.5", [("", (0.5,))]),
        ("0,5\n0,61\n", [("", (0.5,)), ("", (0.61,))]),
        ("1.5\t1.6\n2.5\t\n", [("", (1.5, 1.6)), ("", (2.5,))]),
        ("A\t1.5\t1.6", [("A", (1.5, 1.6))]),
        ("Sample\tAbs\nA\t1\nB\t2\nA\t3\n", [("A", (1, 3)), ("B", (2,))]),
        ("ID\tAbs\n7\t0.25\n8\t0.5\n", [("7", (0.25,)), ("8", (0.5,))]),
        ("name,r1,r2\nS 1,1.5,1.6\nS 2,2.5,2.6\n", [("S 1", (1.5, 1.6)), ("S 2", (2.5, 2.6))]),
    ],
)
def test_pasted_samples(text, samples):
    assert [(sample.name, sample.readings) for sample in samples_from_text(text)] == samples


@pytest.mark.parametrize("text", ["", "\n\n", "A\t1\nB\t<0.5\n", "1,200\n", "<0.5\t1\n<0.5\t2\n"])
def test_a_list_that_is_not_all_readings_is_refused(text):
    with pytest.raises(Refusal):
        samples_from_text(text)
