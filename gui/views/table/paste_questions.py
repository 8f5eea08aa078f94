"""Dialogs that settle an ambiguous paste, with a button for each meaning. Cancel pastes nothing."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from model.parsing.cell import both_readings
from model.support.i18n import _

Answer = TypeVar("Answer")


def ask_header(
    parent: QWidget, words: Sequence[str], may_open: bool, then: Callable[[bool | None], None]
) -> None:
    """Asks whether the first pasted row is a header. If `may_open`, a third answer, None, opens the
    cells as a table of their own."""
    answers: dict[str, bool | None]
    if len(words) == 1:
        text = _("Is “{text}” the name of its column, or the cell of row 1?")
        answers = {_("Column name"): True, _("Cell of row 1"): False}
    else:
        text = _("Are “{text}” the names of their columns, or the cells of row 1?")
        answers = {_("Column names"): True, _("Cells of row 1"): False}
    if may_open:
        answers = {_("Open as a new table"): None, **answers}
    _ask(parent, text.format(text=", ".join(words)[:80]), answers, then)


def ask_decimal_mark(parent: QWidget, cell: str, then: Callable[[str], None]) -> None:
    readings = both_readings(cell)
    answers = {
        _("{number} (decimal point)").format(number=readings["first"]): ".",
        _("{number} (decimal comma)").format(number=readings["second"]): ",",
    }
    _ask(parent, _meaning(cell), answers, then)


def ask_date_order(parent: QWidget, cell: str, then: Callable[[str], None]) -> None:
    readings = both_readings(cell)
    answers = {
        f"{readings['first']} ({_('day before month')})": "dmy",
        f"{readings['second']} ({_('month before day')})": "mdy",
    }
    _ask(parent, _meaning(cell), answers, then)


def _meaning(cell: str) -> str:
    return _("What does “{text}” mean? The other pasted cells are read alike.").format(text=cell)


def _ask(
    parent: QWidget, text: str, answers: Mapping[str, Answer], then: Callable[[Answer], None]
) -> None:
    cancel = QMessageBox.StandardButton.Cancel
    box = QMessageBox(QMessageBox.Icon.Question, _("Paste"), text, cancel, parent.window())
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    buttons = {
        box.addButton(label, QMessageBox.ButtonRole.AcceptRole): answer
        for label, answer in answers.items()
    }
    box.setDefaultButton(cancel)  # A hasty Enter must not choose a meaning.

    def answered() -> None:
        parent.setFocus()
        for button, answer in buttons.items():
            if button is box.clickedButton():
                then(answer)

    box.finished.connect(answered)
    box.open()
