"""A separate shelf life for each storage condition of a table."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from model.document import shaping
from model.document.document import Document
from model.document.open_questions import ConditionsQuestion
from model.meaning.questions import Unsettled
from model.meaning.storage import Condition, condition_of
from model.refusal import Refusal
from model.stability.arrhenius import (
    Arrhenius,
    arrhenius,
    has_enough_temperatures,
    require_storage_temperature,
)
from model.stability.checks import keeping_conditions_apart
from model.stability.settings import StabilitySettings
from model.stability.shelf_life import ShelfLife, shelf_life
from model.stability.tiers import Tier, tier_of
from model.support.lazy import lazy

MOST_CONDITIONS = 24


class AtCondition(NamedTuple):
    """The shelf life at one storage condition, or the reason why there is none."""

    key: str
    """The name by which `StabilitySettings.condition` selects this condition."""
    condition: Condition
    outcome: ShelfLife | Refusal


@dataclass(frozen=True, eq=False)
class Stability:
    """The results of one attribute at every storage condition of the table."""

    document: Document
    conditions: tuple[AtCondition, ...]
    """The outcome at each condition, coldest first. If there is only one, it is never a refusal."""

    @property
    def results(self) -> list[ShelfLife]:
        return [at.outcome for at in self.conditions if isinstance(at.outcome, ShelfLife)]

    @property
    def questions(self) -> list[Unsettled[Document]]:
        return [at.outcome for at in self.conditions if isinstance(at.outcome, Unsettled)]

    @property
    def refusals(self) -> list[str]:
        refused = (at for at in self.conditions if isinstance(at.outcome, Refusal))
        return [f"{at.condition.name}: {at.outcome}" for at in refused]

    def tier(self, at: AtCondition) -> Tier:
        """Whether the condition is long-term, intermediate, accelerated and so on."""
        if isinstance(at.outcome, ShelfLife):
            return at.outcome.extrapolation.tier
        conditions = [each.condition for each in self.conditions]
        return tier_of(at.condition, conditions, StabilitySettings.of(self.document).storage)

    @property
    def long_term(self) -> ShelfLife | None:
        """The result at the long-term condition, which gives the shelf life. Among several such
        conditions, the one observed longest wins, and then the one with the shortest shelf life."""
        found = (result for result in self.results if result.extrapolation.tier is Tier.LONG_TERM)
        return max(found, key=lambda r: (r.last_times.max(), -r.support.time), default=None)

    @property
    def chosen(self) -> AtCondition:
        """The condition to show in detail: the user's choice, else the long-term one."""

        def claim(at: AtCondition) -> tuple[bool, ...]:
            return (
                at.key == StabilitySettings.of(self.document).condition,
                self.tier(at) is Tier.LONG_TERM,
                isinstance(at.outcome, Unsettled),
                at.outcome is self.long_term,
            )

        return max(self.conditions, key=claim)

    @lazy
    def arrhenius(self) -> Arrhenius | Refusal | None:
        """The Arrhenius prediction; None with under three temperatures or an open question."""
        if self.questions or not has_enough_temperatures(self.results):
            return None
        try:
            return arrhenius(self.results, StabilitySettings.of(self.document).storage_temperature)
        except Refusal as refusal:
            return refusal


def with_storage_temperature(document: Document, celsius: float) -> Document:
    document = keeping_conditions_apart(document)
    celsius = require_storage_temperature(celsius)
    return StabilitySettings.update(document, storage_temperature=celsius)


def _at_each(document: Document, parts: tuple[Condition, ...]) -> Iterator[AtCondition]:
    """The outcome at each condition, splitting on one condition column at a time. `parts` holds
    what the earlier splits have fixed, such as the temperature."""
    known = Condition.joined(parts)
    try:
        result = shelf_life(document)
    except Refusal as refusal:
        asked = refusal.question if isinstance(refusal, Unsettled) else None
        choices = asked.conditions if isinstance(asked, ConditionsQuestion) else ()
        if 0 < len(choices) <= MOST_CONDITIONS:
            for wanted in choices:
                part = condition_of(document.table.column(wanted.key), wanted.labels)
                narrowed = shaping.only_where(document, wanted.key, wanted.labels)
                yield from _at_each(narrowed, (*parts, part))
        elif parts:
            yield AtCondition(known.name, known, refusal)
        else:
            raise
    else:
        yield AtCondition(known.name, result.study.condition, result)


def stability(document: Document) -> Stability:
    """The shelf life at each condition. A refusal that applies to the whole table is raised."""
    found = sorted(_at_each(document, ()), key=lambda at: at.condition.warmth)
    return Stability(document, tuple(found))
