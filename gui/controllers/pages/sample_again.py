"""Runs the Sample again page: simulates and fits many samples on a worker, and shows them."""

import time
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer

from gui.controllers.classroom import new_seed
from gui.controllers.pages.context import Context
from gui.controllers.pages.make_data import CHANGE
from gui.controllers.pages.sliding import Sliding
from gui.controllers.plot.plot import Overlay
from gui.controllers.refresher import Refresher
from gui.views.pages.sample_again import DRAWS, SampleAgainPage
from model.analysis.penalty_paths import fitted_strength
from model.document.document import Document
from model.document.recipe import Recipe
from model.kinds.registry import penalty_setting, with_model
from model.support import progress
from model.support.i18n import N_
from model.teaching.made_data import adjusted, recipe_of, remade, with_count
from model.teaching.nature import Nature
from model.teaching.sampling import MOST_SAMPLES, Experiment, Samples
from model.teaching.sampling_settings import Picture, Sampling
from model.teaching.sampling_words import compare_models, errors_listing, estimates_listing

TICK_MS, BATCH_SECONDS = 150, 0.25


def _extended(experiment: Experiment, earlier: Samples | None, wanted: int) -> Samples:
    """Add as many fitted samples as there is time for before the next redraw."""
    samples = earlier or experiment.run(0)
    outcomes, due = list(samples.outcomes), time.monotonic() + BATCH_SECONDS
    while len(outcomes) < wanted and time.monotonic() < due:
        progress.checkpoint(len(outcomes) / wanted)
        outcomes.append(experiment.trial(len(outcomes)))
    return replace(samples, outcomes=outcomes)


def _with_strength(document: Document, strength: float) -> Document:
    setting = penalty_setting(document.spec)
    texts: dict[str, str] = {setting[0]: f"{strength:e}"} if setting else {}
    return replace(document, spec=with_model(document.spec, document.table, None, texts))


def _truth(document: Document) -> str:
    recipe = recipe_of(document)
    return Nature.of(recipe).text() if recipe else ""


class SampleAgainController(QObject):
    def __init__(self, context: Context) -> None:
        self.page = page = SampleAgainPage()
        super().__init__(page)
        self._session, self._classroom, self._plot = context[:3]
        session = self._session
        self._samples: Samples | None = None
        self._asked: tuple[Experiment, int] | None = None
        """The experiment and the number of samples that the worker is computing."""
        self._timer = QTimer(self, interval=TICK_MS)
        self._timer.timeout.connect(self._tick)
        self._refresher = refresher = Refresher(
            session,
            page.box,
            lambda analysis: Experiment.of(analysis.document),
            self._follow,
            clear=self._clear,
            needs_fit=False,
        )
        self._classroom.changed.connect(refresher.refresh)
        Sliding(session, page.count, CHANGE, with_count, refresher.refresh)
        Sliding(session, page.strength, N_("Change λ"), _with_strength, refresher.refresh)
        for button, count in zip(page.draws, DRAWS, strict=True):
            button.clicked.connect(partial(self._draw, count))
        page.run.toggled.connect(self._set_running)
        session.replaced.connect(self._pause)
        page.reset.clicked.connect(self._reset)
        page.make.clicked.connect(self._make_data)
        page.shown.chosen.connect(lambda picture: self._set(picture=picture))
        page.coefficient.chosen.connect(lambda index: self._set(coefficient=index))

    @property
    def _sampling(self) -> Sampling:
        return self._classroom.board.sampling

    def _set(self, **changes: Any) -> None:
        self._classroom.set(sampling=replace(self._sampling, **changes))

    def _draw(self, count: int) -> None:
        self._set(count=min(self._sampling.count + count, MOST_SAMPLES))

    def _set_running(self, running: bool) -> None:
        if running:
            self._timer.start()
        else:
            self._timer.stop()

    def _pause(self) -> None:
        self.page.run.setChecked(False)

    def _tick(self) -> None:
        """Draw more samples while running: one at a time at first, then faster."""
        if not self.page.box.isVisible() or self._sampling.count >= MOST_SAMPLES:
            self._pause()
        elif self._asked is None:
            self._draw(1 + self._sampling.count // 30)

    def _reset(self) -> None:
        """Clear the samples and take a new seed, so that the next ones differ."""
        self._pause()
        self._set(count=0, tried=())
        self._session.apply(N_("Draw afresh"), partial(adjusted, seed=new_seed()))

    def _make_data(self) -> None:
        if recipe_of(self._session.document):
            self._session.apply(CHANGE, partial(remade, recipe=Recipe(seed=new_seed())))
        else:
            self._classroom.make_data("sample_again")

    def _stop_work(self) -> None:
        self._session.tasks.abandon(self)
        self._asked = None

    def _clear(self) -> None:
        self._stop_work()
        self._samples, recipe = None, recipe_of(self._session.document)
        self._pause()
        self.page.listing.display(None)
        self.page.offer.setVisible(recipe is None or recipe.has_classes)
        self._plot.set_overlay()

    def _follow(self, experiment: Experiment) -> None:
        self._display_controls(experiment)
        samples, wanted = self._samples, self._sampling.count
        if samples is None or samples.experiment != experiment or len(samples.outcomes) > wanted:
            self.page.charts.show_stale(True)
            self.page.listing.setEnabled(False)
            self._work_on(experiment, None, wanted)
            return
        self._display(samples)
        if len(samples.outcomes) < wanted:
            self._work_on(samples.experiment, samples, wanted)
            return
        self._stop_work()
        recorded = self._sampling.recording(samples)
        if recorded != self._sampling and not self._session.previewing:
            self._classroom.set(sampling=recorded)

    def _work_on(self, experiment: Experiment, earlier: Samples | None, wanted: int) -> None:
        if self._asked != (experiment, wanted):
            self._asked = experiment, wanted
            work = partial(_extended, experiment, earlier, wanted)
            self._session.tasks.start("", work, self._receive, self._refuse, owner=self)

    def _receive(self, samples: Samples) -> None:
        self._samples, self._asked = samples, None
        self._refresher.refresh()

    def _refuse(self, reason: str) -> None:
        self.page.box.show_problem(reason)
        self._clear()

    def _display_controls(self, experiment: Experiment) -> None:
        page, sampling = self.page, self._sampling
        self._plot.set_overlay(Overlay(lambda _frame: (), hides_fit=True, caption=_truth))
        page.offer.hide()
        page.shown.show_value(sampling.picture)
        page.count.show_value(experiment.recipe.count)
        page.strength.setVisible(penalty_setting(experiment.spec) is not None)
        if (strength := fitted_strength(self._session.single)) is not None:
            page.strength.show_value(float(f"{strength:.3g}"))
        for button in *page.draws, page.run:
            button.setEnabled(sampling.count < MOST_SAMPLES)

    def _display(self, samples: Samples) -> None:
        page, sampling, target = self.page, self._sampling, samples.target
        labels, index = target.labels if target else [], sampling.coefficient
        if index is None or index >= len(labels):
            index = int(samples.experiment.spec.intercept and len(labels) > 1)
        estimates, of_errors = samples.estimates(index), sampling.picture is Picture.ERRORS
        page.coefficient.offer(enumerate(labels))
        page.coefficient.show_value(index)
        page.coefficient.setVisible(bool(labels) and not of_errors)
        compared = compare_models(sampling.recording(samples).tried) if samples.errors else None
        page.charts.display(samples, sampling.picture, estimates, compared)
        page.listing.setEnabled(True)
        page.listing.display(
            errors_listing(samples) if of_errors else estimates_listing(samples, estimates)
        )
