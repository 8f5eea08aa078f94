import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import optimize, stats
from sklearn.linear_model import LogisticRegression, Ridge

from model.analysis.diagnostics import Diagnostics
from model.analysis.holdout import Loss, degree_curve, errors, usual_loss
from model.files.export import export_csv
from model.files.reports import make_report
from model.kinds.registry import KINDS
from model.presentation.findings import finding_texts
from model.presentation.inference import down_weighted_listing
from model.presentation.json_output import diagnostics_json, encode, fit_json
from model.refusal import Refusal
from tests.model.kinds_support import CASES, case_analysis, data_of, of_kind

DATA = data_of(40)
DOSES = np.repeat([0.1, 0.3, 1, 3, 10, 30, 100, 300], 3)
SIGNAL = 10 - 9 / (1 + (DOSES / 5) ** 1.8) + np.random.default_rng(0).normal(0, 0.1, 24)


def verdicts(analysis):
    return [(finding.kind, *finding.rows) for finding in Diagnostics(analysis).findings]


def plots(analysis):
    return {scatter.kind: scatter for scatter in Diagnostics(analysis).scatters}


def test_the_cases_cover_every_kind():
    assert CASES.keys() >= KINDS.keys()


@pytest.mark.parametrize("case", CASES)
def test_every_kind_has_diagnostics_a_test_error_and_a_report_of_its_own_method(case):
    analysis = case_analysis(case, 60, test_fraction=0.2)
    found = Diagnostics(analysis)
    assert all(np.isfinite([plot.x, plot.y]).all() for plot in found.scatters)
    assert "findings" in encode(diagnostics_json(found))
    assert errors(analysis, usual_loss(analysis))[1].rows == 12
    assert analysis.kind.method[:25] in make_report(analysis).html({})


def test_a_curve_is_checked_through_its_jacobian():
    def curve(x, a, b, c, d):
        return d + (a - d) / (1 + (x / c) ** b)

    analysis = of_kind({"x": DOSES, "y": SIGNAL}, "4pl")
    W = optimize.curve_fit(curve, DOSES, SIGNAL, [1, 2, 5, 10])[0]
    residuals = SIGNAL - curve(DOSES, *W)
    peer = sm.OLS(residuals, optimize.approx_fprime(W, lambda w: curve(DOSES, *w))).fit()
    leverage = plots(analysis)["leverage"]
    assert_allclose(leverage.x, peer.get_influence().hat_matrix_diag, rtol=1e-4)
    assert_allclose(leverage.y, peer.get_influence().cooks_distance[0], rtol=1e-3)
    found, pure = Diagnostics(analysis), 3 * SIGNAL.reshape(8, 3).var(1).sum()
    f = (residuals @ residuals - pure) / 4 / (pure / 16)
    assert found.lack_of_fit.f_and_p == pytest.approx((f, stats.f.sf(f, 4, 16)), rel=1e-5)
    misses = [
        SIGNAL[row]
        - curve(DOSES[row], *optimize.curve_fit(curve, *np.delete([DOSES, SIGNAL], row, 1), W)[0])
        for row in range(24)
    ]
    assert found.leave_one_out["leave_one_out_mse"] == pytest.approx(
        np.square(misses).mean(), rel=0.02
    )


def test_a_curve_of_the_wrong_shape_and_a_wild_well_are_noticed():
    assert verdicts(of_kind({"x": DOSES, "y": SIGNAL}, "4pl")) == []
    wild = SIGNAL + 1.5 * (np.arange(24) == 13)
    assert verdicts(of_kind({"x": DOSES, "y": wild}, "4pl")) == [("outlier", 14)]
    wrong = Diagnostics(of_kind({"x": DOSES, "y": SIGNAL}, "michaelis-menten"))
    assert finding_texts(wrong) == ["The residuals bend: try another model."]


