"""The plate on the Calibration page, with the buttons that add a map to it."""

from PySide6.QtWidgets import QPushButton, QWidget

from gui.views.pages.calibration.plate_chart import PlateChart
from gui.views.widgets.basic import caption, column, row, tip
from model.support.i18n import _


class PlatePanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.chart = PlateChart()
        self.open_map = QPushButton(_("Add plate map…"))
        self.paste_map = QPushButton(_("Paste plate map"))
        for button in self.open_map, self.paste_map:
            button.setToolTip(tip(_("Grids of names, types, concentrations or dilutions")))
        self.hint = caption(_("A plate map gives the standards’ concentrations."))
        column(self.chart, self.hint, row(self.open_map, self.paste_map, None), on=self)
