import numpy as np
import pandas as pd
import pytest

import model
from model.refusal import Refusal

X, LOT = np.geomspace(0.1, 100, 12).repeat(6), np.resize(["f", "b", "a", "d", "c", "e"], 72)
NOISE = np.random.default_rng(0).normal(0, 0.2, 72)
Y = 1 + 9 / (1 + X / np.resize([1, 2, 3, 5, 8, 13], 72)) + NOISE
SIGMA = np.linspace(0.1, 0.4, 72)


@pytest.mark.parametrize("rowwise", [None, "weights", "sigma"])
@pytest.mark.parametrize(
    "options", [{}, {"model": "4pl"}, {"model": "4pl", "fix": {"Bottom": 1}}, {"ridge": 0.1}]
)
def test_each_row_of_the_result_is_the_fit_of_that_group(options, rowwise):
    def fit(rows, **more):
        given = {rowwise: SIGMA[rows]} if rowwise and "ridge" not in options else {}
        return model.fit(X[rows], Y[rows], **options, **given, **more)

    result = fit(slice(None), by=LOT)
    assert result.groups == ["f", "b", "a", "d", "c", "e"]
    for row, label in enumerate(result.groups):
        alone = fit(label == LOT)
        assert result.coefficients[row] == pytest.approx(alone.coefficients, rel=1e-8)
        errors = pytest.approx(alone.standard_errors, rel=1e-8, nan_ok=True)
        assert result.standard_errors[row] == errors
        assert result[label].mse == pytest.approx(alone.mse)
        assert result.predict(X, LOT)[label == LOT] == pytest.approx(alone.predict(X[label == LOT]))


def test_a_group_with_no_fit_has_a_row_of_nan_and_a_reason():
    result = model.fit(X, np.where(LOT == "a", 3, Y), model="4pl", by=LOT)
    assert list(result.refusals) == ["a"]
    assert np.isnan(result.coefficients).any(axis=1).tolist() == [0, 0, 1, 0, 0, 0]
    assert np.isnan(result.predict([1, 1], ["a", "b"])).tolist() == [True, False]
    with pytest.raises(Refusal, match="same in every row"):
        result["a"]


@pytest.mark.parametrize("rowwise", ["weights", "sigma"])
def test_a_shared_slope_is_that_of_parallel_lines(rowwise):
    result = model.fit(X, Y, by=pd.Series(LOT), share="slope", **{rowwise: SIGMA})
    columns = np.column_stack([*(label == LOT for label in result.groups), X])
    parallel = model.fit(columns, Y, intercept=False, **{rowwise: SIGMA})
    for figure in "coefficients", "standard_errors":
        *intercepts, slope = getattr(parallel, figure)
        assert getattr(result, figure) == pytest.approx(np.array([[w, slope] for w in intercepts]))
    assert result["a"].chi2_p == pytest.approx(parallel.chi2_p, nan_ok=True)


def test_labels_stay_as_they_were_written():
    assert model.fit([1, 2, 1, 2], [1, 2, 3, 5], by=[1, 1, "1", "1"]).groups == [1, "1"]


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"share": ["a"]}, "needs groups"),
        ({"by": LOT[1:]}, "one label for each row"),
        ({"by": [*LOT[1:], None]}, "Row 72"),
        ({"by": LOT, "share": ["slope"], "ridge": 1}, "cannot share"),
        ({"by": np.arange(72)}, "One point is not enough"),
    ],
)
def test_refusals(options, reason):
    with pytest.raises(Refusal, match=reason):
        model.fit(X, Y, **options)
