"""Recognises storage conditions, such as 25 °C/60 % RH, which a shelf life must never mix."""

import re
from collections import defaultdict
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from model.meaning.times import names_time
from model.meaning.vocabulary import is_just, pattern, plain, says
from model.support.lazy import lazy_pattern
from model.table import Column, name_key
from model.table.roles import Role

_USUAL = r"-15|-18|-20|-60|-70|-80|4|5|2-8|15|25|30|35|37|40|45|50|55|60|65|70|75|80|90"
_TEMPERATURE = lazy_pattern(
    r"(?<![\d.])(?P<signed>(?:(?<!\w)-)?\d+(?:[-.]\d+)?)(?: ?°? ?c? ?(?:±|\+/?-) ?\d)?"
    r" ?(?:°|(?:o|(?<=\d\d)0)c\b|deg|độ)"
    rf"|(?<![^\W_])(?P<bare>{_USUAL})(?: ?c(?![a-z])|/(?:[2-7][05])(?![\d/]))"
)
_HUMIDITY = lazy_pattern(r"(\d+) ?%? ?(?:(?:±|\+/?-) ?\d+ ?)?% ?rh|(\d+) ?rh|/ ?(\d\d)\b")
_COLDEST_ROOM = 15
ZERO_CELSIUS = 273.15
_TOLERANCE = 4.5
"""The widest spread, in °C, of readings at one set point, which may be off by ±2 °C."""


def names_storage(column: Column) -> bool:
    """Whether the column's name or unit says that it holds storage conditions."""
    name = column.name
    named = (says(name, "condition") or is_just(name, "celsius")) and not names_time(name)
    # A numeric column headed 25°C/60%RH holds results, not conditions.
    results = condition_in(name) and not column.is_text
    return bool((named and not results) or re.fullmatch(r"[°º˚o]? ?C|% ?RH", column.unit))


def condition_in(label: str) -> str | None:
    """The label's storage condition in canonical form, such as "25/60"; None if it names none."""
    text = name_key(label.replace("º", "°").replace("˚", "°")).translate(str.maketrans("−–", "--"))
    text = re.sub(r"\b(?:minus|âm) ?(?=\d)", "-", re.sub(r"\b2 (?:to|đến) 8", "2-8", text))
    if found := _TEMPERATURE.search(text):
        humidity = _HUMIDITY.search(text, found.start())
        share = f"/{next(filter(None, humidity.groups()))}" if humidity else ""
        return (found["signed"] or found["bare"]) + share
    if is_just(label, "condition_label_alone"):
        return plain(label)
    return found[0] if (found := pattern("condition_label").search(plain(label))) else None


def without_condition(label: str) -> str:
    """The label without its storage condition, so that “Lot 1 25°C” equals “Lot 1 40°C”."""
    rest = plain(_TEMPERATURE.sub("", _HUMIDITY.sub("", name_key(label))))
    return pattern("condition_label").sub("", rest).strip()


def name_batches_too(column: Column, labels: Sequence[str]) -> bool:
    """Whether the labels name batches as well as conditions, as “A 25 °C” and “B 25 °C” do."""
    return not names_storage(column) and len(set(map(without_condition, labels))) > 1


def are_conditions(labels: Sequence[str]) -> bool:
    """Whether at least half of these labels spell a storage condition out."""
    some = labels[:100]
    return 2 * sum(condition_in(label) is not None for label in some) >= len(some) > 0


def conditions(column: Column, labels: Sequence[str]) -> list[tuple[str, ...]]:
    """The column's `labels`, grouped by storage condition; empty if it holds no conditions.

    Labels such as “Lot 1 25 °C” count whatever the column's role, unless it was proposed as a note:
    there RT may be an analyst's initials.
    """
    declared = column.role is Role.CONDITION
    if not column.is_text:
        return by_set_point(labels) if declared and column.origin is None else []
    is_note = column.role is Role.NOTE and not column.role_is_chosen
    if not (declared or (are_conditions(labels) and not is_note)):
        return []
    if all(map(is_number, labels)):
        return by_set_point(labels)
    groups: dict[str, list[str]] = defaultdict(list)
    for label in labels:
        groups[condition_in(label) or name_key(label)].append(label)
    return list(map(tuple, groups.values()))


class Storage(StrEnum):
    """A kind of storage, coldest first. The values are saved, and are vocabulary concepts too."""

    FREEZER = "freezer"
    REFRIGERATOR = "refrigerator"
    ROOM = "room"


