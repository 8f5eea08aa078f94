"""Numbers that can be slid or typed."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from gui.views.widgets.basic import label, row
from gui.views.widgets.fields import Entry, Slider
from model.support.formatting import format_exact


class NumberSlider(QWidget):
    """A slider with a text box, which signals only the user's changes.

    The slider takes only the values in `stops`, but a typed number may lie between them.
    """

    slid = Signal(float)

    def __init__(self, name: str, stops: Sequence[float] = (0, 1)) -> None:
        super().__init__()
        self.slider, self.entry = Slider(), Entry(name, 8)
        self.name, self._stops = label(name, self.slider), stops
        self.slider.setMaximum(len(stops) - 1)
        self.slider.setPageStep(5)
        self.slider.valueChanged.connect(lambda index: self.slid.emit(self._stops[index]))
        self.setLayout(row(self.name, self.slider, self.entry))

    def show_value(self, value: float, stops: Sequence[float] | None = None) -> None:
        self.entry.show_value(format_exact(value))
        if not self.slider.isSliderDown():
            self._stops = stops or self._stops
            gaps = [abs(stop - value) for stop in self._stops]
            self.slider.blockSignals(True)
            self.slider.setMaximum(len(gaps) - 1)
            self.slider.setValue(gaps.index(min(gaps)))
            self.slider.blockSignals(False)


def align(*sliders: NumberSlider) -> None:
    """Gives the sliders' labels the same width, so that the sliders line up."""
    widest = max(slider.name.sizeHint().width() for slider in sliders)
    for slider in sliders:
        slider.name.setMinimumWidth(widest)
