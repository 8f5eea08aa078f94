"""Keeps the drawing of the plate in step with the table and its selection."""

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF
from PySide6.QtWidgets import QApplication

from gui.controllers.files.plate_maps import choose_plate_map, paste_plate_map
from gui.controllers.session import Session
from gui.views.pages.calibration.page import CalibrationPage
from model.calibration.plate import Plate, plate_of


class PlateController(QObject):
    def __init__(self, session: Session, page: CalibrationPage) -> None:
        super().__init__(page)
        self._session, self._page = session, page
        self._plate: Plate | None = None
        session.changed.connect(self._refresh)
        session.selection_changed.connect(self._refresh)
        page.installEventFilter(self)
        page.plate.chart.pressed.connect(self._select)
        page.plate.open_map.clicked.connect(lambda: choose_plate_map(session, page.window()))
        page.plate.paste_map.clicked.connect(
            lambda: paste_plate_map(session, page.window(), QApplication.clipboard().text())
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._refresh()
        return False

    def _refresh(self) -> None:
        """Redraw the plate, which needs no fit and so shows even before a map is added."""
        if self._page.isVisible():
            self._plate = plate = plate_of(self._session.analysis)
            self._page.offer_part(self._page.plate, plate is not None)
            if plate:
                self._page.plate.chart.display(plate, set(self._session.selection.tolist()))

    def _select(self, position: QPointF) -> None:
        if self._plate and (well := self._page.plate.chart.well_at(position)):
            self._session.select(np.array([self._plate.wells[well].row_id]))
