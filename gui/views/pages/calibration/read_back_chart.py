"""Plots each standard's back-calculated error in per cent, by level, between its limits."""

import numpy as np

from gui.support import theme
from gui.views.plot.chart import Chart
from gui.views.plot.marks import Area, Dots, Key, Legend, Mark, Polyline, Rule
from gui.views.plot.symbols import Symbol
from model.calibration.read_back_points import ReadBackPicture
from model.support.i18n import _

MOST_JOINED = 40
"""The most levels whose means are joined by a line. More would be a scribble, and slow to draw."""
_GLYPHS = {"ring": "○", "triangle": "▲", "cross": "×"}
_REACHES = 2, 5, 10, 20, 30, 50, 100
"""The y axis's half-ranges in per cent. Moving in these steps keeps it still during a drag."""


class ReadBackChart(Chart):
    def __init__(self, colours: theme.Theme | None = None, type_size: float = 1) -> None:
        super().__init__(_("Standards read back"), height=120, type_size=type_size, colours=colours)
        self.axes[0].least_step = 1
        self._levels: list[float] = []

    def _name_levels(self, picture: ReadBackPicture) -> None:
        levels, column = picture.levels.tolist(), picture.column

        def name(place: float) -> str:
            return column.show(levels[round(place)]) if 0 <= round(place) < len(levels) else ""

        if levels != self._levels:  # The tick labels are redrawn only when the title changes.
            self._levels = levels
            self.axes[0].name("")
        self.axes[0].name(column.name, name)
        self.axes[1].name(_("Read-back error (%)"))

    def display(self, picture: ReadBackPicture) -> None:
        colours, count = self.colours, len(picture.levels)
        limits = np.empty(0) if picture.limits is None else picture.limits
        sizes = np.abs(np.append(picture.deviations[~picture.left_out], limits))
        widest = 1.1 * np.nanmax(sizes, initial=0)
        reach = next((reach for reach in _REACHES if reach >= widest), _REACHES[-1])
        marks: list[Mark] = []
        if len(limits):
            starts = np.flatnonzero(np.diff(limits, prepend=np.nan))
            edges = np.repeat(np.append(starts, count) - 0.5, 2)[1:-1]
            steps = np.repeat(limits[starts], 2)
            marks.append(Area(edges, -steps, steps, theme.faded(colours.muted, 0.1)))
            pen = colours.pen(colours.muted, dashed=True)
            marks += [Polyline(edges, steps, pen), Polyline(edges, -steps, pen)]
        marks.append(Rule(-np.inf, 0, np.inf, 0, colours.pen(colours.muted)))
        legend = []
        if count <= MOST_JOINED:
            places = np.arange(count, dtype=float)
            marks.append(Polyline(places, picture.means, colours.pen(colours.fit, 2)))
            if len(picture.places) > count:
                legend.append(Key(_("mean"), colours.fit, "—"))
        # A deviation that is off the scale, or cannot be computed, is drawn at the edge.
        edge, size = 1.05 * reach, 9 * colours.scale
        heights = np.clip(np.nan_to_num(picture.deviations, nan=edge), -edge, edge)
        off = ~(np.abs(picture.deviations) <= reach) & ~picture.left_out
        others = ~(picture.left_out | off)
        for text, shown, symbol in (
            ("", others & ~picture.fails, Symbol("dot", colours.data, size, colours.paper)),
            (_("fails"), others & picture.fails, Symbol("ring", colours.warning, size)),
            (_("off the scale"), off, Symbol("triangle", colours.warning, size)),
            (_("left out"), picture.left_out, Symbol("cross", colours.left_out, size)),
        ):
            marks.append(Dots(picture.places[shown], heights[shown], symbol))
            if text and shown.any():
                legend.append(Key(text, symbol.colour, _GLYPHS[symbol.shape]))
        self._name_levels(picture)
        ranges = (-0.5, max(count, 1) - 0.5), (-1.12 * reach, 1.12 * reach)
        if ranges != self.frame()[1:3]:
            self.set_ranges(*ranges)
        self.draw([*marks, Legend(legend)])
