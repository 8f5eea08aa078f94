"""Replace data: apply a document's set-up to the table of another file.

The new columns take the keys of the old ones that they match, so whatever refers to a column,
such as a formula, a filter or a limit, carries over as it is.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from model.document import shaping
from model.document.columns import with_choices_of
from model.document.document import Document
from model.document.per_response import PerResponse
from model.document.plate_map import with_maps_of
from model.document.questions import Question
from model.document.source import Source
from model.document.terms import Term
from model.formula import tree
from model.meaning.evidence import distinct_labels
from model.meaning.families import side_by_side
from model.meaning.questions import Answer, OpenQuestion, Setting, Unsettled
from model.meaning.times import time_unit
from model.refusal import Refusal
from model.support.i18n import _
from model.table import Column, Table
from model.table.column import DAY, label_key, name_key, spellings_of
from model.table.roles import Role
from model.table.table import Filter

MOST_ANSWER_BUTTONS = 40


@dataclass(frozen=True)
class Matches:
    """The user's answers on how a new file's columns and labels correspond to the old file's."""

    columns: Mapping[str, str | None] = field(default_factory=dict)
    """Maps an old column's `name_key` to the new column's name, or to None to drop it."""
    filters: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    """The labels that each filter accepts, by the old column's key; empty accepts all rows."""
    stack_more: bool | None = None
    """Whether to also stack new columns that resemble the stacked ones; None until answered."""

    def with_column(self, old: str, new: str | None) -> Matches:
        return replace(self, columns={**self.columns, name_key(old): new})

    def with_filter(self, key: int, labels: Sequence[str]) -> Matches:
        return replace(self, filters={**self.filters, key: tuple(labels)})


def _ask(message: str, answers: Sequence[Answer[Matches]]) -> Unsettled[Matches]:
    return Unsettled(OpenQuestion(message, answers))


def _match(label: str, old: str, new: str | None) -> Answer[Matches]:
    change = partial(Matches.with_column, old=old, new=new)
    return Answer(label, change, Setting("match", (f"{old}={new or ''}",)))


def _use_rows(label: str, column: Column, labels: Sequence[str]) -> Answer[Matches]:
    setting = Setting("where", tuple(f"{column.name}={label}" for label in labels))
    change = partial(Matches.with_filter, key=column.key, labels=labels)
    return Answer(label, change, setting if labels else None)


def _limits_only(questions: tuple[Question, ...]) -> tuple[Question, ...]:
    return tuple(question for question in questions if question.mean_response)


def without_data(document: Document) -> Document:
    """The document without the settings tied to its data: samples, split, pin, source and reasons.
    The caller replaces the table."""
    asked = ((y, _limits_only(kept)) for y, kept in document.questions_of_other_ys.entries)
    return replace(
        document,
        questions=_limits_only(document.questions),
        split=None,
        pin=None,
        source=None,
        reasons=(),
        questions_of_other_ys=PerResponse(tuple((y, kept) for y, kept in asked if kept)),
        jobs=tuple(job.without_data() for job in document.jobs),
    )


def needed_columns(document: Document) -> list[Column]:
    """The columns that the model, the filters, the jobs or another setting depend on."""
    bare = replace(
        without_data(document), jobs=(), questions_of_other_ys=PerResponse(), held=(), shown=None
    )
    needed = {wanted.key for wanted in bare.table.filtering}
    needed.update(key for job in document.jobs for key in job.needed_columns(bare.table))
    return [
        column
        for column in bare.table.columns
        if column.key in needed or bare.without_columns({column.key}).with_table(bare.table) != bare
    ]


def _named(table: Table, name: str, matches: Matches) -> Column | None:
    if (chosen := matches.columns.get(name_key(name), name)) is None:
        return None
    if chosen != name and not table.find(chosen):
        message = _("The new file has no column “{name}”. It has {names}.")
        names = shaping.quoted([column.name for column in table.columns])
        raise Refusal(message.format(name=chosen, names=names))
    return table.find(chosen)


def _other_unit(old: Column, new: Column) -> bool:
    return bool(old.unit and new.unit) and label_key(old.unit) != label_key(new.unit)


