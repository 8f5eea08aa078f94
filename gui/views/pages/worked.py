"""The Show the work page, which sets out the least-squares calculation step by step."""

import math
from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QRadioButton

from gui.views.pages.worked_sheet import CalculationSheet
from gui.views.plot.marks import Dot, Frame, Label, Mark, Rule
from gui.views.plot.symbols import Symbol
from gui.views.widgets.basic import check_box, column, row
from gui.views.widgets.listing_view import ListingView
from gui.views.widgets.page import Hideable, LiveBox, Page, Placement
from model.support.formatting import format_number
from model.support.i18n import _
from model.teaching.worked import MOST_STAGES, Moments, WorkedStep


def mean_marks(moments: Moments, frame: Frame) -> list[Mark]:
    """A line at the mean of x and one at the mean of y, which cross on the fit."""
    colours, x, y = frame.theme, moments.x_mean, moments.y_mean
    pen = colours.pen(colours.yours, 1.6, dashed=True)
    return [
        Rule(x, -math.inf, x, math.inf, pen),
        Rule(-math.inf, y, math.inf, y, pen),
        Dot(x, y, Symbol("ring", colours.yours, 16 * colours.scale)),
        Label(x, frame.y_range[0], f"x̄ = {format_number(x)}", colours.yours),
        Label(frame.x_range[0], y, f"ȳ = {format_number(y)}", colours.yours),
    ]


class WorkedPage(Page):
    """Shows one stage of the calculation under the plot, or all stages instead of the plot."""

    stage_chosen = Signal(object)
    """Carries the chosen stage's number from 0, or None for all stages."""

    def __init__(self) -> None:
        self.stages = [QRadioButton() for _stage in range(MOST_STAGES)]
        for number, button in enumerate(self.stages):
            button.clicked.connect(lambda _on, number=number: self.stage_chosen.emit(number))
        self.everything = QRadioButton(_("All steps"))
        self.everything.clicked.connect(lambda: self.stage_chosen.emit(None))
        self.peer = ListingView()
        stages = column(*self.stages, self.everything)
        stages.setSpacing(2)
        self.check = QPushButton(_("Check against scikit-learn"))
        self.deviations = check_box(_("Use the table of deviations"))
        self.box = LiveBox(Hideable("stages", self.deviations), stages)
        super().__init__(self.box, Hideable("scikit_learn", row(self.check, None), self.peer))
        self.sheet = CalculationSheet()
        self.sheet.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.sheet.setAccessibleName(_("Show the work"))
        self.set_picture(self.sheet, Placement.BELOW, self.box)

    def display(self, steps: Sequence[WorkedStep], stage: int | None, steady: bool) -> None:
        """Show one stage, or all for None. With `steady`, as in a drag, the layout holds still."""
        starts = [index for index, step in enumerate(steps) if step.title]
        if stage is not None:
            stage = min(stage, len(starts) - 1)
        self._list_stages([steps[index].title for index in starts], stage)
        self.place_picture(Placement.INSTEAD if stage is None else Placement.BELOW)
        if stage is not None:
            steps = steps[starts[stage] : [*starts, len(steps)][stage + 1]]
        self.sheet.display(steps, stage is not None, steady)

    def _list_stages(self, titles: list[str], stage: int | None) -> None:
        for number, button in enumerate(self.stages):
            button.setVisible(number < len(titles))
            if number < len(titles):
                button.setText(f"{number + 1}. {titles[number]}")
        (self.everything if stage is None else self.stages[stage]).setChecked(True)
