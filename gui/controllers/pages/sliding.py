"""Connects a slider to an edit of the document. A drag is previewed, and is one undo step."""

from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QObject

from gui.controllers.session import Session
from gui.views.widgets.sliders import NumberSlider
from model.document.document import Document
from model.document.numbers import require_number
from model.refusal import Refusal
from model.table.cells import NO_ROWS


class Sliding(QObject):
    def __init__(
        self,
        session: Session,
        control: NumberSlider,
        text: str,
        change: Callable[[Document, float], Document],
        redisplay: Callable[[], None],
    ) -> None:
        """`text` names the undo step. `redisplay` resets the control after a refused number."""
        super().__init__(control)
        self._session, self._text, self._change, self._redisplay = session, text, change, redisplay
        control.slider.sliderPressed.connect(self._begin)
        control.slider.sliderReleased.connect(self._finish)
        control.slid.connect(self._slide)
        control.entry.entered.connect(self._enter)

    def _begin(self) -> None:
        self._session.select(NO_ROWS)  # A selected row may be about to go.
        self._session.begin_preview()

    def _slide(self, value: float) -> None:
        if self._session.previewing:
            with suppress(Refusal):  # The picture stays at the last stop that made sense.
                self._session.preview(lambda document: self._change(document, value))
        else:
            self._apply(lambda: value)

    def _finish(self) -> None:
        self._session.commit_preview(self._text)

    def _enter(self, typed: str) -> None:
        self._apply(lambda: require_number(typed))

    def _apply(self, value: Callable[[], float]) -> None:
        self._session.apply(self._text, lambda document: self._change(document, value()))
        self._redisplay()
