"""Every page, in the order of the tabs and menus. Adding one takes one entry here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from gui.controllers.pages.calibration import CalibrationController
from gui.controllers.pages.context import Context
from gui.controllers.pages.descent import DescentController
from gui.controllers.pages.diagnostics import DiagnosticsController
from gui.controllers.pages.fit import FitController
from gui.controllers.pages.game import GameController
from gui.controllers.pages.make_data import MakeDataController
from gui.controllers.pages.sample_again import SampleAgainController
from gui.controllers.pages.shelf_life import ShelfLifeController
from gui.controllers.pages.three_d import ThreeDController
from gui.controllers.pages.train_test import TrainTestController
from gui.controllers.pages.worked import WorkedController
from gui.controllers.pages.your_line import YourLineController
from gui.views.widgets.basic import Page
from gui.views.window.side_panel import Listed, PageTitle
from model.support.i18n import N_


class PageController(Protocol):
    @property
    def page(self) -> Page: ...


@runtime_checkable
class KeepsRows(Protocol):
    """A controller whose page has rows of its own, which then get Paste and Delete."""

    def paste(self) -> None: ...

    def remove(self) -> None: ...


@dataclass(frozen=True)
class PageEntry(PageTitle):
    controller: Callable[[Context], PageController]
    linear: bool = False
    """Whether it needs a linear fit. Under another kind, an offer to switch stands in for it."""


_TAB, _LEARN = Listed.TAB, Listed.LEARN
_ENTRIES = (
    PageEntry("fit", N_("Fit"), _TAB, FitController),
    PageEntry("diagnostics", N_("Diagnostics"), _TAB, DiagnosticsController),
    PageEntry("calibration", N_("Calibration"), _TAB, CalibrationController),
    PageEntry("shelf_life", N_("Shelf life"), _TAB, ShelfLifeController),
    PageEntry("work", N_("Show the work"), _LEARN, WorkedController, linear=True),
    PageEntry("your_line", N_("Your line"), _LEARN, YourLineController, linear=True),
    PageEntry("descent", N_("Gradient descent"), _LEARN, DescentController, linear=True),
    PageEntry("train_test", N_("Train and test"), _LEARN, TrainTestController),
    PageEntry("make_data", N_("Make data"), _LEARN, MakeDataController),
    PageEntry("sample_again", N_("Sample again"), _LEARN, SampleAgainController),
    PageEntry("game", N_("Nature’s game"), _LEARN, GameController),
    PageEntry("space", N_("Two predictors in 3D"), _LEARN, ThreeDController),
)
PAGES = {entry.name: entry for entry in _ENTRIES}
