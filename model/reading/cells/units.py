"""Recognises units of measurement, and the exact factors that convert them, as mg to g."""

import re
from fractions import Fraction
from typing import NamedTuple

from model.reading.cells import words

_PREFIXES = {"G": 9, "M": 6, "k": 3, "": 0, "d": -1, "c": -2, "m": -3, "n": -9, "p": -12, "f": -15}
_PREFIXES |= dict.fromkeys(("µ", "μ", "u", "mc"), -6)
_OTHERS = {
    r"sec(ond)?s?|giây": ("s", Fraction(1)),
    r"min(ute)?s?|phút": ("s", Fraction(60)),
    r"h|h(ou)?rs?|giờ": ("s", Fraction(3600)),
    r"d|days?|ngày": ("s", Fraction(86_400)),
    r"w(ee)?ks?|tuần": ("s", Fraction(604_800)),
    r"mo(nth)?s?|tháng": ("month", Fraction(1)),
    r"y(ea)?rs?|năm": ("month", Fraction(12)),
    r"grams?": ("g", Fraction(1)),
    r"nghìn|ngàn": ("triệu", Fraction(1, 1000)),
    r"tỷ|tỉ": ("triệu", Fraction(1000)),
    r"ppm": ("ppm", Fraction(1)),
    r"ppb": ("ppm", Fraction(1, 1000)),
}


class Size(NamedTuple):
    """A unit's size: `factor` times the base unit that `dimension` names, as a ppb is 0.001 ppm."""

    dimension: str
    factor: Fraction


def size_of(unit: str) -> Size:
    """The unit's dimension and scale. A unit that is not known is a dimension of its own."""
    dimension, factor = "", Fraction(1)
    for gap, part in re.findall(r"([/·]?)([^/·]+)", unit):
        size = _size_of_part(part)
        dimension += gap + size.dimension
        factor = factor / size.factor if gap == "/" else factor * size.factor
    return Size(dimension, factor)


def _size_of_part(unit: str) -> Size:
    if match := re.fullmatch(words.PREFIXED_UNIT, unit):
        power = {"": 1, "2": 2, "²": 2}.get(match["power"], 3)
        base = "L" if match["base"] == "l" else match["base"]
        return Size("·".join([base] * power), Fraction(10) ** (_PREFIXES[match["prefix"]] * power))
    known = (size for name, size in _OTHERS.items() if re.fullmatch(name, unit.casefold()))
    return Size(*next(known, (unit.casefold().removesuffix("s"), Fraction(1))))


def unit_of_name(name: str) -> str:
    """The unit in a name such as “Conc (µg/mL)”, “Time, h” or “Minutes”; empty if it has none."""
    last = re.split(r"[(\[,_ ]", name.rstrip(")] "))[-1]
    return last if (last != name or len(name) > 3) and words.is_unit(last) else ""
