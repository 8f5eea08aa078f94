"""Declares the menus and their actions as data, and builds them."""

import itertools
from collections.abc import Iterable
from typing import NamedTuple

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from gui.views.window.side_panel import Listed, PageTitle
from model.support.i18n import LANGUAGES, N_, _

_Key = QKeySequence.StandardKey


class Item(NamedTuple):
    name: str
    text: str
    keys: tuple[str | QKeySequence.StandardKey, ...] = ()
    checkable: bool = False


class Menu(NamedTuple):
    name: str
    text: str
    entries: tuple["Item | Menu | None", ...] = ()
    """None is a separator. A menu with no entries is filled when it opens."""


_ROW_ITEMS = (
    Item("insert_row", N_("Insert row"), ("Ctrl+I",)),
    Item("delete_rows", N_("Delete rows"), ("Ctrl+D",)),
    Item("leave_out", N_("Leave out rows"), ("Ctrl+L",)),
    Item("use_again", N_("Use rows again"), ("Ctrl+Shift+L",)),
    Item("give_reason", N_("Give a reason…"), ("Ctrl+Shift+R",)),
)
_COLUMN_ITEMS = (
    Item("insert_column", N_("Insert column")),
    Item("rename_column", N_("Rename column")),
    Item("delete_columns", N_("Delete columns")),
    Item("type_and_role", N_("Type and role…"), ("Ctrl+E",)),
    None,
    Item("sort_ascending", N_("Sort ascending")),
    Item("sort_descending", N_("Sort descending")),
)
_CLIPBOARD_ITEMS = (
    Item("cut", N_("Cut"), (_Key.Cut,)),
    Item("copy", N_("Copy"), (_Key.Copy,)),
    Item("paste", N_("Paste"), (_Key.Paste,)),
)
_ON_THE_TABLE = *_CLIPBOARD_ITEMS, None, *_ROW_ITEMS, None, *_COLUMN_ITEMS
MENUS = (
    Menu("file", N_("&File"), (
        Item("new", N_("New"), (_Key.New,)),
        Item("open", N_("Open…"), (_Key.Open,)),
        Menu("recent", N_("Open recent")),
        Menu("examples", N_("Examples")),
        Item("open_clipboard", N_("Open the clipboard"), ("Ctrl+Shift+V",)),
        Item("replace_data", N_("Replace data…"), ("Ctrl+Shift+O",)),
        Item("reread", N_("Change how the file is read…")),
        None,
        Item("save", N_("Save"), (_Key.Save,)),
        Item("save_as", N_("Save as…"), ("Ctrl+Shift+S",)),
        Menu("export", N_("Export"), (
            Item("report.pdf", N_("Report as PDF…"), ("Ctrl+P",)),
            Item("report.html", N_("Report as HTML…")),
            None,
            Item("picture.png", N_("Plot as PNG…")),
            Item("picture.svg", N_("Plot as SVG…")),
            Item("picture.pdf", N_("Plot as PDF…")),
            Item("picture_size", N_("Picture size")),
            None,
            Item("slide.png", N_("Slide as PNG…")),
            Item("slide.pdf", N_("Slide as PDF…")),
            None,
            Item("table.csv", N_("Table as CSV…")),
            Item("table.xlsx", N_("Table as a workbook…")),
            Item("predict_file", N_("Predictions for a file…")),
            Item("script", N_("Python script…")),
        )),
        None,
        Item("new_window", N_("New window"), ("Ctrl+Shift+N",)),
        Item("close", N_("Close window"), (_Key.Close,)),
        Item("quit", N_("Quit"), ("Ctrl+Q",)),
    )),
    Menu("edit", N_("&Edit"), (
        Item("undo", N_("Undo"), (_Key.Undo,)),
        Item("redo", N_("Redo"), (_Key.Redo, "Ctrl+Y", "Ctrl+Shift+Z")),
        None,
        *_CLIPBOARD_ITEMS,
        Item("delete", N_("Delete"), ("Del", "Backspace")),
        Item("select_all", N_("Select all"), (_Key.SelectAll,)),
        None,
        Item("copy_with_names", N_("Copy with column names")),
        Item("copy_results", N_("Copy the results"), ("Ctrl+Shift+C",)),
        Item("copy_picture", N_("Copy the plot")),
        None,
        Item("reading_steps", N_("Changes made on opening…")),
    )),
    Menu("data", N_("&Data"), (
        *_ROW_ITEMS,
        Menu("column", N_("Column"), (*_COLUMN_ITEMS, Item("plate_map", N_("Add plate map…")))),
        None,
        Item("stack", N_("Stack columns…")),
        Item("choose_rows", N_("Use only some rows…")),
        Item("all_rows", N_("Use all rows")),
        Item("fill_down", N_("Fill blanks from above")),
        None,
        Item("restore", N_("Restore loaded data"), ("Ctrl+R",)),
        None,
    )),
    Menu("view", N_("&View"), (
        Item("line", N_("Fitted line"), checkable=True),
        Item("residuals", N_("Residuals"), checkable=True),
        Item("confidence_band", N_("Confidence band"), checkable=True),
        Item("prediction_band", N_("Prediction band"), checkable=True),
        Item("means", N_("Replicates as mean ± SD"), checkable=True),
        Item("pairs", N_("Scatter plots of all pairs…")),
        Menu("axes", N_("Axes"), (
            Item("fit_to_data", N_("Show all"), ("Ctrl+0",)),
            Item("zoom_in", N_("Zoom in"), (_Key.ZoomIn, "Ctrl+=")),
            Item("zoom_out", N_("Zoom out"), (_Key.ZoomOut,)),
            None,
            Item("log_x", N_("Logarithmic x axis"), checkable=True),
            Item("log_y", N_("Logarithmic y axis"), checkable=True),
            Item("titles", N_("Titles…")),
        )),
        None,
        Item("table", N_("Table"), ("F4", "Ctrl+T"), checkable=True),
        Item("fitted_columns", N_("Fitted and residual columns"), checkable=True),
        Menu("go_to", N_("Go to"), (Item("next_pane", N_("Next pane"), ("F6",)),)),
        None,
        Item("presentation", N_("Presentation mode"), ("F5", "F11"), checkable=True),
        Item("dark", N_("Dark theme"), checkable=True),
        Item("decimal_comma", N_("Decimal comma"), checkable=True),
        Menu("language", "Language / Ngôn ngữ", tuple(
            Item(f"language.{code}", name, checkable=True) for code, name in LANGUAGES.items()
        )),
    )),
    Menu("learn", N_("&Learn"), (
        Menu("lessons", N_("Lessons")),
        Item("open_lesson", N_("Open a lesson file…")),
        Menu("teach", N_("For teachers"), (
            Item("edit_lesson", N_("Make or edit a lesson…")),
            Item("add_step", N_("Add this as a lesson step…"), ("Ctrl+Shift+A",)),
            Item("reset_progress", N_("Reset lesson progress…")),
            None,
            Item("set_homework", N_("Set homework…")),
            Item("mark_homework", N_("Mark hand-ins…")),
        )),
        None,
    )),
    Menu("help", N_("&Help"), (
        Item("manual", N_("Manual"), (_Key.HelpContents,)),
        Item("add_to_menu", N_("Add to the application menu")),
        Item("about", N_("About Slopewise")),
    )),
)  # fmt: skip
_ROLES = {"about": QAction.MenuRole.AboutRole, "quit": QAction.MenuRole.QuitRole}


