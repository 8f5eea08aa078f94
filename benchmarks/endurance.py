"""A hundred drags, two thousand random actions, and ten million rows."""

import ctypes
import gc
import statistics
from pathlib import Path

from benchmarks import data
from benchmarks.features import until_idle
from benchmarks.timing import line, ms, table
from benchmarks.window import drag_times, load, navigation_steps
from gui.controllers.session import OpenDocument
from model.document.document import Document
from tests.gui.driver import Driver
from tests.gui.monkey import Monkey
from tests.tables import table_of_numbers


def megabytes() -> float:
    """Resident memory, once what is free has been given back. Linux only."""
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6


def _at_size(app: Driver, rows: int) -> list[float]:
    load(app, 10)
    before = megabytes()
    open_document = OpenDocument(Document.of(table_of_numbers(data.columns(rows))))
    opening = until_idle(app, lambda: app.session.open(open_document))[0]
    presses, moves, releases = zip(*(drag_times(app, 20, n) for n in range(5)), strict=True)
    times = [statistics.median(each) for each in (presses, moves[0], releases)]
    return [opening, *times, navigation_steps(app, 10)[0], megabytes() - before]


def _tenfold(app: Driver) -> None:
    table("Work", "1M rows", "10M rows", "Ratio")
    names = "Fit and draw", "Press", "Drag frame", "Release", "Pan step", "Memory"
    for name, small, large in zip(names, _at_size(app, 10**6), _at_size(app, 10**7), strict=True):
        show = "{:.0f} MB".format if name == "Memory" else ms
        line(name, show(small), show(large), f"{large / small:.1f}×")


def _leaks(app: Driver) -> None:
    table("Work", "Memory added")
    load(app, 1_000_000)
    for number in range(120):
        if number == 20:
            before = megabytes()
        drag_times(app, 2, number)
    assert app.session.current.history.count() == 120
    line("100 drags at 1M rows, all undoable", f"{megabytes() - before:.1f} MB")

    compared = 0
    for seed in range(12):  # The first two fill the caches.
        if seed == 2:
            before, compared = megabytes(), 0
        monkey = Monkey(app, seed, rows=(12, 60, 5_000)[seed % 3])
        for _action in range(200):
            monkey.act()
            compared += monkey.check()
    work = f"2,000 random actions; {compared:,} left a fit, each equal to a fresh one"
    line(work, f"{megabytes() - before:.1f} MB")


def run(app: Driver) -> None:
    _leaks(app)  # First, or freeing what ten million rows leave in caches would hide a leak.
    _tenfold(app)
