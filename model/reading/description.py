"""Summarises in one line how a table was read: its size, sheet, separator, decimal mark, etc."""

from model.meaning.read_options import ReadOptions
from model.support.i18n import N_, _, ngettext
from model.table import Table

_SEPARATORS = {
    ",": N_("separated by commas"),
    ";": N_("separated by semicolons"),
    "\t": N_("separated by tabs"),
    " ": N_("separated by spaces"),
}
_MARKS = {".": N_("decimal point"), ",": N_("decimal comma")}
_ORDERS = {"dmy": N_("day before month"), "mdy": N_("month before day")}


def describe(table: Table, options: ReadOptions) -> str:
    rows, width = len(table), len(table.columns)
    parts = [
        ngettext("{count:,} row", "{count:,} rows", rows).format(count=rows),
        ngettext("{count:,} column", "{count:,} columns", width).format(count=width),
    ]
    if options.sheet is not None:
        parts.append(_("sheet “{name}”").format(name=options.sheet))
    if options.variables_in == "rows":
        parts.append(_("rows read as columns"))
    if options.header_row == 0:
        parts.append(_("no header"))
    elif options.header_row not in (None, 1):
        parts.append(_("header on line {line}").format(line=options.header_row))
    if options.separator:
        wording = _SEPARATORS.get(options.separator, N_("separated by “{separator}”"))
        parts.append(_(wording).format(separator=options.separator))
    if options.decimal:
        parts.append(_(_MARKS[options.decimal]))
    if options.dates:
        parts.append(_(_ORDERS[options.dates]))
    if options.encoding not in (None, "utf-8"):
        parts.append(str(options.encoding).upper())
    return " · ".join(parts)
