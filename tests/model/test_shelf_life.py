import math

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize

from model.meaning.questions import Unsettled
from model.refusal import Refusal
from model.stability import wording
from model.stability.settings import Limits, limits_of
from model.stability.shelf_life import shelf_life
from model.stability.wording import warnings
from tests.model.support import document_of, drug, set_up

TIMES = np.tile([0.0, 3, 6, 9, 12, 18, 24], 3)
BATCH = np.repeat([0, 1, 2], 7)
SHAPES = {"common_line": (0, 0), "common_slope": (1.5, 0), "separate_lines": (1.5, 0.08)}


def study(x, y, batch=None, lower=90.0, upper=None, **options):
    data = {"x": x, "y": y} | ({} if batch is None else {"batch": batch})
    key = None if batch is None else 2
    return shelf_life(document_of(data, batch=key, limits=(lower, upper), **options))


def terms(model, time, batch):
    groups = np.eye(3)[batch]
    if model == "common_line":
        return np.column_stack((time**0, time))
    return np.column_stack((groups, time if model == "common_slope" else groups * time[:, None]))


@pytest.mark.parametrize("model", SHAPES)
@pytest.mark.parametrize("limits", [(90.0, None), (None, 110.0), (90.0, 110.0)])
@pytest.mark.parametrize("names", [["A", "B", "C"], [101, 102, 103]])
def test_agrees_with_statsmodels(model, limits, names):
    (offset, fan), falling = SHAPES[model], limits[0] is not None
    noise = np.tile([0.3, -0.4, 0.1, 0.5, -0.3, -0.2, 0.2], 3)
    noise += np.random.default_rng(0).normal(0, 0.1, 21)
    y = 100 + (-1) ** falling * (offset * BATCH + (0.25 + fan * BATCH) * TIMES + noise)
    result = study(TIMES, y, [names[b] for b in BATCH], *limits)
    line, parallel, separate = fits = [sm.OLS(y, terms(m, TIMES, BATCH)).fit() for m in SHAPES]
    assert result.model == model
    assert result.p_slopes == pytest.approx(separate.compare_f_test(parallel)[1])
    expected = math.nan if model == "separate_lines" else parallel.compare_f_test(line)[1]
    assert result.p_intercepts == pytest.approx(expected, nan_ok=True)

    def margin(time, batch):
        at = fits[list(SHAPES).index(model)].get_prediction(terms(model, np.array([time]), [batch]))
        low, high = at.conf_int(alpha=0.1 if None in limits else 0.05)[0]
        return low - 90 if falling else 110 - high

    times = [optimize.brentq(margin, 0, 99, (batch,)) for batch in range(3)]
    assert result.limiting.shelf_life == pytest.approx(min(times))
    assert result.limiting.name == (None if model == "common_line" else str(names[2]))


def test_the_drug_expires_before_its_line_crosses():
    line = shelf_life(set_up(drug(), limits=(80, None))).limiting
    assert (line.shelf_life, line.line_crossing) == pytest.approx((2.004, 2.298), abs=5e-4)


def test_never_at_once_and_far_away():
    x = [0, 3, 6, 9]
    assert study(x, [100, 103, 106.1, 109]).limiting.shelf_life == math.inf
    assert study(x, [89, 93, 96.1, 99]).limiting.shelf_life == 0
    assert study(x, [100, 97, 94, 91]).limiting.shelf_life == pytest.approx(10)
    flat = study(x, [100, 100.1, 99.9, 100])
    assert flat.support == (18, "twice", None)
    assert "not significant" in warnings(flat)[-1]


@pytest.mark.parametrize(("shortest", "supported", "reason"), [(9, 18, "twice"), (18, 30, "year")])
@pytest.mark.parametrize("short_batch", [0, 1, 2])
def test_the_shortest_record_caps_extrapolation(shortest, supported, reason, short_batch):
    kept = (short_batch != BATCH) | (shortest >= TIMES)
    y = 100 - 0.05 * TIMES + np.tile([0.03, -0.04, 0.01, 0.05, -0.03, -0.02, 0.02], 3)
    data = {"Months": TIMES[kept], "Assay": y[kept], "Batch": ["ABC"[b] for b in BATCH[kept]]}
    result = shelf_life(document_of(data, "Assay", ["Months"], batch=2, limits=(90.0, None)))
    assert result.limiting.shelf_life > 48
    assert result.support == (supported, reason, None)


