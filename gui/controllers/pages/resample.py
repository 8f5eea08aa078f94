"""Runs the permutation test and the bootstrap of a slope, and animates a single draw."""

from functools import partial

from PySide6.QtCore import QObject, QVariantAnimation

from gui.controllers.classroom import new_seed
from gui.controllers.pages.context import Context
from gui.controllers.plot.plot import Overlay
from gui.controllers.refresher import Refresher
from gui.views.pages.resample import ResamplePage, resample_marks
from model.stats.resampling import Resampling, Scheme
from model.teaching.slope_evidence import Evidence, evidence_listing, is_slow, weigh_evidence

MOST_RESAMPLES, PLAY_MS = 10_000, 2400
"""The most shuffles or bootstrap resamples, and how long a single one is animated."""


class ResampleController(QObject):
    def __init__(self, context: Context) -> None:
        self.page = page = ResamplePage()
        super().__init__(page)
        self._session, self._classroom, self._plot = context[:3]
        self._shown: tuple[Evidence, Resampling] | None = None
        self._to_play: Resampling | None = None
        self.animation = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=PLAY_MS)
        self.animation.valueChanged.connect(self._paint)
        refresher = Refresher(
            self._session,
            page.box,
            lambda analysis: weigh_evidence(analysis, self._asked),
            self._display,
            slow=lambda analysis: is_slow(analysis, self._asked),
            clear=self._clear,
        )
        self._classroom.changed.connect(refresher.refresh)
        for draw, button in page.draws.items():
            button.clicked.connect(partial(self._draw, *draw))
        page.reset.clicked.connect(self._reset)

    @property
    def _asked(self) -> Resampling:
        return self._classroom.board.resampling

    def _draw(self, scheme: Scheme, count: int) -> None:
        asked = self._asked._replace(shown=scheme)
        if scheme is Scheme.SHUFFLE:
            asked = asked._replace(shuffles=min(asked.shuffles + count, MOST_RESAMPLES))
        else:
            asked = asked._replace(bootstraps=min(asked.bootstraps + count, MOST_RESAMPLES))
        self._to_play = asked if count == 1 else None
        self._classroom.set(resampling=asked)

    def _reset(self) -> None:
        self._classroom.set(resampling=Resampling(seed=new_seed()))

    def _display(self, evidence: Evidence) -> None:
        if self._shown and self._shown[1] != self._asked:
            self.animation.stop()
        self._shown = evidence, self._asked
        if self._to_play == self._asked:
            self.animation.start()
        self._to_play = None
        self.page.listing.display(evidence_listing(evidence))
        self._paint()

    def _paint(self) -> None:
        if self._shown is None or not self.page.box.isVisible():
            return
        evidence, asked = self._shown
        playing = self.animation.state() is QVariantAnimation.State.Running
        played = self.animation.currentValue() if playing else 1
        self.page.histogram.display(evidence, asked.shown, played)
        marks = resample_marks(evidence, asked.shown, played)
        self._plot.set_overlay(Overlay(lambda _frame: marks, hides_residuals=True, bare=True))

    def _clear(self) -> None:
        self.animation.stop()
        self._shown = None
        self._plot.set_overlay()
