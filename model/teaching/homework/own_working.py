"""What a student is told and given, to work out the results that homework hides."""

from model.analysis.analysis import Analysis
from model.support.formatting import format_number
from model.support.i18n import _
from model.teaching.homework.assignment import HomeworkQuestion, Paper
from model.teaching.homework.hiding import hidden_by, hidden_parts
from model.teaching.worked import has_deviations, moments_of

MOST_ROWS_BY_HAND = 15
"""A student with more rows than this is given their sums, and need not add them up."""
_SUM_DIGITS = 7


def hiding_note(paper: Paper) -> str:
    """Tell the student which results are hidden. Empty if none are."""
    hidden = hidden_parts(paper)
    if {"equation", "figures"} <= hidden:
        return _("The results are hidden, for you to work out.")
    if "equation" in hidden:
        return _("The equation and its coefficients are hidden, for you to work out.")
    if "figures" in hidden:
        return _("The figures of the fit are hidden, for you to work out.")
    if "coefficients" in hidden:
        return _("The table of coefficients is hidden. Work out the answers yourself.")
    return _("Finding x and y is hidden. Work from the equation.") if hidden else ""


def given_sums(paper: Paper, dealt: Analysis) -> list[str]:
    """n, the means, Sxx, Sxy and Syy, from which every figure of a straight line follows.

    They are given only if the table is long, and more than finding x and y is hidden.
    """
    is_long = dealt.fit.n > MOST_ROWS_BY_HAND
    if not (is_long and "coefficients" in hidden_parts(paper) and has_deviations(dealt)):
        return []
    x_mean, y_mean, sxx, syy, sxy = (format_number(m, _SUM_DIGITS) for m in moments_of(dealt))
    return [
        f"n = {dealt.fit.n}",
        f"x̄ = {x_mean}",
        f"ȳ = {y_mean}",
        f"Σ(x − x̄)² = {sxx}",
        f"Σ(y − ȳ)² = {syy}",
        f"Σ(x − x̄)(y − ȳ) = {sxy}",
    ]


def advice_to_teacher(question: HomeworkQuestion, whole: Analysis) -> str:
    """Say how a student can work out what this question hides, if not from the equation."""
    if "coefficients" not in hidden_by(question):
        return ""
    if has_deviations(whole):
        text = _(
            "Students work it out by hand. With over {count} rows, they are given the means and "
            "the sums of squares."
        )
        return text.format(count=MOST_ROWS_BY_HAND)
    return _(
        "Students may need another program to work this out. To let them read it in Slopewise, "
        "choose “Hide nothing”."
    )