def _ask_for(name: str, spare: Sequence[Column], optional: bool) -> Refusal:
    answers = [_match(column.name, name, column.name) for column in spare[:MOST_ANSWER_BUTTONS]]
    if optional:
        answers.append(_match(_("Do without it"), name, None))
    if not answers:
        message = _("The new file has no column “{name}”, and none to take its place.")
        return Refusal(message.format(name=name))
    question = _("The new file has no column “{name}”. Which one takes its place?")
    return _ask(question.format(name=name), answers)


def match_columns(
    needed: Sequence[Column], table: Table, matches: Matches, essential: Sequence[int]
) -> dict[int, Column]:
    """Map the key of each `needed` column to its match in `table`, asking where there is none. The
    user may drop only columns that are not `essential`."""
    found = {old.key: new for old in needed if (new := _named(table, old.name, matches))}
    for old in needed:
        new, optional = found.get(old.key), old.key not in essential
        if new is None and not (optional and name_key(old.name) in matches.columns):
            spare = [c for c in table.columns if c not in found.values()]
            alike = [c for c in spare if optional or old.is_text or old.rule or c.holds_numbers]
            raise _ask_for(old.name, alike, optional)
        if new and _other_unit(old, new) and name_key(old.name) not in matches.columns:
            question = _("“{name}” was in {old}, but the new file has it in {new}.")
            raise _ask(
                question.format(name=old.name, old=old.unit, new=new.unit),
                [_match(_("Use the numbers as they are"), old.name, new.name)],
            )
    if len(set(found.values())) < len(found):
        raise Refusal(_("One column of the new file cannot take the place of two."))
    return found


def _parts(table: Table, names: Sequence[str], matches: Matches) -> list[Column]:
    """The new file's columns to stack, asking whether to add new replicates or time points."""
    named = [Column(index, name) for index, name in enumerate(names)]
    parts = list(match_columns(named, table, matches, ()).values())
    family = side_by_side(table)
    more = [column for column in family if column not in parts]
    if not more or len(more) == len(family) or matches.stack_more is False:
        return parts
    if matches.stack_more:
        return [column for column in table.columns if column in parts or column in more]
    question = _("The new file also has {names}. Stack them with the others?")
    ways = (_("Stack them"), True, "yes"), (_("Do without them"), False, "no")
    raise _ask(
        question.format(names=shaping.quoted([column.name for column in more])),
        [
            Answer(label, partial(replace, stack_more=wanted), Setting("stack-new", (word,)))
            for label, wanted, word in ways
        ],
    )


def _stacked_alike(
    old: Table, table: Table, source: Source | None, matches: Matches
) -> tuple[Table, Source | None]:
    for names in old.stacked_from:
        parts = [part.key for part in _parts(table, names, matches)]
        stacked = shaping.stacked(Document(table=table, source=source), parts)
        table, source = stacked.table, stacked.source
    # Series and value are the newest untyped columns. Keep any names that the user gave them.
    if old.stacked_from:
        newest = max((column.key for column in old.columns if not column.typed), default=-1)
        made = dict(zip((newest - 1, newest), table.columns[-2:], strict=True))
        renamed = (c for c in old.columns if c.key in made and not table.find(c.name))
        table = table.with_columns(replace(made[c.key], name=c.name) for c in renamed)
    return table, source


def _was_filled_down(table: Table, column: Column) -> bool:
    """Whether every blank in the loaded column was filled from above, as under merged cells."""
    if not len(column.changed_ids()):
        return False
    ids = np.arange(table.id_count)[~(table.added.holds(slice(0, table.id_count)))]
    loaded, now = column.as_loaded.labels(ids), column.labels(ids)
    gaps = np.flatnonzero(loaded[1:] == "") + 1
    return len(gaps) > 1 and bool(np.all((now[gaps] == now[gaps - 1]) & (now[gaps] != "")))


def _in_place_of(old: Column, new: Column, table: Table) -> Column:
    """The `new` column with the key, role and text rule of `old`. If the name or unit has changed,
    the new file's time unit wins."""
    rule = old.rule
    if rule.times:
        renamed = name_key(old.name) != name_key(new.name) or _other_unit(old, new)
        own = time_unit(table, new)
        rule = replace(
            rule, time_unit=(own or rule.time_unit) if renamed else (rule.time_unit or own)
        )
    elif new.rule.times:
        rule = replace(new.rule, below_limit=rule.below_limit)
    if old.role is Role.NONE and not old.role_is_chosen:
        return replace(new, key=old.key, rule=rule)
    return replace(new, key=old.key, rule=rule, role=old.role, role_is_chosen=True)


