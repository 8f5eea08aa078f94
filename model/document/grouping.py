"""Which columns could divide the rows into groups with a fit each."""

from collections.abc import Iterator

from model.document.document import Document
from model.document.spec import ModelSpec
from model.meaning.evidence import distinct_labels, top_rows
from model.table import Column
from model.table.roles import Role

FEWEST_ROWS = 3
"""A column is offered for grouping only if its groups average at least this many rows."""
_DIVIDING = Role.NONE, Role.SERIES, Role.BATCH, Role.CONDITION


def may_divide(spec: ModelSpec, key: int) -> bool:
    """Whether column `key` may group the rows, which y and the only predictor may not."""
    return not (spec.y and key in spec.y.columns) and spec.predictors != (key,)


def dividing_columns(document: Document) -> Iterator[Column]:
    """The columns to offer for grouping: the one in use, and text columns with repeated labels."""
    table, spec = document.table, document.spec
    for column in table.columns:
        if column.key == spec.by or (
            column.is_text
            and column.role in _DIVIDING
            and may_divide(spec, column.key)
            and 1 < len(distinct_labels(table, column)) <= len(top_rows(table)) / FEWEST_ROWS
        ):
            yield column
