"""Generalised linear models against statsmodels, with one family that only this file declares."""

import json
from copy import copy
from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

import model
from model import cli
from model.analysis.analysis import Analysis
from model.analysis.diagnostics import Diagnostics
from model.analysis.group_comparison import compare_groups
from model.analysis.holdout import degree_curve, usual_loss
from model.document import edits
from model.document.questions import Question
from model.document.view import View
from model.files.examples import example
from model.files.project import Project, load_project, save_project
from model.kinds.glm import Glm
from model.kinds.registry import KINDS
from model.presentation.findings import finding_texts
from model.presentation.ratios import ratios_listing
from model.refusal import Refusal
from model.stats.families import LOG, Family
from tests.model.kinds_support import data_of, of_kind


class Gamma(Family):
    name, link, low = "gamma", LOG, 0

    def variance(self, mean):
        return mean**2

    def deviance(self, y, mean):
        return 2 * (y / mean - 1 - np.log(y / mean))


class GammaKind(Glm):
    name, title, family = "gamma", "Gamma", Gamma()


MODELS = {
    "gamma": ("size", {}, sm.families.Gamma(sm.families.links.Log())),
    "poisson": ("count", {}, sm.families.Poisson()),
    "logistic": ("hits", {"trials": "tries"}, sm.families.Binomial()),
}
every_family = pytest.mark.parametrize("name", MODELS)


@pytest.fixture(autouse=True)
def gamma(monkeypatch):
    monkeypatch.setitem(KINDS, "gamma", GammaKind())


def table(count):
    data = data_of(count)
    return data | {"size": np.random.default_rng(1).gamma(6, np.exp(0.4 * data["x"]) / 6)}


def ours(name, data, **model):
    y, options, _family = MODELS[name]
    return of_kind(data, name, options, y=y, **model)


def inputs(name, data, degree=1):
    y, options, _family = MODELS[name]
    weights = data["tries"] if options else np.ones(len(data[y]))
    return data[y] / weights, np.vander(data["x"], degree + 1, increasing=True), weights


def theirs(name, y, matrix, weights):
    return sm.GLM(y, matrix, MODELS[name][2], var_weights=weights).fit(
        tol=1e-12, use_t=name == "gamma"
    )


@every_family
@pytest.mark.parametrize("count", [40, 20_000])
def test_the_fit_and_its_figures(name, count):
    data = table(count)
    fit, peer = ours(name, data).fit, theirs(name, *inputs(name, data))
    figures = {figure.key: figure.value for figure in (*fit.figures(), *fit.further_figures())}
    chi2 = (peer.null_deviance - peer.deviance) / peer.scale
    assert fit.coefficients == pytest.approx(peer.params, rel=1e-5)
    assert fit.standard_errors == pytest.approx(peer.bse, rel=1e-5)
    expected = {
        "deviance": peer.deviance,
        "null_deviance": peer.null_deviance,
        "dispersion": peer.pearson_chi2 / peer.df_resid,
        "model_chi2": chi2,
        "model_dof": 1,
        "model_p": stats.chi2.sf(chi2, 1),
    }
    assert {key: figures[key] for key in expected} == pytest.approx(expected)


@every_family
def test_the_error_against_degree_is_the_mean_deviance(name):
    data = table(60)
    analysis = ours(name, data, test_fraction=0.25)
    curve, held = (
        degree_curve(analysis, usual_loss(analysis), 5),
        analysis.table.held_out.holds(slice(0, 60)),
    )
    folds = np.full(60, -1)
    folds[~held] = np.random.default_rng(analysis.document.split.seed).permutation(45) % 5
    for degree in 1, 2, 3:
        y, matrix, weights = inputs(name, data, degree)

        def deviance(seen, scored, y=y, matrix=matrix, weights=weights):
            means = theirs(name, y[seen], matrix[seen], weights[seen]).predict(matrix[scored])
            return MODELS[name][2].deviance(y[scored], means, weights[scored])

        validated = sum(deviance(~held & (folds != fold), folds == fold) for fold in range(5))
        expected = deviance(~held, ~held) / 45, deviance(~held, held) / 15, validated / 45
        assert [own[degree - 1] for own in curve[:3]] == pytest.approx(expected, rel=1e-5)


