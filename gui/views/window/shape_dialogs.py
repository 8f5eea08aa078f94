"""The dialogs for choosing the columns to stack, and the values to filter rows by."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from gui.views.widgets.basic import caption, column, label, row
from gui.views.widgets.fields import Dropdown
from model.formula.writing import TYPESET_COMPARISONS
from model.support.i18n import _
from model.table.table import Bound

_Button = QDialogButtonBox.StandardButton


class TickDialog(QDialog):
    def __init__(self, parent: QWidget, title: str, explanation: str, least: int) -> None:
        """A checklist whose OK button is enabled once `least` entries are ticked."""
        super().__init__(parent, modal=True)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.entries, self._least = QListWidget(), least
        self.entries.setAccessibleName(title)
        self._buttons = QDialogButtonBox(_Button.Ok | _Button.Cancel)
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)
        self.entries.itemChanged.connect(self._allow)
        self.parts = column(caption(explanation), self.entries, self._buttons, on=self)
        self.parts.setContentsMargins(12, 12, 12, 12)
        self.resize(400, 380)

    def offer(self, texts: Sequence[str], ticked: Collection[int]) -> None:
        self.entries.clear()
        for index, text in enumerate(texts):
            item = QListWidgetItem(text)
            item.setCheckState(
                Qt.CheckState.Checked if index in ticked else Qt.CheckState.Unchecked
            )
            self.entries.addItem(item)
        self._allow()

    def ticked(self) -> list[int]:
        """The indices of the ticked entries."""
        states = (self.entries.item(index).checkState() for index in range(self.entries.count()))
        return [index for index, state in enumerate(states) if state == Qt.CheckState.Checked]

    def _allow(self) -> None:
        self._buttons.button(_Button.Ok).setEnabled(len(self.ticked()) >= self._least)


class StackDialog(TickDialog):
    def __init__(self, parent: QWidget) -> None:
        explanation = _(
            "Tick the replicates, batches or time points that stand side by side. Their names "
            "go into a column “series”, and their numbers into a column “value”."
        )
        super().__init__(parent, _("Stack columns"), explanation, least=2)


class FilterDialog(TickDialog):
    def __init__(self, parent: QWidget) -> None:
        explanation = _("Tick the values to keep. The other rows stay in the table, unused.")
        super().__init__(parent, _("Use only some rows"), explanation, least=0)
        self.column = Dropdown(_("Column"))
        self.parts.insertLayout(0, chooser := row(label(_("Column")), self.column))
        chooser.setStretch(1, 1)
        self.ends: list[tuple[Dropdown, QLineEdit]] = []
        """The boxes for the comparison and the limit, at the range's lower and upper ends."""
        self._range = QWidget()
        self._range.setLayout(layout := row(label(_("Keep"))))
        layout.setContentsMargins(0, 0, 0, 0)
        for name, signs in (_("Lower limit"), (">=", ">")), (_("Upper limit"), ("<=", "<")):
            sign, limit = Dropdown(name), QLineEdit(placeholderText=name)
            limit.setAccessibleName(name)
            sign.offer((each, TYPESET_COMPARISONS.get(each, each)) for each in signs)
            layout.addWidget(sign)
            layout.addWidget(limit, 1)
            self.ends.append((sign, limit))
        self.parts.insertWidget(1, self._range)

    def show_range(self, bounds: Sequence[Bound], is_offered: bool) -> None:
        self._range.setVisible(is_offered)
        for _sign, limit in self.ends:
            limit.clear()
        for bound in bounds if is_offered else ():
            sign, limit = self.ends[not bound.is_lower]
            sign.show_value(bound.sign)
            limit.setText(bound.limit)

    def typed_range(self) -> list[tuple[str, str]]:
        """The comparison, such as ">=", and the typed text of each limit that is filled in."""
        return [(str(sign.value), box.text()) for sign, box in self.ends if box.text().strip()]
