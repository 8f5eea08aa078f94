"""The Your line page: the student's line and its squared residuals, and its loss as a bar."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QPushButton, QWidget

from gui.support import theme
from gui.views.plot.marks import Dots, Guide, Legend, Mark, Segments, Squares
from gui.views.plot.symbols import Symbol
from gui.views.widgets.basic import Text, caption, check_box, label, row
from gui.views.widgets.fields import Entry
from gui.views.widgets.listing_view import ListingView
from gui.views.widgets.page import Hideable, LiveBox, Page
from model.support.arrays import Floats
from model.support.decimal_mark import listed
from model.support.formatting import format_number
from model.support.i18n import _
from model.teaching.your_line import Judgement

MOST_SQUARES = 100
"""The most squared residuals that are drawn."""
CROWD = 30
"""The most rows for which the squares are drawn by default. More would merge into a blob."""


class LossBars(QWidget):
    """Labelled horizontal bars. A bar for a signed value grows from the middle."""

    def __init__(self) -> None:
        super().__init__()
        self._bars: list[tuple[str, float, float, str, bool]] = []

    def display(self, bars: list[tuple[str, float, float, str, bool]]) -> None:
        """Show bars, each given as (name, value, full-scale value, colour, is signed)."""
        self._bars = bars
        self.setFixedHeight(len(bars) * (2 * self.fontMetrics().height() + 8))
        self.setAccessibleName(
            listed(f"{name} {format_number(value)}" for name, value, *_look in bars)
        )
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        line, width, colours = self.fontMetrics().height(), self.width(), theme.current()
        with QPainter(self) as painter:
            painter.setPen(QColor(colours.ink))
            for number, (name, value, full, colour, signed) in enumerate(self._bars):
                title = QRectF(0, number * (2 * line + 8), width, line)
                track, share = title.translated(0, line + 1), min(max(value / (full or 1), -1), 1)
                painter.drawText(title, Qt.AlignmentFlag.AlignLeft, name)
                painter.drawText(title, Qt.AlignmentFlag.AlignRight, format_number(value))
                painter.fillRect(track, QColor(colours.panel))
                start, length = (width / 2, share * width / 2) if signed else (0, share * width)
                painter.fillRect(
                    QRectF(start, track.top(), length, line).normalized(), QColor(colour)
                )
                painter.fillRect(QRectF(start, track.top(), 1, line), QColor(colours.muted))


def residual_mark(x: Floats, y: Floats, on_line: Floats) -> Mark:
    colours = theme.current()
    return Segments(x, y, x, on_line, colours.pen(colours.yours, 1.4, opacity=0.6))


def line_marks(
    coefficients: Floats, judgement: Judgement, handles: Floats, absolute: bool, squares: bool
) -> list[Mark]:
    colours, every = theme.current(), max(-(-len(judgement.x) // MOST_SQUARES), 1)
    x, y = judgement.x, judgement.y
    on_line = coefficients[0] + coefficients[1] * x
    legend = [(_("Your line"), colours.yours)]
    marks: list[Mark] = [
        Squares(x[::every], y[::every], on_line[::every], colours.yours)
        if squares
        else residual_mark(x, y, on_line),
        Guide(coefficients[0], coefficients[1], colours.pen(colours.yours, 2.8)),
        Dots(
            handles[0],
            handles[1],
            Symbol("handle", colours.yours, 18 * colours.scale, colours.paper),
        ),
    ]
    if absolute:
        intercept, slope = judgement.absolute_line
        marks.insert(1, Guide(intercept, slope, colours.pen(colours.ink, 2, dashed=True)))
        legend.append((_("Least absolute"), colours.ink))
    return [*marks, Legend(legend, order=1)]


class YourLinePage(Page):
    def __init__(self) -> None:
        self.equation = Text(colour=theme.current().yours, size=1.2, bold=True)
        self.bars, self.listing, self.note = LossBars(), ListingView(titled=False), caption()
        self.reveal, self.absolute = (
            check_box(_("Reveal the best fit")),
            check_box(_("Least absolute error")),
        )
        self.reset, self.simplify = (
            QPushButton(_("Start again")),
            QPushButton(_("Use a plain straight line")),
        )
        intro = caption(
            _("Drag the two square handles on the plot to make the loss as small as you can.")
        )
        self.squares = check_box(_("Draw the squares"))
        self.typed = Entry(_("Your intercept"), 9), Entry(_("Your slope"), 9)
        typed = row(label("w₀"), self.typed[0], label("w₁"), self.typed[1], None, self.reset)
        self.box = LiveBox(
            Hideable("instructions", intro, self.squares),
            self.equation,
            typed,
            Hideable("reveal", self.reveal),
            Hideable("absolute", self.absolute),
            Hideable("your_loss", self.bars, self.listing),
            self.note,
        )
        super().__init__(self.box, row(self.simplify, None))

    def slide_caption(self) -> str:
        return f"{_('Your line')}: {self.equation.text()}" if self.equation.isVisible() else ""

    def display(
        self,
        coefficients: list[str],
        equation: str,
        judgement: Judgement,
        revealed: bool,
        absolute: bool,
        notes: list[str],
    ) -> None:
        colours = theme.current()
        self.equation.say(equation)
        for entry, coefficient in zip(self.typed, coefficients, strict=True):
            entry.show_value(coefficient)
        bars = [(_("Your loss"), judgement.loss, 1.5 * judgement.level_loss, colours.yours, False)]
        if revealed:
            bars.append((_("The lowest loss"), judgement.best_loss, bars[0][2], colours.fit, False))
        name = _("Mean error: those above and below cancel")
        self.bars.display(
            [
                *bars,
                (
                    name,
                    judgement.mean_error,
                    (2 * judgement.level_loss) ** 0.5,
                    colours.muted,
                    True,
                ),
            ]
        )
        self.bars.setHidden(absolute)  # The table that compares the lines has the same figures.
        self.listing.display(judgement.listing if absolute else None)
        self.note.say(" ".join(notes))
        self.reveal.setChecked(revealed)
        self.absolute.setChecked(absolute)
        self.simplify.hide()
