"""Draws a classifier: its threshold, its decision regions and its misclassified points."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter
from scipy import special

from gui.support.theme import Theme
from gui.views.plot.cloud import colour_of
from gui.views.plot.marks import Dots, Frame, Key, Label, Mark, Rule, Segments
from gui.views.plot.symbols import Symbol
from model.analysis.analysis import Analysis, RowResults
from model.analysis.profile import Profile
from model.presentation.plotting.classes import margins_over, mistaken
from model.presentation.plotting.points import PointKind
from model.presentation.plotting.tracing import contour
from model.support.arrays import Floats
from model.support.formatting import format_number
from model.support.i18n import _

GRID_SIZE = 64
STRONGEST_TINT = 0.26


class Regions(NamedTuple):
    """Decision regions in each class's colour, deeper further from the boundary.

    The grid of margins, in log odds from the threshold, covers the whole plot.
    """

    margins: Floats

    def paint(self, painter: QPainter, frame: Frame) -> None:
        sureness = np.nan_to_num(np.tanh(self.margins[::-1] / 2))
        names = (colour_of(kind, frame.theme) for kind in (PointKind.NEGATIVE, PointKind.POSITIVE))
        colours = np.array([QColor(name).rgb() & 0xFFFFFF for name in names], np.uint32)
        opacity = (255 * STRONGEST_TINT * np.sqrt(np.abs(sureness))).astype(np.uint32)
        pixels = colours[(sureness >= 0).astype(np.intp)] | opacity << 24
        image = QImage(pixels.data, GRID_SIZE, GRID_SIZE, QImage.Format.Format_ARGB32)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(
            frame.rect,
            image.convertedTo(QImage.Format.Format_ARGB32_Premultiplied),
            QRectF(0.5, 0.5, GRID_SIZE - 1, GRID_SIZE - 1),
        )
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)


def region_marks(analysis: Analysis, frame: Frame) -> tuple[Mark, Mark]:
    """The decision regions, and the decision boundary between them."""
    x, y = frame.grid(GRID_SIZE), frame.scales[1].values(np.linspace(*frame.y_span, GRID_SIZE))
    margins, pen = margins_over(analysis, x, y), frame.theme.pen(frame.theme.fit, 2.8)
    return Regions(margins), Segments(*contour(x, y, margins), pen, crisp=False)


def threshold_text(threshold: float) -> str:
    return f"P = {format_number(threshold, 6)}"


def threshold_marks(
    profile: Profile, threshold: float, frame: Frame, colour: str
) -> Iterator[Mark]:
    """The probability threshold, and a vertical line at each x where the predicted class
    changes."""
    theme, (left, right) = frame.theme, frame.x_range
    yield Rule(left, threshold, right, threshold, theme.pen(theme.muted, 1.4, dashed=True))
    yield Label(right, threshold, threshold_text(threshold), theme.ink, gap=2)
    for x in profile.curve.roots(float(special.logit(threshold))).tolist():
        yield Rule(x, -np.inf, x, np.inf, theme.pen(colour, 1.4, dashed=True))


def mistake_marks(analysis: Analysis, results: RowResults, theme: Theme, size: float) -> Mark:
    wrong = mistaken(results, analysis.document.threshold)
    x, y = (axis.places(results.rows.values)[wrong] for axis in analysis.plot_axes)
    return Dots(x, y, Symbol("ring", theme.ink, size + 4))


def class_keys(
    analysis: Analysis, theme: Theme, with_fit: bool, with_mistakes: bool
) -> Iterator[Key]:
    """The legend's entries for a classifier."""
    classes = analysis.reader.classes
    assert classes is not None
    if analysis.shows_regions:
        for positive, kind in (False, PointKind.NEGATIVE), (True, PointKind.POSITIVE):
            yield Key(classes.event(analysis.table, positive), colour_of(kind, theme))
    if with_fit and not analysis.problem:
        if analysis.shows_regions:
            yield Key(threshold_text(analysis.document.threshold), theme.fit, "—")
        else:
            yield Key(_("Threshold"), theme.fit, "¦")
        if with_mistakes:
            yield Key(_("Mistake"), theme.ink, "○")
