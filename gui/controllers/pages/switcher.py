"""Shows the page that the view asks for, making each when it is first wanted."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject

from gui.controllers.pages.calibration import CalibrationController
from gui.controllers.pages.context import Context
from gui.controllers.pages.descent import DescentController
from gui.controllers.pages.diagnostics import DiagnosticsController
from gui.controllers.pages.fit import FitController
from gui.controllers.pages.game import GameController
from gui.controllers.pages.shelf_life import ShelfLifeController
from gui.controllers.pages.three_d import ThreeDController
from gui.controllers.pages.train_test import TrainTestController
from gui.controllers.pages.worked import WorkedController
from gui.controllers.pages.your_line import YourLineController, follow_handle
from gui.views.window.side_panel import SidePanel

CONTROLLERS: dict[str, Callable[[Context], Any]] = {
    "fit": FitController,
    "diagnostics": DiagnosticsController,
    "calibration": CalibrationController,
    "shelf_life": ShelfLifeController,
    "work": WorkedController,
    "your_line": YourLineController,
    "descent": DescentController,
    "train_test": TrainTestController,
    "game": GameController,
    "space": ThreeDController,
}


class PageSwitcher(QObject):
    def __init__(self, context: Context, panel: SidePanel) -> None:
        super().__init__(panel)
        self._context, self._panel, self._shown = context, panel, ""
        self.controllers: dict[str, Any] = {}
        context.session.view_changed.connect(self._follow_view)
        context.gestures.handle_moved.connect(self._move_handle)
        panel.page_chosen.connect(self.choose)
        self._follow_view()

    def choose(self, name: str) -> None:
        self._context.session.set_view(tab=name)

    def _move_handle(self, number: int, y: float) -> None:
        follow_handle(self._context, number, y)

    def _follow_view(self) -> None:
        name = self._context.session.work.view.tab
        name = name if name in CONTROLLERS else "fit"
        if name != self._shown:
            self._shown = name
            self._context.plot.set_overlay()
            if name not in self.controllers:
                self.controllers[name] = CONTROLLERS[name](self._context)
            self._panel.show_page(name, self.controllers[name].page)
