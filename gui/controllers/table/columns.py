"""Opens the menu under a column's header, and applies what is chosen in it."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject

from gui.controllers.classroom import Classroom
from gui.controllers.session import Session
from gui.controllers.table.table import TableController
from gui.controllers.window.model_choice import ModelChoice
from gui.views.table.column_menu import ColumnMenu
from model.document import columns
from model.document.terms import Term
from model.meaning.evidence import distinct_labels
from model.presentation.column_summary import summarise
from model.support.i18n import N_
from model.table.roles import ColumnType, Role


class ColumnController(QObject):
    def __init__(
        self, session: Session, classroom: Classroom, table: TableController, choice: ModelChoice
    ) -> None:
        super().__init__(table)
        self._session, self._classroom = session, classroom
        self._table, self._choice = table, choice
        self.menu = menu = ColumnMenu(table.view)
        table.view.header.caption_clicked.connect(self._open_at)
        classroom.changed.connect(self._follow_lesson)
        session.committed.connect(menu.close)  # Its column may be gone.
        menu.y_chosen.connect(self._choose_y)
        menu.x_chosen.connect(choice.choose_x)
        menu.x_added.connect(choice.add_x)
        menu.by_chosen.connect(choice.choose_by)
        menu.removed.connect(choice.remove)
        menu.type_chosen.connect(self._set_type)
        menu.role_chosen.connect(self._set_role)
        menu.reference_chosen.connect(self._set_reference)
        self._follow_lesson()

    def _follow_lesson(self) -> None:
        self._table.view.header.lock(self._classroom.board.locks_columns)

    def open_menu(self) -> None:
        """Open the menu of the current column, or else of the first."""
        table, key = self._session.document.table, self._table.current_key()
        if table.columns:
            self._open_at(0 if key is None else table.columns.index(table.column(key)))

    def _open_at(self, column_index: int) -> None:
        self._session.settling.emit()
        document = self._session.document
        column = document.table.columns[column_index]
        self.menu.fill(document, column, partial(self._groups, column.key))
        work, view = partial(summarise, document.table, column), self.menu.summary
        self._session.tasks.start("", work, view.display, owner=self)
        self.menu.popup(self._table.view.below_header(column_index))

    def _groups(self, key: int) -> Sequence[str]:
        """The labels that may be the reference group: the fit's levels, or else the column's."""
        analysis = self._session.analysis
        levels = {} if self._session.pending or analysis.problem else analysis.fit.levels
        table = analysis.table
        return levels.get(key) or distinct_labels(table, table.column(key), len(table))

    def _choose_y(self, key: int) -> None:
        self._choice.choose_y(Term.of(key))

    def _set_type(self, key: int, wanted: ColumnType) -> None:
        table = self._session.document.table
        if table.column(key).type is not wanted:
            change = partial(columns.with_type, key=key, wanted=wanted)
            self._session.apply(N_("Change column type"), change, len(table))

    def _set_role(self, key: int, role: Role) -> None:
        column = self._session.document.table.column(key)
        if not (column.role is role and column.role_is_chosen):
            change = partial(columns.with_role, key=key, role=role)
            self._session.apply(N_("Change column role"), change)

    def _set_reference(self, key: int, label: str) -> None:
        if self._session.document.table.column(key).reference != label:
            change = partial(columns.with_reference, key=key, label=label)
            self._session.apply(N_("Change reference group"), change)
