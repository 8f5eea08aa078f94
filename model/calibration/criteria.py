"""What a calibration must meet to be accepted."""

from dataclasses import dataclass, replace

from model.refusal import Refusal
from model.support.i18n import N_, _


@dataclass(frozen=True)
class Criteria:
    """Acceptance criteria.

    `within`, `at_lowest` and `at_highest` are the allowed deviations, as fractions of the nominal
    x, at the middle, lowest and highest levels. A level passes if half of its standards do.
    """

    name: str
    """A key of `TITLES`."""
    within: float
    at_lowest: float
    at_highest: float
    share: float = 0.75
    """The fraction of the standards that must pass."""
    levels: int = 6
    """The number of levels that must pass."""
    rsd: float | None = None
    """The largest relative standard deviation with which a level passes; None for no limit."""

    def __post_init__(self) -> None:
        if self.name not in TITLES:
            message = _("“{name}” is not one of {choices}")
            raise Refusal(message.format(name=self.name, choices=", ".join(TITLES)))
        shares = self.within, self.at_lowest, self.at_highest, self.share, self.rsd
        if not all(share is None or 0 < share <= 1 for share in shares):
            raise Refusal(_("Give a percentage above 0, and at most 100."))
        if self.levels < 1:
            raise Refusal(_("The number of levels is a whole number, 1 or more."))

    def with_limit(self, field: str, number: float | None) -> "Criteria":
        """These criteria with one field changed, and renamed as the lab's own. `number` is in per
        cent, except for `levels`."""
        own = replace(self, name=OWN)
        if field == "rsd":
            return replace(own, rsd=None if number is None else number / 100)
        if number is None:
            raise Refusal(_("Type a number."))
        if field == "levels":
            return replace(own, levels=int(number) if number.is_integer() else 0)
        changed = {field: number / 100}
        if field == "within":  # An end that had no limit of its own follows.
            ends = (end for end in ("at_lowest", "at_highest") if getattr(self, end) == self.within)
            changed |= dict.fromkeys(ends, number / 100)
        return replace(own, **changed)  # type: ignore[arg-type]


OWN = "own"
"""The name of criteria whose limits the lab set itself."""
TITLES = {
    "chromatography": N_("ICH M10, chromatography"),
    "ligand": N_("ICH M10, ligand binding"),
    OWN: N_("The lab’s own limits"),
}
PRESETS = {
    "chromatography": Criteria("chromatography", 0.15, 0.2, 0.15),
    "ligand": Criteria("ligand", 0.2, 0.25, 0.25),
}
