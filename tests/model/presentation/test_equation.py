import re

import numpy as np
import pytest

from model.analysis.analysis import Analysis
from model.presentation.answers import inverse_answer
from model.presentation.equation import equation
from tests.model.support import analyse, drug

POWERS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")


def evaluate(text, x):
    code = text.partition(" = ")[2].replace("−", "-").replace("·", "*")
    code = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda power: "**" + power[0].translate(POWERS), code)
    return eval(code, {"x": x, "log": np.log})


def test_the_worked_example_reads_plainly():
    analysis = Analysis(drug())
    assert equation(analysis) == "Potency = 106.2 − 11.4·Years"
    reached, gone = (inverse_answer(analysis.profile, q) for q in analysis.document.questions)
    assert (reached.value, reached.interval, reached.remark) == ("2.298", "1.883 … 2.634", "")
    assert (gone.value, gone.remark) == ("9.316", "extrapolated")


@pytest.mark.parametrize(("start", "step"), [(1, 1), (2021, 1), (1.7e9, 86400), (1.7e12, 1000)])
@pytest.mark.parametrize("degree", [1, 2, 3, 4])
@pytest.mark.parametrize(
    ("term", "intercept"), [("x", True), ("x", False), ("log(x)", True), ("1/x", True)]
)
def test_the_equation_reproduces_the_predictions(start, step, degree, term, intercept):
    x, y = start + step * np.arange(6.0), [96.3, 84.1, 70.7, 58.2, 52.9, 41.3]
    analysis = analyse({"x": x, "y": y}, xs=[term], degree=degree, intercept=intercept)
    assert evaluate(equation(analysis), x) == pytest.approx(analysis.profile.measured(x), abs=0.02)
