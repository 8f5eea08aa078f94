"""Every other feature, at three sizes and on data of several shapes."""

import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication

from benchmarks import data
from benchmarks.timing import line, ms, seconds, table
from benchmarks.window import drag_times, load
from gui.controllers.pages.registry import PAGES
from gui.views.report import dialogs as report_dialogs
from gui.views.window import dialogs
from model.document import shaping
from model.document.document import Split
from model.document.terms import Term
from model.stability.settings import Limits, with_limits
from tests.gui.driver import Driver

SIZES = 10, 10_000, 1_000_000
OWN_DATA = {"game", "make_data", "sample_again"}
"""Pages that work on a few points of their own making."""
Figure = tuple[float, float]
"""How long it took, and the longest that the window was blocked meanwhile."""


def until_idle(app: Driver, start: Callable[[], object]) -> Figure:
    began = time.perf_counter()
    stalls = [seconds(start), seconds(QApplication.processEvents)]
    while not app.is_idle():
        stalls.append(seconds(lambda: (time.sleep(0.001), QApplication.processEvents())))
    stalls.append(seconds(QApplication.processEvents))
    return time.perf_counter() - began, max(stalls)


def dragging(app: Driver) -> Figure:
    press, moves, release = drag_times(app, 10)
    return statistics.median(moves), max(press, release, *moves)


def action(app: Driver, name: str, folder: Path) -> Figure:
    dialogs.choose_destination = lambda _parent, suggested, _kind: folder / suggested.name
    report_dialogs.ask_for_report = lambda _window, suggested, *_offered: suggested
    return until_idle(app, app.panes.menus.actions[name].trigger)


def remodel(app: Driver, **changes: object) -> Figure:
    spec = replace(app.session.document.spec, **changes)
    return until_idle(app, lambda: app.session.apply("", lambda d: d.with_spec(spec)))


def _tour(app: Driver, rows: int, shape: str, folder: Path) -> Iterator[tuple[str, Figure]]:
    session, do = app.session, partial(action, app, folder=folder)
    wide = 10 if rows > 10 else 3
    load(app, rows, wide, shape)
    yield "Choose 10 predictors (3 at 10 rows)", remodel(app, xs=tuple(map(Term.of, range(wide))))
    yield "Drag frame with them", dragging(app)
    yield "Open page `space`", do("page.space")
    load(app, rows, 1, shape)
    yield "Choose degree 10 (4 at 10 rows)", remodel(app, degree=10 if rows > 10 else 4)
    yield "Drag frame at that degree", dragging(app)
    remodel(app, degree=1)
    session.apply("", lambda d: with_limits(d.with_split(Split()), Limits(0)))
    app.settle()
    yield "Report as HTML", do("report.html")
    yield "Report as PDF", do("report.pdf")
    for page in sorted(PAGES.keys() - OWN_DATA - {"space"}):
        yield f"Open page `{page}`", do(f"page.{page}")
    app.do("page.fit")
    app.click_cell(0, 1)
    yield "Sort", do("sort_descending")
    yield "Select all", do("select_all")
    yield "Copy all", do("copy")
    yield "Delete all rows", do("delete_rows")
    yield "Undo that", do("undo")
    app.click_cell(1, 0)
    yield "Paste all", do("paste")
    yield "Restore", do("restore")
    yield "Autosave", until_idle(app, app.window.autosave)
    yield "Save", do("save")
    yield "Reopen", until_idle(app, partial(app.window.files.open, session.current.project_path))
    yield "Export CSV", do("table.csv")
    yield "Export the script", do("script")
    if rows < SIZES[-1]:  # A million rows take a minute.
        yield "Export a workbook", do("table.xlsx")
    load(app, rows, 2, shape)
    stack = partial(shaping.stacked, keys=[1, 2])
    yield "Stack two columns", until_idle(app, partial(session.apply, "", stack, 2 * rows))
    series = session.document.table.find(shaping.SERIES).key
    only = partial(shaping.only_where, key=series, labels=["y"])
    yield "Use only one of them", until_idle(app, partial(session.apply, "", only))


def run(app: Driver) -> None:
    """Each cell is the worst of the shapes."""
    worst: dict[str, dict[int, Figure]] = {}
    for rows in SIZES:
        for shape in data.SHAPES[-1:] if rows == SIZES[-1] else data.SHAPES[:2]:
            with tempfile.TemporaryDirectory() as folder:
                for work, figure in _tour(app, rows, shape, Path(folder)):
                    known = worst.setdefault(work, {}).get(rows, (0, 0))
                    worst[work][rows] = max(known[0], figure[0]), max(known[1], figure[1])
    table("Work", *(f"{rows:,} rows" for rows in SIZES), "Longest block")
    for work, figures in sorted(worst.items()):
        block = max(figure[1] for figure in figures.values())
        line(work, *(ms(figures[rows][0]) if rows in figures else "–" for rows in SIZES), ms(block))
