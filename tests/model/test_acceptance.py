from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import curve_fit

from model.analysis.analysis import Analysis
from model.calibration.acceptance import acceptance, least_error, weightings
from model.calibration.assay import Assay, Flag
from model.calibration.criteria import PRESETS
from model.calibration.read_back import detection_limits, read_back
from model.calibration.sample_edits import BLANK_SAMPLE, SampleField, edited
from model.calibration.sample_lists import samples_from_text
from model.calibration.sample_wording import field_text, samples_listing
from model.calibration.settings import samples_of, with_samples
from model.calibration.wording import acceptance_listing, weighting_listing
from model.document.questions import Question
from model.document.terms import parse_term
from model.refusal import Refusal
from tests.model.support import analyse, document_of, ids

LEVELS = np.array([0.5, 1, 2, 5, 10, 25, 50, 100])
X = np.repeat(LEVELS, 3)
Y = (200 + 1500 * X) * (1 + 0.02 * np.random.default_rng(1).standard_normal(len(X)))
HPLC = PRESETS["chromatography"]


def of_kind(kind, document):
    return Analysis(replace(document, spec=replace(document.spec, kind=kind)))


def four_pl(x, a, b, c, d):
    return d + (a - d) / (1 + (x / c) ** b)


def test_levels_cover_every_standard_of_a_long_table():
    x = np.tile(LEVELS, 700)
    y = 3 + 2 * x + np.random.default_rng(2).normal(0, 0.05, len(x))
    slope, start = np.polyfit(x, y, 1)
    found = pd.Series((y - start) / slope).groupby(x)
    levels = read_back(analyse({"x": x, "y": y})).levels
    assert levels.recovery == pytest.approx((found.mean() / LEVELS).to_numpy())
    assert levels.rsd == pytest.approx((found.std() / found.mean()).to_numpy())
    assert levels.standards.tolist() == [700] * 8


@pytest.mark.parametrize(
    ("options", "inverse"),
    [
        ({"xs": ["log(x)"]}, lambda w, y: np.exp((y - w[0]) / w[1])),
        ({"xs": ["1/x"]}, lambda w, y: np.where(y < w[0], w[1] / (y - w[0]), np.nan)),
        (
            {"degree": 2},
            lambda w, y: 2 * (y - w[0]) / (w[1] + np.sqrt(w[1] ** 2 + 4 * w[2] * (y - w[0]))),
        ),
        ({"y": "log(y)", "xs": ["log(x)"]}, lambda w, y: np.exp((np.log(y) - w[0]) / w[1])),
    ],
)
def test_curves_read_back_as_their_inverse_does(options, inverse):
    analysis = analyse({"x": X, "y": Y}, **options)
    expected = inverse(analysis.fit.coefficients, Y)
    assert read_back(analysis).found == pytest.approx(expected, rel=1e-10, nan_ok=True)


def test_each_standard_is_read_on_its_own_groups_line():
    data = {"x": [1, 2, 3] * 2, "g": list("aaabbb"), "y": [1, 2, 3, 11, 12, 13]}
    assert read_back(analyse(data, xs=["x", "g"])).recovery == pytest.approx(np.ones(6))


def test_a_4pl_standard_beyond_its_plateau_fails():
    x = np.repeat([0, 1, 3, 10, 30, 100, 300, 1000, 1e4], 2)
    y = four_pl(x, 0.05, 1.2, 40, 2.5) + np.tile([0.002, -0.002], 9)
    y[-2:] += 0.03, -0.03
    a, b, c, d = curve_fit(four_pl, x, y, (0.05, 1.2, 40, 2.5), xtol=1e-14, ftol=1e-14)[0]
    analysis = of_kind("4pl", document_of({"x": x, "y": y}, criteria=PRESETS["ligand"]))
    with np.errstate(invalid="ignore"):
        expected = c * ((a - d) / (y - d) - 1) ** (1 / b)
    assert np.isnan(expected[-2])
    assert read_back(analysis).found[2:] == pytest.approx(expected[2:], rel=1e-4, nan_ok=True)
    result = acceptance(analysis)
    assert (result.standards, result.passing.tolist()) == (16, [2] * 7 + [0])
    assert "counted as failing: row 17." in " ".join(acceptance_listing(analysis).notes)


def with_recoveries(recoveries, criteria=HPLC, left_out=()):
    """Two standards a level, on a line that heavy blanks and a far point hold at y = x."""
    x = np.repeat(LEVELS, 2)
    y = x * [recoveries.get(place, 1) for place in range(16)]
    data = {"x": [*x, 0, -100], "y": [*y, 0, -100], "w": [1] * 16 + [1e14] * 2}
    document = document_of(data, weights="w", criteria=criteria)
    return Analysis(document.with_table(document.table.leave_out(ids(*left_out))))


@pytest.mark.parametrize(
    ("preset", "place", "recovery", "passes"),
    [
        ("chromatography", 0, 1.19, True),
        ("chromatography", 0, 0.79, False),
        ("chromatography", 2, 1.15, True),
        ("chromatography", 2, 1.16, False),
        ("chromatography", 15, 1.16, False),
        ("ligand", 0, 1.24, True),
        ("ligand", 15, 0.76, True),
        ("ligand", 13, 0.79, False),
    ],
)
def test_the_limits_of_ich_m10(preset, place, recovery, passes):
    assert acceptance(with_recoveries({place: recovery}, PRESETS[preset])).passes[place] == passes


