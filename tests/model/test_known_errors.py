from dataclasses import replace

import numpy as np
import pytest
from scipy import optimize, stats

import model
from model.analysis.analysis import Analysis
from model.document import shaping
from model.document.columns import errors_of_y, with_role
from model.document.document import Document
from model.document.replacement import Matches, with_data
from model.document.terms import Term, parse_term
from model.document.weights import parse_weights
from model.files.script import export_script
from model.kinds.registry import KINDS
from model.kinds.switching import Switcher
from model.presentation.equation import conventions
from model.presentation.fit import figures_listing
from model.refusal import Refusal
from model.table.roles import Role
from tests.model.support import table_of

X = np.arange(1.0, 9)
Y = np.array([2.3, 4.1, 6.4, 7.7, 10.6, 11.8, 14.9, 15.6])
SIGMA = np.array([0.1, 0.2, 0.2, 0.3, 0.4, 0.4, 0.6, 0.7])
Z = stats.norm.ppf(0.975)


def opened(y="V", **columns):
    document = Document.of(table_of(columns or {"I": X, "V": Y, "sigma": SIGMA}))
    spec = replace(document.spec, y=parse_term(document.table, y), xs=(Term.of(0),))
    return document.with_spec(spec).confirming("x", "y")


def known(y="V", sigma=SIGMA):
    return Analysis(with_role(opened(y, I=X, V=Y, sigma=sigma), 2, Role.ERROR))


def test_a_line_has_unscaled_errors_and_chi2():
    slope_first, covariance = np.polyfit(X, Y, 1, w=1 / SIGMA, cov="unscaled")
    chi2 = (((Y - np.polyval(slope_first, X)) / SIGMA) ** 2).sum()
    fit = model.fit(X, Y, sigma=SIGMA)
    assert fit.standard_errors[::-1] == pytest.approx(np.sqrt(covariance.diagonal()))
    assert (fit.chi2, fit.chi2_p) == pytest.approx((chi2, stats.chi2.sf(chi2, 6)))
    found = known().profile.predict({0: 3.0}, weight=1 / 0.5**2)
    variance = np.array([3, 1]) @ covariance @ np.array([3, 1])
    assert found.confidence[1] - found.y == pytest.approx(Z * variance**0.5)
    assert found.prediction[1] - found.y == pytest.approx(Z * (variance + 0.25) ** 0.5)


def test_a_curve_has_unscaled_errors():
    best, covariance = optimize.curve_fit(
        lambda x, a, b: a * x**b, X, Y, sigma=SIGMA, absolute_sigma=True
    )
    fit = model.fit(X, Y, sigma=SIGMA, model="power")
    assert fit.coefficients == pytest.approx(best, 1e-5)
    assert fit.standard_errors == pytest.approx(np.sqrt(covariance.diagonal()), 1e-4)


def test_two_rows_are_enough_for_errors():
    fit = model.fit([0, 2], [1, 5], sigma=[0.3, 0.4])
    assert fit.standard_errors == pytest.approx([0.3, 0.25])


def test_errors_are_carried_to_the_log_of_y_and_into_the_script(tmp_path, capsys):
    analysis = known("log(V)")
    best, covariance = np.polyfit(X, np.log(Y), 1, w=Y / SIGMA, cov="unscaled")
    assert analysis.fit.coefficients[::-1] == pytest.approx(best)
    found = analysis.profile.predict({0: 3.0}, weight=1 / 0.5**2)
    variance = np.array([3, 1]) @ covariance @ np.array([3, 1]) + (0.5 / found.y) ** 2
    assert np.log(found.prediction[1] / found.y) == pytest.approx(Z * variance**0.5)
    export_script(path := tmp_path / "fit.py", analysis)
    exec(path.read_text("utf-8").replace("plt.show()", "plt.close()"), {})
    chi2 = (((np.log(Y) - np.polyval(best, X)) * Y / SIGMA) ** 2).sum()
    assert float(capsys.readouterr().out.split()[-1]) == pytest.approx(chi2)


@pytest.mark.parametrize("scale, words", [(0.2, "too large"), (1, "expected"), (9, "too small")])
def test_a_sentence_reads_chi2(scale, words):
    assert words in figures_listing(known(sigma=SIGMA * scale), None).notes[0]


def test_rows_without_a_usable_error_are_named():
    sigma = np.array([0.1, 0, 0.2, -0.3, 0.4, np.nan, 0.6, 0.7])
    assert conventions(known(sigma=sigma))[1].startswith("Rows 2, 4, 6 are left out")
    with pytest.raises(Refusal, match="row 2"):
        model.fit(X, Y, sigma=sigma)


def test_other_kinds_refuse_errors_or_set_them_aside():
    with pytest.raises(Refusal, match="Known errors"):
        model.fit(X, Y, sigma=SIGMA, model="huber")
    document, switcher = known().document, Switcher()
    robust = switcher.switched(document.spec, document.table, KINDS["huber"])
    assert robust.sigma is None
    assert switcher.switched(robust, document.table, KINDS["linear"]).sigma == 2


