"""Classifies a study's storage conditions into tiers: long-term, intermediate, accelerated, stress
and control."""

from collections.abc import Sequence
from enum import StrEnum

from model.meaning.storage import Condition, Storage

WARMEST_LONG_TERM, _WARMEST_ACCELERATED, _COLDEST_INTERMEDIATE = 32, 42, 28
"""The conditions of ICH Q1A, 30 °C and 40 °C, with their tolerance of 2 °C."""


class Tier(StrEnum):
    LONG_TERM = "long_term"
    INTERMEDIATE = "intermediate"
    ACCELERATED = "accelerated"
    STRESS = "stress"
    """Harsher than accelerated, in a study that also has an accelerated condition."""
    CONTROL = "control"
    """Colder than the product is stored."""


def _long_term(conditions: Sequence[Condition], storage: Storage | None) -> Condition:
    """The long-term condition. Preferred, in order: one that matches the declared storage, one that
    is called long-term, the coldest."""
    possible = [
        condition
        for condition in conditions
        if condition.warmth <= WARMEST_LONG_TERM
        and not condition.is_called("accelerated", "intermediate")
    ]
    return min(
        possible,
        key=lambda c: (
            not (storage and c.storage is storage),
            not c.is_called("long_term"),
            c.warmth,
        ),
        default=Condition(),
    )


def tier_of(condition: Condition, conditions: Sequence[Condition], storage: Storage | None) -> Tier:
    """The tier of `condition` among the study's `conditions`. A condition whose name gives no clue
    is long-term."""
    base, warmth = _long_term(conditions, storage), condition.warmth
    own, kept = condition.storage or Storage.ROOM, base.storage or Storage.ROOM
    if condition.is_called("accelerated"):
        return Tier.ACCELERATED
    if warmth > WARMEST_LONG_TERM:
        least = WARMEST_LONG_TERM if kept is Storage.ROOM else max(base.warmth, 15)
        most = _WARMEST_ACCELERATED if kept is Storage.ROOM else WARMEST_LONG_TERM
        has_milder = any(least < other.warmth <= most for other in conditions)
        return Tier.STRESS if warmth > most and has_milder else Tier.ACCELERATED
    if condition.is_called("intermediate"):
        return Tier.INTERMEDIATE
    if condition.is_called("long_term") or condition.storage is None:
        return Tier.LONG_TERM
    if own is not kept:
        return Tier.ACCELERATED if warmth > base.warmth else Tier.CONTROL
    return Tier.INTERMEDIATE if base.warmth < _COLDEST_INTERMEDIATE <= warmth else Tier.LONG_TERM