def test_logistic_diagnostics_agree_with_statsmodels():
    analysis = case_analysis("logistic")
    y, X = 1.0 * (DATA["label"] == "pass"), sm.add_constant(DATA["x"])
    peer, found = sm.GLM(y, X, sm.families.Binomial()).fit(tol=1e-13), plots(analysis)
    assert_allclose(found["deviance"].y, peer.resid_deviance, rtol=1e-6)
    assert_allclose(found["leverage"].x, peer.get_influence().hat_matrix_diag, rtol=1e-5)
    assert_allclose(found["leverage"].y, peer.get_influence().cooks_distance[0], rtol=1e-5)
    figures = diagnostics_json(Diagnostics(analysis))
    assert figures["aicc"] == pytest.approx(peer.aic + 12 / 37)
    assert np.isnan(figures["leave_one_out_mse"])
    others = (sm.Logit(np.delete(y, row), np.delete(X, row, 0)).fit(disp=0) for row in range(40))
    p = np.array([fit.predict(X[row])[0] for row, fit in enumerate(others)])
    loss = -np.log(np.where(y, p, 1 - p)).mean()
    assert figures["leave_one_out_log_loss"] == pytest.approx(loss, rel=0.02)


def test_logistic_advice_is_about_classes():
    x, noise = np.linspace(-3, 3, 200), np.random.default_rng(0).logistic(size=200)
    y = 1 * (noise < 3 * x)
    assert verdicts(of_kind({"x": x, "y": y}, "logistic")) == []
    y[-1] = 0
    assert ("unlikely", 200) in verdicts(of_kind({"x": x, "y": y}, "logistic"))
    bent = Diagnostics(of_kind({"x": x, "y": 1 * (noise < 2 - x * x)}, "logistic"))
    assert finding_texts(bent) == ["The log odds bend: try degree 2, or a transform of x."]
    rare = {"x": range(12), "y": [0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1]}
    assert verdicts(of_kind(rare, "logistic")) == [("rare",)]


@pytest.mark.parametrize("kind", ["huber", "absolute"])
def test_a_robust_fit_names_the_rows_that_it_resists_as_the_table_numbers_them(kind):
    y = DATA["line"] + 15 * np.isin(np.arange(40), [4, 30])
    y[0] = np.nan
    analysis = of_kind({"x": DATA["x"], "y": y}, kind)
    assert verdicts(analysis) == [("resisted", 5, 31)]
    assert Diagnostics(analysis).likelihood is None


def test_down_weighted_rows_agree_with_statsmodels():
    analysis = of_kind(DATA, "huber", y="line")
    weights = sm.RLM(DATA["line"], sm.add_constant(DATA["x"])).fit(tol=1e-13).weights
    expected = [row + 1 for row in np.argsort(weights) if weights[row] < 1]
    assert [int(row[0]) for row in down_weighted_listing(Diagnostics(analysis)).rows] == expected
    assert_allclose(plots(analysis)["say"].y, weights, rtol=1e-3)


@pytest.mark.parametrize("case", ["ridge", "ridge through 0", "lasso"])
def test_penalised_leverage_is_how_far_a_fitted_value_follows_its_row(case):
    kind, y, options, model = CASES[case]
    analysis = case_analysis(case)
    nudged = of_kind(DATA | {y: DATA[y] + 1e-4 * (np.arange(40) == 7)}, kind, options, y=y, **model)
    followed = (nudged.all_results.fitted - analysis.all_results.fitted)[7] / 1e-4
    assert plots(analysis)["leverage"].x[7] == pytest.approx(followed, rel=1e-5)


def test_too_strong_a_penalty_and_a_wild_row_are_noticed():
    assert verdicts(of_kind(DATA, "ridge", {"ridge": "0.001"}, y="line")) == []
    assert verdicts(of_kind(DATA, "ridge", {"ridge": "1"}, y="line")) == [("shrunk",)]
    wild = {"x": DATA["x"], "y": DATA["line"] + 9 * (np.arange(40) == 6)}
    assert ("outlier", 7) in verdicts(of_kind(wild, "lasso", {"lasso": "0.1"}))


