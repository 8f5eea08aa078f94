"""Limits and batches in; a shelf life, its plot and its reasons out."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtWidgets import QWidget

from gui.support.theme import Theme, faded
from gui.views.plot.chart import Chart
from gui.views.plot.cloud import Cloud
from gui.views.plot.marks import Area, Dot, Guide, Label, Legend, Line, Mark, Rule
from gui.views.plot.symbols import Symbol
from gui.views.widgets.basic import (
    Choice,
    Entry,
    LiveBox,
    Notice,
    Page,
    Text,
    caption,
    column,
    label,
    row,
)
from gui.views.widgets.listing_view import ListingView
from gui.views.widgets.offer_bar import OfferBar
from model.analysis.shelf_life import ShelfLife
from model.document.document import Document
from model.document.roles import time_unit
from model.parsing.times import unit_in_name
from model.presentation.listing import Listing
from model.presentation.plotting.points import Kinds
from model.presentation.plotting.ranges import extent
from model.presentation.shape import BELOW_LIMIT_CHOICES
from model.presentation.shelf_life import UNIT_NAMES
from model.support.arrays import Floats
from model.support.formatting import format_exact
from model.support.i18n import _
from model.table import Column
from model.table.text_rule import BelowLimit

MOST_DRAWN = 14


class ShelfLifeResults(NamedTuple):
    result: ShelfLife
    kinds: Kinds | None
    headline: str
    reasons: Sequence[str]
    warnings: Sequence[str]
    notes: Sequence[str]
    listings: Sequence[Listing]


def _batch_marks(result: ShelfLife, colours: Theme, times: Floats) -> Iterator[Mark]:
    setup, limiting = result.document.shelf_life, result.limiting
    for place, line in enumerate(result.lines):
        if place < MOST_DRAWN or line is limiting:
            colour = colours.group(place) if line.name else colours.fit
            middle, *bounds = result.band(line.line, times)
            if line is limiting:
                yield Area(times, bounds[0], bounds[1], faded(colour, 0.12))
            yield Line(times, middle, colours.pen(colour, 2))
            for limit, bound in zip((setup.lower, setup.upper), bounds, strict=True):
                if limit is not None:
                    yield Line(times, bound, colours.pen(colour, 1, dashed=True))


def draw_shelf_life(chart: Chart, result: ShelfLife, kinds: Kinds | None) -> None:
    colours, limits, times = chart.colours, result.document.shelf_life.limits, result.times()
    marks = list(_batch_marks(result, colours, times))
    marks += [Guide(limit, 0, colours.pen(colours.ink, 1.2)) for limit in limits]
    marks.append(Cloud(result.row_times, result.measured, kinds, size=8))
    y = result.study.reader.response
    whole = result.response.column is None
    chart.name_axes(
        result.time, y.label(result.study.table, True) if whole else result.study.response
    )
    low, high = extent(np.array([*extent(result.measured), *limits]))
    chart.include((times[0], times[-1]), (low - (high - low) / 6, high + (high - low) / 12))
    limiting, supported, floor = result.limiting, result.support.time, chart.frame().y_range[0]
    marks += [
        Rule(
            supported, limiting.limit, supported, floor, colours.pen(colours.ink, 1.2, dashed=True)
        ),
        Dot(limiting.shelf_life, limiting.limit, Symbol("ring", colours.ink, 11 * colours.scale)),
        Label(supported, floor, result.time.show(supported), colours.ink, gap=2),
        Legend(
            [(name, colours.group(place)) for place, name in enumerate(result.batches[:MOST_DRAWN])]
        ),
    ]
    chart.draw(marks)


def _labelled(control: Choice) -> QWidget:
    holder = QWidget()
    holder.setLayout(row(label(control.accessibleName()), control, None))
    return holder


class ShelfLifePage(Page):
    def __init__(self) -> None:
        self.lower_limit, self.upper_limit = Entry(_("Lower limit"), 6), Entry(_("Upper limit"), 6)
        self.batch = Choice(_("Batch"))
        self.batch.setMinimumWidth(60)
        self.unit = Choice(_("Time is in"), ((unit, _(name)) for unit, name in UNIT_NAMES.items()))
        self.unit.setPlaceholderText(_("Choose…"))
        self.below_limit = Choice(
            _("A result below a limit counts as"),
            ((treatment, _(name)) for treatment, name in BELOW_LIMIT_CHOICES.items()),
        )
        self._unit_row, self._below_row = _labelled(self.unit), _labelled(self.below_limit)
        self.headline, self.reasons, self.warnings = Text(size=1.2, bold=True), Text(), Notice()
        self.chart = Chart(_("Each batch’s line and bound"), height=220)
        self.listings, self.notes = [ListingView(), ListingView()], caption()
        self.offer, self._answer = OfferBar(wide=False), QWidget()
        column(
            self.headline,
            self.reasons,
            self.warnings,
            self.chart,
            self.notes,
            *self.listings,
            on=self._answer,
        )
        self.box = LiveBox(self.offer, self._answer)
        setup = row(
            label(_("Lower")),
            self.lower_limit,
            label(_("Upper")),
            self.upper_limit,
            label(_("Batch")),
            self.batch,
        )
        setup.setStretch(5, 1)
        super().__init__(setup, self._unit_row, self._below_row, self.box)

    def display_setup(
        self, document: Document, time: Column | None, below_limit: BelowLimit | None
    ) -> None:
        """`below_limit` is None if no result is below a limit."""
        setup = document.shelf_life
        for entry, limit in (self.lower_limit, setup.lower), (self.upper_limit, setup.upper):
            entry.show_value("" if limit is None else format_exact(limit))
        self.batch.offer([(None, _("(none)")), *((c.key, c.name) for c in document.table.columns)])
        self.batch.show_value(setup.batch)
        self._unit_row.setVisible(bool(time and not time.origin and not unit_in_name(time.name)))
        self.unit.show_value(time and time_unit(document.table, time))
        self._below_row.setVisible(below_limit is not None)
        self.below_limit.show_value(below_limit)

    def display_question(self, message: str, answers: Sequence[str]) -> None:
        self._answer.hide()
        self.offer.display(message, answers)

    def display(self, results: ShelfLifeResults) -> None:
        self.offer.display("")
        self._answer.show()
        self.headline.say(results.headline)
        self.reasons.say(" ".join(results.reasons))
        self.warnings.say("\n".join(results.warnings))
        self.notes.say(" ".join(results.notes))
        draw_shelf_life(self.chart, results.result, results.kinds)
        for view, listing in zip(self.listings, results.listings, strict=True):
            view.display(listing)
