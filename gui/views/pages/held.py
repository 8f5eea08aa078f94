"""The controls that choose the plotted predictor, and hold the others at fixed values."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QSlider, QWidget

from gui.views.widgets.basic import column, heading, label, row, tip
from gui.views.widgets.fields import Dropdown, Entry, Slider
from gui.views.widgets.lettering import distinct_names
from model.analysis.profile import Profile
from model.presentation.answers import value_text
from model.support.i18n import _

SLIDER_STEPS = 200
MOST_PREDICTORS = 50


class HeldValues(QWidget):
    slid = Signal(int, float)
    """Emitted with a column's key, and the slider's position from 0 to 1 along its range."""
    slide_started = Signal()
    slide_finished = Signal()
    typed = Signal(int, str)
    """Emitted with a column's key, and the text of the value to hold it at."""
    group_chosen = Signal(int, str)

    def __init__(self) -> None:
        super().__init__()
        self.shown = Dropdown(_("Plot against"))
        self.shown.setSizeAdjustPolicy(Dropdown.SizeAdjustPolicy.AdjustToContents)
        self.sliders: dict[int, tuple[QSlider, Entry]] = {}
        self.groups: dict[int, Dropdown] = {}
        self._rows, self._names = QWidget(), [(-1, "", False)]
        self._for_questions = label(_("The questions below are answered at:"))
        self._layout = column(
            heading(_("Other predictors")),
            row(label(_("Plot against")), self.shown, None),
            self._for_questions,
            self._rows,
            on=self,
        )

    def _rebuild(self) -> None:
        self._rows.hide()
        self._rows.deleteLater()
        self._rows, self.sliders, self.groups = QWidget(), {}, {}
        grid = QGridLayout(self._rows)
        grid.setContentsMargins(0, 0, 0, 0)
        metrics = self.fontMetrics()
        short = distinct_names(
            (name for _key, name, _numeric in self._names), metrics, 10 * metrics.height()
        )
        for line, (key, name, numeric) in enumerate(self._names):
            grid.addWidget(title := label(short[name]), line, 0)
            title.setToolTip(tip(name))
            if not numeric:
                self.groups[key] = Dropdown(name)
                self.groups[key].chosen.connect(partial(self.group_chosen.emit, key))
                grid.addWidget(self.groups[key], line, 1, 1, 2)
                continue
            slider, entry = self.sliders[key] = (
                Slider(),
                Entry(name, 10),
            )
            slider.setMaximum(SLIDER_STEPS)
            slider.setAccessibleName(name)
            slider.sliderPressed.connect(self.slide_started)
            slider.sliderReleased.connect(self.slide_finished)
            slider.valueChanged.connect(
                lambda step, key=key: self.slid.emit(key, step / SLIDER_STEPS)
            )
            entry.setToolTip(tip(_("Clear this to hold it at its mean")))
            entry.entered.connect(partial(self.typed.emit, key))
            grid.addWidget(slider, line, 1)
            grid.addWidget(entry, line, 2)
        self._layout.addWidget(self._rows)

    def display(self, profile: Profile, all_on_axes: bool) -> None:
        """Show the held values. With `all_on_axes` they move no curve, so they get no sliders."""
        columns = profile.reader.columns
        others = [key for key in profile.held if key != profile.column][:MOST_PREDICTORS]
        self.setVisible(bool(others) and profile.column is not None)
        if (
            names := [(key, columns[key].name, key in profile.ranges) for key in others]
        ) != self._names:
            self._names = names
            self._rebuild()
        self._for_questions.setVisible(all_on_axes)
        self.shown.offer((key, columns[key].name) for key in profile.ranges)
        self.shown.show_value(profile.column)
        for key, choice in self.groups.items():
            choice.offer((name, name) for name in profile.fit.levels[key])
            choice.show_value(profile.held[key])
        for key, (slider, entry) in self.sliders.items():
            value, (low, high) = float(profile.held[key]), profile.ranges[key]
            entry.show_value(value_text(columns[key], value))
            slider.setHidden(all_on_axes)
            if not slider.isSliderDown():
                slider.blockSignals(True)
                slider.setValue(
                    round(SLIDER_STEPS * min(max((value - low) / ((high - low) or 1), 0), 1))
                )
                slider.blockSignals(False)
