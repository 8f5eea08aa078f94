"""Applies what is chosen in the model bar, and the choices of y and x made elsewhere."""

from dataclasses import replace

from PySide6.QtCore import QObject

from gui.controllers.session import Change, Session
from gui.views.window.model_bar import ModelBar
from model.document import columns
from model.document.document import Document
from model.document.spec import ModelSpec
from model.document.terms import Term, parse_predictor, parse_term
from model.document.weights import parse_weights
from model.files.sketches import sketches
from model.jobs import JOBS_BY_PAGE
from model.kinds.kind import Kind
from model.kinds.linear.kind import Linear
from model.kinds.penalty_options import PENALTIES
from model.kinds.registry import OPTIONS, classifier, kind_called
from model.support.i18n import N_


def _with_y(spec: ModelSpec, y: Term) -> ModelSpec:
    kept = (item for item in spec.options if y == spec.y or not OPTIONS[item[0]].belongs_to_y)
    return replace(spec.with_y(y), options=tuple(kept))


class ModelChoice(QObject):
    def __init__(self, session: Session, bar: ModelBar) -> None:
        super().__init__(bar)
        self._session, self._bar = session, bar
        session.committed.connect(self._refresh)
        session.view_changed.connect(self._refresh)
        bar.spec_chosen.connect(self._choose)
        bar.term_typed.connect(self._add_term)
        bar.y_typed.connect(self._set_y)
        bar.weights_typed.connect(self._set_weights)
        bar.y_chosen.connect(self.choose_y)
        bar.x_ticked.connect(self.tick_x)
        bar.all_xs_chosen.connect(lambda: self._change(columns.with_all_xs))
        bar.by_chosen.connect(self.choose_by)
        bar.kind_chosen.connect(self._switch)
        bar.gallery_made.connect(self._sketch)
        bar.level_chosen.connect(self._set_level)
        self._refresh()

    def _refresh(self) -> None:
        job = JOBS_BY_PAGE.get(self._session.current.view.tab)
        self._bar.display(self._session.document, only_y=bool(job and job.makes_own_fits))

    def _change(self, change: Change) -> None:
        self._session.apply(N_("Change model"), change)

    def _choose(self, spec: ModelSpec) -> None:
        self._change(lambda document: document.remodelled(spec))

    def _sketch(self) -> None:
        assert self._bar.gallery is not None
        self._session.tasks.start("", sketches, self._bar.gallery.show_sketches, owner=self)

    def _switch(self, kind: Kind) -> None:
        session = self._session
        session.settling.emit()
        has_slider = kind.name in PENALTIES and session.current.view.tab == "sample_again"
        if any(not option.is_answer for option in kind.options) and not has_slider:
            session.set_view(tab="fit")  # where they are set
        self._choose(session.spec_under(kind))

    def choose_y(self, y: Term) -> None:
        """Make `y` the response. A column of labels also switches the model to a classifier."""
        table, spec = self._session.document.table, self._session.document.spec
        if y == spec.y:
            self._change(lambda document: document.confirming("y"))
            return
        spec = kind_called(spec.kind).with_implied_xs(_with_y(spec, y))
        if table.column(y.columns[0]).is_text:
            spec = self._session.current.switcher.switched(spec, table, classifier())
        self._change(lambda document: columns.with_chosen_axis(document, spec, "y"))

    def choose_x(self, key: int) -> None:
        """Make the column the only x."""
        spec = self._session.document.spec
        spec = spec if spec.predictors == (key,) else spec.with_xs((Term.of(key),))
        self._change(lambda document: columns.with_chosen_axis(document, spec, "x"))

    def choose_pair(self, y: int, x: int) -> None:
        """Make two numeric columns y and the only x, switching to a linear model if necessary."""
        table, spec = self._session.document.table, self._session.document.spec
        kind = kind_called(spec.kind)
        if kind.takes_labels or not kind.takes_x:
            spec = self._session.current.switcher.switched(spec, table, kind_called(Linear.name))
        spec = _with_y(spec, Term.of(y)).with_xs((Term.of(x),))
        chosen = columns.with_chosen_axis
        self._change(lambda document: chosen(chosen(document, spec, "y"), spec, "x"))

    def add_x(self, key: int) -> None:
        """Add the column to the other xs, keeping those even if they were only guessed."""
        if key not in self._session.document.spec.predictors:
            self._change(lambda document: columns.with_x(document.confirming("x"), key))

    def tick_x(self, key: int) -> None:
        """Add the column as an x. A numeric column replaces xs that were only guessed.

        The column becomes the only x if it was y, or if the kind of model takes no further terms.
        """
        spec = self._session.document.spec
        is_y = spec.y is not None and key in spec.y.columns
        if is_y or not kind_called(spec.kind).takes_terms:
            self.choose_x(key)
        else:
            self._change(lambda document: columns.with_x(document, key))

    def choose_by(self, key: int | None) -> None:
        """Fit each group of this column separately, or with None fit all rows together."""
        self._change(lambda document: columns.with_fit_for_each(document, key))

    def remove(self, key: int) -> None:
        """Take the column out of the model."""
        self._choose(self._session.document.spec.without({key}))

    def _add_term(self, text: str) -> None:
        def change(document: Document) -> Document:
            xs = (*document.spec.xs, parse_predictor(document.table, text))
            return document.remodelled(document.spec.with_xs(xs))

        if text.strip():
            self._change(change)

    def _set_y(self, text: str) -> None:
        def change(document: Document) -> Document:
            return document.remodelled(document.spec.with_y(parse_term(document.table, text)))

        if text.strip():
            self._change(change)

    def _set_weights(self, text: str) -> None:
        def change(document: Document) -> Document:
            return document.remodelled(document.spec.weighted(parse_weights(document.table, text)))

        if text.strip():
            self._change(change)

    def _set_level(self, level: float) -> None:
        self._session.update(N_("Change confidence level"), level=level)
