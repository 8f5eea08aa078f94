"""The weights and the figures of a fit."""

from model.analysis.analysis import Analysis
from model.presentation.equation import coefficient_digits
from model.presentation.listing import Listing
from model.support.formatting import format_number, subscript
from model.support.i18n import _, ngettext
from model.table import Table

PENDING = "…"


def coefficient_labels(analysis: Analysis) -> list[str]:
    names = analysis.term_names(typeset=True)
    first = 0 if analysis.document.spec.intercept else 1
    return [f"w{subscript(index)}  {name}" for index, name in enumerate(names, first)]


def coefficients_listing(analysis: Analysis) -> Listing:
    fit = analysis.fit
    values = map(format_number, fit.coefficients, coefficient_digits(analysis))
    errors = map(format_number, fit.standard_errors)
    exact = _("The curve passes through every row, so there is no estimate of its uncertainty.")
    return Listing(
        _("Weights"),
        ("W", _("Value"), _("± SE")),
        list(zip(coefficient_labels(analysis), values, errors, strict=True)),
        notes=() if fit.dof else (exact,),
        column_tips=(
            _("The intercept, and the weight of each term"),
            "W = (X̄ᵀX̄)⁻¹X̄ᵀY",
            _("Standard error: s·√((X̄ᵀX̄)⁻¹)ⱼⱼ, with s² = SSE/(n − p)"),
        ),
    )


def r2_names(intercept: bool) -> tuple[str, str]:
    """Of R² and its adjusted form, which without an intercept compare the fit with y = 0."""
    if intercept:
        return "R²", _("Adjusted R²")
    return _("R² (uncentred)"), _("Adjusted R² (uncentred)")


def figures_listing(analysis: Analysis, mae: float | None) -> Listing:
    """`mae` is None while it is being worked out."""
    fit = analysis.fit
    r2_digits = 4 if not 0.9999 <= fit.r2 < 1 else 8
    figures = (
        (_("MSE"), format_number(fit.mse), _("Mean squared error: SSE/n")),
        (_("Loss L(W)"), format_number(fit.loss), _("Loss: L(W) = SSE/2n")),
        (_("RMSE"), format_number(fit.rmse), _("Root mean squared error: √(SSE/n)")),
        (
            _("MAE"),
            PENDING if mae is None else format_number(mae),
            _("Mean absolute error: Σ|y − ŷ|/n"),
        ),
        (
            r2_names(fit.intercept)[0],
            format_number(fit.r2, r2_digits),
            _("The share of the variation explained: 1 − SSE/Σ(y − ȳ)²")
            if fit.intercept
            else _("Without an intercept, R² is uncentred: 1 − SSE/Σy²"),
        ),
        ("n", str(fit.n), _("The number of rows fitted")),
    )
    rows, tips = [figure[:2] for figure in figures], tuple(figure[2] for figure in figures)
    return Listing(_("Fit"), rows=rows, row_tips=tips)


def left_out_notes(count: int) -> list[str]:
    text = ngettext("{count:,} row is left out.", "{count:,} rows are left out.", count)
    return [text.format(count=count)] if count else []


def row_notes(analysis: Analysis) -> list[str]:
    """Which rows are not in the fit."""
    notes = left_out_notes(analysis.rows_left_out)
    if count := analysis.totals.test_rows:
        text = ngettext(
            "{count:,} row is held out for testing.",
            "{count:,} rows are held out for testing.",
            count,
        )
        notes.append(text.format(count=count))
    return notes


def sample_notes(shown: int, count: int) -> tuple[str, ...]:
    text = _("Showing {shown:,} of {count:,} rows, evenly spread over the table.")
    return (text.format(shown=shown, count=count),) if shown < count else ()


def change_notes(table: Table) -> list[str]:
    """How the table differs from what was loaded."""
    changes = table.changes()
    values, added, deleted = changes.value_count, len(changes.added), len(changes.deleted)
    notes = {
        ngettext(
            "{count:,} value differs from the loaded data.",
            "{count:,} values differ from the loaded data.",
            values,
        ): values,
        ngettext("{count:,} row was added.", "{count:,} rows were added.", added): added,
        ngettext("{count:,} row was deleted.", "{count:,} rows were deleted.", deleted): deleted,
    }
    return [text.format(count=count) for text, count in notes.items() if count]
