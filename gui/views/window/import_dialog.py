"""A preview of a file, with the choices that decide how it is read."""

from dataclasses import replace
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QPushButton,
    QWidget,
)

from gui.views.table.view import TableView
from gui.views.widgets.basic import Notice, caption, column, label, no_mnemonic
from gui.views.widgets.fields import Counter, Dropdown
from model.meaning.read_options import ReadingQuestion
from model.reading import Imported, ReadOptions
from model.support.i18n import _
from model.table import Table

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Windows-1252",
    "cp1258": "Windows-1258",
}
_ONLY_WHEN_ASKED = ("brackets", "align", "mixed_units", "blocks")
_MOST_ANSWERS = 3


class ImportDialog(QDialog):
    options_changed = Signal()

    def __init__(
        self, parent: QWidget, name: str, options: ReadOptions, is_file: bool = True
    ) -> None:
        super().__init__(parent, modal=True)
        self.setWindowTitle(_("How to read “{name}”").format(name=name))
        self.options, automatic = options, (None, _("Automatic"))
        self._is_file, self._asked = is_file, set[str]()
        """The options that a question has been about, whose controls then stay on show."""
        self._has_sheets = False
        separators = (
            (",", _("Comma")),
            (";", _("Semicolon")),
            ("\t", _("Tab")),
            (" ", _("Spaces")),
            ("|", "|"),
        )
        self.choices = {
            "sheet": Dropdown(_("Sheet"), [automatic]),
            "variables_in": Dropdown(
                _("Each variable is in"),
                [automatic, ("columns", _("A column")), ("rows", _("A row"))],
            ),
            "separator": Dropdown(_("Separator"), [automatic, *separators]),
            "encoding": Dropdown(_("Encoding"), [automatic, *ENCODINGS.items()]),
            "decimal": Dropdown(
                _("Decimal mark"),
                [automatic, (".", _("Point: 1,234.5")), (",", _("Comma: 1.234,5"))],
            ),
            "dates": Dropdown(
                _("Date order"), [automatic, ("dmy", _("Day first")), ("mdy", _("Month first"))]
            ),
            "brackets": Dropdown(
                _("Numbers in brackets"),
                [automatic, ("negative", _("Negative")), ("plain", _("As they stand"))],
            ),
            "align": Dropdown(
                _("Header of another length"),
                [
                    automatic,
                    ("first", _("Line up at the left")),
                    ("last", _("Line up at the right")),
                ],
            ),
            "mixed_units": Dropdown(
                _("Mixed units"),
                [automatic, ("commonest", _("Use the commonest")), ("text", _("Keep as text"))],
            ),
            "blocks": Dropdown(
                _("Blocks of rows"),
                [
                    automatic,
                    ("all", _("Use all blocks")),
                    ("first", _("Use only the first block")),
                ],
            ),
        }
        self.header_row = Counter(-1, 100_000)
        self.header_row.setSpecialValueText(automatic[1])
        self.header_row.setAccessibleName(_("Header row (0: none)"))
        self.header_row.valueChanged.connect(
            lambda line: self._change("header_row", None if line < 0 else line)
        )
        for field, choice in self.choices.items():
            choice.chosen.connect(lambda value, field=field: self._change(field, value))
        self.as_written = QCheckBox(_("Keep every value and row as written"))
        self.as_written.setChecked(options.as_written)
        self.as_written.toggled.connect(partial(self._change, "as_written"))
        self._grid = QGridLayout()
        controls: list[QWidget] = [self.header_row, *self.choices.values()]
        self._titles = {control: label(control.accessibleName()) for control in controls}
        for widget in (*controls, *self._titles.values()):
            widget.setParent(self)
        self.notice, self.summary, self.preview = Notice(), caption(), TableView(editable=False)
        self._question: ReadingQuestion | None = None
        self.readings = [QPushButton(autoDefault=False) for _way in range(_MOST_ANSWERS)]
        for way, button in enumerate(self.readings):
            button.clicked.connect(partial(self._settle, way))
            self.notice.layout().addWidget(button)  # type: ignore[union-attr]
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Open | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.open_button = buttons.button(QDialogButtonBox.StandardButton.Open)
        layout = column(self.notice, self.as_written, self.preview, self.summary, buttons, on=self)
        layout.insertLayout(1, self._grid)
        layout.setContentsMargins(12, 12, 12, 12)
        self._place_controls()
        self._show_options()
        self.resize(720, 520)

    def _applies(self, field: str) -> bool:
        if field == "sheet":
            return bool(self._has_sheets)
        if field in ("separator", "encoding"):
            return not self._has_sheets and (self._is_file or field == "separator")
        is_wanted = field in self._asked or getattr(self.options, field)
        return field not in _ONLY_WHEN_ASKED or bool(is_wanted)

    def _place_controls(self) -> None:
        """Lay out the controls that apply to this file, three to a line, and hide the others."""
        shown = [self.header_row, *(c for field, c in self.choices.items() if self._applies(field))]
        for control, title in self._titles.items():
            for widget in title, control:
                self._grid.removeWidget(widget)
                widget.setVisible(control in shown)
        for index, control in enumerate(shown):
            line, across = divmod(index, 3)
            self._grid.addWidget(self._titles[control], 2 * line, across)
            self._grid.addWidget(control, 2 * line + 1, across)
        for before, after in pairwise(shown):
            self.setTabOrder(before, after)

    def _show_options(self) -> None:
        line = self.options.header_row
        self.header_row.show_value(-1 if line is None else line)
        for field, choice in self.choices.items():
            choice.show_value(getattr(self.options, field))

    def _settle(self, way: int) -> None:
        if self._question:
            self.options = self._question.answers[way].apply(self.options)
            self._show_options()
            self.options_changed.emit()

    def _ask(self, question: ReadingQuestion | None) -> None:
        """Shows one question at a time, since an answer often settles the others too."""
        self._question, answers = question, question.answers if question else ()
        self.notice.setEnabled(True)
        self.notice.say(question.message if question else "")
        for way, button in enumerate(self.readings):
            button.setVisible(way < len(answers))
        for button, answer in zip(self.readings, answers, strict=False):
            button.setText(no_mnemonic(answer.label))
        self._asked.update(answer.option for answer in answers[:1])
        self._place_controls()
        if answers and (control := self.choices.get(answers[0].option)):
            control.setFocus()

    def _change(self, field: str, value: object) -> None:
        self.options = replace(self.options, **{field: value})  # type: ignore[arg-type]
        self.options_changed.emit()

    def display_busy(self) -> None:
        self.open_button.setEnabled(False)
        self.notice.setEnabled(False)
        self.preview.setEnabled(False)
        self.summary.say(_("Reading…"))

    def display_refusal(self, reason: str) -> None:
        self._ask(None)
        self.notice.say(reason)
        self.summary.say("")
        self.preview.cells.display(Table())

    def display(self, imported: Imported) -> None:
        """Show the table as read. Open stays disabled until every open question is answered."""
        sheet = self.choices["sheet"]
        sheet.offer([(None, _("Automatic")), *((name, name) for name in imported.sheets)])
        sheet.show_value(self.options.sheet)
        self._has_sheets = bool(imported.sheets)
        self._ask(next(iter(imported.questions), None))
        self.summary.say(imported.description)
        self.preview.cells.display(imported.table)
        self.preview.fit_columns()
        self.preview.setEnabled(True)
        self.open_button.setEnabled(not imported.questions)
        self.open_button.setDefault(True)  # Qt hands that to Cancel while this is disabled.