@pytest.mark.parametrize(
    ("failing", "left_out", "passed"),
    [
        ([], [0, 2, 4, 6], True),
        ([0], [], False),
        ([], [0, 2, 4, 6, 8], False),
        ([0, 2], [4, 6, 8], False),
        ([], [0, 1, 2, 3], True),
    ],
)
def test_three_quarters_must_pass_and_leaving_out_does_not_help(failing, left_out, passed):
    result = acceptance(with_recoveries(dict.fromkeys(failing, 2), left_out=left_out))
    assert (result.standards, result.passed) == (16, passed)


def test_five_good_levels_are_too_few():
    analysis = analyse({"x": X[:15], "y": Y[:15]}, criteria=HPLC)
    assert "Fail. 5 of 5 levels pass, but 6 must." in acceptance_listing(analysis).notes[0]


def test_a_lost_lowest_level_narrows_the_range_and_loosens_nothing():
    analysis = with_recoveries({2: 1.18}, left_out=[0, 1])
    assert not acceptance(analysis).passes[2]
    analysis = with_recoveries({}, left_out=[0, 1])
    assert Assay(analysis).result(Question((0.7,))).flag is Flag.BELOW_STANDARDS


def test_a_word_or_a_cleared_cell_counts_but_an_empty_one_does_not():
    analysis = analyse({"x": X, "y": ["n.d.", None, *Y[2:].tolist()]}, criteria=HPLC)
    assert read_back(analysis).levels.standards[0] == 2
    assert acceptance(analysis).passing[0] <= 1


def test_own_limits_can_bound_the_scatter():
    analysis = with_recoveries(
        {4: 1.1, 5: 0.9}, HPLC.with_limit("rsd", 10.0).with_limit("levels", 8.0)
    )
    assert acceptance(analysis).level_passes.tolist() == [True, True, False, *[True] * 5]
    assert not acceptance(analysis).passed


def test_samples_of_a_failed_calibration_say_so():
    analysis = analyse({"x": X[:15], "y": Y[:15]}, criteria=HPLC, samples=(Question((5e3,)),))
    assert "the run fails" in samples_listing(analysis).rows[0][-1]


def test_weightings_are_compared_on_the_same_standards_whatever_the_blanks():
    analysis = analyse({"x": [0, *X], "y": [190, *Y]})
    lines = np.polyfit([0, *X], [190, *Y], 1), *(np.polyfit(X, Y, 1, w=X**-p) for p in (0.5, 1))
    totals = [np.abs((Y - start) / slope / X - 1).sum() for slope, start in lines]
    compared = weightings(analysis)
    assert [each.total_error for each in compared] == pytest.approx(totals)
    assert least_error(compared) is compared[np.argmin(totals)]
    assert "Blanks" in weighting_listing(analysis).notes[-1]


def test_a_blank_is_not_the_lowest_standard():
    x = np.array([0, 10, 20, 40, 80.0])
    result = Assay(analyse({"x": x, "y": 2 * x + [0, 0.01, 0, 0.01, 0]})).result(Question((8.0,)))
    assert (result.value, result.flag) == (pytest.approx(4, abs=0.01), Flag.BELOW_STANDARDS)


def test_logistic_regression_is_no_calibration():
    analysis = of_kind("logistic", document_of({"x": range(6), "y": [0, 0, 1, 0, 1, 1]}))
    with pytest.raises(Refusal, match="4PL"):
        read_back(analysis)


@pytest.mark.parametrize("y", ["y - 120", "(y - 120)/7", "y/IS"])
def test_a_line_written_as_a_formula_has_its_limits(y):
    data = {"x": X, "y": Y, "IS": np.full(len(X), 4e4)}
    assert detection_limits(analyse(data, y)) == pytest.approx(detection_limits(analyse(data)))


RATIOS = document_of({"Conc": X, "Area": Y, "IS": np.full(len(X), 100.0)}, "Area/IS", ["Conc"])


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("Sample\tIS\tArea\nA\t50\t3000\nA\t40\t2000", (60, 50)),
        ("Sample\tArea 1\tIS 1\tArea 2\tIS 2\nA\t3000\t50\t2000\t40", (60, 50)),
        ("Sample\tArea 1\tArea 2\tIS\nA\t3000\t2000\t50", (60, 40)),
        ("Sample\tArea\tIS\tArea/IS\nA\t3000\t50\t59.9", (60,)),
        ("Sample\tArea/IS\nA\t60", (60,)),
        ("Sample\tArea|IS\nA\t3000|50  2000|40", (60, 50)),
        ("Sample\tArea\tIS\nA\t3000\t50\nA\t2000\t0\nA\t2000\t\nA\tn.d.\t50", (60,)),
    ],
)
def test_unknowns_with_an_internal_standard(text, readings):
    assert [sample.readings for sample in samples_from_text(text, RATIOS).samples] == [readings]


@pytest.mark.parametrize("text", ["Sample\tArea\nA\t3000", "A\t3000\t2900\nB\t2000\t2950"])
def test_areas_are_never_taken_for_ratios(text):
    with pytest.raises(Refusal, match="Area, IS"):
        samples_from_text(text, RATIOS)


def test_typed_parts_follow_a_change_of_formula():
    sample = edited(RATIOS, BLANK_SAMPLE, SampleField.READINGS, "3000 / 50 2000|40 n.d.")
    assert field_text(sample, SampleField.READINGS) == "3000|50  2000|40  n.d."
    less_blank = replace(RATIOS.spec, y=parse_term(RATIOS.table, "(Area - 1000)/IS"))
    assert samples_of(with_samples(RATIOS, [sample]).with_spec(less_blank))[0].readings == (40, 25)
