"""Reads the row weights that a user types."""

from model.document.spec import RowWeights
from model.formula import Expression, parse, tree
from model.refusal import Refusal
from model.stats.factor import SQUARABLE
from model.support.i18n import _
from model.table import Table, name_key
from model.table.roles import Role

_CHOSEN = {"x": -1, "y": -2}
"""Keys that no column has, under which the parser reads the chosen x and y."""


def parse_weights(table: Table, text: str) -> RowWeights:
    """Parse a column's name, or a formula of columns in which x and y stand for the model's."""
    if column := table.find(text):
        if column.role is Role.ERROR:
            message = _(
                "“{name}” holds errors: as weights, they would make the worst points count most. "
                "Use them as known errors, under Options or with --sigma."
            )
            raise Refusal(message.format(name=column.name))
        return column.key
    if name_key(text).replace(" ", "") == "1/x2":
        return "1/x^2"
    others = {column.name: column.key for column in table.columns if column.name not in _CHOSEN}
    formula = parse(text, _CHOSEN | others)
    if not formula.columns:
        raise Refusal(_("Weights need a column, or a formula such as 1/y^2."))
    chosen = {key: Expression(tree.symbol(name)) for name, key in _CHOSEN.items()}
    return formula.substituted(chosen).stored()


def weight_of_error(sigma: float) -> float:
    if not SQUARABLE[0] < sigma < SQUARABLE[1]:
        raise Refusal(_("A known error must be above zero."))
    return sigma**-2
