"""The dialogs for the plot's titles, and for the size of exported pictures."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialogButtonBox, QLineEdit, QWidget

from gui.views.widgets.basic import FormDialog, caption, label
from gui.views.widgets.fields import Counter
from model.document.figure import DOTS_PER_INCH, MILLIMETRES, PictureSize
from model.refusal import Refusal
from model.support.i18n import _

_Button = QDialogButtonBox.StandardButton
LONGEST_TITLE = 200


class _Form(FormDialog):
    def __init__(self, parent: QWidget, title: str, fields: dict[str, QWidget]) -> None:
        super().__init__(parent, title, digits_wide=48)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.note = caption()
        for name, field in fields.items():
            self.form.addRow(label(name, field), field)
        self.form.addRow(self.note)
        self.form.addRow(self.buttons)


class TitlesDialog(_Form):
    def __init__(self, parent: QWidget, titles: Sequence[str], plain: Sequence[str]) -> None:
        """`titles` are the user's for the plot, x and y, and `plain` their defaults."""
        self.entries = [
            QLineEdit(title, placeholderText=usual, maxLength=LONGEST_TITLE)
            for title, usual in zip(titles, plain, strict=True)
        ]
        names = _("Title"), _("x axis"), _("y axis")
        super().__init__(parent, _("Titles"), dict(zip(names, self.entries, strict=True)))
        self.note.say(_("An axis that is left empty shows its column’s name and unit."))

    def titles(self) -> list[str]:
        return [" ".join(entry.text().split()) for entry in self.entries]


class SizeDialog(_Form):
    def __init__(self, parent: QWidget, size: PictureSize) -> None:
        ranges = (*MILLIMETRES, " mm"), (*MILLIMETRES, " mm"), (*DOTS_PER_INCH, " dpi")
        self.counters = [Counter(*limits) for limits in ranges]
        names = _("Width"), _("Height"), _("Resolution")
        super().__init__(parent, _("Picture size"), dict(zip(names, self.counters, strict=True)))
        for counter, value in zip(self.counters, (size.width, size.height, size.dpi), strict=True):
            counter.setKeyboardTracking(True)
            counter.show_value(value)
            counter.valueChanged.connect(self._describe)
        self._describe()

    def chosen(self) -> PictureSize:
        return PictureSize(*(counter.value() for counter in self.counters))

    def _describe(self) -> None:
        try:
            size = self.chosen()
        except Refusal as refusal:
            self.note.say(str(refusal))
            self.buttons.button(_Button.Ok).setEnabled(False)
            return
        width, height = size.pixels(size.dpi)
        text = _("A PNG has {width} × {height} pixels. SVG and PDF stay sharp at any size.")
        self.note.say(text.format(width=width, height=height))
        self.buttons.button(_Button.Ok).setEnabled(True)
