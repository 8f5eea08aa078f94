"""The modal dialogs: saving, choosing files, confirming, waiting and About."""

from pathlib import Path
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QFileDialog,
    QMessageBox,
    QProgressBar,
    QPushButton,
    QWidget,
)

from gui.views.widgets.basic import column, label, row
from model import __version__
from model.support.i18n import _

_Button = QMessageBox.StandardButton


def _ask(
    parent: QWidget, text: str, buttons: _Button, default: _Button, icon: QMessageBox.Icon
) -> int:
    box = QMessageBox(icon, "Slopewise", text, buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(default)
    answer = box.exec()
    box.deleteLater()
    return answer


def ask_to_save(parent: QWidget, name: str) -> Literal["save", "discard", "cancel"]:
    text = _("Save your work on “{name}” as a project?").format(name=name)
    buttons = _Button.Save | _Button.Discard | _Button.Cancel
    answer = _ask(parent, text, buttons, _Button.Save, QMessageBox.Icon.Question)
    return (
        "save" if answer == _Button.Save else "discard" if answer == _Button.Discard else "cancel"
    )


def choose_file(
    parent: QWidget, folder: Path, kind: str, suffixes: tuple[str, ...], title: str = ""
) -> Path | None:
    filters = f"{kind} ({' '.join('*' + suffix for suffix in suffixes)});;{_('All files')} (*)"
    chosen = QFileDialog.getOpenFileName(parent, title or _("Open"), str(folder), filters)[0]
    return Path(chosen) if chosen else None


def choose_destination(parent: QWidget, suggested: Path, kind: str) -> Path | None:
    """Ask where to save. The path gets the suggested suffix, and overwriting needs consent."""
    suffix = suggested.suffix
    chosen = QFileDialog.getSaveFileName(parent, kind, str(suggested), f"{kind} (*{suffix})")[0]
    if not chosen or chosen.lower().endswith(suffix):
        return Path(chosen) if chosen else None
    path = Path(chosen + suffix)
    text = _("“{name}” already exists. Replace it?").format(name=path.name)
    return None if path.exists() and not confirm(parent, text) else path


def confirm(parent: QWidget, text: str) -> bool:
    buttons = _Button.Yes | _Button.No
    return _ask(parent, text, buttons, _Button.No, QMessageBox.Icon.Warning) == _Button.Yes


class Waiting(QDialog):
    """A progress dialog that blocks all input but Cancel, while a command waits for other work."""

    def __init__(self) -> None:
        super().__init__(QApplication.activeWindow(), modal=True)
        self.setWindowTitle("Slopewise")
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("0") * 40)
        self._title, self._progress = label(""), QProgressBar(textVisible=False)
        cancel = QPushButton(_("Cancel"), autoDefault=False)
        cancel.clicked.connect(self.reject)
        layout = column(self._title, self._progress, row(None, cancel), on=self)
        layout.setContentsMargins(16, 14, 16, 12)
        self.setFocus()  # Keep the focus off Cancel, so that a Space typed ahead does not press it.
        self.show()

    def display(self, title: str, share: float) -> None:
        self._title.setText(title)
        self._progress.setMaximum(100 if share else 0)
        self._progress.setValue(round(100 * share))


def show_about(parent: QWidget) -> None:
    lines = (
        f"Slopewise {__version__}",
        _("Regression that you can drag. It never uses the network."),
        _(
            "Free software under the MIT licence. Built on Qt and PySide6 (LGPL 3), pyqtgraph, "
            "NumPy, SciPy, pandas and scikit-learn."
        ),
    )
    _ask(parent, "\n\n".join(lines), _Button.Close, _Button.Close, QMessageBox.Icon.Information)
