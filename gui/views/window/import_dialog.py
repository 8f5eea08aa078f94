"""A preview of a file, with the choices that decide how it is read."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QWidget

from gui.views.table.view import TableView
from gui.views.widgets.basic import Choice, Counter, Notice, caption, column, label
from model.files.reading import Imported, ReadOptions
from model.support.i18n import _
from model.table import Table

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Windows-1252",
    "cp1258": "Windows-1258",
}


class ImportDialog(QDialog):
    options_changed = Signal()

    def __init__(self, parent: QWidget, name: str, options: ReadOptions) -> None:
        super().__init__(parent, modal=True)
        self.setWindowTitle(_("How to read “{name}”").format(name=name))
        self.options, automatic = options, (None, _("Automatic"))
        separators = (
            (",", _("Comma")),
            (";", _("Semicolon")),
            ("\t", _("Tab")),
            (" ", _("Spaces")),
            ("|", "|"),
        )
        self.choices = {
            "sheet": Choice(_("Sheet"), [automatic]),
            "separator": Choice(_("Separator"), [automatic, *separators]),
            "encoding": Choice(_("Encoding"), [automatic, *ENCODINGS.items()]),
            "decimal": Choice(
                _("Decimal mark"),
                [automatic, (".", _("Point: 1,234.5")), (",", _("Comma: 1.234,5"))],
            ),
            "dates": Choice(
                _("Date order"), [automatic, ("dmy", _("Day first")), ("mdy", _("Month first"))]
            ),
        }
        self.header_row = Counter(-1, 100_000)
        self.header_row.setSpecialValueText(automatic[1])
        self.header_row.setAccessibleName(_("Header row (0: none)"))
        self.header_row.show_value(-1 if options.header_row is None else options.header_row)
        self.header_row.valueChanged.connect(
            lambda line: self._change("header_row", None if line < 0 else line)
        )
        for field, choice in self.choices.items():
            choice.show_value(getattr(options, field))
            choice.chosen.connect(lambda value, field=field: self._change(field, value))
        grid = QGridLayout()
        for place, control in enumerate((self.header_row, *self.choices.values())):
            grid.addWidget(label(control.accessibleName()), place // 3 * 2, place % 3)
            grid.addWidget(control, place // 3 * 2 + 1, place % 3)
        self.notice, self.summary, self.preview = Notice(), caption(), TableView(editable=False)
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Open | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.open_button = buttons.button(QDialogButtonBox.StandardButton.Open)
        layout = column(self.notice, self.preview, self.summary, buttons, on=self)
        layout.insertLayout(1, grid)
        layout.setContentsMargins(12, 12, 12, 12)
        self.resize(720, 520)

    def _change(self, field: str, value: object) -> None:
        self.options = replace(self.options, **{field: value})  # type: ignore[arg-type]
        self.options_changed.emit()

    def display_busy(self) -> None:
        self.open_button.setEnabled(False)
        self.preview.setEnabled(False)
        self.summary.say(_("Reading…"))

    def display_refusal(self, reason: str) -> None:
        self.notice.say(reason)
        self.summary.say("")
        self.preview.cells.display(Table())

    def display(self, imported: Imported) -> None:
        """It cannot be opened until every doubt has been settled."""
        sheet = self.choices["sheet"]
        sheet.offer([(None, _("Automatic")), *((name, name) for name in imported.sheets)])
        sheet.show_value(self.options.sheet)
        sheet.setEnabled(bool(imported.sheets))
        for field in "separator", "encoding":
            self.choices[field].setEnabled(not imported.sheets)
        ways_out = {
            "--decimal": _("Choose the decimal mark."),
            "--dates": _("Choose the date order."),
        }
        self.notice.say(
            "\n".join(f"{doubt.message} {ways_out[doubt.option]}" for doubt in imported.doubts[:3])
        )
        self.summary.say(imported.description)
        self.preview.cells.display(imported.table)
        self.preview.fit_columns()
        self.preview.setEnabled(True)
        self.open_button.setEnabled(not imported.doubts)
        self.open_button.setDefault(True)  # Qt hands that to Cancel while this is disabled.
        if imported.doubts:
            self.choices[imported.doubts[0].option.removeprefix("--")].setFocus()
