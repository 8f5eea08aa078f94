"""The controls that fix and share a model's parameters, and derive quantities from them."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QPushButton, QToolButton, QWidget

from gui.support import theme
from gui.views.pages.options import WIDEST
from gui.views.widgets.basic import Text, close_button, column, label, row, tip
from gui.views.widgets.fields import Dropdown, Entry
from model.document.spec import ModelSpec
from model.support.formatting import format_exact
from model.support.i18n import _

FREE, FIXED, SHARED = "free", "fixed", "shared"


class ParameterControl(QWidget):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.state = Dropdown(title)
        self.state.setSizeAdjustPolicy(Dropdown.SizeAdjustPolicy.AdjustToContents)
        self.value = Entry(_("Fixed value of {name}").format(name=title), 5)
        self.setLayout(row(self.state, self.value, None))

    def display(self, spec: ModelSpec, name: str) -> None:
        value = dict(spec.fixed).get(name)
        shares = [] if spec.by is None else [(SHARED, _("Shared"))]
        self.state.offer([(FREE, _("Free")), (FIXED, _("Fixed")), *shares])
        is_shared = shares and name in spec.shared
        self.state.show_value(FIXED if value is not None else SHARED if is_shared else FREE)
        self.value.setVisible(value is not None)
        self.value.show_value("" if value is None else format_exact(value))


class ParametersPanel(QWidget):
    state_chosen = Signal(str, object)
    """Emitted with a parameter's name, and `FREE`, `FIXED` or `SHARED`."""
    value_entered = Signal(str, str)
    """Emitted with a parameter's name, and the text of the value to fix it at."""
    derived_removed = Signal(str)
    """Emitted with the name of a derived quantity to remove."""

    def __init__(self) -> None:
        super().__init__()
        self.controls: dict[str, ParameterControl] = {}
        self.removers: dict[str, QToolButton] = {}
        self._shown: object = None
        self._rows = QWidget()
        self.derive = QPushButton(_("Derive a quantity…"))
        self.formula = Entry(_("Derived quantity"))
        self.formula.setMaximumWidth(WIDEST)
        self.formula.setToolTip(tip(_("A name, “=”, and a formula of the parameters")))
        self.formula.hide()
        self.complaint = Text(colour=theme.current().warning)
        self._layout = column(
            self._rows, row(self.derive, None), self.formula, self.complaint, on=self
        )
        self._layout.setSpacing(2)
        self.derive.clicked.connect(self._ask)

    def _ask(self) -> None:
        self.formula.show()
        self.formula.setFocus()

    def close_formula(self) -> None:
        self.formula.clear()
        self.formula.hide()
        self.complaint.say("")

    def _rebuild(self, titles: dict[str, str], derived: tuple[tuple[str, str], ...]) -> None:
        old, self._rows = self._rows, QWidget()
        grid, self.controls, self.removers = QGridLayout(self._rows), {}, {}
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(2)
        grid.setColumnStretch(1, 1)
        for line, (name, title) in enumerate(titles.items()):
            control = self.controls[name] = ParameterControl(title)
            control.state.chosen.connect(partial(self.state_chosen.emit, name))
            control.value.entered.connect(partial(self.value_entered.emit, name))
            grid.addWidget(label(title[:30]), line, 0)
            grid.addWidget(control, line, 1)
        for line, (name, formula) in enumerate(derived, len(titles)):
            remove = self.removers[name] = close_button(_("Remove {name}").format(name=name))
            remove.clicked.connect(lambda _on=False, name=name: self.derived_removed.emit(name))
            grid.addLayout(row(Text(f"{name} = {formula}"), remove), line, 0, 1, 2)
        self._layout.replaceWidget(old, self._rows)
        old.hide()
        old.deleteLater()

    def display(self, spec: ModelSpec, titles: dict[str, str], example: str) -> None:
        """Show a control for each parameter in `titles`, which maps its name to its label."""
        if (shown := (list(titles.items()), spec.derived)) != self._shown:
            self._shown = shown
            self._rebuild(titles, spec.derived)
        for name, control in self.controls.items():
            control.display(spec, name)
        self.formula.setPlaceholderText(_("such as {example}").format(example=example))
