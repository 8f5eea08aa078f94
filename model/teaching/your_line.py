"""The loss and errors of a line placed by hand, beside those of the best-fitting lines."""

from typing import NamedTuple

import numpy as np

from model.analysis.analysis import Analysis
from model.presentation.listing import Listing
from model.refusal import Refusal
from model.stats.absolute import least_absolute
from model.stats.least_squares import linear_terms
from model.support.arrays import Floats
from model.support.formatting import digits_to_resolve, format_number, weighted_sum
from model.support.i18n import _
from model.teaching.surface import LossSurface, design_of

MOST_ROWS = 1_000


class Judgement(NamedTuple):
    x: Floats
    y: Floats
    """`x` and `y` are the sample for absolute errors. Squared and signed errors use every row."""
    loss: float
    best_loss: float
    level_loss: float
    """The loss of the best horizontal line, which sets the scale of the loss bar."""
    mean_error: float
    """The mean signed residual of the student's line."""
    absolute_line: Floats
    """The intercept and slope of the least-absolute-deviations line."""
    listing: Listing


def is_plain_line(analysis: Analysis) -> bool:
    """Whether the fit is an unweighted straight line in one x, with an intercept."""
    return analysis.is_straight_line and not analysis.document.spec.is_weighted


def require_plain_line(analysis: Analysis) -> None:
    if not is_plain_line(analysis):
        raise Refusal(_("This view needs a plain straight line: one x, degree 1, with intercept."))


def through(x: Floats, y: Floats) -> Floats:
    """The intercept and slope of the line through two points."""
    slope = (y[1] - y[0]) / (x[1] - x[0])
    return np.array([y[0] - slope * x[0], slope])


def first_guess(analysis: Analysis) -> Floats:
    """A level line below the middle of the data: plainly wrong, and easy to improve. A logistic
    curve starts at even odds."""
    coefficients = np.zeros(len(analysis.fit.coefficients))
    if analysis.kind.family.has_noise and (fit := analysis.least_squares).intercept:
        coefficients[0] = fit.basis.centres[-1] - fit.y_scale / 4
    return coefficients


def curve_of(analysis: Analysis, coefficients: Floats, x: Floats) -> Floats:
    """The curve that these coefficients give along the plot's x, in the units of the data."""
    profile = analysis.profile
    with np.errstate(all="ignore"):
        design = design_of(analysis)
        return analysis.fit.scale.measured(
            design.matrix(design.evaluate(profile.values(x), len(x))) @ coefficients
        )


def coefficient_texts(analysis: Analysis, coefficients: Floats) -> list[str]:
    """The intercept and slope, to the precision at which a line can be placed by hand."""
    assert analysis.axes is not None
    reach = max(map(abs, analysis.profile.ranges[analysis.axes[0]]))
    resolutions = analysis.fit.y_scale / 200 / np.array([1, reach])
    return list(map(format_number, coefficients, map(digits_to_resolve, coefficients, resolutions)))


def line_equation(analysis: Analysis, coefficients: Floats) -> str:
    x, y = (analysis.table.column(key).name for key in analysis.axes or ())
    return f"{y} = {weighted_sum(coefficient_texts(analysis, coefficients), ['', x])}"


def judge(
    analysis: Analysis, coefficients: Floats, show_best: bool, show_absolute: bool
) -> Judgement:
    require_plain_line(analysis)
    surface, sample = LossSurface(analysis.least_squares), analysis.reader.sample(MOST_ROWS)
    data = analysis.linear.design.observations(sample.where(sample.training))
    (x,), y = data.variables, data.y
    if len(np.unique(x)) < 2:
        raise Refusal(_("The sample of rows that this view draws has too few different x values."))
    absolute = least_absolute(linear_terms(1), data).coefficients
    lines = [(_("Your line"), coefficients)]
    if show_best:
        lines.append((_("Least squares"), surface.best))
    if show_absolute:
        lines.append((_("Least absolute"), absolute))
    rows = [
        (
            name,
            format_number(surface.loss(line).item()),
            format_number(float(np.abs(y - line[0] - line[1] * x).mean())),
            format_number(surface.mean_residual(line), 3),
        )
        for name, line in lines
    ]
    listing = Listing(
        "",
        ("", _("Loss L(W)"), _("MAE"), _("Mean error")),
        rows,
        column_tips=(
            "",
            _("Loss: L(W) = SSE/2n"),
            _("Mean absolute error: Σ|y − ŷ|/n"),
            _("Σ(y − ŷ)/n: errors above and below the line cancel"),
        ),
    )
    loss, mean_error = surface.loss(coefficients).item(), surface.mean_residual(coefficients)
    fit = analysis.least_squares
    level_loss = float(np.square(fit.total_norm * fit.y_scale)) / (2 * fit.n)
    return Judgement(x, y, loss, fit.loss, level_loss, mean_error, absolute, listing)
