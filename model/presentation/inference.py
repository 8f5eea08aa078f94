"""Tests, intervals and diagnostics as tables."""

import math
from itertools import zip_longest

from model.analysis.analysis import Analysis
from model.analysis.diagnostics import Diagnostics
from model.analysis.group_tests import TermTest, term_tests
from model.kinds.curves.fit import CurveFit
from model.kinds.fitted import Figure
from model.presentation.answers import level_text
from model.presentation.findings import finding_texts
from model.presentation.fit import (
    ABOUT,
    PENDING,
    coefficients_listing,
    figure_number,
    interval_text,
)
from model.presentation.listing import Listing, Row
from model.stats.inference import anova, variance_inflation
from model.support.formatting import format_number, format_p
from model.support.i18n import _

MOST_ROWS_LISTED = 20


def _digits_between(low: float, high: float) -> int:
    """The significant digits, at least 4, that show an interval's width to about 1 %."""
    if not 0 < high - low < math.inf:
        return 4
    return min(max(math.ceil(math.log10(max(-low, high) / (high - low))) + 2, 4), 15)


def _tests_header(analysis: Analysis) -> Row:
    interval = _("{level} interval").format(level=level_text(analysis.document.level))
    return "W", "z" if math.isinf(analysis.fit.dof) else "t", "p", interval


def tests_listing(analysis: Analysis) -> Listing:
    """Each coefficient's t or z, p value, confidence interval and, where it applies, VIF."""
    fit, tests = analysis.fit, analysis.tests
    if tests is None:
        return Listing("")
    is_profiled = isinstance(fit, CurveFit)
    about = ABOUT if is_profiled and fit.provisional else ""
    bounds = zip(tests.low.tolist(), tests.high.tolist(), strict=True)
    columns = [
        analysis.fit.labels(),
        [format_number(t) for t in tests.t],
        [format_p(p) for p in tests.p],
        [about + interval_text(*ends, _digits_between(*ends)) for ends in bounds],
    ]
    is_normal = math.isinf(fit.dof)
    header = _tests_header(analysis)
    if analysis.is_linear and len(fit.coefficients) - analysis.least_squares.intercept > 1:
        header += ("VIF",)
        columns.append(
            [format_number(value, 3) for value in variance_inflation(analysis.least_squares)]
        )
    tips: Row = (
        "",
        _("t = coefficient / its standard error"),
        _("The chance of a t this far from 0 if the true coefficient were 0"),
        _("Coefficient ± t·SE, with n − p degrees of freedom"),
        _("Variance inflation factor: 1/(1 − R²) of this term on the others"),
    )
    if is_normal:
        tips = (
            "",
            _("z = coefficient / its standard error"),
            _("The chance of a z this far from 0 if the true coefficient were 0"),
            _("Coefficient ± z·SE, from the normal distribution"),
        )
    if is_profiled:
        tips = *tips[:3], _("Every value at which the best fit is not significantly worse")
    notes: Row = ()
    if fit.standard_errors is None:
        header, columns, tips = (header[0], header[3]), [columns[0], columns[3]], ()
    elif fit.compares_methods:
        notes, tips = (_("t and p test the intercept against 0, and the slope against 1."),), ()
    rows = list(zip(*columns, strict=True))
    return Listing("", header, rows, notes, column_tips=tips)


def coefficients_table(analysis: Analysis, with_intervals: bool = True) -> Listing:
    """`coefficients_listing` and `tests_listing` joined into one table: each coefficient with its
    standard error, test and interval, then derived quantities such as EC50.

    Unless `with_intervals`, a nonlinear curve's tests and intervals are marked as pending.
    """
    values, fit = coefficients_listing(analysis, with_intervals, beside_tests=True), analysis.fit
    if not values or not fit.dof:
        return values
    if with_intervals or not isinstance(fit, CurveFit):
        tests = tests_listing(analysis)
    else:
        header = _tests_header(analysis)
        tests = Listing("", header, [(PENDING,) * len(header)] * len(fit.coefficients))
    header = values.header + tests.header[1:]
    blank = ("",) * len(tests.header)
    rows = [row + more[1:] for row, more in zip_longest(values.rows, tests.rows, fillvalue=blank)]
    tips = (values.column_tips or ("",) * len(values.header)) + tests.column_tips[1:]
    return Listing(values.title, header, rows, values.notes + tests.notes, column_tips=tips)


def source_row(name: str, squares: float, dof: int, test: tuple[float, float] | None = None) -> Row:
    """One source of variation in an ANOVA table: name, df, SS, MS, and the F and p of `test`."""
    mean = format_number(squares / dof if dof else None)
    tested = (format_number(test[0]), format_p(test[1])) if test else ("", "")
    return name, str(dof), format_number(squares), mean, *tested


