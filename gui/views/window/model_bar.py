"""The bar that chooses the model: its kind, y, x, degree, intercept, groups and weights."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal, SignalInstance
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent, QShortcut
from PySide6.QtWidgets import QLineEdit, QMenu, QPushButton, QWidget, QWidgetAction

from gui.views.widgets.basic import check_box, label, no_mnemonic, row, tip
from gui.views.widgets.fields import Counter
from gui.views.widgets.menu_entries import add_choice, clear_menu, scrolling
from gui.views.widgets.page import Hideable
from gui.views.window.model_menu import ModelMenu
from model.document.columns import may_be_sigma
from model.document.document import Document
from model.document.grouping import dividing_columns
from model.document.spec import ModelSpec
from model.document.terms import MOST_DEGREE, Term
from model.files.examples import example_of
from model.kinds.kind import Kind
from model.kinds.registry import kind_called
from model.kinds.switching import can_be_y
from model.presentation.answers import level_text
from model.presentation.equation import weights_label
from model.stats.transforms import Transform
from model.support.i18n import _, ngettext
from model.table import Column
from model.table.roles import Role

LEVELS = 0.8, 0.9, 0.95, 0.99, 0.999
"""The confidence levels on offer."""
MOST_FLAT = 4
"""The most predictors that are listed directly. More get a count, and a submenu each."""
WIDEST_NAME = 150
USUAL_WEIGHTS = "1/x", "1/x^2", "1/y", "1/y^2"


class _TickList(QMenu):
    """A menu that stays open while its entries are ticked."""

    def _tick(self) -> bool:
        action = self.activeAction()
        if action is not None and action.isCheckable():
            action.trigger()
        return action is not None and action.isCheckable()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not (self.rect().contains(event.position().toPoint()) and self._tick()):
            super().mouseReleaseEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (event.key() == Qt.Key.Key_Space and self._tick()):
            super().keyPressEvent(event)


def _filled_on_opening(menu: QMenu, fill: Callable[[QMenu], None]) -> QMenu:
    def refill() -> None:
        clear_menu(menu)
        fill(menu)

    menu.aboutToShow.connect(refill)
    return scrolling(menu)


def _add_submenu(menu: QMenu, title: str, fill: Callable[[QMenu], None]) -> None:
    _filled_on_opening(menu.addMenu(no_mnemonic(title)), fill)


class ModelBar(QWidget):
    spec_chosen = Signal(object)
    term_typed = Signal(str)
    y_typed = Signal(str)
    weights_typed = Signal(str)
    y_chosen = Signal(object)
    x_ticked = Signal(int)
    """Emitted with the key of a column that was ticked to become a predictor."""
    all_xs_chosen = Signal()
    by_chosen = Signal(object)
    """The key of the column whose groups each get a fit, or None for one fit of all."""
    level_chosen = Signal(float)
    kind_chosen = Signal(object)
    example_chosen = Signal(object)
    gallery_made = Signal()
    """Emitted when the menu of models, with its thumbnails, is first built."""

    def __init__(self) -> None:
        super().__init__()
        self._document, self._only_y = Document(), False
        self._drafts: dict[str, str] = {}
        """The formula last typed in each box, kept so that a refused one can be mended."""
        self.gallery: ModelMenu | None = None
        self.model_button = QPushButton()
        self.model_button.setAccessibleName(_("Model"))
        self.model_button.clicked.connect(self._open_gallery)
        keys = QKeySequence("Ctrl+K")
        QShortcut(keys, self.model_button).activated.connect(self._open_gallery)
        keys_text = keys.toString(QKeySequence.SequenceFormat.NativeText)
        self.model_button.setToolTip(tip(f"{_('The kind of model')} ({keys_text})"))
        self.y_button = self._menu_button(QMenu(self), self._fill_y, _("What to predict"))
        self.x_button = self._menu_button(
            _TickList(self), self._fill_x, _("What to predict it from")
        )
        self.by_button = self._menu_button(QMenu(self), self._fill_by, _("One fit for each"))
        self.options = self._menu_button(
            QMenu(self), self._fill_options, _("Weights and confidence level")
        )
        self.options.setText(_("Options"))
        self.degree, self.intercept = Counter(1, MOST_DEGREE), check_box(_("Intercept"))
        self.degree.setToolTip(tip(_("1 is a straight line, 2 a parabola, and so on")))
        self.degree.valueChanged.connect(lambda degree: self._choose(degree=degree))
        self.intercept.clicked.connect(lambda intercept: self._choose(intercept=intercept))
        self._for_x = label(" x"), self.x_button
        self._for_degree = label(" " + _("Degree"), self.degree), self.degree
        for_y = label(" y"), self.y_button
        parts: dict[str, Sequence[QWidget]] = {
            "model.kind": [self.model_button],
            "model.y": for_y,
            "model.x": self._for_x,
            "model.degree": self._for_degree,
            "model.intercept": [self.intercept],
            "model.options": [self.by_button, self.options],
        }
        layout = row(*(Hideable(name, row(*widgets)) for name, widgets in parts.items()), None)
        layout.setContentsMargins(4, 0, 4, 0)
        self.setLayout(layout)

    def _open_gallery(self) -> None:
        if self.gallery is None:
            self.gallery = ModelMenu(self)
            self.gallery.kind_chosen.connect(self.kind_chosen)
            self.gallery.example_chosen.connect(
                lambda kind: self.example_chosen.emit(example_of(kind))
            )
            self.gallery_made.emit()
        self.gallery.drop_from(self.model_button, self._spec.kind)

    def _menu_button(self, menu: QMenu, fill: Callable[[QMenu], None], purpose: str) -> QPushButton:
        button = QPushButton()
        button.setToolTip(tip(purpose))
        button.setAccessibleName(purpose)
        button.setMenu(_filled_on_opening(menu, fill))
        return button

    @property
    def _spec(self) -> ModelSpec:
        return self._document.spec

    @property
    def _kind(self) -> Kind:
        return kind_called(self._spec.kind)

    def _choose(self, **changes: Any) -> None:
        self.spec_chosen.emit(replace(self._spec, **changes))

    def _name(self, term: Term) -> str:
        return term.label(self._document.table, typeset=True)

    def _button_text(self, terms: Sequence[Term]) -> str:
        """The names of the terms or, if several would not fit on the button, their number."""
        metrics, count = self.fontMetrics(), len(terms)
        text = ", ".join(map(self._name, terms[:MOST_FLAT])) or _("Choose…")
        if count > MOST_FLAT or (count > 1 and metrics.horizontalAdvance(text) > WIDEST_NAME):
            if all(term == Term.of(term.columns[0]) for term in terms):
                return ngettext("{count:,} column", "{count:,} columns", count).format(count=count)
            return ngettext("{count:,} term", "{count:,} terms", count).format(count=count)
        return no_mnemonic(metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, WIDEST_NAME))

    def _takes_degree(self, term: Term) -> bool:
        return bool(term.simple and not self._document.table.column(term.simple.column).is_text)

    def display(self, document: Document, only_y: bool = False) -> None:
        """Show the document's model. `only_y` hides all but y and the confidence level."""
        self._only_y = only_y
        if document.spec != self._spec:
            self._drafts.clear()
        self._document, spec = document, document.spec
        for action in self.x_button.menu().actions():  # The open list must drop a replaced tick.
            if isinstance(term := action.data(), Term):
                action.setChecked(term in spec.xs)
        metrics = self.fontMetrics()
        self.y_button.setText(self._button_text([spec.y] if spec.y else []))
        self.x_button.setText(self._button_text(spec.xs))
        by = (
            _("One fit")
            if spec.by is None
            else _("Each {name}").format(name=document.table.column(spec.by).name)
        )
        self.by_button.setText(
            no_mnemonic(metrics.elidedText(by, Qt.TextElideMode.ElideRight, 130))
        )
        kind = self._kind
        title = metrics.elidedText(
            kind.model_title(spec), Qt.TextElideMode.ElideRight, 170 if kind.takes_terms else 260
        )
        self.model_button.setText(f"{title} ▾")
        self.model_button.setAccessibleDescription(_(kind.title))
        has_degree = not spec.xs or any(map(self._takes_degree, spec.xs))
        for widgets, applies in (
            ([self.model_button], True),
            (self._for_x, kind.takes_x),
            (self._for_degree, kind.takes_terms and has_degree),
            ([self.intercept], kind.takes_terms),
            ([self.by_button], any(True for _column in dividing_columns(document))),
        ):
            for widget in widgets:
                widget.setVisible(applies and not only_y)
        self.degree.show_value(spec.degree)
        self.intercept.setChecked(spec.intercept)

    def _add_formula_box(
        self, menu: QMenu, name: str, example: str, entered: SignalInstance
    ) -> None:
        def enter() -> None:
            self._drafts[name] = box.text()
            menu.close()
            self.options.menu().close()  # The box for the weights is in a submenu of it.
            entered.emit(box.text())

        box = QLineEdit(self._drafts.get(name, ""), placeholderText=example)
        box.setAccessibleName(name)
        box.setMinimumWidth(self.fontMetrics().horizontalAdvance(example) + 20)
        box.returnPressed.connect(enter)
        holder = QWidgetAction(menu)
        holder.setDefaultWidget(box)
        menu.addAction(holder)

    def _add_scales(self, menu: QMenu, term: Term | None, choose: Callable[[Term], None]) -> None:
        if term is not None:
            scales = [Term.of(term.columns[0], each) for each in Transform if term.simple]
            for scaled in dict.fromkeys([*scales, term]):
                add_choice(menu, self._name(scaled), scaled == term, partial(choose, scaled))

    def _fill_y(self, menu: QMenu) -> None:
        choose, y, table = self.y_chosen.emit, self._spec.y, self._document.table

        def add(columns: Iterable[Column]) -> None:
            for column in columns:
                chosen = y is not None and set(y.columns) == {column.key}
                add_choice(menu, column.name, chosen, partial(choose, Term.of(column.key)))

        possible = [column for column in table.columns if can_be_y(self._spec, table, column)]
        if self._kind.takes_labels:
            add(possible)
            if menu.isEmpty():
                menu.addAction(_("No column has just two values")).setEnabled(False)
            example = _("Or a comparison: weight < 2500")
            self._add_formula_box(menu, _("Formula for y"), example, self.y_typed)
            return
        add(column for column in possible if not column.is_text)
        if labelled := [column for column in possible if column.is_text and not self._only_y]:
            menu.addSection(_("Two classes, by a logistic model"))
            add(labelled)
        menu.addSection(_("Fit on the scale of"))
        self._add_scales(menu, y, choose)
        example = _("Or a formula: a/b, y - 120")
        self._add_formula_box(menu, _("Formula for y"), example, self.y_typed)

    def _toggle(self, term: Term) -> None:
        xs, key = self._spec.xs, term.columns[0]
        if term in xs:
            self.spec_chosen.emit(self._spec.with_xs(tuple(x for x in xs if x != term)))
        elif term == Term.of(key):
            self.x_ticked.emit(key)
        else:
            self.spec_chosen.emit(self._spec.with_xs((*xs, term)))

    def _choose_only(self, term: Term) -> None:
        self.x_button.menu().close()
        self.x_ticked.emit(term.columns[0])

    def _add_toggles(self, menu: QMenu, terms: list[Term]) -> None:
        for term in dict.fromkeys(terms):
            toggle = partial(self._toggle, term)
            add_choice(menu, self._name(term), term in self._spec.xs, toggle).setData(term)

    def _fill_x(self, menu: QMenu) -> None:
        table, spec = self._document.table, self._spec
        free = [c.key for c in table.columns if not (spec.y and c.key in spec.y.columns)]
        if not self._kind.takes_terms:
            for term in (Term.of(key) for key in free if not table.column(key).is_text):
                add_choice(
                    menu, self._name(term), term in spec.xs, partial(self._choose_only, term)
                )
            return
        self._add_toggles(menu, [*map(Term.of, free), *spec.xs])
        menu.addSeparator()
        if len(free) > 1:
            menu.addAction(_("All other columns"), self.all_xs_chosen.emit)
        if len(spec.predictors) > MOST_FLAT:
            _add_submenu(menu, _("Transform"), self._add_transforms)
            _add_submenu(menu, _("Powers and products"), self._fill_products_by_column)
        else:
            self._add_transforms(menu)
            if terms := self._powers_and_products(spec.predictors):
                self._add_toggles(menu.addMenu(_("Powers and products")), terms)
        example = _("Add a term: a*b, x^2, 1/(x+273)")
        self._add_formula_box(menu, _("Add a term"), example, self.term_typed)

    def _add_transforms(self, menu: QMenu) -> None:
        for term in filter(self._takes_degree, self._spec.xs):
            name = self._document.table.column(term.columns[0]).name
            fill = partial(self._add_scales, term=term, choose=partial(self._swap, term))
            _add_submenu(menu, _("Transform {name}").format(name=name), fill)

    def _swap(self, old: Term, new: Term) -> None:
        xs = tuple(new if x == old else x for x in self._spec.xs)
        self.spec_chosen.emit(self._spec.with_xs(xs))

    def _powers_and_products(self, keys: Sequence[int]) -> list[Term]:
        """The squares and cubes of these predictors, and their products with every other."""
        numeric = (key for key in keys if not self._document.table.column(key).is_text)
        pairs = itertools.combinations(self._spec.predictors, 2)
        return [
            *(Term.of(key, power=power) for key in numeric for power in (2, 3)),
            *(Term.of(a).times(Term.of(b)) for a, b in pairs if a in keys or b in keys),
        ]

    def _fill_products_by_column(self, menu: QMenu) -> None:
        def fill(key: int, submenu: QMenu) -> None:
            self._add_toggles(submenu, self._powers_and_products([key]))

        for key in self._spec.predictors:
            _add_submenu(menu, self._document.table.column(key).name, partial(fill, key))

    def _fill_by(self, menu: QMenu) -> None:
        by, choose = self._spec.by, self.by_chosen.emit
        add_choice(menu, _("One fit for all the rows"), by is None, partial(choose, None))
        menu.addSection(_("One fit for each"))
        for column in dividing_columns(self._document):
            add_choice(menu, column.name, column.key == by, partial(choose, column.key))

    def _fill_weights(self, menu: QMenu) -> None:
        document, spec = self._document, self._spec
        choices = {spec.weighted(None): _("Nothing")}
        numeric = [column for column in document.table.columns if not column.is_text]
        keys = (column.key for column in numeric if column.role is not Role.ERROR)
        for weights in *USUAL_WEIGHTS, *keys, spec.weights:
            if weights is not None:
                weighted = spec.weighted(weights)
                choices[weighted] = weights_label(weighted, document.table)
        for column in numeric if self._kind.takes_sigma else ():
            is_error = column.role is Role.ERROR and may_be_sigma(document, column)
            if is_error or column.key == spec.sigma:
                text = _("“{name}” as known errors").format(name=column.name)
                choices[spec.weighted(None, column.key)] = text
        for choice, text in choices.items():
            add_choice(menu, text, choice == spec, partial(self.spec_chosen.emit, choice))
        example = _("Or a formula: 1/y^1.5")
        self._add_formula_box(menu, _("Formula for the weights"), example, self.weights_typed)

    def _fill_options(self, menu: QMenu) -> None:
        document = self._document
        if self._kind.takes_weights and not self._only_y:
            self._fill_weights(menu.addMenu(_("Weight the rows by")))
        levels = menu.addMenu(_("Confidence level"))
        for level in sorted({*LEVELS, document.level}):
            add_choice(
                levels,
                level_text(level),
                level == document.level,
                partial(self.level_chosen.emit, level),
            )
