"""Parses typed settings and options that must be numbers."""

import math

from model.parsing import cell_doubt, parse_cell
from model.refusal import Refusal
from model.support.i18n import _
from model.table import Column


def require_number(
    text: str, decimal: str | None = None, dates: str | None = None, column: Column | None = None
) -> float:
    """Parse `text` as a number, or refuse. For a `column` of dates, parse a date and return the
    days since the column's origin."""
    column = column or Column(-1, "")
    number = column.number_of(parse_cell(text, decimal, dates))
    if math.isnan(number):
        wrong = _("“{text}” is not a date.") if column.origin else _("“{text}” is not a number.")
        raise Refusal(cell_doubt(text) or wrong.format(text=text))
    return number


def parse_readings(text: str, decimal: str | None = None) -> tuple[float, ...]:
    """Parse numbers separated by spaces or semicolons. A comma may be a decimal mark."""
    words = text.replace(";", " ").replace(" %", "%").split()
    return tuple(require_number(word.removesuffix(","), decimal) for word in words)
