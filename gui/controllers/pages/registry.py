"""Every page of the side panel, in the order of the tabs and menus.

All but the first are imported when they are opened, by statements that PyInstaller can follow.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from gui.controllers.pages.context import Context
from gui.controllers.pages.fit import FitController
from gui.views.widgets.page import Page
from gui.views.window.side_panel import Listed, PageTitle
from model.jobs import JOBS
from model.support.i18n import N_


class PageController(Protocol):
    @property
    def page(self) -> Page: ...


@runtime_checkable
class KeepsRows(Protocol):
    """A controller whose page has an editable list, and so handles Paste and Delete itself."""

    def paste(self) -> None: ...

    def remove(self) -> None: ...


@dataclass(frozen=True)
class PageEntry(PageTitle):
    controller: Callable[[Context], PageController]
    kinds: tuple[str, ...] | None = None
    """The kinds of model that the page can show, by name; None for all. Under any other kind, an
    offer to switch to a linear fit takes the page's place."""


def _calibration(context: Context) -> PageController:
    from gui.controllers.pages.calibration.page import CalibrationController

    return CalibrationController(context)


def _descent(context: Context) -> PageController:
    from gui.controllers.pages.descent import DescentController

    return DescentController(context)


def _diagnostics(context: Context) -> PageController:
    from gui.controllers.pages.diagnostics import DiagnosticsController

    return DiagnosticsController(context)


def _game(context: Context) -> PageController:
    from gui.controllers.pages.game import GameController

    return GameController(context)


def _guess_r(context: Context) -> PageController:
    from gui.controllers.pages.guess_r import GuessRController

    return GuessRController(context)


def _make_data(context: Context) -> PageController:
    from gui.controllers.pages.make_data import MakeDataController

    return MakeDataController(context)


def _resample(context: Context) -> PageController:
    from gui.controllers.pages.resample import ResampleController

    return ResampleController(context)


def _sample_again(context: Context) -> PageController:
    from gui.controllers.pages.sample_again import SampleAgainController

    return SampleAgainController(context)


def _shelf_life(context: Context) -> PageController:
    from gui.controllers.pages.stability.page import ShelfLifeController

    return ShelfLifeController(context)


def _three_d(context: Context) -> PageController:
    from gui.controllers.pages.three_d import ThreeDController

    return ThreeDController(context)


def _train_test(context: Context) -> PageController:
    from gui.controllers.pages.train_test import TrainTestController

    return TrainTestController(context)


def _worked(context: Context) -> PageController:
    from gui.controllers.pages.worked import WorkedController

    return WorkedController(context)


def _your_line(context: Context) -> PageController:
    from gui.controllers.pages.your_line import YourLineController

    return YourLineController(context)


_JOB_PAGES = {"calibration": _calibration, "stability": _shelf_life}
_TAB, _LEARN = Listed.TAB, Listed.LEARN
_ENTRIES = (
    PageEntry("fit", N_("Fit"), _TAB, FitController),
    PageEntry("diagnostics", N_("Diagnostics"), _TAB, _diagnostics),
    *(PageEntry(job.page, job.title, Listed.JOB, _JOB_PAGES[job.name]) for job in JOBS.values()),
    PageEntry("work", N_("Show the work"), _LEARN, _worked, ("linear",)),
    PageEntry("your_line", N_("Your line"), _LEARN, _your_line, ("linear",)),
    PageEntry("resample", N_("Is the slope real?"), _LEARN, _resample, ("linear",)),
    PageEntry("descent", N_("Gradient descent"), _LEARN, _descent, ("linear", "logistic")),
    PageEntry("train_test", N_("Train and test"), _LEARN, _train_test),
    PageEntry("make_data", N_("Make data"), _LEARN, _make_data),
    PageEntry("sample_again", N_("Sample again"), _LEARN, _sample_again),
    PageEntry("game", N_("Nature’s game"), _LEARN, _game),
    PageEntry("guess_r", N_("Guess the correlation"), _LEARN, _guess_r),
    PageEntry("space", N_("Two predictors in 3D"), _LEARN, _three_d),
)
PAGES = {entry.name: entry for entry in _ENTRIES}
