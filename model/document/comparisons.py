"""Comparisons of a column with a number or a date, as typed in filters and formulas."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime

from model.document.numbers import require_number
from model.formula import Expression, Node, tree
from model.formula.parser import OPERATOR_SPELLINGS
from model.parsing import parse_cell
from model.refusal import Refusal
from model.support.formatting import format_exact
from model.support.i18n import _
from model.table import Column, Table
from model.table.table import Bound

_SIGN = r"[<>]=?|[≤≥]"


def _not_a_date(column: Column) -> Refusal:
    message = _("“{name}” holds dates. Compare it with one, as in {name} > 2025-01-31.")
    return Refusal(message.format(name=column.name))


def _limit(
    column: Column, text: str, decimal: str | None = None, dates: str | None = None
) -> float:
    if column.is_text:
        message = _("“{name}” holds groups, which are neither greater nor less than a value.")
        raise Refusal(message.format(name=column.name))
    limit = require_number(text.strip(), decimal, dates, column)
    if column.origin and not isinstance(parse_cell(text.strip(), decimal, dates), datetime):
        raise _not_a_date(column)
    return limit


def bound_of(column: Column, sign: str, text: str, decimal: str | None, dates: str | None) -> Bound:
    """The row filter `column sign text`, such as age >= 18, with `text` a number or a date."""
    return Bound(column.key, sign, column.exact(_limit(column, text, decimal, dates)))


def parse_bound(table: Table, text: str, decimal: str | None, dates: str | None) -> Bound | None:
    """Parse a row filter such as `age>=18`; None unless <, ≤, > or ≥ follows a column's name."""
    for match in re.finditer(_SIGN, text):
        if column := table.find(text[: match.start()]):
            sign = OPERATOR_SPELLINGS.get(match[0], match[0])
            return bound_of(column, sign, text[match.end() :], decimal, dates)
    return None


def with_dates_as_days(table: Table, text: str) -> str:
    """Rewrite each compared date, as in `day > 2025-01-31`, as days since the column's origin."""
    for column in (column for column in table.columns if column.origin):

        def in_days(match: re.Match[str], column: Column = column) -> str:
            return f"{match[1]} {format_exact(_limit(column, match[2]))}"

        compared = rf"((?<!\w){re.escape(column.name)}\s*(?:{_SIGN}))(\s*\d[^()*]*)"
        text = re.sub(compared, in_days, text, flags=re.IGNORECASE)
    return text


def refuse_arithmetic_on_dates(table: Table, formula: Expression) -> None:
    """Refuse a comparison like `2025-01-31 < day`, whose date would be read as two subtractions."""
    for node in tree.walk([formula.root]):
        if node.operation in tree.COMPARISONS:
            left, right = node.operands
            is_date = isinstance(right.symbol, int) and table.column(right.symbol).origin
            if is_date and not Expression(left).columns:
                raise _not_a_date(table.column(Expression(right).columns[0]))


def with_date_limits(
    table: Table, formula: Expression, limit: Callable[[Column, float], Node]
) -> Expression:
    """The formula with `limit(column, days)` in place of each date that a column is compared to."""

    def changed(node: Node, operands: list[Node]) -> Node:
        if node.operation in tree.COMPARISONS:
            key, days = operands[0].symbol, operands[1].number
            if isinstance(key, int) and days is not None and table.column(key).origin:
                operands = [operands[0], limit(table.column(key), days)]
        return tree.rebuilt(node, operands)

    return Expression(tree.fold(formula.root, changed))


def with_bounds(table: Table, bounds: Sequence[Bound]) -> Table:
    """The table with these bounds added. Each replaces its column's earlier bound on that side."""
    by_side = {(bound.key, bound.is_lower): bound for bound in (*table.bounds, *bounds)}
    return replace(table, bounds=tuple(by_side.values()))
