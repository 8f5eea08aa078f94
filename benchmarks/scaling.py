"""The lab's and the teacher's jobs at a usual size and at ten times that: CPU time and memory."""

import gc
import resource
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd

import model
from benchmarks import data
from benchmarks.growth import run_command, write_csv
from benchmarks.timing import line, ms, table
from model.teaching.homework.files import save_copies
from tests import homework

DOSES = np.geomspace(0.1, 300, 8).repeat(2)
Arguments = list[str]
Job = Callable[[Path, int], Arguments | Callable[[], object]]
"""Writes the files for a size, and gives a command's arguments or a call to `model.fit`."""


def _noise(count: int, sd: float) -> np.ndarray:
    return np.random.default_rng(0).normal(0, sd, count)


def _signals(doses: np.ndarray) -> np.ndarray:
    return data.four_pl(doses, *data.FOUR_PL) + _noise(len(doses), 0.01)


def _fit(path: str, options: str) -> Arguments:
    return ["fit", path, *options.split()]


def _run_with_unknowns(folder: Path, count: int) -> Arguments:
    unknowns = np.geomspace(1, 100, count).repeat(2)
    path = write_csv(
        folder / "run.csv",
        Sample=[f"S{row // 2}" for row in range(len(DOSES) + len(unknowns))],
        Type=["Standard"] * len(DOSES) + ["Unknown"] * len(unknowns),
        Conc=np.r_[DOSES, unknowns * np.nan],
        OD=_signals(np.r_[DOSES, unknowns]),
    )
    return _fit(path, "--y OD --x Conc --model 4pl --criteria ligand")


def _plate(folder: Path, wells: int) -> Arguments:
    rows, unknowns = {96: 8, 384: 16}[wells], np.geomspace(1, 100, wells - len(DOSES))
    grids = {"OD": _signals(np.r_[DOSES, unknowns]), "Conc": np.r_[DOSES, unknowns * np.nan]}
    with (path := folder / "plate.csv").open("w") as file:
        for title, values in grids.items():
            grid = pd.DataFrame(values.reshape(rows, -1), list("ABCDEFGHIJKLMNOP"[:rows]))
            grid.columns += 1
            print(grid.round(4).to_csv(index_label=title), file=file)
    return _fit(str(path), "--y OD --x Conc --model 4pl --criteria ligand")


def _study(folder: Path, count: int) -> Arguments:
    months, batches = np.tile([0, 3, 6, 9, 12, 18, 24], count), np.arange(count).repeat(7)
    change = months * (1 + _noise(count, 0.15)[batches]) + _noise(len(months), 1)
    measured = {
        "Assay": 100 - change / 5,
        "Impurity": 0.2 + change / 90,
        "Water": 2 + change / 40,
    }
    path = write_csv(folder / "s.csv", Batch=[f"B{b}" for b in batches], Month=months, **measured)
    limits = "--limits Assay=90..110 --limits Impurity=..1 --limits Water=..4"
    return ["shelf-life", path, *limits.split()]


def _curves(count: int) -> dict[str, np.ndarray]:
    doses, lots = np.tile(DOSES, count), np.arange(count).repeat(len(DOSES))
    return {
        "Dose": doses,
        "Signal": _signals(doses * np.exp(_noise(count, 0.3))[lots]),
        "Lot": lots,
    }


def _by(options: str) -> Job:
    return lambda folder, count: _fit(
        write_csv(folder / "curves.csv", **_curves(count)),
        f"--y Signal --x Dose --by Lot --json {options}",
    )


def _by_from_python(member: str, *share: str) -> Job:
    def job(_folder: Path, count: int) -> Callable[[], object]:
        x, y, lots = _curves(count).values()
        return lambda: getattr(model.fit(x, y, model="4pl", by=lots, share=share), member)

    return job


def _term_tests(folder: Path, count: int) -> Arguments:
    random = np.random.default_rng(0)
    factors = {f"f{number}": random.choice(list("abc"), 2_000) for number in range(count)}
    path = write_csv(folder / "factors.csv", **factors, y=_noise(2_000, 1))
    return _fit(path, "--y y --all-x")


