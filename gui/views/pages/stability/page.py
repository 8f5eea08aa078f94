"""The Shelf life page: the limits and batch column, and the result with its plot and reasons."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from gui.views.pages.stability.charts import draw_arrhenius, draw_residuals, draw_shelf_life
from gui.views.plot.chart import Chart
from gui.views.plot.cloud import Cloud
from gui.views.plot.fit_plot import FitPlot
from gui.views.widgets.basic import (
    Notice,
    Text,
    caption,
    close_button,
    column,
    heading,
    label,
    labelled,
    row,
)
from gui.views.widgets.fields import Dropdown, Entry
from gui.views.widgets.listing_view import ListingView
from gui.views.widgets.offer_bar import OfferBar
from gui.views.widgets.page import LiveBox, Page, Placement
from model.document.document import Document
from model.document.quantity import shown_label
from model.document.terms import Term
from model.meaning.times import states_its_unit, time_unit
from model.presentation.listing import Listing
from model.presentation.shape import BELOW_LIMIT_CHOICES
from model.stability.arrhenius import Arrhenius
from model.stability.attributes import possible_attributes
from model.stability.columns import batch_key, possible_times
from model.stability.conditions import Stability
from model.stability.extrapolation_wording import CHANGE_NAMES, STORAGE_NAMES
from model.stability.points import StudyCloud
from model.stability.settings import StabilitySettings, attributes_of, limits_of
from model.stability.shelf_life import ShelfLife
from model.stability.wording import UNIT_NAMES
from model.support.arrays import Ints
from model.support.formatting import format_exact
from model.support.i18n import _
from model.table import Column
from model.table.text_rule import BelowLimit


class ShelfLifeResults(NamedTuple):
    """The results for the storage condition that is shown in detail."""

    result: ShelfLife
    points: StudyCloud
    headline: str
    reasons: Sequence[str]
    warnings: Sequence[str]
    notes: Sequence[str]
    listings: Sequence[Listing]
    needs_declarations: bool
    """Whether the storage and significant change could affect the answer, or are declared."""


def _declaration(name: str, undeclared: str, choices: Iterable[tuple[object, str]]) -> Dropdown:
    named = ((value, _(text)) for value, text in choices)
    return Dropdown(name, [(None, undeclared), *named])


class ShelfLifePage(Page):
    def __init__(self) -> None:
        self.lower_limit, self.upper_limit = Entry(_("Lower limit"), 6), Entry(_("Upper limit"), 6)
        self.batch = Dropdown(_("Batch"))
        self.batch.setMinimumWidth(60)
        self.unit = Dropdown(
            _("Time is in"), ((unit, _(name)) for unit, name in UNIT_NAMES.items())
        )
        self.unit.setPlaceholderText(_("Choose…"))
        self.below_limit = Dropdown(
            _("A result below a limit counts as"),
            ((treatment, _(name)) for treatment, name in BELOW_LIMIT_CHOICES.items()),
        )
        self.time, self.condition = Dropdown(_("Time")), Dropdown(_("In detail"))
        self.attribute, self.new_attribute = (
            Dropdown(_("Attribute")),
            Dropdown(_("Add an attribute")),
        )
        self.new_attribute.setPlaceholderText(_("Add an attribute"))
        self.remove_attribute = close_button(_("Remove this attribute"))
        self._attribute_row = QWidget()
        self._attribute_row.setLayout(
            row(self.attribute, self.remove_attribute, self.new_attribute, None)
        )
        self.storage = _declaration(_("Storage"), _("From the condition"), STORAGE_NAMES.items())
        self.change = _declaration(
            _("Significant change"), _("As the table shows"), CHANGE_NAMES.items()
        )
        self.overall, self.attributes = Text(size=1.2, bold=True), ListingView()
        for choice in self.time, self.condition, self.attribute, self.new_attribute:
            choice.setSizeAdjustPolicy(Dropdown.SizeAdjustPolicy.AdjustToContents)
        self.temperature = Entry(_("Storage temperature (°C)"), 5)
        self._time_row, self._condition_row = labelled(self.time), labelled(self.condition)
        self.stored_at = Entry(_("Stored at"), 16)
        self.stored_at.setPlaceholderText(_("not stated"))
        self._stored_row = labelled(self.stored_at)
        self._temperature_row = labelled(self.temperature)
        self._unit_row, self._below_row = labelled(self.unit), labelled(self.below_limit)
        self.headline, self.reasons, self.warnings = Text(size=1.2, bold=True), Text(), Notice()
        self.conditions, self.arrhenius = ListingView(), ListingView()
        self.listings, self.notes = [ListingView(), ListingView()], caption()
        self.offer, self._answer, self._tables = OfferBar(wide=False), QWidget(), QWidget()
        self.other_model, self._declarations = OfferBar(wide=False), QWidget()
        title = heading(_("Limit on extrapolation"))
        column(title, labelled(self.storage), labelled(self.change), on=self._declarations)
        column(
            self.headline,
            self.reasons,
            self.warnings,
            self.other_model,
            self.notes,
            self._stored_row,
            self._declarations,
            on=self._answer,
        )
        column(*self.listings, on=self._tables)
        self.box = LiveBox(
            self.overall,
            self.attributes,
            self._condition_row,
            self.offer,
            self._answer,
            self.conditions,
            self._temperature_row,
            self.arrhenius,
            self._tables,
        )
        setup = row(
            label(_("Lower")),
            self.lower_limit,
            label(_("Upper")),
            self.upper_limit,
            label(_("Batch")),
            self.batch,
        )
        setup.setStretch(5, 1)
        super().__init__(
            self._attribute_row, setup, self._time_row, self._unit_row, self._below_row, self.box
        )
        self.set_picture(self._make_picture(), None, self.box)

    def slide_caption(self) -> str:
        return next((text.text() for text in (self.overall, self.headline) if text.isVisible()), "")

    def _make_picture(self) -> QWidget:
        self.plot, picture = FitPlot(), QWidget()
        self.plot.setObjectName("shelf_life_plot")
        self.plot.setAccessibleName(_("Each batch’s line and bound"))
        self.plot.setAccessibleDescription(_("Drag a point up or down to change its result."))
        self.residuals = Chart(_("Residuals of the chosen model"), height=110)
        self.rates = Chart(_("Arrhenius plot"), height=110)
        layout = column(self.plot, row(self.residuals, self.rates), on=picture)
        layout.setStretch(0, 7)
        layout.setStretch(1, 3)
        return picture

    def display_setup(
        self,
        document: Document,
        times: Sequence[Column],
        time: Column | None,
        below_limit: BelowLimit | None,
    ) -> None:
        """Show the study's settings. `below_limit` is None if no result is censored, as <0.05."""
        setup, limits = StabilitySettings.of(document), limits_of(document)
        for entry, limit in (self.lower_limit, limits.lower), (self.upper_limit, limits.upper):
            entry.show_value("" if limit is None else format_exact(limit))
        self.batch.offer([(None, _("(none)")), *((c.key, c.name) for c in document.table.columns)])
        self.batch.show_value(batch_key(document))
        self.time.offer((column.key, column.name) for column in times)
        self.time.show_value(time and time.key)
        is_plain = time is not None and states_its_unit(time) and len(possible_times(document)) == 1
        self._time_row.setVisible(len(times) > 1 and not is_plain)
        self.temperature.show_value(format_exact(setup.storage_temperature))
        self.stored_at.show_value(setup.stored_at)
        self.storage.show_value(setup.storage)
        self.change.show_value(setup.significant_change)
        self._offer_attributes(document)
        self._unit_row.setVisible(bool(time and not states_its_unit(time)))
        self.unit.show_value(time and time_unit(document.table, time))
        self._below_row.setVisible(below_limit is not None)
        self.below_limit.show_value(below_limit)

    def _offer_attributes(self, document: Document) -> None:
        listed = attributes_of(document)
        others = possible_attributes(document) if limits_of(document) else []
        self.attribute.offer((y, shown_label(document.table, y)) for y in listed)
        self.attribute.show_value(document.spec.y)
        self.new_attribute.offer((Term.of(column.key), column.name) for column in others)
        self.new_attribute.show_value(None)
        self.new_attribute.setVisible(bool(others))
        self.attribute.setVisible(len(listed) > 1)
        self.remove_attribute.setVisible(len(listed) > 1)
        self._attribute_row.setVisible(len(listed) > 1 or bool(others))

    def display_attributes(self, headline: str, listing: Listing) -> None:
        """Show the shelf life of each attribute (a measured quantity), and the overall answer."""
        if bool(headline) != bool(self.overall.text()):
            self.headline.restyle("", 1 if headline else 1.2, bold=True)  # One large headline.
        self.overall.say(headline)
        self.attributes.display(listing)

    def display_study(self, study: Stability | None, summary: Listing, prediction: Listing) -> None:
        """Show the summary of all conditions and the Arrhenius prediction. `study` is None while a
        question about the whole table is open."""
        several = study is not None and len(study.conditions) > 1
        self._condition_row.setVisible(several)
        if study and several:
            self.condition.offer((at.key, at.condition.name) for at in study.conditions)
            self.condition.show_value(study.chosen.key)
        self.conditions.display(summary)
        self.arrhenius.display(prediction)
        found = study.arrhenius if study else None
        self._temperature_row.setVisible(isinstance(found, Arrhenius))
        self.rates.setVisible(isinstance(found, Arrhenius))
        if isinstance(found, Arrhenius):
            draw_arrhenius(self.rates, found)

    def _show_answer(self, shown: bool) -> None:
        self._answer.setVisible(shown)
        self._tables.setVisible(shown)
        self.place_picture(Placement.INSTEAD if shown else None)

    def display_question(self, message: str, answers: Sequence[str]) -> None:
        """Show an open question or a refusal in place of the shelf life."""
        self._show_answer(False)
        self.offer.display(message, answers)

    def display(self, results: ShelfLifeResults, reframe: bool) -> None:
        self._show_answer(True)
        self._declarations.setVisible(results.needs_declarations)
        self._stored_row.setVisible(not results.result.study.names_condition)
        self.headline.say(results.headline)
        self.reasons.say(" ".join(results.reasons))
        self.warnings.say("\n".join(results.warnings))
        self.notes.say(" ".join(results.notes))
        self.plot.cloud = draw_shelf_life(self.plot, results.result, results.points, reframe, "fit")
        draw_residuals(self.residuals, results.result, self.plot)
        for view, listing in zip(self.listings, results.listings, strict=True):
            view.display(listing)

    def display_selection(self, indices: Ints) -> None:
        cloud = self.plot.cloud
        rings = Cloud(cloud.x[indices], cloud.y[indices], size=10, highlight=True)
        self.plot.draw([rings] if len(indices) else [], "selection")
