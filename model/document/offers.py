"""Questions that a table raises, each with its answers one click away."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from model.document import roles, shaping, storage
from model.document.document import Document
from model.parsing.times import read_time
from model.refusal import Refusal
from model.support.i18n import _
from model.table import Column

MOST_CHOICES = 6


class Fix(NamedTuple):
    label: str
    change: Callable[[Document], Document]


class Offer(NamedTuple):
    message: str
    fixes: Sequence[Fix]
    options: str
    """How to settle it on the command line."""
    cell: tuple[int, int] | None = None
    """The row id and column key of a cell to correct."""


class Unsettled(Refusal):
    """There is no answer until the user has said what the table means."""

    def __init__(self, offer: Offer) -> None:
        super().__init__(offer.message)
        self.offer = offer


def row_choices(column: Column, groups: Sequence[tuple[str, ...]]) -> list[Fix]:
    return [
        Fix(
            _("Only {value}").format(value=labels[0] if len(labels) == 1 else f"{labels[0]}, …"),
            partial(shaping.only_where, key=column.key, labels=labels),
        )
        for labels in groups[:MOST_CHOICES]
    ]


def where_option(column: Column, labels: Sequence[str]) -> str:
    return " ".join(f'--where "{column.name}={label}"' for label in labels[:MOST_CHOICES])


def condition_offer(column: Column, groups: Sequence[tuple[str, ...]]) -> Offer:
    message = _("“{name}” holds several storage conditions ({values}), which must not be mixed.")
    return Offer(
        message.format(name=column.name, values=shaping.quoted([group[0] for group in groups])),
        row_choices(column, groups),
        _("Choose one with {option}.").format(option=where_option(column, groups[0])),
    )


def stack_fix(columns: Sequence[Column]) -> Fix:
    return Fix(_("Stack them"), partial(shaping.stacked, keys=[column.key for column in columns]))


def stack_option(columns: Sequence[Column]) -> str:
    names = (f'"{c.name}"' if " " in c.name else c.name for c in columns[: shaping.MOST_NAMED])
    return " ".join(("--stack", *names))


def stack_offer(document: Document) -> Offer | None:
    """Where y is one of several columns of the same quantity, or their mean."""
    table, spec = document.table, document.spec
    columns = roles.side_by_side(table, spec.predictors)
    used = [table.column(key) for key in (spec.y.columns if spec.y else ())]
    if not columns or not any(column in columns or roles.is_mean(column) for column in used):
        return None
    if all(read_time(column.name) for column in columns):
        message = _("The columns {names} look like time points across the top.")
    else:
        message = _("The columns {names} look like replicates or batches side by side.")
    return Offer(
        message.format(names=shaping.quoted([column.name for column in columns])),
        [stack_fix(columns)],
        _("Use them all with {option}, or choose one with --y.").format(
            option=stack_option(columns)
        ),
    )


def _mixed_conditions(document: Document) -> Offer | None:
    table, spec = document.table, document.spec
    if not any(roles.is_time(table.column(key)) for key in spec.predictors):
        return None
    chosen = {wanted.key for wanted in table.filters}
    for column in table.columns:
        if column.key not in (*spec.columns, *chosen):
            groups = storage.conditions(column, roles.distinct_labels(table, column))
            groups = [group for group in groups if not read_time(group[0]) or not column.is_text]
            if 1 < len(groups) <= MOST_CHOICES:
                return condition_offer(column, groups)
    return None


def evident_offer(document: Document) -> Offer | None:
    """What this table evidently needs before a fit of it means anything."""
    return stack_offer(document) or _mixed_conditions(document)