@pytest.mark.parametrize(
    "names, expected",
    [
        ("L dL T dT", "dT"),
        ("L T dT dL", "dT"),
        ("L T dL", None),
        ("L err T SD", "SD"),
        ("L err T", None),
        ("L T xerr yerr", "yerr"),
        ("L T CV", None),
    ],
)
def test_a_proposed_error_belongs_to_one_column_and_leaves_the_fit_alone(names, expected):
    document = opened("T", **{n: {"L": X, "T": Y}.get(n, SIGMA) for n in names.split()})
    column = errors_of_y(document)
    assert (column and column.name, document.spec.sigma) == (expected, None)


def test_known_errors_end_with_their_role_their_column_or_their_y():
    document = known().document
    assert with_role(document, 2, Role.NOTE).spec.sigma is None
    assert document.without_columns({2}).spec.sigma is None
    assert document.with_spec(document.spec.with_y(Term.of(0))).spec.sigma is None
    assert document.with_spec(document.spec.with_y(parse_term(document.table, "V^2"))).spec.sigma


def test_each_stacked_series_keeps_its_own_errors():
    columns = {"I": X, "V 1": Y, "SD 1": SIGMA, "V 2": Y + 1, "SD 2": 2 * SIGMA}
    document = with_role(opened("V 1", **columns), 2, Role.ERROR)
    weights = Analysis(shaping.stacked(document, [1, 3])).training_rows.weights
    assert weights == pytest.approx(np.append(SIGMA, 2 * SIGMA) ** -2)


@pytest.mark.parametrize(
    "text, weights, new_weight",
    [
        ("1/x²", X**-2, lambda y: 1 / 9),
        ("1/y^2", Y**-2, lambda y: y**-2),
        ("I/V", X / Y, lambda y: 3 / y),
        ("1/sigma^2", SIGMA**-2, lambda y: np.nan),
    ],
)
def test_weights_by_formula(text, weights, new_weight):
    document = opened()
    analysis = Analysis(
        document.with_spec(document.spec.weighted(parse_weights(document.table, text)))
    )
    best, covariance = np.polyfit(X, Y, 1, w=weights**0.5, cov="unscaled")
    assert analysis.fit.coefficients[::-1] == pytest.approx(best)
    found, s2 = analysis.profile.predict({0: 3.0}), weights @ (Y - np.polyval(best, X)) ** 2 / 6
    variance = s2 * (np.array([3, 1]) @ covariance @ np.array([3, 1]) + 1 / new_weight(found.y))
    margin = stats.t.ppf(0.975, 6) * variance**0.5
    assert found.prediction[1] - found.y == pytest.approx(margin, nan_ok=True)


def test_usual_weights_are_stored_as_projects_have_them_and_an_error_is_no_weight():
    table = opened().table
    assert [parse_weights(table, text) for text in ("1 / X", "1/x²")] == ["1/x", "1/x^2"]
    with pytest.raises(Refusal, match="--sigma"):
        parse_weights(table, "sigma")


@pytest.mark.parametrize(
    "kind, name, curve",
    [("linear", "I", lambda x, a, b: a + b * x), ("power", "b", lambda x, a, b: a * x**b)],
)
def test_known_errors_hold_with_fixed_and_with_shared_parameters(kind, name, curve):
    def check(fit, function, start, rows=slice(None)):
        best, covariance = optimize.curve_fit(function, X, Y, start, SIGMA, absolute_sigma=True)
        errors = np.sqrt(covariance.diagonal())
        assert fit.standard_errors[rows] == pytest.approx(errors[:2][rows], 1e-4)
        chi2 = (((Y - function(X, *best)) / SIGMA) ** 2).sum()
        figures = {figure.key: figure.value for figure in fit.figures()}
        assert (figures["chi2"], figures["chi2_dof"]) == pytest.approx((chi2, 8 - len(start)))
        return covariance

    document = opened(I=X, V=Y, sigma=SIGMA, g=["A", "B"] * 4)
    spec = replace(document.spec, kind=kind, sigma=2)
    fixed = Analysis(document.with_spec(replace(spec, fixed=((name, 1.0),)))).fit
    check(fixed, lambda x, a: curve(x, a, 1), [1], slice(1))
    assert np.isnan(fixed.standard_errors[1])
    shared = Analysis(document.with_spec(replace(spec, by=3, shared=(name,)))).fit
    covariance = check(
        shared.fits["A"], lambda x, a, b, other: curve(x, np.where(x % 2, a, other), b), [1, 1, 1]
    )
    assert shared.joint.covariance(0, 1)[0, 0] == pytest.approx(covariance[0, 2], 1e-3)


def test_known_errors_carry_over_to_the_next_file():
    table = table_of({"sigma": 2 * SIGMA, "V": Y, "I": X})
    document = with_data(known().document, table, None, Matches())
    assert Analysis(document).training_rows.weights == pytest.approx((2 * SIGMA) ** -2)
