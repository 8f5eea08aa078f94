"""The report of a grouped fit, joined from the reports that the groups would each have alone."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from model.analysis.analysis import Analysis
from model.presentation import groups
from model.presentation.equation import equation
from model.presentation.listing import Listing
from model.report.parts import Content, Part, Plot, pictured
from model.support.i18n import _

MOST_DETAILED = 100
"""The most groups whose own results are reported in detail."""
MOST_PICTURED_GROUPS = 6


def _with_plots(listings: Sequence[Listing], each: Mapping[str, Content]) -> list[Part]:
    """A section for each listing, and the groups' plots under the headings that they had."""
    plots = defaultdict[str, list[Plot]](list)
    for name, own in each.items():
        for part in own.results:
            for plot in part.plots:
                named = replace(plot, caption=f"{name}: {plot.caption}")
                plots[part.listing.title or plot.caption].append(named)
    parts = [Part(listing, plots=tuple(plots.pop(listing.title, ()))) for listing in listings]
    return parts + [Part(Listing(title), plots=tuple(own)) for title, own in plots.items()]


def joined_content(
    analysis: Analysis,
    content: Callable[[Analysis, Sequence[Listing] | None], Content],
    predictions: Sequence[Listing] | None,
) -> Content:
    """The sections of all the groups, merged. `content` makes one group's sections, and
    `predictions` are tables that already cover every group."""
    detailed = analysis.each_group[:MOST_DETAILED]
    own_predictions = None if predictions is None else ()
    each, problems = groups.for_each_group(detailed, lambda group: content(group, own_predictions))
    cautions = [f"{name}: {problem}" for name, problem in problems.items()]
    if (count := len(analysis.grouped.groups)) > MOST_DETAILED:
        text = _("Only the first {shown} of {count:,} groups are checked and listed in detail.")
        cautions.append(text.format(shown=MOST_DETAILED, count=count))
    cautions += groups.named_notes({name: own.cautions for name, own in each.items()}, len(each))
    answers = {name: own.answer.title for name, own in each.items()} | problems
    lines = (f"{group.name}: {answers[group.name]}" for group in detailed)
    notes = groups.named_notes({name: own.answer.notes for name, own in each.items()}, len(each))
    listings = {name: [part.listing for part in own.results] for name, own in each.items()}
    first, *others = each.values()
    sentences = *filter(None, [groups.comparison_sentence(analysis)]), *lines, *notes
    results = groups.overview_listings(analysis) + groups.joined_listings(analysis, listings)
    return Content(
        [fact for fact in first.facts if all(fact in own.facts for own in others)],
        Listing(equation(analysis), notes=sentences),
        cautions,
        pictured(),
        _with_plots(
            [*results, *(predictions or ())], each if count <= MOST_PICTURED_GROUPS else {}
        ),
        [
            *groups.named_notes({name: own.method for name, own in each.items()}, len(each)),
            _(
                "Groups are compared by the extra sum of squares, or the likelihood ratio, against "
                "separate fits. The intervals of ratios are worked out on the log scale."
            ),
        ],
        first.data,
    )
