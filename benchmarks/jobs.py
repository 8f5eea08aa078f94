"""The commands of `scaling` in the window: each saves a project, which the window then opens."""

import tempfile
from functools import partial
from pathlib import Path

from benchmarks.features import Figure, action, dragging, until_idle
from benchmarks.growth import run_command
from benchmarks.scaling import JOBS, Arguments
from benchmarks.timing import line, ms, table
from tests.gui.driver import Driver

STEPS = "Open", "Drag frame", "Undo", "Diagnostics", "PDF report"


def _tour(app: Driver, arguments: Arguments, folder: Path) -> list[Figure]:
    run_command([*arguments, "--save", str(project := folder / "job.slopewise")])
    opening = until_idle(app, partial(app.window.files.open, project))
    if not app.plot.isVisible():  # The job's own figure has taken its place.
        app.do("page.fit")
    do = partial(action, app, folder=folder)
    return [opening, dragging(app), do("undo"), do("page.diagnostics"), do("report.pdf")]


def run(app: Driver) -> None:
    table("Work", "Size", *STEPS, "Longest block")
    for name, (job, *sizes) in JOBS.items():
        for size in sizes:
            with tempfile.TemporaryDirectory() as folder:
                work = job(Path(folder), size)
                if isinstance(work, list) and work[0] != "mark":
                    times, blocks = zip(*_tour(app, work, Path(folder)), strict=True)
                    longest = f"{ms(max(blocks))}, {STEPS[blocks.index(max(blocks))]}"
                    line(name, f"{size:,}", *map(ms, times), longest)