class Condition(NamedTuple):
    name: str = ""
    """The condition as it is shown; empty if the table names none."""
    celsius: float | None = None

    def is_called(self, *concepts: str) -> bool:
        return says(self.name, *concepts)

    @property
    def storage(self) -> Storage | None:
        """The kind of storage, by the temperature or else by the name. “Frozen, 20 °C” is taken to
        have lost its minus sign."""
        named = next((each for each in Storage if self.is_called(each)), None)
        if self.celsius is None or (named is Storage.FREEZER and self.celsius == 20):
            return named
        if self.celsius < 0:
            return Storage.FREEZER
        return Storage.REFRIGERATOR if self.celsius < _COLDEST_ROOM else Storage.ROOM

    @property
    def warmth(self) -> float:
        """The temperature in °C: as stated, or else as is usual for a condition of this name."""
        if self.celsius is not None:
            return -abs(self.celsius) if self.storage is Storage.FREEZER else self.celsius
        usual = {"accelerated": 40, "intermediate": 30, "freezer": -20, "refrigerator": 5}
        return next((celsius for word, celsius in usual.items() if self.is_called(word)), 25)

    @property
    def tells_nothing(self) -> bool:
        """Whether the condition gives no temperature, kind of storage or kind of study."""
        return not (self.storage or self.is_called("long_term", "intermediate", "accelerated"))

    @classmethod
    def joined(cls, parts: Sequence["Condition"]) -> "Condition":
        """One condition from parts in separate columns, such as temperature and humidity."""
        known = (part.celsius for part in parts if part.celsius is not None)
        return cls(", ".join(part.name for part in parts if part.name), next(known, None))


def condition_named(label: str, whole: bool = False) -> Condition:
    """Parse a label into a condition. With `whole`, the entire label is the condition's name;
    otherwise only the part that states the condition is."""
    shared = condition_in(label) or ""
    found = re.fullmatch(r"(-?[\d.]+)(?:-(\d+))?(?:/(\d+))?", shared)
    if not found:
        return Condition(label if whole else shared)
    low, high, humidity = found.groups()
    name = f"{low}–{high} °C" if high else f"{low} °C"
    name += f"/{humidity} % RH" if humidity else ""
    middle = (float(low) + float(high or low)) / 2
    if re.search(r"[°º˚] ?F\b", label) and not re.search(r"[°º˚] ?C\b", label):
        name, middle = name.replace("°C", "°F"), (middle - 32) / 1.8
    return Condition(label if whole else name, middle)


def condition_in_heading(column: Column) -> Condition:
    """The condition in the name of a column of results, as in “Assay at 25 °C”."""
    return condition_named(column.name)


def condition_of(column: Column, labels: Sequence[str]) -> Condition:
    """The condition that `labels`, one of the groups from `conditions`, stand for."""
    if not is_number(labels[0]):
        return condition_named(labels[0], whole=len(labels) == 1 or names_storage(column))
    numbers = [float(label) for label in labels if is_number(label)]
    setting = numbers[0] if len(numbers) == 1 else round(float(np.median(numbers)))
    heading = plain(f"{column.name} {column.unit}")
    if says(heading, "humidity") and "c" not in heading.split():
        return Condition(f"{setting:g} % RH")
    if re.search(r"\b(k|kelvin)\b", heading):
        return Condition(f"{setting:g} K", setting - ZERO_CELSIUS)
    if re.search(r"\b(f|fahrenheit)\b", heading):
        return Condition(f"{setting:g} °F", (setting - 32) / 1.8)
    if says(heading, "temperature") or setting < 0 or (setting > 9 and "chamber" not in heading):
        return Condition(f"{setting:g} °C", setting)
    return Condition(f"{column.name} {setting:g}")


def by_set_point(labels: Sequence[str]) -> list[tuple[str, ...]]:
    """Group numeric labels by chamber set point, since measured values scatter around it."""
    numbers = sorted((float(label), label) for label in labels if is_number(label))
    groups: list[list[str]] = []
    coded = all(number.is_integer() and 0 <= number < 10 for number, _label in numbers)
    start = -np.inf
    for number, label in numbers:
        if coded or number - start > _TOLERANCE:
            start = number
            groups.append([])
        groups[-1].append(label)
    return [*map(tuple, groups), *((label,) for label in labels if not is_number(label))]


def is_number(label: str) -> bool:
    return bool(re.fullmatch(r"-?\d+(\.\d+)?", label))
