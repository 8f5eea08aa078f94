"""Parses the data rows of a text into columns. pandas reads a long text in parallel chunks.

The chunks are read with the decimal mark of the first rows. If the whole table then contradicts
that mark, the columns concerned are read again with no mark assumed.
"""

import io
import os
from collections.abc import Iterable, Iterator, Set
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, islice, pairwise

import numpy as np

from model.reading.cells.conventions import DecimalMarks
from model.reading.cells.scan import Scan, scan_rows, scan_texts
from model.reading.cells.stack import stack
from model.reading.limits import check_shape
from model.reading.structure.lines import Row
from model.reading.text.splitting import SPACES, UnclosedQuote, lines_of, split
from model.support.progress import checkpoint
from model.table.table import MOST_ROWS

SMALL_BYTES = 2**18
"""The size up to which a text is read without pandas, whose import would take longer."""
FIRST_CHUNK_BYTES = 2**12
CHUNK_BYTES = 2**22
_BATCH_CELLS = 30_000
_LONGEST_QUOTE_LINES = 200
_SPARE_COLUMNS = 4


@dataclass(frozen=True)
class Body:
    """The data rows of a text: from the byte `start`, which is on line `first_line`, to the end."""

    data: bytes
    """The whole text, in UTF-8."""
    start: int
    first_line: int
    separator: str

    def scan(self, marks: DecimalMarks) -> list[Scan]:
        """The columns, with a row for each row of the text, blank ones too."""
        if len(self.data) - self.start > SMALL_BYTES:
            try:
                return self._scan_chunks(marks)
            except UnclosedQuote:  # Perhaps only a cut in the wrong place, after a mark as in 5".
                pass
        return stack(self._scan_in_order())

    def _scan_in_order(self) -> Iterator[list[Scan]]:
        lines = islice(lines_of(self.data), self.first_line - 1, None)
        line_count = self.data.count(b"\n") + 1
        for rows in _batches(split(lines, self.separator, self.first_line)):
            checkpoint(min(rows[0].line / line_count, 1))
            yield scan_rows([row.cells for row in rows])

    def _scan_chunks(self, marks: DecimalMarks) -> list[Scan]:
        cuts = [self.start, self._cut(self.start, FIRST_CHUNK_BYTES)]
        first = self._scan_slowly(self.data[cuts[0] : cuts[1]], None)
        rows = int(1.2 * len(first[0]) * len(self.data) / (cuts[1] - cuts[0]))
        if rows > MOST_ROWS / 2:  # Counting takes a moment, so only where the limit may be near.
            rows = self.data.count(b"\n", self.start)
            check_shape(rows, len(first) - 1)
        # Cells that pandas cannot convert are slow, so such chunks are kept short.
        size = CHUNK_BYTES * (1 + len(first) // 200) // (16 if _kept_as_text(first) else 1)
        while cuts[-1] < len(self.data):
            cuts.append(self._cut(cuts[-1], size))
        spans = list(pairwise(cuts[1:]))
        mark = marks.likely(first) if self.separator != "," else "."
        scans = stack(chain([first], self._scan_spans(spans, first, mark, set())), rows)
        if unsure := marks.columns_to_rescan(scans):
            scans.clear()
            scans = stack(chain([first], self._scan_spans(spans, first, mark, unsure)), rows)
        return scans

    def _cut(self, start: int, size: int) -> int:
        """The end of a line about `size` bytes on, outside quotes if that can be told."""
        data = self.data
        first = end = data.find(b"\n", start + size) + 1 or len(data)
        quotes = data.count(b'"', start, end) if data.find(b'"', start, end) >= 0 else 0
        for _line in range(_LONGEST_QUOTE_LINES):
            if quotes % 2 == 0:
                return end
            start, end = end, data.find(b"\n", end) + 1 or len(data)
            quotes += data.count(b'"', start, end)
        return first

    def _scan_spans(
        self, spans: list[tuple[int, int]], first: list[Scan], mark: str, unsure: Set[int]
    ) -> Iterator[list[Scan]]:
        import pandas  # noqa: F401  Once, here, and not by several threads at a time.

        wordy = _kept_as_text(first)

        def scan_span(span: tuple[int, int]) -> list[Scan]:
            scans = self._scan_quickly(span, len(first), mark, wordy, unsure)
            wider = len(first) + _SPARE_COLUMNS
            scans = scans or self._scan_quickly(span, wider, mark, wordy, unsure)
            while scans and len(scans) > len(first) and scans[-1].is_empty:
                scans.pop()
            return scans or self._scan_slowly(
                self.data[span[0] : span[1]], None if unsure else mark
            )

        pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 4))
        try:
            for done, batch in enumerate(pool.map(scan_span, spans), 1):
                checkpoint(done / len(spans))
                yield batch
        finally:
            pool.shutdown(cancel_futures=True)

    def _scan_slowly(self, chunk: bytes, mark: str | None) -> list[Scan]:
        batches = _batches(split(lines_of(chunk), self.separator))
        return stack(scan_rows([row.cells for row in rows], mark) for rows in batches)

    def _scan_quickly(
        self, span: tuple[int, int], width: int, mark: str, wordy: Set[int], unsure: Set[int]
    ) -> list[Scan] | None:
        """Scans a chunk with pandas; None if pandas cannot take its rows, such as overlong ones."""
        import pandas as pd

        # pandas takes the width from the first row, so it is given one of the right width.
        first_row = self.separator.join("0" * width).encode() + b"\n"
        text = io.BytesIO(first_row + memoryview(self.data)[span[0] : span[1]])
        if self.data.find(b"\0", *span) >= 0 or not self.separator.isascii():
            return None
        try:
            frame = pd.read_csv(
                text,
                sep=r"\s+" if self.separator == SPACES else self.separator,
                header=None,
                decimal=mark,
                dtype=dict.fromkeys(wordy | unsure, object) or None,
                keep_default_na=False,
                na_values=[""],
                skip_blank_lines=False,
                skipinitialspace=self.data.find(b" ", *span) >= 0,
                low_memory=False,
            )
        except (pd.errors.ParserError, OverflowError, UnicodeError):
            return None
        scans = []
        for index, (_label, column) in enumerate(frame.items()):
            if column.dtype.kind in "iuf":
                numbers = column.to_numpy(np.float64)[1:]
                if np.isinf(numbers).any():  # Such a cell has to keep its text.
                    return self._scan_quickly(span, width, mark, wordy | {index}, unsure)
                scans.append(Scan(numbers, assumed=mark if column.dtype.kind == "f" else None))
            else:
                texts = list(map(str, column.to_numpy(object, na_value="")[1:].tolist()))
                scans.append(scan_texts(texts, None if index in unsure else mark))
        return scans


def _kept_as_text(scans: list[Scan]) -> set[int]:
    """The columns that pandas must not convert: labels, dates, and codes with leading zeros."""
    return {
        index
        for index, scan in enumerate(scans)
        if scan.is_mostly_text
        or scan.date_count
        or scan.parsed.numbers_matching(lambda text: text[0] == "0" and text.isdigit()).any()
    }


def _batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    batch, cells = [], 0
    for row in rows:
        batch.append(row)
        cells += len(row.cells) + 1
        if cells > _BATCH_CELLS:
            yield batch
            batch, cells = [], 0
    if batch:
        yield batch
