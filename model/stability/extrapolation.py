"""Chooses the branch of ICH Q1E's decision tree that limits how far a shelf life may extend beyond
the data, from the storage and any significant change."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from model.meaning.storage import Storage, condition_named
from model.stability.settings import SignificantChange, StabilitySettings
from model.stability.significant_change import Change, OtherConditions, Series
from model.stability.study import Study
from model.stability.tiers import WARMEST_LONG_TERM, Tier, tier_of
from model.support.lazy import lazy


class Rule(StrEnum):
    """A branch of the decision tree: the storage, and where significant change was seen."""

    ROOM = "room"
    ROOM_INTERMEDIATE_HOLDS = "room_intermediate_holds"
    ROOM_INTERMEDIATE_CHANGES = "room_intermediate_changes"
    ROOM_NO_INTERMEDIATE = "room_no_intermediate"
    REFRIGERATOR = "refrigerator"
    REFRIGERATOR_CHANGES = "refrigerator_changes"
    FREEZER = "freezer"
    NOT_LONG_TERM = "not_long_term"


@dataclass(frozen=True, eq=False)
class Extrapolation:
    """The decision tree applied to a study at one storage condition."""

    study: Study

    @property
    def settings(self) -> StabilitySettings:
        return StabilitySettings.of(self.study.document)

    @lazy
    def _others(self) -> OtherConditions:
        return OtherConditions(self.study)

    def _tier_of(self, series: Series | None = None) -> Tier:
        own = self.study.condition
        conditions = [own, *(other.condition for other in self._others.series)]
        return tier_of(series.condition if series else own, conditions, self.settings.storage)

    @lazy
    def tier(self) -> Tier:
        """Whether the study's own condition is long-term, intermediate, accelerated and so on."""
        return self._tier_of()

    @lazy
    def storage(self) -> Storage | None:
        """Where the product is stored: room, refrigerator or freezer. None if nothing states it.

        If the user's declaration and the study's storage condition differ, the colder wins, since
        results from the cold show nothing about a warmer place.
        """
        stated = self.study.condition.storage
        stated = stated or condition_named(self.settings.stored_at, whole=True).storage
        if not stated and any(
            s.condition.storage is Storage.ROOM
            and s.condition.warmth < WARMEST_LONG_TERM
            and self._tier_of(s) is Tier.ACCELERATED
            for s in self.accelerated
        ):
            stated = Storage.REFRIGERATOR  # Only then is room temperature accelerated.
        return next((each for each in Storage if each in (stated, self.settings.storage)), None)

    @lazy
    def intermediate(self) -> list[Series]:
        return [s for s in self._others.series if self._tier_of(s) is Tier.INTERMEDIATE]

    @lazy
    def accelerated(self) -> list[Series]:
        """The series of results at the accelerated condition, or at a condition whose name says
        nothing of how harsh it is."""
        return [
            series
            for series in self._others.series
            if self._tier_of(series) is Tier.ACCELERATED or series.condition.tells_nothing
        ]

    @lazy
    def changes(self) -> list[Change]:
        """The results that show significant change, those at the intermediate condition first."""
        watched = self.intermediate + self.accelerated if self.tier is Tier.LONG_TERM else []
        return [change for series in watched for change in self._others.changes(series)]

    @property
    def change_in_table(self) -> SignificantChange:
        """The mildest condition at which the data show significant change."""
        if not self.changes:
            return SignificantChange.NONE
        if self._tier_of(self.changes[0].series) is Tier.INTERMEDIATE:
            return SignificantChange.INTERMEDIATE
        return SignificantChange.ACCELERATED

    @property
    def change(self) -> SignificantChange:
        """The mildest condition with significant change: as declared, or else as in the data."""
        return self.settings.significant_change or self.change_in_table

    @lazy
    def rule(self) -> Rule:
        unchanged = self.change is SignificantChange.NONE
        if self.tier is not Tier.LONG_TERM:
            return Rule.NOT_LONG_TERM
        if self.storage is Storage.FREEZER:
            return Rule.FREEZER
        if self.storage is Storage.REFRIGERATOR:
            return Rule.REFRIGERATOR if unchanged else Rule.REFRIGERATOR_CHANGES
        if unchanged:
            return Rule.ROOM
        if self.change is SignificantChange.INTERMEDIATE:
            return Rule.ROOM_INTERMEDIATE_CHANGES
        holds = self.settings.significant_change or all(
            any(self._others.follows_up(series, change) for series in self.intermediate)
            for change in self.changes
        )
        return Rule.ROOM_INTERMEDIATE_HOLDS if holds else Rule.ROOM_NO_INTERMEDIATE