def test_the_main_model_has_no_bearing():
    x, y = [0, 3, 6, 9], [100, 97.2, 94, 91]
    odd = study(x, y, ["a"] * 4, degree=9, intercept=False, weights="batch")
    assert odd.limiting.shelf_life == study(x, y).limiting.shelf_life


@pytest.mark.parametrize(
    ("batch", "options", "words"),
    [
        (list("aaaaab"), {}, "“b” has only one time point"),
        (list("aabbcc"), {}, "too few rows"),
        (None, {"lower": None}, "Give a lower limit"),
        (None, {"upper": 80.0}, "below the upper"),
        (None, {"level": 0.4}, "above 0.5"),
    ],
)
def test_refusals(batch, options, words):
    with pytest.raises(Refusal, match=words):
        study(range(6), [100, 99, 97, 96, 96, 94], batch, **options)


def test_a_batch_with_two_time_points_is_named():
    result = study([0, 3, 6, 9, 0, 9], [100, 97, 94.5, 91, 100, 92], list("aaaabb"))
    assert "“b” has only two time points" in warnings(result)[-1]


MONTHS, ASSAY = [0, 3, 6, 9, 12], [100.2, 99.1, 98.5, 97.4, 96.6]
IMPURITY = [0.09, 0.19, 0.25, 0.35, 0.44]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [((0.95, None), (95, None))]
    + [(typed, (95, 105)) for typed in [(0.95, 1.05), (105, 95), (95, 1.05), (950, 105)]],
)
def test_limits_that_cannot_be_meant_give_no_shelf_life(typed, meant):
    document = document_of({"x": MONTHS, "y": ASSAY}, limits=typed)
    with pytest.raises(Unsettled) as asked:
        shelf_life(document)
    assert limits_of(asked.value.question.answers[0].apply(document)) == Limits(*meant)


@pytest.mark.parametrize(
    ("results", "typed", "flaw", "offered"),
    [
        (ASSAY, (105, None), "already outside", []),
        (ASSAY, (None, 95), "already outside", [(95, None)]),
        (IMPURITY, (1, None), "already outside", [(None, 1)]),
        (ASSAY, (None, 105), "no lower limit", []),
        (IMPURITY, (0.05, None), "no upper limit", []),
        (ASSAY, (9.5, 105), "not on the scale", [(95, 105)]),
        (ASSAY, (95, 1050), "not on the scale", [(95, 105)]),
        (ASSAY, (5, None), "not on the scale", []),
        (IMPURITY, (None, 105), "not on the scale", []),
    ],
)
def test_doubtful_limits_are_the_first_warning(results, typed, flaw, offered):
    result = study(MONTHS, results, None, *typed)
    doubt = result.doubt_about_limits
    assert wording.warnings(result)[0] == doubt.message
    assert flaw in doubt.message
    mended = [limits_of(answer.apply(result.document)) for answer in doubt.answers]
    assert mended == [Limits(*limits) for limits in offered]


def test_a_transform_that_reverses_the_slope_does_not_reverse_the_doubt():
    document = document_of({"x": MONTHS, "y": ASSAY}, y="1/y", limits=(95, None))
    assert shelf_life(document).doubt_about_limits is None


def test_no_swap_is_offered_that_leaves_the_results_outside():
    with pytest.raises(Unsettled, match="must be below") as asked:
        study(MONTHS, ASSAY, None, 95, 40)
    assert not asked.value.question.answers


@pytest.mark.parametrize(
    ("results", "limits"),
    [
        (ASSAY, (98, None)),
        (ASSAY, (0, 1000)),
        ([100, 52, 24, 13, 6], (0.9, None)),
        (IMPURITY, (None, 5)),
        ([100.2, 99.1, 100.4, 99.4, 99.6], (None, 105)),
    ],
)
def test_wide_or_failed_limits_raise_no_doubt(results, limits):
    assert study(MONTHS, results, None, *limits).doubt_about_limits is None


@pytest.mark.parametrize(("lower", "applies"), [(98, False), (95, True)])
def test_the_rule_on_extrapolation_is_stated_only_beyond_the_results(lower, applies):
    reasons = " ".join(wording.reasons(study(MONTHS, ASSAY, lower=lower)))
    assert ("twice the time studied" in reasons) == applies
