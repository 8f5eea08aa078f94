"""The menu under a column's header: its summary, its use in the fit, its type and its role."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidgetAction

from gui.views.table.summary import SummaryView
from gui.views.widgets.menu_entries import add_choice, clear_menu, scrolling
from model.document.document import Document
from model.document.grouping import may_divide
from model.kinds.design import MOST_GROUPS, ordered_levels
from model.kinds.registry import kind_called
from model.kinds.switching import can_be_x, can_be_y
from model.presentation import columns as words
from model.support.i18n import _
from model.table import Column


class ColumnMenu(QMenu):
    """A column's menu. Each signal carries the column's key first."""

    y_chosen = Signal(int)
    x_chosen = Signal(int)
    x_added = Signal(int)
    by_chosen = Signal(int)
    """Asks for a separate fit to each of the column's groups."""
    removed = Signal(int)
    """Asks to take the column out of the model, though not out of the table."""
    type_chosen = Signal(int, object)
    role_chosen = Signal(int, object)
    reference_chosen = Signal(int, str)
    """Carries the label of the group that the others are to be compared with."""

    def fill(self, document: Document, column: Column, groups: Callable[[], Sequence[str]]) -> None:
        """Rebuild the menu for `column`. `groups` gives its labels, and is called on demand."""
        clear_menu(self)
        self.setAccessibleName(_("Type and role of “{name}”").format(name=column.name))
        self.summary, holder = SummaryView(), QWidgetAction(self)
        holder.setDefaultWidget(self.summary)
        holder.setEnabled(False)  # So the arrow keys pass over it.
        self.addAction(holder)
        self.addSeparator()
        self._add_uses(document, column)
        self.addSeparator()
        types = self.addMenu(_("Type"))
        for kind, title in words.TYPE_TITLES.items():
            choose = partial(self.type_chosen.emit, column.key, kind)
            add_choice(types, _(title), kind is column.type, choose)
        if column.is_text:
            references = scrolling(self.addMenu(_("Reference group")))
            references.aboutToShow.connect(partial(self._fill_groups, references, column, groups))
        roles = self.addMenu(_("Role"))
        for titles in words.ROLES_BY_PURPOSE:
            roles.addSeparator()
            for role, title in titles.items():
                choose = partial(self.role_chosen.emit, column.key, role)
                add_choice(roles, _(title), role is column.role, choose)

    def _add_uses(self, document: Document, column: Column) -> None:
        spec, key = document.spec, column.key
        kind, use = kind_called(spec.kind), words.use_in_fit(spec, key)
        is_only_x = spec.predictors == (key,)
        may_join = kind.takes_terms and bool(spec.xs) and use != "y" and not is_only_x
        for text, checked, possible, signal in (
            (_("Use as y"), use == "y", can_be_y(spec, document.table, column), self.y_chosen),
            (_("Use as x"), is_only_x, can_be_x(kind, column), self.x_chosen),
            (_("Also use as x"), use == "x" and not is_only_x, may_join, self.x_added),
            (_("One fit for each"), key == spec.by, may_divide(spec, key), self.by_chosen),
            (_("Not in the fit"), not use, kind.takes_x or use != "x", self.removed),
        ):
            add_choice(self, text, checked, partial(signal.emit, key)).setEnabled(possible)

    def _fill_groups(
        self, menu: QMenu, column: Column, groups: Callable[[], Sequence[str]]
    ) -> None:
        menu.clear()
        levels = ordered_levels(column, groups())
        for label in levels[:MOST_GROUPS]:
            choose = partial(self.reference_chosen.emit, column.key, label)
            add_choice(menu, label, label == levels[0], choose)
        if len(levels) > MOST_GROUPS:
            note = _("A fit takes at most {count} groups").format(count=MOST_GROUPS)
            menu.addAction(note).setEnabled(False)
        elif not levels:
            menu.addAction(_("(none)")).setEnabled(False)
