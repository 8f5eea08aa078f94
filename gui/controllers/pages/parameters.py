"""Fixes, shares and frees parameters, and keeps the quantities that are derived from them."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction

from gui.controllers.session import Session
from gui.views.pages.fit import FitPage
from gui.views.pages.parameters import FIXED, SHARED
from model.document import edits
from model.document.document import Document
from model.document.spec import ModelSpec
from model.kinds import parameter_edits
from model.kinds.grouped import GroupedFit
from model.kinds.parameters import Parameters
from model.refusal import Refusal
from model.support.i18n import N_, _


class ParametersController(QObject):
    def __init__(self, session: Session, page: FitPage) -> None:
        super().__init__(page)
        self._session, self._panel, self._link = session, page.parameters, page.constrain
        self._is_asked_for = False
        self.reveal = QAction(_("Fix or derive…"), self)
        self.reveal.triggered.connect(self._toggle)
        self._link.clicked.connect(self._toggle)
        page.coefficients.addAction(self.reveal)
        session.replaced.connect(self._reset)
        session.changed.connect(self._refresh)
        self._panel.state_chosen.connect(self._choose)
        self._panel.value_entered.connect(self._fix)
        self._panel.formula.entered.connect(self._derive)
        self._panel.derived_removed.connect(self._remove)
        self._refresh()

    def _toggle(self) -> None:
        self._is_asked_for = not self._is_asked_for
        self._refresh()

    def _reset(self) -> None:
        self._is_asked_for = False
        self._panel.close_formula()
        self._refresh()

    def _parameters(self) -> Parameters:
        session = self._session
        if not (session.pending or session.analysis.problem):
            return session.analysis.fit.aliases()
        try:
            return parameter_edits.parameters_of(session.document.spec, session.document.table)
        except Refusal:
            return {}

    def _refresh(self) -> None:
        session = self._session
        if session.previewing or session.pending:
            return
        spec, kind = session.document.spec, session.analysis.kind
        is_curve = kind.takes_fixed and not kind.takes_terms
        applies = is_curve or bool(spec.by is not None or spec.fixed or spec.derived)
        self._link.setVisible(applies or self._is_asked_for)
        shares = spec.by is not None and kind.takes_fixed
        self._link.setText(_("Fix or share…") if shares else self.reveal.text())
        # Without a fit the link is hidden, and fixing or freeing a parameter may give one.
        if not (self._is_asked_for or (applies and session.single.problem)):
            self._panel.hide()
            return
        parameters = self._parameters()
        titles = {
            name: others[0] if others and is_curve else name
            for name, others in parameters.items()
            if kind.takes_fixed
        }
        # What the model has lost must stay in reach, since there is no fit until it is freed.
        for name in *dict(spec.fixed), *(() if spec.by is None else spec.shared):
            titles.setdefault(name, name)
        self._panel.setVisible(bool(parameters or titles or spec.derived))
        if parameters or titles or spec.derived:
            is_4pl = parameters.get("c") == ("EC50",)
            last = next(reversed([*(titles or parameters)]), "a")
            last = titles.get(last, last)
            example = "EC90 = EC50*9^(1/Hill slope)" if is_4pl else f"q = 1/{last}"
            self._panel.display(spec, titles, example)

    def _apply(self, spec: ModelSpec) -> None:
        self._session.apply(N_("Change parameters"), lambda document: document.with_spec(spec))

    def _estimate(self, name: str) -> float:
        """The value at which to fix a parameter at first: its rounded estimate, or else 1."""
        if self._session.pending or self._session.analysis.problem:
            return 1.0
        fit = self._session.analysis.fit
        fit = fit.first if isinstance(fit, GroupedFit) else fit
        estimates = dict(
            zip(fit.names(), zip(fit.coefficients, fit.digits(), strict=True), strict=True)
        )
        value, digits = estimates.get(name, (1, 1))
        return float(f"{value:.{digits}g}")

    def _choose(self, name: str, state: str) -> None:
        self._is_asked_for = True
        spec = self._session.document.spec
        if state != FIXED:
            change = parameter_edits.with_shared if state == SHARED else parameter_edits.with_free
            self._apply(change(spec, name))
        elif name not in dict(spec.fixed):
            self._fix(name, repr(self._estimate(name)))
            if control := self._panel.controls.get(name):
                control.display(self._session.document.spec, name)
                control.value.setFocus()
                control.value.selectAll()

    def _fix(self, name: str, text: str) -> None:
        def change(document: Document) -> Document:
            spec, value = document.spec, edits.parse_number(document, text)
            if value is None:
                return document.with_spec(parameter_edits.with_free(spec, name))
            return document.with_spec(parameter_edits.with_fixed(spec, document.table, name, value))

        self._session.apply(N_("Change parameters"), change)
        self._refresh()

    def _derive(self, text: str) -> None:
        spec = self._session.document.spec
        try:
            spec = parameter_edits.with_derived(spec, self._parameters(), text) if text else spec
        except Refusal as refusal:
            self._panel.complaint.say(str(refusal))
            return
        self._panel.close_formula()
        self._apply(spec)

    def _remove(self, name: str) -> None:
        self._apply(parameter_edits.without_derived(self._session.document.spec, name))