class Menus:
    def __init__(self, bar: QMenuBar) -> None:
        self.actions: dict[str, QAction] = {}
        self.menus: dict[str, QMenu] = {}
        for menu in MENUS:
            self._add_menu(bar, menu)
        self.table_menu = QMenu(bar)
        for item in _ON_THE_TABLE:
            if item is None:
                self.table_menu.addSeparator()
            else:
                self.table_menu.addAction(self.actions[item.name])

    def _add_menu(self, parent: QMenu | QMenuBar, declared: Menu) -> None:
        menu = self.menus[declared.name] = QMenu(_(declared.text), parent)
        parent.addMenu(menu)
        for entry in declared.entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, Menu):
                self._add_menu(menu, entry)
            else:
                menu.addAction(self._action(entry, menu))

    def list_pages(self, pages: Iterable[PageTitle]) -> None:
        """Adds an action that opens each page and, for a job's page, one that ends the job."""
        go_to, data, learn = (self.menus[name] for name in ("go_to", "data", "learn"))
        numbers, endings = itertools.count(1), []
        for page in pages:
            item = Item(f"page.{page.name}", page.title)
            if page.listed is Listed.LEARN:
                learn.addAction(self._action(item, learn))
                continue
            item = item._replace(keys=(f"Ctrl+{next(numbers)}",))
            if page.listed is Listed.TAB:
                go_to.insertAction(self.actions["next_pane"], self._action(item, go_to))
            else:
                data.addAction(self._action(item, data))
                endings.append(ending := self._action(Item(f"end.{page.name}", page.title), data))
                ending.setText(_("End “{job}”").format(job=_(page.title)))
        data.addActions(endings)

    def _action(self, item: Item, menu: QMenu) -> QAction:
        action = self.actions[item.name] = QAction(_(item.text), menu, checkable=item.checkable)
        action.setObjectName(item.name)
        action.setMenuRole(_ROLES.get(item.name, QAction.MenuRole.NoRole))
        bound = (
            QKeySequence.keyBindings(k) if isinstance(k, _Key) else [QKeySequence(k)]
            for k in item.keys
        )
        action.setShortcuts(list(dict.fromkeys(key for keys in bound for key in keys)))
        return action
