"""Applies what is chosen in the model bar."""

from PySide6.QtCore import QObject

from gui.controllers.session import Session
from gui.views.window.model_bar import ModelBar
from model.document.document import Document, ModelSpec
from model.document.terms import parse_term
from model.support.i18n import N_


class ModelChoice(QObject):
    def __init__(self, session: Session, bar: ModelBar) -> None:
        super().__init__(bar)
        self._session, self._bar = session, bar
        session.committed.connect(self._refresh)
        bar.spec_chosen.connect(self._choose)
        bar.term_typed.connect(self._add_term)
        bar.y_typed.connect(self._set_y)
        bar.level_chosen.connect(self._set_level)
        self._refresh()

    def _refresh(self) -> None:
        self._bar.display(self._session.document)

    def _choose(self, spec: ModelSpec) -> None:
        self._session.apply(N_("Change model"), lambda document: document.remodelled(spec))

    def _add_term(self, text: str) -> None:
        def change(document: Document) -> Document:
            xs = (*document.spec.xs, parse_term(document.table, text))
            return document.remodelled(document.spec.with_xs(xs))

        if text.strip():
            self._session.apply(N_("Change model"), change)

    def _set_y(self, text: str) -> None:
        def change(document: Document) -> Document:
            return document.remodelled(document.spec.with_y(parse_term(document.table, text)))

        if text.strip():
            self._session.apply(N_("Change model"), change)

    def _set_level(self, level: float) -> None:
        self._session.update(N_("Change confidence level"), level=level)