def _of_kind(kind: str, from_python: bool) -> Job:
    def job(folder: Path, rows: int) -> Arguments | Callable[[], object]:
        x = np.linspace(1, 9, rows)
        y = x + _noise(rows, 1)
        y = {"logistic": (y > 5) * 1.0, "poisson": np.rint(np.abs(y))}.get(kind, y)
        if from_python:
            return lambda: model.fit(x, y, model=kind).ci
        return _fit(write_csv(folder / "rows.csv", x=x, y=y), f"--y y --x x --model {kind}")

    return job


def _known_errors(folder: Path, rows: int) -> Arguments:
    doses = np.geomspace(0.1, 300, rows)
    path = write_csv(folder / "errors.csv", Dose=doses, Signal=_signals(doses), SD=0.01)
    return _fit(path, "--y Signal --x Dose --sigma SD --model 4pl --derive ratio=d/a")


def _marking(folder: Path, count: int) -> Arguments:
    assignment, path = homework.line_assignment(), folder / "week.slopewise-teacher"
    save_copies(path, folder / "week.slopewise-homework", assignment)
    (hand_ins := folder / "hand-ins").mkdir()
    for student in range(count):
        homework.hand_in(hand_ins, assignment, f"S{student}")
    return ["mark", str(path), str(hand_ins)]


JOBS: dict[str, tuple[Job, int, int]] = {
    "Unknowns in a 4PL run": (_run_with_unknowns, 100, 1_000),
    "Wells of a plate": (_plate, 96, 384),
    "Batches, with three attributes": (_study, 3, 30),
    "4PL curves, `--by --json`": (_by("--model 4pl"), 20, 200),
    "4PL curves, `--share b`": (_by("--model 4pl --share b"), 10, 100),
    "5PL curves, `--by`": (_by("--model 5pl"), 10, 100),
    "Typed formulas, `--by`": (_by("--formula a+b*Dose/(c+Dose)"), 10, 100),
    "Lines, `--by`": (_by(""), 20, 200),
    "Lines, `--share slope`": (_by("--share slope"), 20, 200),
    "4PL curves, `model.fit(by=…)`": (_by_from_python("coefficients"), 200, 2_000),
    "The same, with `ci`": (_by_from_python("ci"), 20, 200),
    "The same, sharing b, without `ci`": (_by_from_python("coefficients", "b"), 10, 100),
    "Tests of terms, 2,000 rows": (_term_tests, 15, 150),
    "Rows, Passing–Bablok": (_of_kind("passing-bablok", False), 300, 3_000),
    "The same, `model.fit`": (_of_kind("passing-bablok", True), 300, 3_000),
    "Rows, logistic with ROC": (_of_kind("logistic", False), 10_000, 100_000),
    "The same by `model.fit`": (_of_kind("logistic", True), 10_000, 100_000),
    "Rows, Poisson": (_of_kind("poisson", False), 10_000, 100_000),
    "Rows, a 4PL with `--sigma`": (_known_errors, 1_000, 10_000),
    "Hand-ins to mark": (_marking, 40, 400),
}


def _measured(name: str) -> list[tuple[float, float]]:
    """CPU seconds and the process's peak megabytes at each size. A first turn does the imports."""
    job, usual, large = JOBS[name]
    found = []
    for size in usual, usual, large:
        with tempfile.TemporaryDirectory() as folder:
            work = job(Path(folder), size)
            gc.freeze()  # In a forked process, one full collection takes longer than a small job.
            began = time.process_time()
            run_command(work) if isinstance(work, list) else work()
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            found.append((time.process_time() - began, peak))
    return found[1:]


def run() -> None:
    table("Work", "Sizes", "CPU time", "Ratio", "Peak memory of the process")
    for name, (_job, usual, large) in JOBS.items():
        with ProcessPoolExecutor(1, get_context("fork")) as process:  # Each has its own peak.
            (short, little), (long, much) = process.submit(_measured, name).result()
        times, peaks = f"{ms(short)}, {ms(long)}", f"{little:.0f}, {much:.0f} MB"
        line(name, f"{usual:,} and {large:,}", times, f"{long / short:.1f}×", peaks)
