"""Which group of a grouped fit is on show, and whether each group gets a panel of its own."""

from model.analysis.analysis import Analysis, GroupAnalysis
from model.document.view import View
from model.presentation.plotting.adjustment import MOST_GROUP_CURVES

MOST_OVERLAID = 7
"""With more groups than this the colours repeat, so each gets a panel unless the user says no."""


def group_names(analysis: Analysis) -> tuple[str, ...]:
    return tuple(analysis.grouped.places) if analysis.is_grouped and not analysis.problem else ()


def shown_group(analysis: Analysis, view: View) -> GroupAnalysis | None:
    """The group that the user chose, or else the first with a fit. None if the fit is ungrouped."""
    if not (names := group_names(analysis)):
        return None
    return analysis.of_group(
        view.group if view.group in names else next(iter(analysis.grouped.fits))
    )


def needs_a_pick(analysis: Analysis) -> bool:
    """Whether the plot must highlight one group, since it cannot draw all groups in colour."""
    names = group_names(analysis)
    return bool(names) and (len(names) > MOST_GROUP_CURVES or analysis.shows_regions)


def picked_out(analysis: Analysis, view: View) -> GroupAnalysis | None:
    """The highlighted group, drawn in colour while the others are grey; None if all are alike."""
    group = shown_group(analysis, view)
    return group if group and (group.name == view.group or needs_a_pick(analysis)) else None


def shows_panels(analysis: Analysis, view: View) -> bool:
    count = len(group_names(analysis))
    return count > 1 and (count > MOST_OVERLAID if view.panels is None else view.panels)
