"""A fit's coefficients and summary figures as tables, and notes on the rows that it uses."""

import math
from itertools import islice

import numpy as np

from model.analysis.analysis import Analysis, GroupAnalysis
from model.kinds.fitted import Figure, Fitted
from model.meaning.evidence import top_rows
from model.parsing.cell import cell_doubt
from model.parsing.placeholders import is_placeholder
from model.presentation.agreement import identity_notes
from model.presentation.answers import level_text
from model.presentation.findings import doubt_text
from model.presentation.known_errors import chi2_notes
from model.presentation.listing import Listing, Row
from model.support.formatting import NO_VALUE, digits_to_resolve, format_number, format_p
from model.support.i18n import _, ngettext
from model.table import Table

PENDING = "…"
"""Stands in for a figure that is still being computed."""
ABOUT = "≈ "
"""Marks a provisional figure, which is replaced when the drag ends."""
_MOST_NAMED_CELLS = 2


def interval_text(low: float, high: float, digits: int = 4) -> str:
    """An interval such as “3 … 12”, or “> 3” if it has no upper end."""
    if math.isinf(low):
        return _("no limits") if math.isinf(high) else f"< {format_number(high, digits)}"
    if math.isinf(high):
        return f"> {format_number(low, digits)}"
    return (
        NO_VALUE if math.isnan(low) else " … ".join(format_number(x, digits) for x in (low, high))
    )


def _warranted_digits(fit: Fitted) -> list[int]:
    """The digits, at least 4, that show each coefficient to a tenth of its standard error."""
    if fit.standard_errors is None:
        return fit.digits()
    each = zip(fit.coefficients.tolist(), fit.standard_errors.tolist(), fit.digits(), strict=True)
    return [min(digits_to_resolve(w, se / 10), most) if se > 0 else most for w, se, most in each]


def coefficients_listing(
    analysis: Analysis,
    with_intervals: bool = True,
    beside_tests: bool = False,
    in_full: bool = True,
) -> Listing:
    """The table of coefficients and derived quantities, with standard errors but no tests.

    `with_intervals` adds the derived quantities' intervals, which may take passes over the rows.
    `beside_tests` omits those that the coefficients' own intervals would repeat.
    `in_full` gives the coefficients all the digits of the equation.
    """
    fit = analysis.fit
    if fit.objection:
        return Listing(_("Coefficients"))
    about, level = ABOUT if fit.provisional else "", analysis.document.level
    digits = fit.digits() if in_full else _warranted_digits(fit)
    values = zip(map(format_number, fit.coefficients, digits), fit.is_fixed, strict=True)
    columns = [fit.labels(), [v if held else about + v for v, held in values]]
    header: Row = "W", _("Value")
    if fit.standard_errors is not None:
        header += (_("± SE"),)
        errors = zip(fit.standard_errors, fit.is_fixed, strict=True)
        columns.append([_("fixed") if is_fixed else format_number(se) for se, is_fixed in errors])
    rows = list(zip(*columns, strict=True))
    notes = identity_notes(analysis)
    figures = fit.derived(level if with_intervals else None)
    in_groups_table = isinstance(analysis, GroupAnalysis) and not in_full
    for figure in figures:
        if figure.label not in columns[0]:
            row = figure.label, about + format_number(figure.value), format_number(figure.se)
            rows.append(row[: len(header)])
        elif beside_tests:
            continue
        if figure.interval and not (math.isnan(figure.interval[0]) or in_groups_table):
            ends = about + interval_text(*figure.interval)
            notes.append(f"{figure.label}, {level_text(level)}: {ends}")
    if any(math.isinf(end) for figure in figures for end in figure.interval or ()):
        notes += map(doubt_text, fit.doubts(level, of_coefficients=False))
    if fit.standard_errors is not None and not fit.dof:
        notes.append(
            _("The curve passes through every row, so there is no estimate of its uncertainty.")
        )
    tips = (
        _("The intercept, and the coefficient of each term"),
        "W = (X̄ᵀX̄)⁻¹X̄ᵀY",
        _("Standard error: s·√((X̄ᵀX̄)⁻¹)ⱼⱼ, with s² = SSE/(n − p)")
        if analysis.document.spec.sigma is None
        else _("Standard error, from the known errors of y"),
    )
    return Listing(
        _("Coefficients"),
        header,
        rows,
        notes=tuple(notes),
        column_tips=tips if analysis.is_linear else (),
    )


def _rounds_up_to_nines(size: float, digits: int) -> bool:
    rounded = round(size, digits)
    return rounded > size and not str(rounded).strip("0.9")


