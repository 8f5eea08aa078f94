"""Times opening big tables against a bare read of the same numbers by pandas."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.data import as_csv, columns
from benchmarks.timing import median_pair
from model.reading import read_table


def _clean_table() -> bytes:
    return as_csv({name: 10 * values for name, values in columns(1_000_000, 10).items()})


def _with_stray_text(clean: bytes) -> bytes:
    middle = clean.index(b"\n", len(clean) // 2) + 1
    return clean[:middle] + b"<0.5" + clean[clean.index(b",", middle) :]


def _workbooks(folder: Path) -> Iterator[tuple[str, float, float]]:
    frame, path = pd.DataFrame(columns(20_000, 4)).round(4), folder / "reading.xlsx"
    for label, shown in ("plain", "General"), ("with a column of percentages", "0.0%"):
        with pd.ExcelWriter(path, engine="openpyxl") as writer:
            frame.to_excel(writer, index=False)
            for cell in writer.book.active["E"][1:]:
                cell.number_format = shown
        theirs = partial(pd.read_excel, path, engine="calamine")
        yield f"Open 20,000 × 5, XLSX: {label}", *median_pair(partial(read_table, path), theirs, 5)


def measure(folder: Path) -> Iterator[tuple[str, float, float]]:
    """Each file's label, our seconds for it, and pandas' seconds for the clean file."""
    clean = _clean_table()
    european = b"Stability study\n\n" + clean.translate(bytes.maketrans(b",.", b";,"))
    reference, path = folder / "reading-clean.csv", folder / "reading-variant.csv"
    reference.write_bytes(clean)
    for label, data in (
        ("clean CSV", clean),
        ("semicolons, decimal commas and a title", european),
        ("one cell of text among the numbers", _with_stray_text(clean)),
    ):
        path.write_bytes(data)
        ours, theirs = median_pair(
            partial(read_table, path), partial(pd.read_csv, reference), runs=9
        )
        yield f"Open 1M × 11: {label}", ours, theirs
    yield from _workbooks(folder)