def _values_in(table: Table, wanted: Filter) -> list[str]:
    """The filter's values as the new file spells them. Asks about any that it lacks."""
    column = table.column(wanted.key)
    labels = distinct_labels(table, column, len(table))
    left = spellings_of(wanted.labels, labels)
    if not (missing := [one for one in wanted.labels if not spellings_of([one], labels)]):
        return left
    others = [label for label in labels if label not in left]
    answers = [
        _use_rows(_("Use “{value}” instead").format(value=label), column, [*left, label])
        for label in others[:MOST_ANSWER_BUTTONS]
    ]
    if left:
        answers.append(_use_rows(_("Do without it"), column, left))
    answers.append(_use_rows(_("Use all rows"), column, ()))
    question = _("No row of the new file has {values} in “{name}”.")
    raise _ask(question.format(values=shaping.quoted(missing), name=column.name), answers)


def _filtered(table: Table, filters: Sequence[Filter], matches: Matches) -> Table:
    for wanted in filters:
        chosen = matches.filters.get(wanted.key)
        table = table.with_filter(
            wanted.key, _values_in(table, wanted) if chosen is None else chosen
        )
    if table.filters and table.filtered_out(slice(0, table.id_count)).all():
        listed = [f"{table.column(f.key).name} = {', '.join(f.labels)}" for f in table.filters]
        filtered = (table.column(wanted.key) for wanted in table.filters)
        raise _ask(
            _("No row of the new file has all of {values}.").format(values=shaping.quoted(listed)),
            [_use_rows(_("Any “{name}”").format(name=c.name), c, ()) for c in filtered],
        )
    return table


def _on_the_same_dates(document: Document, old: Table) -> Document:
    """Keep held values, the prediction's x and the dates in formulas on the same calendar dates.
    They are stored as days since the column's earliest date, which the new file changes."""

    def moved(key: int, days: float) -> float:
        before, now = old.column(key).origin, document.table.column(key).origin
        return days + (before - now) / DAY if before and now else days

    def dated(term: Term) -> Term:
        return term.with_date_limits(old, lambda column, days: tree.number(moved(column.key, days)))

    spec = document.spec
    spec = replace(spec, y=spec.y and dated(spec.y), xs=tuple(map(dated, spec.xs)))
    held = tuple((key, v if isinstance(v, str) else moved(key, v)) for key, v in document.held)
    at, key = document.predict_at, document.plotted
    return replace(
        document,
        spec=spec,
        held=held,
        predict_at=at if at is None or key is None else moved(key, at),
    )


def with_data(
    document: Document, table: Table, source: Source | None, matches: Matches
) -> Document:
    """Apply the document's set-up to a new `table`. Raises `Unsettled` if a column or a filter's
    label cannot be matched by name."""
    old, spec = document.table, document.spec
    table, source = _stacked_alike(old, *with_maps_of(document, table, source), matches)
    essential = (*spec.predictors, *(spec.y.columns if spec.y else ()))
    found = match_columns(needed_columns(document), table, matches, essential)
    for column in old.columns:
        if (new := _named(table, column.name, matches)) and new not in found.values():
            found.setdefault(column.key, new)
    matched = {new.key: _in_place_of(old.column(key), new, table) for key, new in found.items()}
    unused = max((column.key for column in old.columns), default=-1) + 1
    columns = {c.key: matched.get(c.key) or replace(c, key=unused + c.key) for c in table.columns}
    kept = without_data(document).without_columns({c.key for c in old.columns} - found.keys())
    filters, table = kept.table.filters, replace(table, bounds=kept.table.bounds)
    source = source and source.with_keys({key: column.key for key, column in columns.items()})
    kept = replace(kept, table=replace(table, columns=tuple(columns.values())), source=source)
    kept = with_choices_of(kept, [old.column(key) for key in found])
    responses = spec.y.columns if spec.y else ()
    labels = (old.column(key) for key in found if key not in responses)
    kept = shaping.filled_down(kept, [c.key for c in labels if _was_filled_down(old, c)])
    kept = kept.with_table(_filtered(kept.table, filters, matches))
    return _on_the_same_dates(kept, old)