@every_family
def test_the_interval_for_x_ends_where_the_band_of_the_mean_meets_y(name):
    data, y = table(40), 0.5 if name == "logistic" else 6
    peer = theirs(name, *inputs(name, data))
    (solution,), ((low, high),) = ours(name, data).profile.answer(Question((y,)))
    at = np.array([[1, low], [1, solution.x], [1, high]])
    t = stats.t.ppf(0.975, peer.df_resid) if peer.use_t else stats.norm.ppf(0.975)
    errors = np.sqrt(np.diag(at @ peer.cov_params() @ at.T))
    ends = peer.family.link.inverse(at @ peer.params + t * errors * [1, 0, -1])
    assert ends == pytest.approx([y] * 3, rel=1e-5)


@every_family
def test_a_drag_on_a_large_table_follows_the_fresh_fit(name):
    data, column = table(20_000), MODELS[name][0]
    analysis, row = ours(name, data), int(data["x"].argmin())
    axis = analysis.plot_axes[1]
    entry = axis.entry(0.93 if name == "logistic" else 77.4, 0.001, axis.cells(row))
    frame = analysis.drag(row).at(edits.move_point(analysis.document, row, entry)).fit
    (value,) = entry.values()
    assert value == {"gamma": 77.4, "poisson": 77}.get(name, round(0.93 * data["tries"][row]))
    data[column] = np.where(np.arange(20_000) == row, value, data[column])
    fresh, start = theirs(name, *inputs(name, data)).params, analysis.fit.coefficients
    assert frame.provisional
    assert frame.coefficients - start == pytest.approx(fresh - start, rel=0.03)


@pytest.mark.parametrize("name", ["poisson", "logistic"])
def test_influence_and_likelihood(name):
    data = table(40)
    y, matrix, _weights = inputs(name, data)
    pairs = np.column_stack((data["hits"], data["tries"] - data["hits"]))
    peer = sm.GLM(pairs if name == "logistic" else y, matrix, copy(MODELS[name][2])).fit(tol=1e-12)
    diagnostics = Diagnostics(ours(name, data))
    assert diagnostics.likelihood.log == pytest.approx(peer.llf)
    assert diagnostics.scatters[0].y == pytest.approx(peer.resid_deviance)
    assert diagnostics.scatters[2].x == pytest.approx(peer.get_hat_matrix_diag(), rel=1e-5)
    assert diagnostics.findings == ()


def test_rate_ratios():
    data = table(40)
    peer, found = (
        theirs("poisson", *inputs("poisson", data)),
        model.fit(data["x"], data["count"], model="poisson"),
    )
    assert found.rate_ratios == pytest.approx(np.exp(peer.params))
    assert found.rate_ratio_ci == pytest.approx(np.exp(peer.conf_int()), rel=1e-5)
    assert ratios_listing(ours("poisson", data)).notes == (
        f"Each rise of 1 in x multiplies the mean of “count” by {np.exp(peer.params[1]):.4g}.",
    )


def test_a_dragged_count_stays_within_its_limits():
    for name, top in ("visits", 40), ("larvae", 22):
        axis = Analysis(example(name).document()).plot_axes[1]
        moved = [axis.entry(place, 0.01, axis.cells(1)) for place in (-3, 40.2)]
        assert [list(entry.values()) for entry in moved] == [[0], [top]]
    assert axis.count_step(1) == pytest.approx(1 / 22)


def test_counts_that_scatter_too_much_are_pointed_out():
    data = table(80)
    data["count"] = np.random.default_rng(2).negative_binomial(2, 2 / (2 + np.exp(0.4 * data["x"])))
    peer = theirs("poisson", *inputs("poisson", data))
    (text,) = finding_texts(Diagnostics(ours("poisson", data)))
    assert f"dispersion {peer.pearson_chi2 / peer.df_resid:.3g}" in text


@pytest.mark.parametrize("counts", [[3, 7], [5, 5, 5], [10**9, 2 * 10**9, 4 * 10**9], [0, 4, 0]])
def test_counts_that_a_curve_fits_exactly_or_not_at_all(counts):
    x = np.arange(len(counts))
    fitted = model.fit(x, counts, model="poisson").predict(x)
    assert fitted == pytest.approx([4 / 3] * 3 if 0 in counts else counts)


