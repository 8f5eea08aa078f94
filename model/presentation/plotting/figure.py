"""The main plot's scales, bounds and titles, as the document sets them up."""

from collections.abc import Iterable

import numpy as np

from model.analysis.analysis import Analysis
from model.document.axes import Axis
from model.document.doses import base_of
from model.presentation.plotting.adjustment import adjusted_for, held_still
from model.presentation.plotting.error_bars import all_bar_lengths
from model.presentation.plotting.points import Points
from model.presentation.plotting.replicates import Means
from model.presentation.plotting.scales import LINEAR, Scale, Scales, least_positive
from model.presentation.plotting.strips import mean_limits, strips_of
from model.stats.inverse import Interval
from model.support.i18n import _

QUESTION_REACH = 0.3
"""How far an axis may stretch to show an inverse question, as a share of the data's range."""
MOST_NAMES_IN_TITLE = 2
"""The most held predictors that the title of the y axis lists by name."""
WIDE_RATIO = 30
"""For a curve that suits a logarithmic x, the ratio of greatest to least x that turns it on."""


def may_be_logarithmic(axis: Axis) -> bool:
    return axis.origin is None and axis.classes is None and not axis.of_groups


def scales_of(analysis: Analysis, points: Points) -> Scales:
    axes, figure = analysis.plot_axes, analysis.document.figure
    chosen = [may_be_logarithmic(axis) and figure.axis(axis.name).logarithmic for axis in axes]
    if chosen[0] is None and analysis.kind.suits_log_x and not base_of(analysis.document.spec):
        low, high = points.bounds[0]
        chosen[0] = low >= 0 and high >= WIDE_RATIO * least_positive(points.x)
    across, up = (
        Scale.logarithmic_for(values) if logarithmic else LINEAR
        for logarithmic, values in zip(chosen, (points.x, points.y), strict=True)
    )
    return across, up


def may_average(analysis: Analysis) -> bool:
    """Whether replicates can be shown as their mean: not for classes, nor in a strip plot."""
    return not (analysis.reader.classes or analysis.shows_strips)


def shown_means(analysis: Analysis, points: Points) -> Means | None:
    """The means of the replicates, if the plot is set to show them."""
    return points.means if analysis.document.figure.means and may_average(analysis) else None


def _stretched(
    bounds: Interval, values: Iterable[float], scale: Scale, share: float = 1.5
) -> Interval:
    """The bounds, widened to include each value that lies outside by at most `share` of their
    width."""
    low, high = scale.span(bounds)
    reach = share * (high - low)
    values = (value for value in values if value > 0 or not scale.logarithmic)
    near = [value for value in values if low - reach <= scale.place(value) <= high + reach]
    return min([bounds[0], *near]), max([bounds[1], *near])


def bounds_of(
    analysis: Analysis, points: Points, scales: Scales, with_questions: bool = True
) -> tuple[Interval, Interval]:
    """The ranges of x and y that the plot must cover: the points and their error bars.

    `with_questions` adds the y and the solved x of each inverse question (x from y) near the data.
    """
    x, y = (
        (0.0 if scale.floor else least_positive(values), max(high, 0) or 10.0)
        if scale.logarithmic
        else (low, high)
        for scale, values, (low, high) in zip(
            scales, (points.x, points.y), points.bounds, strict=True
        )
    )
    if analysis.plot_axes[1].classes:
        y = 0.0, 1.0
    if means := shown_means(analysis, points):
        y = _stretched(y, np.append(means.y - means.sd, means.y + means.sd).tolist(), scales[1])
    elif (lengths := all_bar_lengths(analysis, len(points.y))) is not None:
        y = _stretched(y, np.append(points.y - lengths, points.y + lengths).tolist(), scales[1])
    if strips := strips_of(analysis):
        return x, _stretched(y, mean_limits(analysis, strips), scales[1])
    if not with_questions or analysis.shows_regions:
        return x, y
    questions = analysis.document.questions
    y = _stretched(y, (question.y for question in questions), scales[1], QUESTION_REACH)
    if not analysis.problem:
        shown = (question for question in questions if y[0] <= question.y <= y[1])
        firsts = (analysis.profile.answer(question).solutions[:1] for question in shown)
        x = _stretched(
            x,
            (solution.x for first in firsts for solution in first),
            scales[0],
            QUESTION_REACH,
        )
    return x, y


def default_titles(analysis: Analysis) -> tuple[str, str]:
    """The titles of the x and y axes that stand where the user has typed none."""
    x, y = (axis.name_with_unit for axis in analysis.plot_axes)
    names = [analysis.table.column(key).name for key in held_still(analysis)]
    others = ", ".join(names) if len(names) <= MOST_NAMES_IN_TITLE else _("the other predictors")
    if adjusted_for(analysis):
        y = _("{y}, adjusted for {others}").format(y=y, others=others)
    elif names:
        y = _("{y}; the curve holds {others} still").format(y=y, others=others)
    return x, y


def axis_titles(analysis: Analysis) -> tuple[str, str]:
    figure, plain = analysis.document.figure, default_titles(analysis)
    x, y = (figure.axis(axis.name).title for axis in analysis.plot_axes)
    return x or plain[0], y or plain[1]
