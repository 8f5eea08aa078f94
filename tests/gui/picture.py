"""What a chart really shows: its pixels, read in data coordinates by pyqtgraph's own mapping.

It knows nothing of models, so a test of any kind compares it with an answer of its own.
"""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QImage


class Picture:
    def __init__(self, chart):
        image = chart.viewport().grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
        self.pixels = np.array(image.constBits()).view(np.uint32).reshape(image.height(), -1)
        box, ratio = chart.plotItem.vb, image.devicePixelRatio()
        (left, right), (bottom, top) = box.viewRange()
        low, high = (
            box.mapViewToScene(QPointF(*at)) * ratio for at in [(left, bottom), (right, top)]
        )
        self._x = (left, right), (low.x(), high.x())
        self._y = (bottom, top), (low.y(), high.y())
        self._slack = 2 * ratio
        self.pixels[: int(high.y())] = 0  # The legend has the colours of the data.

    def column_at(self, x):
        assert self._x[0][0] < x < self._x[0][1], f"x = {x} is out of view"
        return int(np.interp(x, *self._x))

    def _row(self, y):
        return np.interp(y, *self._y)

    def colour_at(self, x, y):
        return QColor.fromRgb(int(self.pixels[int(self._row(y)), self.column_at(x)]))

    def is_blank(self, x, y):
        """Whether nothing darker than the grid lies within two pixels."""
        row, column = int(self._row(y)), self.column_at(x)
        around = self.pixels[row - 2 : row + 3, column - 2 : column + 3]
        return min(QColor.fromRgb(int(pixel)).lightness() for pixel in around.flat) > 235

    def coloured(self, colour):
        """A mask of the pixels that have just this colour."""
        return self.pixels == QColor(colour).rgb()

    def beyond(self, other):
        """A mask of what is drawn here and not in a picture of the same view."""
        assert (self._x, self._y) == (other._x, other._y)
        return self.pixels != other.pixels

    def _rows_at(self, mask, x, reach=0):
        column = self.column_at(x)
        rows = np.flatnonzero(mask[:, column - reach : column + reach + 1].any(1)) + 0.5
        assert len(rows), f"nothing is drawn at x = {x}"
        return rows

    def assert_curve(self, colour, xs, ys):
        """A solid line of this colour runs through each place."""
        mask = self.coloured(colour)
        for x, y in zip(xs, ys, strict=True):
            miss = np.abs(self._rows_at(mask, x) - self._row(y)).min()
            assert miss <= self._slack, f"the curve misses ({x}, {y}) by {miss:.0f} pixels"

    def assert_spans(self, mask, xs, starts, ends, reach=0, hidden=0):
        """At each x, the mask runs from a start to an end, give or take `hidden` pixels."""
        for x, *wanted in zip(xs, starts, ends, strict=True):
            drawn = self._rows_at(mask, x, reach)[[0, -1]]
            miss = np.abs(drawn - np.sort(self._row(wanted))).max()
            assert miss <= self._slack + hidden, f"at x = {x}, {wanted} is off by {miss:.0f} pixels"

    def assert_points(self, colour, xs, ys):
        """A dot of this colour lies at each place, and none lies elsewhere."""
        rows, columns = np.nonzero(self.coloured(colour))
        places = np.array([(self.column_at(x), self._row(y)) for x, y in zip(xs, ys, strict=True)])
        distances = np.hypot(columns - places[:, [0]], rows - places[:, [1]])
        assert distances.size, "no point is drawn"
        assert distances.min(1).max() <= self._slack, "a point is missing"
        assert distances.min(0).max() <= 5 * self._slack, "a point is out of place"