def _deviance_listing(terms: list[TermTest], notes: Row) -> Listing:
    rows = [(t.name, str(t.dof), format_number(t.chi2), format_p(t.p)) for t in terms]
    tips = "", _("Degrees of freedom"), _("Likelihood ratio: the fall in deviance due to this term")
    header = "", _("df"), "χ²", "p"
    return Listing(_("Analysis of deviance"), header, rows, notes, column_tips=(*tips, ""))


def anova_listing(analysis: Analysis, diagnostics: Diagnostics | None = None) -> Listing:
    """The analysis of variance. For a nonlinear curve it holds at most the lack-of-fit test."""
    rows: list[Row] = []
    terms = term_tests(analysis)
    note = _("Each term is tested after all the others that do not contain it (type II).")
    notes: Row = (note,) if terms else ()
    if terms and not analysis.is_linear:
        return _deviance_listing(terms, notes)
    if diagnostics and (lack := diagnostics.lack_of_fit):
        rows.append(source_row(_("Lack of fit"), lack.extra_ss, lack.extra_dof, lack.f_and_p))
        rows.append(source_row(_("Pure error"), lack.error_ss, lack.error_dof))
    if analysis.is_linear:
        table = anova(analysis.least_squares, analysis.linear.has_known_errors)
        rows = [
            source_row(_("Model"), table.model_ss, table.model_dof, (table.f, table.p)),
            *(source_row(t.name, t.ss, t.dof, (t.f, t.p)) for t in terms),
            source_row(_("Residual"), table.error_ss, table.error_dof),
            *rows,
            source_row(
                _("Total"), table.model_ss + table.error_ss, table.model_dof + table.error_dof
            ),
        ]
    tips = (
        _("Where x repeats, the residual splits into lack of fit and pure error"),
        _("Degrees of freedom"),
        _("Sum of squares"),
        _("Mean square: SS/df"),
        _("F = this mean square / that of the error"),
        _("The chance of an F this large by chance alone"),
    )
    header = ("", _("df"), "SS", "MS", "F", "p")
    if analysis.is_linear and analysis.linear.has_known_errors:
        notes += (_("With known errors, a term’s F is its mean square, and p comes from χ²."),)
    return Listing(_("Analysis of variance"), header, rows, notes, column_tips=tips)


def leave_one_out_figures(diagnostics: Diagnostics) -> list[Figure]:
    """The fit's leave-one-out errors: exact for linear least squares, and otherwise approximated
    from the leverages."""
    exact = diagnostics.analysis.is_linear
    names = {
        "leave_one_out_mse": _("Leave-one-out MSE"),
        "leave_one_out_log_loss": _("Leave-one-out log loss"),
    }
    if exact:
        tip = _("Each row predicted from the others: Σ(e/(1 − h))²/n, with leverage h")
    else:
        tip = _("Each row predicted from the others, estimated from its leverage without refitting")
    return [
        Figure(key, names[key] if exact else f"{names[key]} ≈", value, tip)
        for key, value in diagnostics.leave_one_out.items()
        if not math.isnan(value) or (exact and key == "leave_one_out_mse")
    ]


def quality_listing(analysis: Analysis, diagnostics: Diagnostics | None = None) -> Listing:
    """The table of secondary goodness-of-fit figures, with the leave-one-out errors unless the
    comparison with a pinned fit gives them."""
    figures = analysis.fit.further_figures()
    if diagnostics and not analysis.document.pin:
        figures += leave_one_out_figures(diagnostics)
    rows = [(figure.label, figure_number(figure.key, figure.value)) for figure in figures]
    return Listing(_("Quality"), rows=rows, row_tips=tuple(figure.tip for figure in figures))


def down_weighted_listing(diagnostics: Diagnostics) -> Listing:
    """The rows that a robust fit down-weights most, with their residuals and robustness weights."""
    indices, weights = diagnostics.checks.down_weighted()
    residuals = diagnostics.checks.residuals
    rows = [
        (
            str(diagnostics.row_number(index)),
            format_number(residuals[index]),
            format_number(weight, 2),
        )
        for index, weight in zip(indices[:MOST_ROWS_LISTED], weights, strict=False)
    ]
    more = _("These are the worst of {count:,} such rows.").format(count=len(indices))
    return Listing(
        _("Down-weighted rows"),
        (_("Row"), _("Residual"), _("Counts for")),
        rows,
        notes=(more,) if len(indices) > len(rows) else (),
        column_tips=(
            "",
            "",
            _("A row near the fit counts for 1. In clean data, one in five counts for less."),
        ),
    )


def diagnostic_listings(analysis: Analysis, diagnostics: Diagnostics | None) -> list[Listing]:
    """The tables of ANOVA, quality and down-weighted rows; each is empty if it does not apply."""
    return [
        anova_listing(analysis, diagnostics),
        quality_listing(analysis, diagnostics),
        down_weighted_listing(diagnostics) if diagnostics else Listing(""),
    ]


def findings_listing(diagnostics: Diagnostics) -> Listing:
    return Listing(_("Worth a look"), notes=tuple(finding_texts(diagnostics)))
