"""How the user wants the main plot to look, on screen and on paper."""

from __future__ import annotations

from dataclasses import dataclass, replace

from model.refusal import Refusal
from model.support.i18n import _

MILLIMETRES = 40, 500
"""The least and the greatest width or height of an exported picture."""
DOTS_PER_INCH = 72, 1200
MOST_PIXELS = 60_000_000
MM_PER_INCH = 25.4


@dataclass(frozen=True)
class AxisSetup:
    name: str
    """The name of the column or formula that this setup applies to, on any axis, in any file."""
    title: str = ""
    logarithmic: bool | None = None
    """Whether the scale is logarithmic; None uses the default of the kind of model."""


@dataclass(frozen=True)
class PictureSize:
    width: int = 160
    height: int = 100
    """The height in millimetres, the unit of `width` too."""
    dpi: int = 300

    def __post_init__(self) -> None:
        sides = all(MILLIMETRES[0] <= side <= MILLIMETRES[1] for side in (self.width, self.height))
        width, height = self.pixels(self.dpi)
        if not (sides and DOTS_PER_INCH[0] <= self.dpi <= DOTS_PER_INCH[1]):
            raise Refusal(_("A picture is 40 to 500 mm each way, at 72 to 1,200 dots per inch."))
        if width * height > MOST_PIXELS:
            raise Refusal(_("That is over 60 million pixels. Lower the size or the resolution."))

    def pixels(self, dpi: float) -> tuple[int, int]:
        return round(self.width * dpi / MM_PER_INCH), round(self.height * dpi / MM_PER_INCH)


@dataclass(frozen=True)
class FigureSetup:
    title: str = ""
    axes: tuple[AxisSetup, ...] = ()
    means: bool = False
    """Whether rows with the same x are drawn as their mean ± SD."""
    size: PictureSize = PictureSize()

    def axis(self, name: str) -> AxisSetup:
        return next((axis for axis in self.axes if axis.name == name), AxisSetup(name))

    def with_axis(self, axis: AxisSetup) -> FigureSetup:
        if axis == self.axis(axis.name):
            return self
        return replace(self, axes=(*(a for a in self.axes if a.name != axis.name), axis))
