"""What a document holds for a stability study. Its time and response are the model's x and y."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np

from model.document.document import Document
from model.document.job_settings import JobSettings
from model.document.per_response import PerResponse, response_key
from model.document.terms import Term
from model.meaning.storage import Storage
from model.support.arrays import Floats, Mask
from model.support.decimal_mark import listed
from model.support.formatting import format_in_full
from model.table import Table
from model.table.roles import Role


@dataclass(frozen=True)
class Limits:
    """The specification limits of one response. False if neither is given."""

    lower: float | None = None
    upper: float | None = None

    @property
    def given(self) -> list[float]:
        return [limit for limit in (self.lower, self.upper) if limit is not None]

    @property
    def swapped(self) -> Limits:
        return Limits(self.upper, self.lower)

    def __bool__(self) -> bool:
        return bool(self.given)

    def exclude(self, results: Floats) -> Mask:
        """Which results are out of specification."""
        below = results < (-np.inf if self.lower is None else self.lower)
        return below | (results > (np.inf if self.upper is None else self.upper))


def limits_text(limits: Limits) -> str:
    signs = ("≥", limits.lower), ("≤", limits.upper)
    return listed(f"{sign} {format_in_full(limit)}" for sign, limit in signs if limit is not None)


class SignificantChange(StrEnum):
    """The mildest condition that showed significant change. The values are saved in projects."""

    NONE = "none"
    ACCELERATED = "accelerated"
    INTERMEDIATE = "intermediate"


@dataclass(frozen=True)
class StabilitySettings(JobSettings):
    name = "stability"

    limits: PerResponse[Limits] = field(default_factory=PerResponse)
    condition: str | None = None
    """The name of the storage condition shown in detail, or "" for the default. None until the user
    asks for a result at each condition."""
    storage_temperature: float = 25.0
    """The temperature, in °C, for which the Arrhenius estimate predicts."""
    stored_at: str = ""
    """The storage condition in the user's words, for a table that names none."""
    storage: Storage | None = None
    """Where the product is stored; None to infer it from the storage conditions."""
    significant_change: SignificantChange | None = None
    """The significant change that the user declares; None to look for it in the table."""
    attributes: tuple[Term, ...] = ()
    """The responses that are judged together with y. Any other response's limits are kept
    unused."""

    def keeping_columns(self, keys: Set[int]) -> StabilitySettings:
        attributes = tuple(y for y in self.attributes if keys >= set(y.columns))
        return replace(self, limits=self.limits.keeping_columns(keys), attributes=attributes)

    def without_data(self) -> StabilitySettings:
        return replace(self, stored_at="", significant_change=None)

    def following_y(self, earlier: Term | None, y: Term | None) -> StabilitySettings:
        attributes = tuple(y if y and y.columns == a.columns else a for a in self.attributes)
        return replace(self, limits=self.limits.following_y(earlier, y), attributes=attributes)

    def needed_columns(self, table: Table) -> Set[int]:
        batches = {column.key for column in table.columns if column.role is Role.BATCH}
        return batches.union(*(y.columns for y in self.attributes))


def is_evident(table: Table) -> bool:
    """Whether the table is a stability study: it has times, and batches or storage conditions."""
    roles = {column.role for column in table.columns}
    return Role.TIME in roles and not roles.isdisjoint((Role.BATCH, Role.CONDITION))


def attributes_of(document: Document) -> list[Term]:
    """The responses that the study judges. The model's y is always among them."""
    listed = *StabilitySettings.of(document).attributes, document.spec.y
    return [*{response_key(y): y for y in listed if y}.values()]


def limits_of(document: Document) -> Limits:
    """The limits of the model's present y."""
    return StabilitySettings.of(document).limits.get(document.spec.y, Limits())


def with_limits(document: Document, limits: Limits) -> Document:
    """The document with these limits for the model's present y."""
    settings = StabilitySettings.of(document)
    return StabilitySettings.update(
        document,
        limits=settings.limits.with_value(document.spec.y, limits),
        attributes=settings.attributes and tuple(attributes_of(document)),
    )
