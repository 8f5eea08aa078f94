"""Every statistic against statsmodels."""

from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from model.analysis.diagnostics import Diagnostics
from model.stats.inference import adjusted_r2, anova, variance_inflation
from model.stats.influence import Influence
from tests.model.support import analyse, ids

close = partial(assert_allclose, rtol=1e-7, atol=1e-12)
N, LEVEL = 48, 0.9
MODELS = {
    "line": ("y", ["x"], lambda x, z, g: [x]),
    "origin": ("y", ["x", "z"], lambda x, z, g: [x, z]),
    "cubic": ("y", ["x", "x^2", "x^3"], lambda x, z, g: [x, x**2, x**3]),
    "product": ("y", ["x", "z", "x*z"], lambda x, z, g: [x, z, x * z]),
    "transforms": ("log(y)", ["sqrt(x)", "1/z"], lambda x, z, g: [x**0.5, 1 / z]),
    "groups": (
        "y",
        ["x", "g", "x*g"],
        lambda x, z, g: [x, g == "b", g == "c", x * (g == "b"), x * (g == "c")],
    ),
}


@pytest.fixture(scope="module", params=[None, "w", "1/x", "1/x^2"])
def weights(request):
    return request.param


@pytest.fixture(scope="module", params=MODELS)
def case(request, weights):
    random, (response, xs, terms) = np.random.default_rng(3), MODELS[request.param]
    x, z = random.integers(1, 7, N) * 1.5, random.integers(2, 5, N) * 1.0
    g, w = random.choice(list("abc"), N), random.uniform(0.2, 5, N)
    y, intercept = 9 + 2 * x + z + (g == "b") + random.normal(size=N), request.param != "origin"
    data = {"x": x, "z": z, "g": g, "y": y, "w": w}
    analysis = analyse(data, response, xs, 1, intercept, weights, level=LEVEL)
    X = np.column_stack([np.ones(N)] * intercept + terms(x, z, g)).astype(float)
    w = {None: np.ones(N), "w": w, "1/x": 1 / x, "1/x^2": x**-2}[weights]
    y, undo = (y, np.asarray) if response == "y" else (np.log(y), np.exp)
    peer = sm.WLS(y, X, w).fit()
    return SimpleNamespace(
        analysis=analysis,
        fit=analysis.least_squares,
        peer=peer,
        X=X,
        y=y,
        w=w,
        undo=undo,
        data=data,
    )


def test_weights_and_their_tests(case):
    fit, peer, tests = case.fit, case.peer, case.analysis.tests
    close(fit.coefficients, peer.params)
    close(fit.standard_errors, peer.bse)
    close(tests.t, peer.tvalues)
    close(tests.p, peer.pvalues)
    close(np.column_stack((tests.low, tests.high)), peer.conf_int(1 - LEVEL))


def test_figures_and_anova(case):
    fit, peer = case.fit, case.peer
    close([fit.r2, adjusted_r2(fit)], [peer.rsquared, peer.rsquared_adj])
    close([fit.mse, fit.loss, fit.rmse**2], np.array([1, 0.5, 1]) * peer.ssr / N)
    close([fit.residual_sd**2, case.analysis.mae], [peer.scale, np.abs(peer.resid).mean()])
    expected = peer.ess, peer.df_model, peer.ssr, peer.df_resid, peer.fvalue, peer.f_pvalue
    close(anova(fit), expected)


def test_variance_inflation(case):
    terms = range(case.fit.intercept, case.X.shape[1])
    if case.X.shape[1] == 2 and case.fit.intercept:
        expected = [1]
    else:
        others = (sm.WLS(case.X[:, j], np.delete(case.X, j, 1), case.w).fit() for j in terms)
        expected = [1 / (1 - other.rsquared) for other in others]
    close(variance_inflation(case.fit)[terms], expected)


def test_influence(case):
    ours, roots = Diagnostics(case.analysis).checks.influence, np.sqrt(case.w)
    peer = sm.OLS(case.y * roots, case.X * roots[:, None]).fit().get_influence()
    close(ours.leverage, peer.hat_matrix_diag)
    close(ours.standardised, peer.resid_studentized_internal)
    close(ours.cooks_distance, peer.cooks_distance[0])
    close(ours.leave_one_out_mse, np.mean(peer.resid_press**2))


def test_influence_of_several_rows_from_plain_arrays(case):
    ours = Influence.of(case.X.T, case.peer.resid, case.w)
    rest = sm.WLS(case.y[2:], case.X[2:], case.w[2:]).fit()
    close(case.peer.params - ours.dfbeta(ids(0, 1)), rest.params)
    close(ours.ignoring(ids(0, 1)).sse, rest.ssr)
    close(ours.reweighted(1 / case.w).residuals, sm.OLS(case.y, case.X).fit().resid)


def test_lack_of_fit(case):
    settings = np.unique(case.X, axis=0, return_inverse=True)[1]
    means = sm.WLS(case.y, np.eye(settings.max() + 1)[settings], case.w).fit()
    close(Diagnostics(case.analysis).lack_of_fit.f_and_p, means.compare_f_test(case.peer)[:2])


def test_bands(case):
    profile, row = case.analysis.profile, 5
    point = {key: case.data[case.analysis.table.column(key).name][row] for key in profile.held}
    ours = profile.predict(point, case.w[row])
    peer = case.peer.get_prediction(case.X[[row]], weights=case.w[[row]])
    close(ours.y, case.undo(peer.predicted_mean[0]))
    close(ours.confidence, case.undo(peer.conf_int(alpha=1 - LEVEL)[0]))
    close(ours.prediction, case.undo(peer.conf_int(obs=True, alpha=1 - LEVEL)[0]))
    assert not ours.extrapolated
