"""Notes on how the table was filtered and stacked, and how results such as “<0.05” count."""

import numpy as np

from model.document.shaping import quoted
from model.formula.writing import TYPESET_COMPARISONS
from model.support.arrays import Ints
from model.support.decimal_mark import with_mark
from model.support.formatting import short_list
from model.support.i18n import N_, _
from model.table import Table
from model.table.text_rule import BelowLimit

MOST_ROWS_NAMED = 30
BELOW_LIMIT_CHOICES = {
    BelowLimit.OMIT: N_("left out"),
    BelowLimit.LIMIT: N_("the limit"),
    BelowLimit.HALF: N_("half the limit"),
    BelowLimit.ZERO: N_("zero"),
}


def row_list(numbers: Ints) -> str:
    return short_list(np.sort(numbers), MOST_ROWS_NAMED)


def filter_notes(table: Table) -> list[str]:
    bounds = [
        _("Only rows where {name} {sign} {limit}.").format(
            name=table.column(bound.key).name,
            sign=TYPESET_COMPARISONS.get(bound.sign, bound.sign),
            limit=with_mark(bound.limit),
        )
        for bound in table.bounds
    ]
    return [
        _("Only rows where {name} is {values}.").format(
            name=table.column(wanted.key).name, values=quoted(wanted.labels)
        )
        for wanted in table.filters
    ] + bounds


def shape_notes(table: Table) -> list[str]:
    """Notes on the table's filters, its stacked columns, and its results below a limit."""
    notes = [
        _("Stacked from the columns {names}.").format(names=quoted(names))
        for names in table.stacked_from
    ]
    for column in table.columns:
        if column.rule.below_limit is not BelowLimit.OMIT:
            text = _("In “{name}”, a result below a limit counts as {treatment}.")
            treatment = _(BELOW_LIMIT_CHOICES[column.rule.below_limit])
            notes.append(text.format(name=column.name, treatment=treatment))
    return filter_notes(table) + notes
