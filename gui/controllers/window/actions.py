"""What each menu action does, and when it is available."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Protocol

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QMenu

from gui.controllers.classroom import Classroom
from gui.controllers.files.exports import Exports
from gui.controllers.files.files import Files
from gui.controllers.pages.registry import PAGES, KeepsRows
from gui.controllers.plot.figure import FigureController
from gui.controllers.session import Session
from gui.controllers.window.answer_guard import guard_answers
from gui.controllers.window.host import Host
from gui.controllers.window.panes import PanesController
from gui.support import desktop_entry, preferences
from gui.views.plot.export import FORMATS
from gui.views.plot.fit_plot import FitPlot
from gui.views.widgets.basic import no_mnemonic
from gui.views.widgets.listing_view import ListingView
from gui.views.window import dialogs
from gui.views.window.main_window import MainWindow
from gui.views.window.manual import Manual
from gui.views.window.slide import SLIDE_FORMATS
from model.files import suffixes
from model.files.examples import example, example_files, localised
from model.jobs import JOBS_BY_PAGE
from model.kinds.linear.kind import Linear
from model.refusal import Refusal
from model.support.decimal_mark import shows_comma
from model.support.i18n import LANGUAGES, _, language

if TYPE_CHECKING:
    from gui.controllers.homework.homework import Homework
    from gui.controllers.lesson_making.maker import LessonMaker

Command = Callable[[], object]
VIEW_SWITCHES = "line", "residuals", "confidence_band", "prediction_band", "fitted_columns"
"""The checkable actions that each set the `View` field of the same name."""
NEED_ROWS = (
    "delete_rows",
    "leave_out",
    "use_again",
    "give_reason",
    "fill_down",
    "cut",
    "copy_with_names",
)
"""The actions that are disabled while no row is selected."""


class Window(Protocol):
    """The parts of a window that its actions work on."""

    application: Host
    view: MainWindow
    session: Session
    files: Files
    exports: Exports
    classroom: Classroom
    panes_controller: PanesController

    @property
    def homework(self) -> Homework: ...

    @property
    def lesson_maker(self) -> LessonMaker: ...

    def toggle_presentation(self) -> None: ...


class Actions(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window.panes_controller)
        self._window, self._session, self._panes = (
            window,
            window.session,
            window.panes_controller.panes,
        )
        self._panes.menus.list_pages(PAGES.values())
        self._actions, menus = self._panes.menus.actions, self._panes.menus.menus
        commands = self._file_commands() | self._edit_commands() | self._view_commands()
        figure = FigureController(self._session, window.panes_controller.plot, self._actions)
        commands |= figure.commands()
        for name, action in self._actions.items():
            action.triggered.connect(partial(self._run, commands[name]))
        for name, entries in ("recent", self._recent), ("lessons", self._lessons):
            menus[name].aboutToShow.connect(partial(self._fill, menus[name], entries))
        menus["examples"].aboutToShow.connect(partial(self._fill_examples, menus["examples"]))
        self._other_models = QMenu(_("Other kinds of model"), menus["examples"])
        session = self._session
        for signal in (
            window.classroom.changed,
            session.view_changed,
            session.selection_changed,
            session.undo_group.indexChanged,
        ):
            signal.connect(self._refresh)
        window.panes_controller.plot.shown.connect(self._offer_bands)
        self._offer_bands()
        self._actions["presentation"].setChecked(window.application.presenting)
        self._actions["table"].setChecked(not self._panes.table.isHidden())
        self._panes.table_toggled.connect(self._actions["table"].setChecked)
        self._actions["dark"].setChecked(preferences.is_dark())
        self._actions["decimal_comma"].setChecked(shows_comma())
        self._actions[f"language.{language()}"].setChecked(True)
        self._actions["add_to_menu"].setVisible(desktop_entry.SUPPORTED)
        self._refresh()

    def _run(self, command: Command, *_checked: bool) -> None:
        """Run a command, after committing any typing and cancelling any drag."""
        self._panes.finish_typing()
        self._session.cancel_preview()
        try:
            command()
        except Refusal as refusal:
            self._session.refused.emit(str(refusal))

    def _fill(
        self, menu: QMenu, entries: Callable[[], Iterable[tuple[str, Command | None]]]
    ) -> None:
        """Refill a menu from (text, command) pairs. A pair with no command starts a section."""
        menu.clear()
        for text, command in entries():
            if command is None:
                menu.addSection(text)
            else:
                menu.addAction(no_mnemonic(text)).triggered.connect(partial(self._run, command))
        if menu.isEmpty():
            menu.addAction(_("(none)")).setEnabled(False)

    def _recent(self) -> Iterable[tuple[str, Command]]:
        return (
            (f"{p.name}  ({p.parent.name})", partial(self._window.files.open, p))
            for p in preferences.recent_files()
        )

    def _lessons(self) -> Iterable[tuple[str, Command | None]]:
        from gui.controllers.window.lessons import menu_entries

        return menu_entries(self._window.classroom)

    def _fill_examples(self, menu: QMenu) -> None:
        self._fill(menu, partial(self._examples, linear=True))
        self._fill(self._other_models, partial(self._examples, linear=False))
        menu.addSeparator()
        menu.addMenu(self._other_models)
        tables = menu.addAction(_("Tables from the guides…"))
        tables.triggered.connect(partial(self._run, self._window.files.choose_guide_table))

    def _examples(self, linear: bool) -> Iterable[tuple[str, Command]]:
        return (
            (localised(e.title), partial(self._window.files.open_example, e))
            for e in map(example, example_files())
            if (e.model == Linear.name) == linear
        )

    def _report(self, suffix: str) -> None:
        from gui.controllers.files.reports import Reports  # slow to import

        Reports(self._session, self._window.view, self._window.exports).export(suffix)

    def _file_commands(self) -> dict[str, Command]:
        window, files, exports = self._window, self._window.files, self._window.exports
        return {
            "new": files.new,
            "open": files.choose_and_open,
            "open_clipboard": files.open_clipboard,
            "replace_data": files.others.replace_data,
            "plate_map": files.others.add_plate_map,
            "predict_file": files.others.predict,
            "reread": files.reread,
            "save": lambda: window.homework.save(files.save),
            "save_as": lambda: window.homework.save(files.save_as, elsewhere=True),
            "add_step": lambda: window.lesson_maker.add_step(),
            "edit_lesson": lambda: window.lesson_maker.edit(),
            "set_homework": lambda: window.homework.setting.edit(),
            "mark_homework": lambda: window.homework.mark(),
            **{f"report{suffix}": partial(self._report, suffix) for suffix in (".pdf", ".html")},
            **{f"picture{suffix}": partial(exports.picture, suffix) for suffix in FORMATS},
            **{
                f"slide{suffix}": partial(
                    exports.slide, suffix, lambda: window.panes_controller.panes.slide()
                )
                for suffix in SLIDE_FORMATS
            },
            **{f"table{suffix}": partial(exports.table, suffix) for suffix in (".csv", ".xlsx")},
            "script": exports.script,
            "new_window": window.application.new_window,
            "close": window.view.close,
            "quit": QApplication.closeAllWindows,
            "open_lesson": self._open_lesson,
            "reset_progress": self._reset_progress,
            "manual": lambda: Manual(window.view).show(),
            "add_to_menu": lambda: self._panes.status.say(desktop_entry.install()),
            "about": partial(dialogs.show_about, window.view),
        }

    def _edit_commands(self) -> dict[str, Command]:
        panes_controller, table = self._window.panes_controller, self._window.panes_controller.table
        return {
            "undo": self._session.undo_group.undo,
            "redo": self._session.undo_group.redo,
            "cut": partial(self._edit_data, panes_controller.clipboard.cut),
            "copy": self._copy,
            "paste": partial(
                self._edit_data, panes_controller.clipboard.paste, lambda p: p.paste()
            ),
            "delete": partial(self._edit_data, self._delete, lambda p: p.remove()),
            "select_all": self._panes.table.selectAll,
            "copy_with_names": partial(panes_controller.clipboard.copy, header=True),
            "copy_results": self._window.exports.copy_results,
            "copy_picture": self._window.exports.copy_picture,
            "insert_row": table.insert_row,
            "delete_rows": table.delete_rows,
            "leave_out": table.leave_out_rows,
            "use_again": partial(table.leave_out_rows, False),
            "give_reason": table.give_reason,
            "insert_column": table.insert_column,
            "rename_column": table.rename_column,
            "delete_columns": table.delete_columns,
            "type_and_role": panes_controller.columns.open_menu,
            "sort_ascending": partial(table.sort, descending=False),
            "sort_descending": partial(table.sort, descending=True),
            "stack": panes_controller.shape.stack,
            "choose_rows": panes_controller.shape.choose_rows,
            "all_rows": panes_controller.shape.use_all_rows,
            "reading_steps": panes_controller.reading.show_steps,
            "fill_down": panes_controller.shape.fill_down,
            "restore": table.restore,
        }

    def _view_commands(self) -> dict[str, Command]:
        panes_controller, application = self._window.panes_controller, self._window.application
        return {
            "pairs": panes_controller.show_pairs,
            "fit_to_data": panes_controller.plot.fit_to_data,
            "zoom_in": partial(self._panes.plot.zoom, 0.8),
            "zoom_out": partial(self._panes.plot.zoom, 1.25),
            **{name: partial(self._switch, name) for name in VIEW_SWITCHES},
            **{
                f"page.{name}": partial(panes_controller.pages.choose_from_menu, name)
                for name in PAGES
            },
            **{
                f"end.{page}": partial(panes_controller.pages.end_job, job)
                for page, job in JOBS_BY_PAGE.items()
            },
            "next_pane": self._panes.focus_next_pane,
            "table": lambda: self._panes.show_table(not self._panes.shows_table),
            "presentation": self._window.toggle_presentation,
            "decimal_comma": lambda: application.prefer(
                "decimal_mark", "point" if shows_comma() else "comma"
            ),
            "dark": lambda: application.prefer(
                "theme", "light" if preferences.is_dark() else "dark"
            ),
            **{
                f"language.{code}": partial(application.prefer, "language", code)
                for code in LANGUAGES
            },
        }

    def _switch(self, name: str) -> None:
        self._session.set_view(**{name: self._actions[name].isChecked()})

    def _copy(self) -> None:
        focused = QApplication.focusWidget()
        if focused is not None and isinstance(listing := focused.parentWidget(), ListingView):
            listing.copy()
        else:
            self._window.panes_controller.clipboard.copy()

    def _edit_data(self, command: Command, own: Callable[[KeepsRows], None] | None = None) -> None:
        """Run an edit on the table or, if a page has the focus, run `own` on that page's rows."""
        focused, page = self._panes.focusWidget(), self._window.panes_controller.pages.current
        regions = filter(None, (self._panes.panel, self._panes.centre.picture))
        if focused is None or not any(region.isAncestorOf(focused) for region in regions):
            command()
        elif own and isinstance(page, KeepsRows):
            own(page)
        else:
            self._panes.status.say(_("Click in the table first."))

    def _delete(self) -> None:
        table = self._window.panes_controller.table
        if isinstance(self._panes.focusWidget(), FitPlot):
            table.delete_rows()
        else:
            table.clear_cells()

    def _reset_progress(self) -> None:
        from gui.controllers.window.lessons import reset_progress

        reset_progress(self._window.classroom, self._window.view)

    def _open_lesson(self) -> None:
        from model.teaching.lessons import read_lesson

        kinds = _("Lessons"), (suffixes.LESSON, ".toml")
        path = dialogs.choose_file(self._window.view, preferences.last_folder(), *kinds)
        if path and path.suffix.lower() == suffixes.LESSON:
            self._window.files.open(path)
        elif path:
            self._window.classroom.start_lesson(read_lesson(path))

    def _offer_bands(self) -> None:
        """Enable the menu items of only those bands that this kind of model has."""
        analysis = self._session.single
        if analysis.is_quick and not analysis.problem:
            has_errors = analysis.fit.standard_errors is not None
            has_noise = analysis.fit.family.has_noise
            self._actions["confidence_band"].setEnabled(has_errors)
            self._actions["prediction_band"].setEnabled(has_errors and has_noise)

    def _refresh(self) -> None:
        actions, current = self._actions, self._session.current
        for name in VIEW_SWITCHES:
            actions[name].setChecked(getattr(current.view, name))
        for name in NEED_ROWS:
            actions[name].setEnabled(len(self._session.selection) > 0)
        actions["type_and_role"].setEnabled(not self._window.classroom.board.locks_columns)
        actions["pairs"].setEnabled(actions["type_and_role"].isEnabled())
        actions["all_rows"].setEnabled(bool(current.document.table.filtering))
        actions["reading_steps"].setEnabled(
            current.document.source is not None and not current.example
        )
        actions["reread"].setEnabled(current.reread is not None)
        for page, job in JOBS_BY_PAGE.items():
            actions[f"end.{page}"].setVisible(job.settings.are_in(current.document))
        guard_answers(self._window.classroom, actions)
        history = current.history
        for name, verb, possible, step in (
            ("undo", _("Undo"), history.canUndo(), history.undoText()),
            ("redo", _("Redo"), history.canRedo(), history.redoText()),
        ):
            actions[name].setEnabled(possible)
            actions[name].setText(f"{verb}: {_(step)}" if step else verb)
