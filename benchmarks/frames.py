"""A drag frame under every kind of model and beside every page."""

import statistics
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from benchmarks import tables
from benchmarks.timing import line, ms, table
from benchmarks.window import drag_times, load, load_kind
from gui.controllers.pages.registry import PAGES
from gui.views.widgets.basic import LiveBox
from model.document.document import ShelfLifeSetup, Split
from model.document.terms import Term
from model.kinds.registry import KINDS
from tests.gui.driver import Driver

SIZES, FRAMES, TURNS, TARGET = (100, 1_000_000), 12, 3, 1.5


def _state(app: Driver) -> str:
    """What the frame left undone."""
    session = app.session
    if session.pending:
        return "the fit waits for a worker"
    boxes = app.panes.panel.findChildren(LiveBox)
    notes = {
        "no fit": session.analysis.problem,
        "provisional": not session.analysis.problem and session.analysis.fit.provisional,
        "part greyed": any(box.isVisible() and box.pending for box in boxes),
    }
    return ", ".join(note for note, applies in notes.items() if applies)


def _frame(app: Driver, states: set[str]) -> float:
    moves = drag_times(app, FRAMES, before_release=lambda: states.add(_state(app)))[1]
    app.do("undo")
    return statistics.median(moves)


def _against_line(app: Driver, prepare: Callable[[], None]) -> tuple[float, float, str]:
    """The frame, its ratio to that of a line at 100 rows, and its state. The two take turns."""
    prepare()
    work, states, turns = app.session.work, set(), []
    load(app, 100)
    reference = app.session.work
    for _turn in range(TURNS):
        times = []
        for opened in reference, work:
            app.session.open(opened)
            app.settle()
            times.append(_frame(app, states if opened is work else set()))
        turns.append((times[1] / times[0], times[1]))
    ratio, frame = sorted(turns)[TURNS // 2]
    return frame, ratio, max(states)


def _row(app: Driver, name: str, prepare: Callable[[int], None], target: float | None) -> None:
    cells = []
    for rows in SIZES:
        frame, ratio, state = _against_line(app, partial(prepare, rows))
        missed = ", **missed**" if target and ratio > target else ""
        cells += [f"{ms(frame)}, {ratio:.2f}×{missed}", state]
    line(f"`{name}`", *cells)


def load_page(app: Driver, page: str, rows: int) -> None:
    """With what the page needs to have something to show."""
    if page == "space":
        load(app, rows, 2)
        spec = replace(app.session.document.spec, xs=(Term.of(0), Term.of(1)))
        app.session.apply("", lambda document: document.with_spec(spec))
    elif page == "shelf_life":
        app.load(**tables.study(rows))
        app.session.update("", shelf_life=ShelfLifeSetup(lower=90))
    else:
        load(app, rows)
    if page == "train_test":
        app.session.apply("", lambda document: document.with_split(Split()))
    app.do(f"page.{page}")


def run(app: Driver) -> None:
    columns = [title for rows in SIZES for title in (f"{rows:,} rows", "During the drag")]
    table("Kind", *columns)
    for name, kind in KINDS.items():
        _row(app, name, partial(load_kind, app, kind), None if name == "formula" else TARGET)
    table("Page", *columns)
    for name in PAGES:
        if name != "game":  # It deals its own few points, which cannot be dragged.
            _row(app, name, partial(load_page, app, name), None)
