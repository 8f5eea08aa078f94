"""Writes columns as an XLSX sheet, row by row, and stops promptly when cancelled."""

import contextlib
import tempfile
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, BinaryIO

import numpy as np

from model.support.progress import checkpoint
from model.table import Column
from model.table.column import DAY

# Spreadsheets have no earlier dates, or disagree on them by a day.
_FIRST_SAFE_DATE = datetime(1900, 3, 1)


class _Stoppable:
    """Wraps the file that XlsxWriter writes to, so that its long final call can be cancelled."""

    def __init__(self, file: BinaryIO) -> None:
        self._file: BinaryIO | None = file
        self._position = file.tell()

    def write(self, data: bytes) -> int:
        if self._file:
            checkpoint(1)
            self._file.write(data)
        self._position += len(data)
        return len(data)

    def seek(self, position: int) -> None:
        if self._file:
            self._file.seek(position)
        self._position = position

    def tell(self) -> int:
        return self._position

    def flush(self) -> None:
        """Does nothing: whoever opened the file flushes it."""

    def let_go(self) -> None:
        """Ignore further writes, which an abandoned ZIP archive makes when it is collected."""
        self._file = None


def write_workbook(file: BinaryIO, blocks: Iterable[Sequence[Column]], row_count: int) -> None:
    """Write one sheet. Each block holds the same columns for the next rows. May raise OSError."""
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    output = _Stoppable(file)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        options = {
            "constant_memory": True,
            "default_date_format": "yyyy-mm-dd hh:mm:ss",
            "tmpdir": scratch,
            "use_zip64": True,
        }
        # Not in a `with`, which would pack all the rows so far even after Cancel.
        book = xlsxwriter.Workbook(output, options)
        sheet = book.add_worksheet()
        try:
            _write_rows(sheet, blocks, row_count)
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
        finally:
            output.let_go()
            for draft in sheet.row_data_fh, sheet.fh:  # Windows cannot delete an open file.
                with contextlib.suppress(OSError):
                    draft.close()


def _write_rows(sheet: Any, blocks: Iterable[Sequence[Column]], row_count: int) -> None:
    # Left alone, the library makes formulas and links of some strings.
    sheet.add_write_handler(str, _write_text)
    line = 0
    for columns in blocks:
        if not line:
            sheet.set_column(0, len(columns) - 1, 18)
            sheet.write_row(0, 0, [column.name for column in columns])
        for row in zip(*map(_values, columns), strict=True):
            checkpoint(line / row_count)
            sheet.write_row(line := line + 1, 0, row)


def _write_text(sheet: Any, row: int, column: int, text: str, *_format: object) -> int:
    """Write a cell as text.

    Always returns success, since XlsxWriter would otherwise drop the rest of the row after a text
    that it has had to shorten.
    """
    if text:
        sheet.write_string(row, column, text)
    return 0


def _values(column: Column) -> list[Any]:
    cells, origin = column.current.base, column.origin
    values = np.where(np.isnan(cells.numbers), cells.all_texts(), cells.numbers).tolist()
    if origin is None:
        return list(values)

    def dated(days: float) -> datetime | str:
        moment = origin + days * DAY
        return moment if moment >= _FIRST_SAFE_DATE else column.exact(days)

    return [value if isinstance(value, str) else dated(value) for value in values]
