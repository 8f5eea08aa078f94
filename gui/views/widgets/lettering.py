"""Measures, shortens and paints single lines of text, fast enough for a drag frame."""

import functools
from collections import defaultdict
from collections.abc import Iterable
from itertools import takewhile

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter

_CONTEXT = 2
"""The characters that a shortened name keeps at its start, and before its first difference."""


def _shared_length(names: Iterable[str]) -> int:
    columns = zip(*names, strict=False)
    return len(list(takewhile(lambda letters: len(set(letters)) == 1, columns)))


def distinct_names(names: Iterable[str], metrics: QFontMetrics, room: int) -> dict[str, str]:
    """Maps each name to a form that fits `room` pixels, elided in the middle.

    Names that would then look alike lose their common start instead.
    """
    shown = {name: metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room) for name in names}
    alike = defaultdict(list)
    for name, text in shown.items():
        alike[text].append(name)
    for group in (group for group in alike.values() if len(group) > 1):
        start = _shared_length(group) - _CONTEXT
        if start > _CONTEXT:
            head = group[0][:_CONTEXT] + "…"
            rests = [name[start:] for name in group]
            short = distinct_names(rests, metrics, room - metrics.horizontalAdvance(head))
            shown |= {name: head + short[name[start:]] for name in group}
        else:
            shown |= {
                name: metrics.elidedText(name, Qt.TextElideMode.ElideRight, room) for name in group
            }
    return shown


class Lettering:
    """A font with a cache of text widths, since most of a frame's texts were in the last frame."""

    def __init__(self, font: QFont) -> None:
        self.font, self.metrics = font, QFontMetrics(font)
        self.height, self._ascent = self.metrics.height(), self.metrics.ascent()
        self.width = functools.lru_cache(maxsize=512)(self._measure)

    def _measure(self, text: str) -> int:
        return self.metrics.horizontalAdvance(text)

    def draw(self, painter: QPainter, left: float, top: float, text: str) -> None:
        """Draws text from its top left corner, several times as fast as aligning it in a
        rectangle."""
        painter.drawText(round(left), round(top) + self._ascent, text)

    def fitted(self, text: str, room: int) -> str:
        """The text, elided at its end if it is wider than `room` pixels."""
        if self.width(text) <= room:
            return text
        return self.metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)
