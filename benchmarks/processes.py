"""Whole processes: the command line, launching, and reading files."""

import compileall
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import data, reading
from benchmarks.timing import at_most, faster, line, median_pair, ratio_table

ROOT = Path(__file__).parent.parent
PEER_SCRIPT = """
import sys, pandas, statsmodels.api as sm
table = pandas.read_csv(sys.argv[1])
fit = sm.OLS(table["y"], sm.add_constant(table.drop(columns="y"))).fit()
print(fit.params, fit.bse)
"""
EXIT_WHEN_PAINTED = """
import os, pyqtgraph
from PySide6.QtCore import QTimer
paint = pyqtgraph.GraphicsView.paintEvent
def paint_and_leave(view, event):
    paint(view, event)
    QTimer.singleShot(0, lambda: os._exit(0))  # Once the rest of the window is painted too.
pyqtgraph.GraphicsView.paintEvent = paint_and_leave
"""
# `main` does this before it imports pyqtgraph, which the stopwatch has to import first.
LAUNCH = (
    "import gui.launch; gui.launch.prepare_imports()"
    + EXIT_WHEN_PAINTED
    + "import main; main.main()"
)
BARE_WINDOW = "pyqtgraph.plot([1, 2, 3], [3, 1, 2], symbol='o'); pyqtgraph.exec()"
# A child starts with its parent's peak memory, so a small go-between starts it.
PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def _python(*arguments: str | Path) -> str:
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout


def _compile() -> None:
    for package in "gui", "model":
        compileall.compile_dir(ROOT / package, quiet=1)


def command_line(folder: Path) -> None:
    _compile()
    path, columns = folder / "wide.csv", data.columns(1_000_000, 10)
    path.write_bytes(data.as_csv(columns))
    commands = ("main.py", "fit", path, "--x", *list(columns)[:-1]), ("-c", PEER_SCRIPT, path)
    ours, theirs = median_pair(lambda: _python(*commands[0]), lambda: _python(*commands[1]), runs=3)
    faster("`slopewise fit`, 1M × 11 CSV", ours, "pandas + statsmodels", theirs, 3)
    ours, theirs = (float(_python("-c", PEAK_MEMORY, sys.executable, *c)) for c in commands)
    verdict = "< 1×" + ", **missed**" * (ours >= theirs)
    line(
        "Its peak memory",
        f"{ours:.0f} MB",
        f"the same, {theirs:.0f} MB",
        f"{ours / theirs:.2f}×",
        verdict,
    )


def run() -> None:
    _compile()
    ratio_table()
    ours, theirs = median_pair(
        lambda: _python("-c", LAUNCH),
        lambda: _python("-c", EXIT_WHEN_PAINTED + BARE_WINDOW),
        runs=9,
    )
    at_most("Launch to the painted example", ours, "a bare pyqtgraph window", theirs, 1.6)
    with tempfile.TemporaryDirectory() as folder:
        for (work, ours, theirs), target in zip(
            reading.measure(Path(folder)), (1.5, 3, 3, 3, 3), strict=True
        ):
            at_most(work, ours, "pandas", theirs, target)