def test_deming_residuals_do_not_slope_for_the_errors_in_x():
    truth, noise = np.linspace(0, 5, 200), np.random.default_rng(0).normal(size=(2, 200))
    plot = plots(of_kind({"x": truth + noise[0], "y": truth + noise[1]}, "deming"))["residuals"]
    assert np.corrcoef(plot.x, plot.y)[0, 1] == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("kind", ["huber", "absolute", "ridge", "lasso", "deming", "exponential"])
@pytest.mark.parametrize("y", [[1, 2, 4.5], [2, 4, 6, 8, 10], [2, 4, 6, 8, 10, 12, 14, 30]])
def test_tiny_and_exact_fits_blame_no_sound_row(kind, y):
    analysis = of_kind({"x": range(len(y)), "y": y}, kind)
    assert all(len(plot.x) == len(y) for plot in plots(analysis).values())
    assert {row for _kind, *rows in verdicts(analysis) for row in rows} <= {8}


def held_out(analysis):
    return analysis.table.held_out.holds(np.arange(len(analysis.table)))


def test_the_error_rate_and_its_curve_agree_with_scikit_learn():
    data, analysis = data_of(120), case_analysis("logistic", 120, test_fraction=0.25)
    test, curve = held_out(analysis), degree_curve(analysis, Loss.ZERO_ONE, 5)
    for degree in 3, 2, 1:
        X, y = np.vander(data["x"] - 4, degree + 1)[:, :-1], data["label"]
        peer = LogisticRegression(C=np.inf, solver="newton-cholesky").fit(X[~test], y[~test])
        rates = [1 - peer.score(X[rows], y[rows]) for rows in (~test, test)]
        assert [curve.train[degree - 1], curve.test[degree - 1]] == pytest.approx(rates)
    found = fit_json(analysis, (), None)["test"]
    assert (found["error_rate"], found["mse"]) == (pytest.approx(rates[1]), None)


def test_the_curve_against_degree_keeps_the_penalty():
    analysis = of_kind(DATA, "ridge", {"ridge": "0.1"}, 0.25, y="fall")
    test, X, y = held_out(analysis), np.vander(DATA["x"], 6)[:, :-1], DATA["fall"]
    Z = X / X[~test].std(0)
    misses = Ridge(30 * 0.1).fit(Z[~test], y[~test]).predict(Z[test]) - y[test]
    assert degree_curve(analysis, Loss.SQUARED, 5).test[4] == pytest.approx(np.mean(misses**2))


@pytest.mark.parametrize("case", KINDS)
def test_the_curve_against_degree_passes_through_the_fit_itself(case):
    analysis = case_analysis(case, test_fraction=0.25)
    loss = usual_loss(analysis)
    if not analysis.kind.takes_terms:
        with pytest.raises(Refusal, match="no degree"):
            degree_curve(analysis, loss, 3)
        return
    curve, place = degree_curve(analysis, loss, 3), analysis.document.spec.degree - 1
    expected = [estimate.mean for estimate in errors(analysis, loss)]
    assert [curve.train[place], curve.test[place]] == pytest.approx(expected)


def test_exported_probabilities_name_their_class(tmp_path):
    export_csv(
        tmp_path / "a.csv",
        of_kind({"x": DATA["x"], "y": DATA["label"]}, "logistic", {"positive": "fail"}),
    )
    header, *rows = (
        line.split(",") for line in (tmp_path / "a.csv").read_text("utf-8-sig").splitlines()
    )
    peer = sm.Logit(1.0 * (DATA["label"] == "fail"), sm.add_constant(DATA["x"])).fit(disp=0)
    assert header == ["x", "y", "P(y = fail)", "Residual", "Use"]
    assert_allclose(
        np.array([row[2:4] for row in rows], float).T, [peer.predict(), peer.resid_response]
    )


def test_classes_that_are_apart_export_and_report_no_numbers(tmp_path):
    analysis = of_kind({"x": range(6), "y": [0, 0, 0, 1, 1, 1]}, "logistic")
    export_csv(tmp_path / "a.csv", analysis)
    assert "0,0,,,fitted" in (tmp_path / "a.csv").read_text("utf-8-sig")
    assert not Diagnostics(analysis).scatters
    assert "wholly apart" in make_report(analysis).html({})
