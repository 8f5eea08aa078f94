"""The controller of the λ slider, the regularisation path and the cross-validation curve."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QObject

from gui.controllers.session import Session
from gui.views.pages.fit import FitPage
from model.analysis.penalty_paths import PenaltyPaths, at_any_strength, fitted_strength
from model.document.document import Document
from model.document.spec import ModelSpec
from model.kinds.penalty_options import CROSS_VALIDATED, MILD, PENALTIES
from model.kinds.registry import penalty_setting, with_model
from model.stats.inverse import Interval
from model.stats.penalty import PenaltyKind
from model.stats.penalty_choice import PenaltyChoice
from model.support.i18n import N_, _
from model.table import Table


def _with_options(document: Document, texts: dict[str, str]) -> Document:
    return replace(document, spec=with_model(document.spec, document.table, None, texts))


class PenaltyController(QObject):
    """Recomputes the charts only when the data or the model change, since λ does not alter them."""

    def __init__(self, session: Session, page: FitPage) -> None:
        super().__init__(page)
        self._session, self._page, self._controls = session, page, page.penalty
        self._drawn: tuple[Table, ModelSpec] | None = None
        self._ends: Interval | None = None
        self._strength: float | None = None
        session.replaced.connect(self._forget)
        session.changed.connect(self._refresh)
        session.picked.connect(self._refresh)
        page.installEventFilter(self)
        controls = page.penalty
        controls.penalty_chosen.connect(self._choose)
        controls.validation_switched.connect(self._switch_validation)
        controls.typed.connect(self._set)
        controls.slid.connect(self._slide)
        controls.slider.sliderPressed.connect(session.begin_preview)
        controls.slider.sliderReleased.connect(self._finish_slide)
        self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._refresh()
        return False

    def _forget(self) -> None:
        self._session.tasks.abandon(self)
        self._drawn = self._ends = self._strength = None
        self._page.paths_box.show_problem("")

    def _refresh(self) -> None:
        if not self._page.isVisible():
            return
        session, document = self._session, self._session.document
        setting = penalty_setting(document.spec)
        if setting is None:
            self._forget()
        else:
            penalty, strength = setting
            if strength != CROSS_VALIDATED:
                self._strength = float(strength)
            elif not session.pending:
                self._strength = fitted_strength(session.single)
            self._follow_rows(document, penalty)
        self._display()

    def _display(self) -> None:
        self._controls.display(self._session.document.spec, self._strength, self._ends)
        self._page.mark_strength(self._strength)

    def _follow_rows(self, document: Document, penalty: PenaltyKind) -> None:
        wanted = self._session.single.table, at_any_strength(document.spec, penalty)
        if wanted == self._drawn:
            return
        self._page.paths_box.show_pending(True, patient=True)
        self._session.tasks.abandon(self)
        self._drawn = None
        if not self._session.previewing:
            self._drawn = wanted
            work = partial(PenaltyPaths.of, self._session.single, penalty)
            self._session.tasks.start(
                _("Working…"), work, self._show_paths, self._refuse, self._refuse, owner=self
            )

    def _refuse(self, _reason: str = "") -> None:
        """Clear the charts without a message, since the fit shows the reason for a refusal."""
        self._page.paths_box.show_problem("")
        self._ends = None
        self._display()

    def _show_paths(self, paths: PenaltyPaths) -> None:
        charts, box = self._page.penalty_charts(), self._page.paths_box

        def show_validation(choice: PenaltyChoice) -> None:
            charts.display_validation(choice, paths.family)
            self._display()

        self._ends = float(paths.path.strengths[-1]), float(paths.path.strengths[0])
        charts.display_paths(paths)
        charts.validation.show_stale(True)
        box.show_problem(None)
        self._display()
        self._session.tasks.start(
            _("Cross-validating…"),
            paths.cross_validated,
            show_validation,
            charts.hide_validation,
            partial(charts.hide_validation, ""),
            owner=self,
        )

    def _change(self, document: Document, text: str) -> Document:
        setting = penalty_setting(document.spec)
        return _with_options(document, {setting[0]: text}) if setting else document

    def _set(self, text: str) -> None:
        self._session.apply(N_("Change λ"), partial(self._change, text=text or CROSS_VALIDATED))
        self._display()

    def _slide(self, strength: float) -> None:
        if self._session.previewing:
            self._session.preview(partial(self._change, text=f"{strength:e}"))
        else:
            self._set(f"{strength:e}")

    def _finish_slide(self) -> None:
        self._session.commit_preview(N_("Change λ"))

    def _switch_validation(self, on: bool) -> None:
        """Turn cross-validation of λ on or off. Turning it off keeps the present λ."""
        self._set(CROSS_VALIDATED if on else f"{self._strength or MILD:.3e}")

    def _choose(self, penalty: PenaltyKind | None) -> None:
        texts: dict[str, str] = {
            name: CROSS_VALIDATED if name == penalty else "" for name in PENALTIES
        }
        self._session.apply(N_("Change model"), partial(_with_options, texts=texts))
