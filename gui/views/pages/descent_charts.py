"""The charts of gradient descent: the loss as contours, in cross-section, and against the step."""

import math

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from gui.support import theme
from gui.views.plot.chart import Chart
from gui.views.plot.marks import Dot, Dots, FilledPolygon, Guide, Mark, Polyline
from gui.views.plot.symbols import Symbol
from gui.views.widgets.basic import tip
from model.presentation.plotting.ranges import extent
from model.support.arrays import Floats, Ints
from model.support.formatting import format_number
from model.support.i18n import _
from model.teaching.terrain import Section, Terrain

MOST_STEPS, MOST_DOTTED_STEPS = 600, 60
LONGEST_SIDE = 3
"""The greatest aspect ratio at which the contours still reach the map's corners."""


def drawn_steps(count: int) -> Ints:
    """The steps to draw: all early ones, then consecutive pairs, so that a zigzag still shows."""
    if count <= MOST_STEPS:
        return np.arange(count)
    later = np.geomspace(MOST_STEPS // 2, count - 2, MOST_STEPS // 4).astype(int)
    return np.unique(np.concatenate((np.arange(MOST_STEPS // 2), later, later + 1, [count - 1])))


def _placeable(values: Floats) -> Floats:
    """Replace NaN by infinity, so that a step that overflowed is drawn out of sight."""
    return np.where(np.isnan(values), np.inf, values)


def _path_marks(x: Floats, y: Floats, best: tuple[float, float]) -> list[Mark]:
    colours, drawn = theme.current(), drawn_steps(len(x))
    size, x, y = colours.scale, _placeable(x), _placeable(y)
    return [
        Polyline(x[drawn], y[drawn], colours.pen(colours.yours, 2)),
        Dots(x[:MOST_DOTTED_STEPS], y[:MOST_DOTTED_STEPS], Symbol("dot", colours.yours, 6 * size)),
        Dot(*best, Symbol("dot", colours.fit, 11 * size, colours.paper)),
        Dot(x[-1], y[-1], Symbol("dot", colours.yours, 15 * size, colours.paper)),
    ]


def _farthest(offsets: Floats) -> float:
    return float(np.abs(offsets[np.abs(offsets) < 1e100]).max(initial=0))


class SurfaceMap(Chart):
    """The contour map of the loss. Its axes share a scale, so steps cross contours squarely."""

    def __init__(self) -> None:
        super().__init__(_("Contours of the loss"), height=100, type_size=0.9)
        self.setToolTip(tip(_("Each ring joins lines of equal loss. Click to start from there.")))
        self._centre, self._reach = np.zeros(2), np.ones(2)
        self.view_box.geometryChanged.connect(self._keep_one_scale)

    def _keep_one_scale(self) -> None:
        rect = self.view_box.rect()
        sides = np.maximum([rect.width(), rect.height()], 1)
        half = sides * (self._reach / sides).max()
        low, high = (self._centre - half).tolist(), (self._centre + half).tolist()
        self.set_ranges((low[0], high[0]), (low[1], high[1]))

    def display(self, terrain: Terrain, path: Floats, yardstick: Floats) -> None:
        """Draw the contours and the path, out to at least the coefficients `yardstick`."""
        places, centre, colours = terrain.places(path), terrain.centre, self.colours
        reach = np.full(2, 1.3 * _farthest(terrain.places(yardstick) - centre) or 1)
        if len(path) > 1 or not self.underMouse():  # It must not slide away under a click.
            reach = np.maximum(reach, [1.1 * _farthest(side) for side in (places - centre).T])
        self._centre, self._reach = centre, reach
        self._keep_one_scale()
        shade = theme.faded(colours.data, 0.055)
        outline = colours.pen(colours.data, 1 / colours.scale, opacity=0.55)
        rings = terrain.rings(math.hypot(1, LONGEST_SIDE) * reach.max())
        marks: list[Mark] = [
            FilledPolygon(ring[:, 0], ring[:, 1], shade, outline) for ring in rings
        ]
        self.draw(marks + _path_marks(places[:, 0], places[:, 1], (centre[0], centre[1])))


class SectionChart(Chart):
    def __init__(self) -> None:
        super().__init__(_("The loss, seen from the side"), height=90, type_size=0.9)
        self.name_axes(_("Across the valley"), "L(W)")

    def display(self, section: Section, losses: Floats) -> None:
        """Draw two cross-sections of the loss: through the last step (bold), and the best fit."""
        colours, top = self.colours, _farthest(losses) or 1
        rim = math.sqrt(2 * top) / section.steepness
        reach = max(_farthest(section.offsets), rim / 3)
        self.include((-reach, reach), (0, top))
        x = np.linspace(*self.frame().x_range, 121)
        walls = (
            Polyline(x, section.loss(x), colours.pen(colours.data, 1.2, opacity=0.5)),
            Polyline(x, section.loss_through_last(x), colours.pen(colours.data, 2.4)),
        )
        self.draw([*walls, *_path_marks(section.offsets, losses, (0, section.surface.lowest))])


class LossChart(Chart):
    def __init__(self) -> None:
        super().__init__(_("The loss at each step"), height=100)
        self.axes[0].least_step = 1
        self.name_axes(_("Step"), "L(W)")

    def display(self, losses: Floats, lowest: float) -> None:
        colours, drawn, losses = self.colours, drawn_steps(len(losses)), _placeable(losses)
        self.include((0, max(len(losses) - 1, 10)), (0, extent(losses)[1]))
        self.setAccessibleDescription(format_number(losses[-1]))
        self.draw(
            [
                Guide(lowest, 0, colours.pen(colours.fit, 1.2)),
                Polyline(drawn.astype(float), losses[drawn], colours.pen(colours.yours, 2)),
                Dot(len(losses) - 1, losses[-1], Symbol("dot", colours.yours, 7 * colours.scale)),
            ]
        )


class TwoViews(QWidget):
    """Two charts, side by side in a wide space and one above the other in a tall one."""

    def __init__(self, larger: Chart, smaller: Chart) -> None:
        super().__init__()
        self._layout = QBoxLayout(QBoxLayout.Direction.TopToBottom, self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.addWidget(larger, 2)
        self._layout.addWidget(smaller, 1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        wide, ways = self.width() > 1.3 * self.height(), QBoxLayout.Direction
        self._layout.setDirection(ways.LeftToRight if wide else ways.TopToBottom)
        self._layout.setStretch(0, 3 if wide else 4)
        self._layout.setStretch(1, 2)
        self._layout.activate()
