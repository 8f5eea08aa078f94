"""The Make data page: the true function, range, sample size and noise of simulated data."""

from PySide6.QtWidgets import QPushButton, QWidget

from gui.support import theme
from gui.views.pages.footed import FootedPage
from gui.views.pages.options import WIDEST
from gui.views.widgets.basic import Text, caption, column, label, row, tip
from gui.views.widgets.fields import Dropdown, Entry
from gui.views.widgets.page import LiveBox
from gui.views.widgets.sliders import NumberSlider, align
from model.document.recipe import Recipe
from model.support.i18n import _
from model.teaching.made_data import COUNTS, ENDS, PRESETS, noise_stops, preset_like


class MakeDataPage(FootedPage):
    def __init__(self) -> None:
        self.start, self._invitation = QPushButton(_("Make data")), QWidget()
        intro = _(
            "Choose a true function or two classes, and see what a sample of it looks like. "
            "Your own work is kept."
        )
        column(caption(intro), row(self.start, None), on=self._invitation)
        self.ready = Dropdown(_("Kind of data"), ((ready, _(ready.title)) for ready in PRESETS))
        self.ready.setPlaceholderText(_("Your own function"))
        self.ready.setMinimumWidth(80)
        self.formula = Entry(_("The true function"))
        self.formula.setMaximumWidth(WIDEST)
        self.formula.setToolTip(tip(_("such as {example}").format(example="2*x^2 - 3*sin(x)")))
        self.complaint = Text(colour=theme.current().warning)
        self.low, self.high = NumberSlider(_("x from"), ENDS), NumberSlider(_("x to"), ENDS)
        self.count, self.noise = NumberSlider(_("Points"), COUNTS), NumberSlider(_("Noise σ"))
        align(self.low, self.high, self.count, self.noise)
        self.afresh, self.again = QPushButton(_("Draw afresh")), QPushButton(_("Many samples"))
        self._function, self._controls = QWidget(), QWidget()
        typed = row(label("f* ="), self.formula)
        column(typed, self.low, self.high, on=self._function)
        buttons = row(self.afresh, self.again, None)
        column(self.ready, self._function, self.count, self.noise, buttons, on=self._controls)
        self._key = caption(_("The dashed line is the truth. The fit sees only the points."))
        self.box = LiveBox()
        super().__init__(self._invitation, self._key, self.complaint, self.box, foot=self._controls)

    def display(self, recipe: Recipe | None) -> None:
        """Show a recipe in the controls. With None, offer to make data instead."""
        self._invitation.setVisible(recipe is None)
        self._controls.setVisible(recipe is not None)
        self._key.setVisible(recipe is not None and not recipe.has_classes)
        self.complaint.say("")
        if recipe is None:
            return
        for part in self._function, self.again:
            part.setVisible(not recipe.has_classes)
        self.ready.show_value(preset_like(recipe))
        self.formula.show_value(recipe.formula)
        self.low.show_value(recipe.low)
        self.high.show_value(recipe.high)
        self.count.show_value(recipe.count)
        self.noise.show_value(recipe.noise, noise_stops(recipe))
