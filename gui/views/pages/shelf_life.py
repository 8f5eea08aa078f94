"""Limits and batches in; a shelf life, its plot and its reasons out."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gui.support.theme import faded
from gui.views.plot.chart import Chart
from gui.views.plot.cloud import Cloud
from gui.views.plot.marks import Area, Dot, Guide, Label, Legend, Line, Mark, Rule
from gui.views.plot.symbols import Symbol
from gui.views.widgets.basic import Choice, Entry, LiveBox, Notice, Page, Text, label, row
from gui.views.widgets.listing_view import ListingView
from model.analysis.shelf_life import ShelfLife
from model.document.document import Document
from model.presentation.answers import response_column
from model.presentation.listing import Listing
from model.presentation.plotting.points import Kinds
from model.presentation.plotting.ranges import extent
from model.support.formatting import format_exact
from model.support.i18n import _

MOST_DRAWN = 14


class ShelfLifeResults(NamedTuple):
    result: ShelfLife
    kinds: Kinds | None
    headline: str
    reasons: Sequence[str]
    warnings: Sequence[str]
    listings: Sequence[Listing]


def draw_shelf_life(chart: Chart, result: ShelfLife, kinds: Kinds | None) -> None:
    colours, setup, times, limiting = (
        chart.colours,
        result.document.shelf_life,
        result.times(),
        result.limiting,
    )
    limits = [limit for limit in (setup.lower, setup.upper) if limit is not None]
    y = limiting.profile.response.measured(result.rows.y)
    marks: list[Mark] = []
    heights = [*extent(y), *limits]
    for place, line in enumerate(result.lines):
        if place < MOST_DRAWN or line is limiting:
            colour, band = (
                colours.group(place) if line.name else colours.fit,
                line.profile.band(times),
            )
            marks += (
                [Area(times, *band.confidence, faded(colour, 0.12))] if line is limiting else []
            )
            marks.append(Line(times, band.y, colours.pen(colour, 2)))
            for limit, bound in zip((setup.lower, setup.upper), band.confidence, strict=True):
                marks += (
                    [Line(times, bound, colours.pen(colour, 1, dashed=True))]
                    if limit is not None
                    else []
                )
    marks += [Guide(limit, 0, colours.pen(colours.ink, 1.2)) for limit in limits]
    marks.append(Cloud(result.rows.values[result.time.key], y, kinds, size=8))
    chart.name_axes(result.time, response_column(limiting.profile))
    low, high = extent(np.array(heights))
    chart.include((times[0], times[-1]), (low - (high - low) / 6, high + (high - low) / 12))
    if limiting.shelf_life <= times[-1]:
        at, floor = (limiting.shelf_life, limiting.limit), chart.frame().y_range[0]
        marks += [
            Rule(*at, at[0], floor, colours.pen(colours.ink, 1.2, dashed=True)),
            Dot(*at, Symbol("ring", colours.ink, 11 * colours.scale)),
            Label(at[0], floor, result.time.show(at[0]), colours.ink, gap=2),
        ]
    marks.append(
        Legend(
            [(name, colours.group(place)) for place, name in enumerate(result.batches[:MOST_DRAWN])]
        )
    )
    chart.draw(marks)


class ShelfLifePage(Page):
    def __init__(self) -> None:
        self.lower_limit, self.upper_limit = Entry(_("Lower limit"), 6), Entry(_("Upper limit"), 6)
        self.batch = Choice(_("Batch"))
        self.batch.setMinimumWidth(60)
        self.headline, self.reasons, self.warnings = Text(size=1.2, bold=True), Text(), Notice()
        self.chart, self.listings = (
            Chart(_("Each batch’s line and bound"), height=220),
            [ListingView(), ListingView()],
        )
        self.box = LiveBox(self.headline, self.reasons, self.warnings, self.chart, *self.listings)
        setup = row(
            label(_("Lower")),
            self.lower_limit,
            label(_("Upper")),
            self.upper_limit,
            label(_("Batch")),
            self.batch,
        )
        setup.setStretch(5, 1)
        super().__init__(setup, self.box)

    def display_setup(self, document: Document) -> None:
        setup = document.shelf_life
        for entry, limit in (self.lower_limit, setup.lower), (self.upper_limit, setup.upper):
            entry.show_value("" if limit is None else format_exact(limit))
        self.batch.offer([(None, _("(none)")), *((c.key, c.name) for c in document.table.columns)])
        self.batch.show_value(setup.batch)

    def display(self, results: ShelfLifeResults) -> None:
        self.headline.say(results.headline)
        self.reasons.say(" ".join(results.reasons))
        self.warnings.say("\n".join(results.warnings))
        draw_shelf_life(self.chart, results.result, results.kinds)
        for view, listing in zip(self.listings, results.listings, strict=True):
            view.display(listing)
