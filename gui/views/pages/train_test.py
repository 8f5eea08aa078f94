"""The Train and test page: the split of the rows, and the error against polynomial degree."""

import numpy as np
from PySide6.QtWidgets import QPushButton, QSizePolicy

from gui.support import theme
from gui.views.plot.chart import Chart
from gui.views.plot.fit_marks import grid_over
from gui.views.plot.marks import Dots, Frame, Key, Label, Legend, Mark, Polyline, Rule
from gui.views.plot.symbols import Symbol
from gui.views.widgets.basic import Text, caption, check_box, column, label, row, tip
from gui.views.widgets.fields import Counter, Dropdown
from gui.views.widgets.listing_view import ListingView
from gui.views.widgets.page import Hideable, LiveBox, Page, Placement
from model.analysis.holdout import DegreeCurve, Loss
from model.analysis.profile import Profile
from model.document.document import Split
from model.presentation.holdout import loss_name
from model.presentation.plotting.ranges import extent
from model.support.arrays import Floats
from model.support.formatting import digits_to_resolve, format_number
from model.support.i18n import _
from model.teaching.mistakes import crossings

FORMULAS = {
    Loss.SQUARED: "(1/n) Σ (yᵢ − ŷᵢ)²",
    Loss.ABSOLUTE: "(1/n) Σ |yᵢ − ŷᵢ|",
    Loss.ZERO_ONE: "(1/n) Σ I(yᵢ ≠ ŷᵢ)",
    Loss.DEVIANCE: "(1/n) Σ d(yᵢ, ŷᵢ)",
}


def decision_marks(profile: Profile, threshold: float, frame: Frame) -> list[Mark]:
    """The marks for the decision threshold, and for each x at which the fit crosses it."""
    colours, x = frame.theme, grid_over(frame)
    level, cut = (
        colours.pen(colours.muted, 1.4, dashed=True),
        colours.pen(colours.fit, 1.4, dashed=True),
    )
    cuts = crossings(x, profile.measured(x), threshold).tolist()
    text = _("Threshold {value}").format(value=format_number(threshold))
    return [
        Rule(-np.inf, threshold, np.inf, threshold, level),
        *(Rule(at, -np.inf, at, np.inf, cut) for at in cuts),
        Label(frame.x_range[0], threshold, text, colours.ink, gap=2),
    ]


def mistake_marks(x: Floats, y: Floats, size: float) -> list[Mark]:
    ink = theme.current().ink
    return [
        Dots(x, y, Symbol("ring", ink, size + 8)),
        Legend([Key(_("Mistake"), ink, "○")], order=1),
    ]


class TrainTestPage(Page):
    def __init__(self) -> None:
        self.split, self.percent = check_box(_("Hold out for testing")), Counter(1, 95, " %")
        self.percent.setAccessibleName(_("Share of the rows to hold out"))
        self.seed, self.folds = Counter(0, 9_999), Counter(2, 20)
        self._losses = (
            (Loss.SQUARED, _("Squared")),
            (Loss.ABSOLUTE, _("Absolute")),
            (Loss.ZERO_ONE, "0–1"),
        )
        self.loss = Dropdown(_("Loss"))
        self.formula = Text(size=1.1)
        self.errors, self.note = ListingView(titled=False), caption()
        self.chart = Chart(_("Error against polynomial degree"), height=100, type_size=1)
        self.chart.setToolTip(tip(_("Click to fit that degree.")))
        self.chart.axes[0].least_step = 1
        self.example = QPushButton(_("Try it on an example"))
        self.errors_box = LiveBox(self.errors)
        self.curve_box = LiveBox(self.note, row(self.example, None))
        self.marks_box = LiveBox()
        """An empty box whose visibility tells when to refresh the page's marks on the main plot."""
        self.errors_box.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        setup = column(
            row(self.split, self.percent, None),
            row(
                label(_("Seed"), self.seed),
                self.seed,
                label(_("Folds"), self.folds),
                self.folds,
                None,
            ),
            row(label(_("Loss")), self.loss, None),
        )
        super().__init__(
            Hideable("split", setup),
            Hideable("formula", self.formula),
            Hideable("errors", self.errors_box),
            self.curve_box,
            self.marks_box,
        )
        self.set_picture(self.chart, Placement.BESIDE, self.curve_box)

    def slide_caption(self) -> str:
        listing = self.errors.listing
        if not self.errors.isVisible():
            return ""
        errors = (f"{name} {error}" for name, _rows, error, *_interval in listing.rows)
        return f"{listing.header[2]}: {', '.join(errors)}"

    def display_setup(self, split: Split | None, loss: Loss, folds: int) -> None:
        self.split.setChecked(split is not None)
        self.percent.show_value(round(100 * (split or Split()).fraction))
        self.seed.show_value(min((split or Split()).seed, self.seed.maximum()))
        self.percent.setEnabled(split is not None)
        self.seed.setEnabled(split is not None)
        self.loss.offer([(loss, _("Deviance"))] if loss is Loss.DEVIANCE else self._losses)
        self.loss.show_value(loss)
        self.formula.say(f"{loss_name(loss)} = {FORMULAS[loss]}")
        self.folds.show_value(folds)

    def display_curve(self, curve: DegreeCurve, loss: Loss, degree: int, notes: list[str]) -> None:
        """Draw the errors against degree: on a log scale, except for error rates."""
        chart, colours = self.chart, self.chart.colours
        heights = np.array(curve[:3])
        logarithmic = loss is not Loss.ZERO_ONE
        if logarithmic:
            heights = np.log10(np.maximum(heights, 1e-6 * extent(heights[0])[1]))
        degrees = np.arange(1.0, heights.shape[1] + 1)
        low, high = extent(heights.ravel())
        high = min(high, extent(heights[0])[1] + 1.5) if logarithmic else high

        def write(power: float) -> str:
            error = 10**power
            return format_number(error, digits_to_resolve(error, error * (high - low) / 4, least=2))

        chart.axes[0].name(_("Degree"))
        chart.axes[1].name(loss_name(loss), write if logarithmic else None)
        chart.include((1, max(np.isfinite(heights[0]).sum(), 2)), (low, high + (high - low) / 8))
        bottom, top = chart.frame().y_range
        marks: list[Mark] = [
            Rule(degree, bottom, degree, top, colours.pen(colours.fit, 8, opacity=0.2))
        ]
        legend = []
        series = (
            (_("Training set"), colours.data),
            (_("Test set"), colours.test),
            (_("Cross-validation"), colours.ink),
        )
        for (name, colour), values in zip(series, heights, strict=True):
            if np.isfinite(values).any():
                symbol = Symbol(
                    "triangle" if colour == colours.test else "dot", colour, 9 * colours.scale
                )
                marks += [
                    Polyline(degrees, values, colours.pen(colour, 2.2)),
                    Dots(degrees, values, symbol),
                ]
                legend.append((name, colour))
        chart.draw([*marks, Legend(legend)])
        self.note.say(" ".join(notes))