@pytest.mark.parametrize(
    ("counts", "words"),
    [
        ([1, -2, 3, 4], "y is [-−]2 in row 2"),
        ([1, 2, 3.5, 4], "y is 3.5 in row 3"),
        ([0, 0, 0, 0], "Every count is 0"),
        ([0, 0, 0, 4], "all 0 in one part"),
    ],
)
def test_what_has_no_poisson_fit_is_refused(counts, words):
    with pytest.raises(Refusal, match=words):
        model.fit([1, 2, 3, 4], counts, model="poisson")


def test_a_group_of_zeros_weights_and_a_transformed_y_are_refused():
    data = table(40)
    assert "row weights" in ours("poisson", data, weights="w").problem
    assert "row weights" in of_kind(data, "logistic", y="label", weights="w").problem
    assert "as it is" in of_kind(data, "poisson", y="sqrt(count)").problem
    data["count"][data["g"] == "a"] = 0
    assert "“g” is “a”" in ours("poisson", data, xs=["x", "g"]).problem


@pytest.mark.parametrize(("hits", "tries"), [(6, 5), (-1, 5), (1.5, 5), (1, 4.5), (1, 0), (0, -5)])
def test_impossible_successes_are_refused_by_row(hits, tries):
    with pytest.raises(Refusal, match=r"Row 2 has .* successes"):
        model.fit([1, 2, 3], [1, hits, 4], trials=[5, tries, 5])


@pytest.mark.parametrize("options", [{}, {"ridge": 0.1}, {"lasso": 0.1}])
def test_trials_give_the_fit_of_one_row_for_each_trial(options):
    data = table(12)
    x, hits, tries = data["x"], data["hits"], data["tries"]
    outcomes = np.concatenate([np.arange(n) < k for k, n in zip(hits, tries, strict=True)])
    long = model.fit(x.repeat(tries), outcomes, model="logistic", **options)
    assert model.fit(
        x, hits, trials=tries, model="logistic", **options
    ).coefficients == pytest.approx(long.coefficients)


def test_trials_that_are_wholly_apart_have_no_fit():
    for hits in [0, 0, 5, 5], [0, 2, 5, 5]:
        with pytest.raises(Refusal, match="apart"):
            model.fit([1, 2, 3, 4], hits, trials=[5] * 4)


@pytest.mark.parametrize("x", ["x", "log(x)"])
def test_the_ld50_has_fiellers_interval_in_the_units_of_the_dose(x):
    data, (there, back) = table(40), (np.asarray,) * 2 if x == "x" else (np.log, np.exp)
    peer = theirs("logistic", *inputs("logistic", data | {"x": there(data["x"])}))
    (a, b), c = peer.params, peer.cov_params() * stats.norm.ppf(0.975) ** 2
    ends = np.roots([b * b - c[1, 1], 2 * (a * b - c[0, 1]), a * a - c[0, 0]])
    (ld50,) = ours("logistic", data, xs=[x]).derived
    assert (ld50.value, *ld50.interval) == pytest.approx(back([-a / b, *sorted(ends)]))


@pytest.mark.parametrize("name", ["poisson", "logistic"])
def test_groups_are_compared_by_their_deviances(name):
    data = table(40)
    document, given = ours(name, data).document, inputs(name, data)
    by = replace(document.spec, by=document.table.find("g").key)
    separate = (theirs(name, *(part[data["g"] == g] for part in given)).deviance for g in "ab")
    test = compare_groups(Analysis(document.with_spec(by)).grouped).test
    assert test.statistic == pytest.approx(theirs(name, *given).deviance - sum(separate))


def test_trials_are_saved_and_forgotten_with_their_column(tmp_path, capsys):
    document, path = example("larvae").document(), tmp_path / "larvae.slopewise"
    save_project(path, Project(document, View()))
    assert load_project(path).document.spec.trials == 1
    assert cli.run(["fit", str(path), "--json"], None) == 0
    assert (
        json.loads(capsys.readouterr().out)["ld50"]["value"] == Analysis(document).derived[0].value
    )
    assert document.without_columns({1}).spec.trials is None
