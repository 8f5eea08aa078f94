"""Runs the Make data page, which simulates a sample and redraws it as the sliders move."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject

from gui.controllers.classroom import new_seed
from gui.controllers.pages.context import Context
from gui.controllers.pages.sliding import Sliding
from gui.controllers.plot.plot import Overlay
from gui.controllers.refresher import Refresher
from gui.views.pages.make_data import MakeDataPage
from gui.views.plot.fit_marks import grid_over
from gui.views.plot.marks import Frame, Mark
from gui.views.plot.truth_marks import truth_marks
from model.document.recipe import Recipe
from model.document.terms import Term
from model.formula.parser import FormulaError
from model.refusal import Refusal
from model.support.i18n import N_
from model.teaching.made_data import Preset, X, Y, adjusted, recipe_of, remade, with_count
from model.teaching.nature import Nature

CHANGE = N_("Change the made-up data")
"""The name of the undo step."""


class MakeDataController(QObject):
    def __init__(self, context: Context) -> None:
        self.page = page = MakeDataPage()
        super().__init__(page)
        self._session, self._classroom, self._plot = context[:3]
        session = self._session
        refresher = Refresher(
            session, page.box, lambda a: recipe_of(a.document), self._display, needs_fit=False
        )
        for control, change in (
            (page.low, lambda document, low: adjusted(document, low=low)),
            (page.high, lambda document, high: adjusted(document, high=high)),
            (page.noise, lambda document, noise: adjusted(document, noise=noise)),
            (page.count, with_count),
        ):
            Sliding(session, control, CHANGE, change, refresher.refresh)
        page.start.clicked.connect(lambda: self._classroom.make_data("make_data"))
        page.ready.chosen.connect(self._choose)
        page.formula.entered.connect(self._enter)
        page.afresh.clicked.connect(self._draw_afresh)
        page.again.clicked.connect(lambda: session.set_view(tab="sample_again"))

    def _display(self, recipe: Recipe | None) -> None:
        self.page.display(recipe)
        if recipe is None or recipe.has_classes:
            self._plot.set_overlay()
            return
        nature = Nature.of(recipe)

        def marks(frame: Frame) -> list[Mark]:
            if [axis.term for axis in self._session.analysis.plot_axes] != [Term.of(X), Term.of(Y)]:
                return []
            x = grid_over(frame)
            return truth_marks(x, nature.truth({X: x}))

        self._plot.set_overlay(Overlay(marks, hides_residuals=True, bare=True))

    def _choose(self, ready: Preset) -> None:
        recipe = replace(ready.recipe, seed=new_seed())
        self._session.apply(CHANGE, partial(remade, recipe=recipe), then=self._plot.fit_to_data)

    def _enter(self, formula: str) -> None:
        """Apply a typed function. A faulty formula stays in its box, to be corrected."""
        try:
            document = adjusted(self._session.current.document, formula=formula)
        except Refusal as refusal:
            self.page.complaint.say(str(refusal))
            if isinstance(refusal, FormulaError):
                self.page.formula.setCursorPosition(refusal.position)
        else:
            self.page.complaint.say("")
            self._session.apply(CHANGE, lambda _before: document, then=self._plot.fit_to_data)

    def _draw_afresh(self) -> None:
        self._session.apply(N_("Draw afresh"), partial(adjusted, seed=new_seed()))
