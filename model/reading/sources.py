"""Reads a whole table from a file or from the clipboard."""

import hashlib
import stat
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from model.meaning.read_options import ReadOptions
from model.reading.assembly import Assembly
from model.reading.cells.scan import Scan
from model.reading.limits import check_file_size
from model.reading.plates.table import may_be_plate, scan_plate_text
from model.reading.results import Imported
from model.reading.sheets.siblings import joined
from model.reading.text.delimited import no_table, scan_delimited, to_utf8
from model.reading.workbook import Scanned, is_workbook, scan_workbook
from model.refusal import Refusal
from model.support.i18n import _
from model.support.progress import checkpoint
from model.table import Column
from model.table.table import MOST_ROWS

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".xlsx", ".xlsm", ".xls", ".ods")
_WORK_IT_OUT = ReadOptions()
_LONGEST_PASTE_ACROSS = 5_000
"""In characters. The window waits for this check, so it has to be quick."""


def read_table(path: Path, options: ReadOptions = _WORK_IT_OUT, is_map: bool = False) -> Imported:
    """Read a text file or a workbook. Raises `Refusal` for whatever cannot be read.

    With `is_map` the file is read as a plate map, which must have grids but needs no numbers.
    """
    _check(options)
    checkpoint(0)
    sheets: list[str] = []
    with ThreadPoolExecutor(1) as pool:
        data = _contents(path)
        digest = pool.submit(_digest, data)
        if is_workbook(data):
            scanned, sheets = scan_workbook(data, options, is_map)
        else:
            data, encoding = to_utf8(data, options.encoding)
            scanned = _scan_text(data, replace(options, encoding=encoding), is_map)
    del data
    return _whole(scanned, options, sheets, digest.result(), is_map)


def _scan_text(data: bytes, options: ReadOptions, is_map: bool) -> list[Scanned]:
    if may_be_plate(options) and (plate := scan_plate_text(data, options, is_map)):
        return [plate]
    return [] if is_map else [scan_delimited(data, options)]


def _whole(
    scanned: list[Scanned], asked: ReadOptions, sheets: list[str], sha256: str, is_map: bool
) -> Imported:
    if not scanned:
        message = _("No plate grid was found, with 1, 2, … along the top and A, B, … at the side.")
        raise Refusal(message)
    # With options given, the user is looking for the right ones and needs to see the result.
    needs_numbers = asked == _WORK_IT_OUT and not is_map
    parts = [_imported(*part, needs_numbers, sheets, sha256) for part in scanned]
    if len(parts) == 1:
        return parts[0]
    return joined(parts, [assembly.layout for assembly, _scans in scanned])


def read_text(text: str, options: ReadOptions = _WORK_IT_OUT, is_map: bool = False) -> Imported:
    """Read a whole table from text, such as the clipboard's. `is_map` is as in `read_table`."""
    _check(options)
    data = text.encode(errors="replace")
    scanned = _scan_text(data, replace(options, encoding=None), is_map)
    return _whole(scanned, options, [], _digest(data), is_map)


def is_typed_across(text: str) -> bool:
    """Whether a pasted text is a short table that seems to have a variable in each row."""
    try:
        questions = read_text(text).questions if len(text) < _LONGEST_PASTE_ACROSS else ()
    except Refusal:
        return False
    return any(question.answers[0].option == "variables_in" for question in questions)


def _imported(
    assembly: Assembly, scans: list[Scan], needs_numbers: bool, sheets: list[str], sha256: str
) -> Imported:
    table = assembly.table(scans)
    if needs_numbers and not assembly.questions and not any(map(_holds_numbers, table.columns)):
        raise Refusal(_("No column of numbers or dates was found, so this is not a table to fit."))
    checkpoint(1)
    return Imported(
        table,
        assembly.options,
        assembly.summary(table),
        tuple(assembly.remarks),
        tuple(assembly.steps),
        tuple(assembly.questions),
        assembly.layout.title_lines,
        tuple(sheets),
        sha256,
    )


def _holds_numbers(column: Column) -> bool:
    return column.current.counts()[0] > 0 and not column.is_text


def _check(options: ReadOptions) -> None:
    separator = options.separator
    if separator is not None and (len(separator) != 1 or separator in '"\r\n.0123456789'):
        raise Refusal(_("“{separator}” cannot separate cells.").format(separator=separator))
    if options.decimal not in (None, ".", ","):
        raise Refusal(_("The decimal mark must be a point or a comma."))
    if options.dates not in (None, "dmy", "mdy"):
        raise Refusal(_("The date order must be dmy or mdy."))
    if not 0 <= (options.header_row or 0) <= MOST_ROWS:
        raise Refusal(_("The header row must be a line's number, or 0 for no header."))


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _contents(path: Path) -> bytes:
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise Refusal(_("“{name}” is a folder. Choose a file in it.").format(name=path))
        if stat.S_ISCHR(status.st_mode) or stat.S_ISBLK(status.st_mode):
            raise no_table()
        check_file_size(status.st_size)
        data = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        raise Refusal(_("There is no file “{name}”.").format(name=path)) from None
    except PermissionError:
        message = _(
            "“{name}” may not be read. Close it in other programs, or check its permissions."
        )
        raise Refusal(message.format(name=path)) from None
    except OSError as error:
        message = _("“{name}” cannot be read: {reason}.")
        raise Refusal(message.format(name=path, reason=error.strerror)) from None
    if not data:
        raise Refusal(_("“{name}” is empty.").format(name=path.name))
    return data
