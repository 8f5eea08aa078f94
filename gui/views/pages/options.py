"""The controls for the options of a kind of model."""

import math
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from gui.support import theme
from gui.views.widgets.basic import Text, check_box, column, label, row, tip
from gui.views.widgets.fields import Dropdown, Entry, Slider
from model.document.document import Document
from model.document.spec import ModelSpec
from model.formula.parser import FormulaError
from model.kinds.kind import Option
from model.kinds.penalty_options import CROSS_VALIDATED, PENALTIES
from model.kinds.registry import kind_called, penalties_offered, penalty_setting
from model.refusal import Refusal
from model.stats.inverse import Interval
from model.support.formatting import format_number
from model.support.i18n import _

SLIDER_STEPS = 200
WIDEST = 16_777_215
"""Qt's largest widget width, which lifts a fixed width."""


class PenaltyControls(QWidget):
    penalty_chosen = Signal(object)
    """Emits the chosen penalty's name, or None for no penalty."""
    validation_switched = Signal(bool)
    typed = Signal(str)
    """Emits the text that was typed for λ."""
    slid = Signal(float)
    """Emits the λ that the slider was moved to."""

    def __init__(self) -> None:
        super().__init__()
        self.penalty = Dropdown(_("Penalty"))
        self.slider, self.strength = Slider(), Entry("λ", 9)
        self.slider.setMaximum(SLIDER_STEPS)
        self.slider.setSingleStep(2)
        self.slider.setPageStep(20)
        self.slider.setAccessibleName("λ")
        self.slider.setToolTip(tip(_("The price of large coefficients")))
        self.validated = check_box(_("Choose λ by cross-validation"))
        self._ends: Interval | None = None
        self._sliding = QWidget()
        self._sliding.setLayout(row(label("λ"), self.slider, self.strength))
        column(row(self.penalty, self.validated, None), self._sliding, on=self)
        self.penalty.chosen.connect(self.penalty_chosen)
        self.validated.clicked.connect(self.validation_switched)
        self.strength.entered.connect(self.typed)
        self.slider.valueChanged.connect(self._slide)

    def _slide(self, step: int) -> None:
        if self._ends:
            low, high = self._ends
            self.slid.emit(float(f"{low * (high / low) ** (step / SLIDER_STEPS):.3g}"))

    def display(self, spec: ModelSpec, strength: float | None, ends: Interval | None) -> None:
        """Show the spec's penalty. `strength` is λ, or None while it is being cross-validated."""
        setting, offered = penalty_setting(spec), penalties_offered(spec)
        self.setVisible(bool(offered))
        titles = ((name, _(kind_called(name).title)) for name in PENALTIES)
        self.penalty.offer([(None, _("No penalty")), *titles])
        self.penalty.setVisible(len(offered) > 1)
        self.penalty.show_value(setting[0] if setting else None)
        for part in self._sliding, self.validated:
            part.setVisible(setting is not None)
        self.validated.setChecked(setting is not None and setting[1] == CROSS_VALIDATED)
        self.strength.show_value(format_number(strength))
        self._ends = ends
        self.slider.setEnabled(ends is not None)
        if ends and strength is not None and not self.slider.isSliderDown():
            share = math.log(max(strength / ends[0], 1)) / math.log(ends[1] / ends[0])
            self.slider.blockSignals(True)
            self.slider.setValue(round(SLIDER_STEPS * min(share, 1)))
            self.slider.blockSignals(False)


class TypedOption(QWidget):
    """A text box for one option of the model, with room below for an error message."""

    def __init__(self, option: Option) -> None:
        super().__init__()
        self.option, self.entry = option, Entry(_(option.label))
        self.entry.setMaximumWidth(WIDEST)
        self.entry.setToolTip(tip(_(option.help)))
        self._in_force = ""
        self.complaint = Text(colour=theme.current().warning)
        column(row(label(_(option.label)), self.entry), self.complaint, on=self).setSpacing(2)

    def display(self, document: Document) -> None:
        value, x = document.spec.option(self.option.name, ""), document.plotted
        name = "x" if x is None else document.table.column(x).name
        self.entry.setPlaceholderText(
            _("such as {example}").format(example=self.option.hint.format(x=name))
        )
        text = "" if value == "" else self.option.show(value, document.table)
        if text != self._in_force or not self.complaint.text():
            self.entry.show_value(text)
            self.complaint.say("")
        self._in_force = text

    def refuse(self, text: str, refusal: Refusal) -> None:
        """Show why `text` was refused, and keep it in the box with the cursor at the error."""
        self.complaint.say(str(refusal))
        self.entry.setText(text)
        if isinstance(refusal, FormulaError):
            self.entry.setCursorPosition(refusal.position)


class ModelOptions(QWidget):
    entered = Signal(str, str)
    """Emits an option's name, and its value as text."""

    def __init__(self) -> None:
        super().__init__()
        self.typed: dict[str, TypedOption] = {}
        self.lists: dict[str, Dropdown] = {}
        self._rows: dict[str, QWidget] = {}
        self._layout = column(on=self)

    def _add(self, option: Option) -> None:
        entered = partial(self.entered.emit, option.name)
        holder: QWidget
        if option.metavar in ("LABEL", "COLUMN"):
            choice = self.lists[option.name] = Dropdown(_(option.label))
            choice.setSizeAdjustPolicy(Dropdown.SizeAdjustPolicy.AdjustToContents)
            choice.chosen.connect(entered)
            holder = QWidget()
            holder.setLayout(row(label(_(option.label)), choice, None))
        else:
            holder = self.typed[option.name] = TypedOption(option)
            holder.entry.entered.connect(entered)
        self._rows[option.name] = holder
        self._layout.addWidget(holder)

    def display(self, document: Document, labels: Sequence[str]) -> None:
        """Show the options of the document's kind. `labels` are y's classes, positive last."""
        spec = document.spec
        options = [
            o for o in kind_called(spec.kind).options if not o.is_answer or spec.option(o.name, "")
        ]
        wanted = {option.name: option for option in options if option not in PENALTIES.values()}
        for name, option in wanted.items():
            if name not in self._rows:
                self._add(option)
            if name in self.typed:
                self.typed[name].display(document)
            elif option.metavar == "COLUMN":
                self._list_columns(option, document)
            else:
                self.lists[name].offer((text, text) for text in sorted(labels))
                self.lists[name].show_value(labels[-1] if labels else None)
        for name, holder in self._rows.items():
            holder.setVisible(
                name in wanted and (name in self.typed or self.lists[name].count() > 1)
            )
        self.setVisible(bool(wanted))

    def _list_columns(self, option: Option, document: Document) -> None:
        spec, table = document.spec, document.table
        value = spec.option(option.name, "")
        chosen = "" if value == "" else option.show(value, table)
        free = [c.name for c in table.columns if not c.is_text and c.key not in spec.predictors]
        names = dict.fromkeys(filter(None, (*(free if len(free) > 1 else ()), chosen)))
        self.lists[option.name].offer([("", _("None")), *((name, name) for name in names)])
        self.lists[option.name].show_value(chosen)

    def clear_errors(self) -> None:
        for typed in self.typed.values():
            typed.complaint.say("")

    def focus_empty(self) -> None:
        """Focus the first option's box if it is empty."""
        first = next((typed.entry for typed in self.typed.values() if typed.isVisible()), None)
        if first and not first.text():
            first.setFocus()
