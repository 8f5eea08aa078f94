"""Draws the curves of the other groups in grey, while one group is highlighted."""

import functools

import numpy as np
from PySide6.QtGui import QPainter

from gui.views.plot.marks import CachedLayer, Frame, Polyline
from model.analysis.analysis import Analysis
from model.kinds.fitted import Fitted

CURVE_POINTS = 80
CROWD = 30
"""The number of curves from which they are drawn fainter."""
MOST_CURVES = 500
"""With more groups, no grey curves are drawn, since they would fill the plot."""


class OtherCurves:
    def __init__(
        self, fits: tuple[Fitted, ...], key: int, held: tuple[tuple[int, float | str], ...]
    ) -> None:
        self._fits, self._key, self._layer = fits, key, CachedLayer()
        self._held = {column: np.array([value]) for column, value in held}

    def _draw(self, painter: QPainter, frame: Frame) -> None:
        opacity = 0.6 if len(self._fits) < CROWD else 0.2
        x, pen = frame.grid(CURVE_POINTS), frame.theme.pen(frame.theme.left_out, 1, opacity=opacity)
        values = self._held | {self._key: x}
        for fit in self._fits:
            Polyline(x, fit.scale.measured(fit.mean(values, CURVE_POINTS)), pen).paint(
                painter, frame
            )

    def paint(self, painter: QPainter, frame: Frame) -> None:
        self._layer.paint(painter, frame, self._draw)


# A drag refits only the picked group, unless parameters are shared, so the others' image is kept.
_latest = functools.lru_cache(maxsize=1)(OtherCurves)


def other_curves(analysis: Analysis, picked: str) -> OtherCurves:
    fits = tuple(fit for name, fit in analysis.grouped.fits.items() if name != picked)
    key = analysis.profile.require_column()
    held = tuple(item for item in analysis.profile.held.items() if item[0] != key)
    return _latest(fits if len(fits) <= MOST_CURVES else (), key, held)