def figure_number(key: str, value: float) -> str:
    """Format the figure with this JSON key. An r or R² near 1 gets enough digits not to be rounded
    up to 1, or to a limit such as 0.999."""
    if key.endswith("_p"):
        return format_p(value)
    digits, size = 4, abs(value)
    if (key == "r" or "r2" in key) and 0.98 < size < 1:
        while digits < 10 and (size > 1 - 10**-digits or _rounds_up_to_nines(size, digits)):
            digits += 1
    return format_number(value, digits)


def _figure_text(figure: Figure, provisional: bool) -> str:
    if provisional and math.isnan(figure.value):
        return PENDING
    return (ABOUT if provisional else "") + figure_number(figure.key, figure.value)


def figures_listing(analysis: Analysis, mae: float | None, in_full: bool = True) -> Listing:
    """The table of MSE, R² and the like, with RMSE, MAE and λ only `in_full`. `mae` is None while
    it is still being computed."""
    fit = analysis.fit
    if fit.objection:
        return Listing(_("Fit"))
    omitted = set() if in_full else {"rmse", "lambda"}
    if analysis.document.spec.sigma is not None:  # These would only rescale χ², in units of σ.
        omitted |= {"mse", "loss", "rmse", "residual_sd"}
    figures = [(f, _figure_text(f, fit.provisional)) for f in fit.figures() if f.key not in omitted]
    if in_full and fit.family.has_noise:
        tip = _("Mean absolute error: Σ|y − ŷ|/n")
        figure = Figure("mae", _("MAE"), math.nan if mae is None else mae, tip)
        text = _figure_text(figure, fit.provisional or mae is None)
        figures.insert(0 if "mse" in omitted else 3, (figure, text))
    figures.append((Figure("n", "n", fit.n, _("The number of rows fitted")), str(fit.n)))
    values = {figure.key: figure.value for figure, _text in figures}
    notes = chi2_notes(values.get("chi2_p", math.nan))
    if in_full and math.isfinite(sd := values.get("residual_sd", math.nan)):
        text = _("MSE here is SSE/n. Many textbooks divide by n − p, which gives s² = {value}.")
        notes = (*notes, text.format(value=format_number(sd * sd)))
    return Listing(
        _("Fit"),
        rows=[(figure.label, text) for figure, text in figures],
        notes=notes,
        row_tips=tuple(figure.tip for figure, _text in figures),
        row_keys=tuple(figure.key for figure, _text in figures),
    )


def left_out_notes(count: int) -> list[str]:
    text = ngettext("{count:,} row is left out.", "{count:,} rows are left out.", count)
    return [text.format(count=count)] if count else []


def _is_understood(text: str) -> bool:
    """Whether the text is no slip: a placeholder such as NA, or a number with two readings."""
    return is_placeholder(text) or bool(cell_doubt(text))


def _unreadable_cell_notes(analysis: Analysis) -> list[str]:
    """Name the first cells that keep a row out of the fit by holding text among numbers."""
    table, marks = analysis.table, analysis.reader.marks
    columns = [c for c in analysis.reader.columns.values() if c.current.may_hold_text]
    ids, found = top_rows(table), []
    for column in (column for column in columns if not column.is_text):
        texts = column.current.read(ids).all_texts()
        places = np.flatnonzero((texts != "") & np.isnan(column.numbers(ids)))
        own = ids[places]
        meant = table.left_out.holds(own) | table.filtered_out(own) | marks.unused(own)
        meant |= marks.other_samples(own) | np.isin(own, analysis.untyped_unknowns(own))
        message = _("“{text}” in row {row} is not a number.")
        if column.origin is not None:
            message = _("“{text}” in row {row} is not a date.")
        slips = (place for place in places[~meant].tolist() if not _is_understood(texts[place]))
        for place in islice(slips, _MOST_NAMED_CELLS):
            row = analysis.row_number(int(ids[place]))
            text = texts[place] if len(texts[place]) <= 30 else f"{texts[place][:29]}…"
            found.append((row, message.format(text=text, row=row)))
    return [note for _row, note in sorted(found)[:_MOST_NAMED_CELLS]]


def row_notes(analysis: Analysis) -> list[str]:
    """Sentences that count the rows that are left out, and those held out for testing."""
    if notes := left_out_notes(analysis.rows_left_out):
        notes += _unreadable_cell_notes(analysis)
    if count := analysis.fit.extent.test_rows:
        text = ngettext(
            "{count:,} row is held out for testing.",
            "{count:,} rows are held out for testing.",
            count,
        )
        notes.append(text.format(count=count))
    return notes


def subset_notes(shown: int, count: int) -> tuple[str, ...]:
    """A note that only `shown` of the `count` rows are displayed; none if all are."""
    text = _("Showing {shown:,} of {count:,} rows, evenly spread over the table.")
    return (text.format(shown=shown, count=count),) if shown < count else ()


def change_notes(table: Table) -> list[str]:
    """Sentences that count the values changed, and rows added or deleted, since loading."""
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
