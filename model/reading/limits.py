"""The size limits on files, lines and tables, and the checks that refuse anything larger."""

from model.refusal import Refusal
from model.support.i18n import _
from model.table.table import MOST_COLUMNS, MOST_ROWS

MEGABYTE = 2**20
MOST_FILE_BYTES = 2048 * MEGABYTE
MOST_UNPACKED_BYTES = 1024 * MEGABYTE
MOST_LINE_BYTES = 4 * MEGABYTE
MOST_CELLS = 250_000_000


def check_shape(rows: int, columns: int) -> None:
    if rows > MOST_ROWS:
        message = _("The table has more than {count:,} rows. Open a part of it.")
        raise Refusal(message.format(count=MOST_ROWS))
    if columns > MOST_COLUMNS:
        message = _("The table has more than {count:,} columns. Open a part of it.")
        raise Refusal(message.format(count=MOST_COLUMNS))
    if rows * columns > MOST_CELLS:
        message = _("The table has more than {count:,} cells. Open a part of it.")
        raise Refusal(message.format(count=MOST_CELLS))


def check_line_length(size: int) -> None:
    if size > MOST_LINE_BYTES:
        message = _("A line is longer than {count} MB, so this is not a table with rows.")
        raise Refusal(message.format(count=MOST_LINE_BYTES // MEGABYTE))


def check_file_size(size: int) -> None:
    if size > MOST_FILE_BYTES:
        message = _("The file is larger than {count:,} MB. Open a part of it.")
        raise Refusal(message.format(count=MOST_FILE_BYTES // MEGABYTE))


def check_unpacked_size(size: int) -> None:
    if size > MOST_UNPACKED_BYTES:
        message = _("The workbook unpacks to more than {count:,} MB. Save the sheet as CSV.")
        raise Refusal(message.format(count=MOST_UNPACKED_BYTES // MEGABYTE))
