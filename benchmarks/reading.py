"""Times opening big tables against a bare `pandas.read_csv` of the same numbers.

Run it with `python -m benchmarks.reading`.
"""

import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from model.reading import read_table

ROWS, COLUMNS = 1_000_000, 11
REPEATS = 3


def _clean_table() -> bytes:
    numbers = np.random.default_rng(0).normal(0, 10, (ROWS, COLUMNS))
    header = ",".join([*(f"x{place}" for place in range(1, COLUMNS)), "y"])
    row = ",".join(["%.5f"] * COLUMNS)
    return "\n".join([header, *(row % tuple(cells) for cells in numbers), ""]).encode()


def _with_stray_text(clean: bytes) -> bytes:
    middle = clean.index(b"\n", len(clean) // 2) + 1
    return clean[:middle] + b"<0.5" + clean[clean.index(b",", middle) :]


def _best_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def measure(folder: Path) -> Iterator[tuple[str, float, float]]:
    """Each file's label, our seconds for it, and pandas' seconds for the clean file."""
    clean = _clean_table()
    european = b"Stability study\n\n" + clean.translate(bytes.maketrans(b",.", b";,"))
    reference, path = folder / "reading-clean.csv", folder / "reading-variant.csv"
    reference.write_bytes(clean)
    for label, data in (
        ("Clean CSV", clean),
        ("Semicolons, decimal commas and a title", european),
        ("One cell of text among the numbers", _with_stray_text(clean)),
    ):
        path.write_bytes(data)
        ours = _best_seconds(partial(read_table, path))
        yield label, ours, _best_seconds(partial(pd.read_csv, reference))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for label, ours, bare in measure(Path(scratch)):
            print(f"{label}: {ours:.2f} s, {ours / bare:.2f} × pandas ({bare:.2f} s)")
