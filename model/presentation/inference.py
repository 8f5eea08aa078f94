"""Tests, intervals and diagnostics as tables."""

from model.analysis.analysis import Analysis
from model.analysis.diagnostics import Diagnostics
from model.presentation.answers import level_text
from model.presentation.findings import finding_text
from model.presentation.fit import r2_names
from model.presentation.listing import Listing, Row
from model.stats.inference import adjusted_r2, anova, variance_inflation
from model.support.formatting import format_number
from model.support.i18n import _


def format_p(p: float) -> str:
    return "< 1e−15" if p < 1e-15 else format_number(p, 3)


def tests_listing(analysis: Analysis) -> Listing:
    fit, level = analysis.fit, analysis.document.level
    tests, digits = analysis.tests, fit.digits()
    if tests is None:
        return Listing("")
    bounds = zip(tests.low, tests.high, digits, strict=True)
    columns = [
        analysis.fit.labels(),
        [format_number(t) for t in tests.t],
        [format_p(p) for p in tests.p],
        [f"{format_number(low, d)} … {format_number(high, d)}" for low, high, d in bounds],
    ]
    header: Row = ("W", "t", "p", _("{level} interval").format(level=level_text(level)))
    if analysis.is_linear and len(fit.coefficients) - analysis.least_squares.intercept > 1:
        header += ("VIF",)
        columns.append(
            [format_number(value, 3) for value in variance_inflation(analysis.least_squares)]
        )
    tips = (
        "",
        _("t = weight / its standard error"),
        _("The chance of a t this far from 0 if the true weight were 0"),
        _("Weight ± t·SE, with n − p degrees of freedom"),
        _("Variance inflation factor: 1/(1 − R²) of this term on the others"),
    )
    rows = list(zip(*columns, strict=True))
    return Listing(_("Tests of the weights"), header, rows, column_tips=tips)


def _source(name: str, squares: float, dof: int, test: tuple[float, float] | None = None) -> Row:
    mean = format_number(squares / dof if dof else None)
    tested = (format_number(test[0]), format_p(test[1])) if test else ("", "")
    return name, str(dof), format_number(squares), mean, *tested


def anova_listing(analysis: Analysis, diagnostics: Diagnostics | None = None) -> Listing:
    if not analysis.is_linear:
        return Listing("")
    table = anova(analysis.least_squares)
    rows = [
        _source(_("Model"), table.model_ss, table.model_dof, (table.f, table.p)),
        _source(_("Residual"), table.error_ss, table.error_dof),
    ]
    if diagnostics and (lack := diagnostics.lack_of_fit):
        rows.append(_source(_("Lack of fit"), lack.extra_ss, lack.extra_dof, lack.f_and_p))
        rows.append(_source(_("Pure error"), lack.error_ss, lack.error_dof))
    rows.append(
        _source(_("Total"), table.model_ss + table.error_ss, table.model_dof + table.error_dof)
    )
    tips = (
        _("Where x repeats, the residual splits into lack of fit and pure error"),
        _("Degrees of freedom"),
        _("Sum of squares"),
        _("Mean square: SS/df"),
        _("F = this mean square / that of the error"),
        _("The chance of an F this large by chance alone"),
    )
    header = ("", _("df"), "SS", "MS", "F", "p")
    return Listing(_("Analysis of variance"), header, rows, column_tips=tips)


def quality_listing(analysis: Analysis, diagnostics: Diagnostics | None = None) -> Listing:
    if not analysis.is_linear:
        return Listing("")
    fit = analysis.least_squares
    rows = [
        (_("Residual standard deviation"), format_number(fit.residual_sd)),
        (r2_names(fit.intercept)[1], format_number(adjusted_r2(fit))),
    ]
    if diagnostics:
        rows.append(
            (_("Leave-one-out MSE"), format_number(diagnostics.influence.leave_one_out_mse))
        )
    tips = (
        "s = √(SSE/(n − p))",
        "1 − (1 − R²)·(n − 1)/(n − p)" if fit.intercept else "1 − (1 − R²)·n/(n − p)",
        _("Each row predicted from the others: Σ(e/(1 − h))²/n, with leverage h"),
    )
    return Listing(_("Quality"), rows=rows, row_tips=tips)


def findings_listing(diagnostics: Diagnostics) -> Listing:
    return Listing(_("Worth a look"), notes=tuple(map(finding_text, diagnostics.findings)))
