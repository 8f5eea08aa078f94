"""Recognises storage conditions, which a shelf life must never mix."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from model.parsing.times import is_time_name, unit_in_name
from model.table import Column, name_key

_NAME = re.compile(
    r"\b(conditions?|cond|storage|stored|temp(erature)?|humidity|rh|chamber|climat(e|ic)"
    r"|điều kiện|đk(bq)?|bảo quản|nhiệt độ|độ ẩm (tương đối|môi trường))\b|^(t ?\(?)?[°o]c\)?$"
)
_USUAL = r"-20|5|2-8|25|30|35|40|45|50|55|60|70|80"
_TEMPERATURE = re.compile(
    r"(?<![\d.])(?P<signed>(?:(?<!\w)-)?\d+(?:[-.]\d+)?)(?: ?°? ?c? ?(?:±|\+/?-) ?\d)?"
    r" ?(?:°|[o0]c\b|deg|độ)"
    rf"|(?<![^\W_])(?P<bare>{_USUAL})(?: ?c(?![a-z])|/(?:[2-7][05])(?![\d/]))"
)
_HUMIDITY = re.compile(r"(\d+) ?%? ?(?:(?:±|\+/?-) ?\d+ ?)?% ?rh|(\d+) ?rh|/ ?(\d\d)\b")
_WORDS = re.compile(
    r"\b(long[- ]?term|accel(erated)?|intermediate|ambient|room temp\w*|c?rt|refrigerat\w+|fridge"
    r"|frozen|freezer|stress(ed)?|dài hạn|cấp tốc|lão hóa|trung gian|tủ lạnh)\b"
)
_TOLERANCE = 4.5
"""Measured temperatures within ±2 °C of their setting lie closer together than this."""


def names_conditions(column: Column) -> bool:
    """Whether its name or its unit says that it holds storage conditions."""
    named = _NAME.search(name_key(column.name).replace("_", " ")) and not unit_in_name(column.name)
    timed = is_time_name(column.name)  # as Storage time is
    return bool((named and not timed) or re.fullmatch(r"[°º˚o]? ?C|% ?RH", column.unit))


def condition_in(label: str) -> str | None:
    """The condition that a label names, in a form that its other spellings share."""
    text = name_key(label.replace("º", "°").replace("˚", "°")).translate(str.maketrans("−–", "--"))
    if found := _TEMPERATURE.search(text):
        humidity = _HUMIDITY.search(text, found.start())
        share = f"/{next(filter(None, humidity.groups()))}" if humidity else ""
        return (found["signed"] or found["bare"]) + share
    return found[0] if (found := _WORDS.search(text.replace("_", " "))) else None


def conditions(column: Column, labels: Sequence[str]) -> list[tuple[str, ...]]:
    """These labels of a column, grouped by condition; empty if it holds no conditions."""
    if column.origin is not None:
        return []
    named = names_conditions(column)
    if not column.is_text:
        return _settings(labels) if named else []
    found = [condition_in(label) for label in labels]
    if not (named or 2 * sum(map(bool, found)) >= len(found) > 0):
        return []
    groups: dict[str, list[str]] = defaultdict(list)
    for label, condition in zip(labels, found, strict=True):
        groups[condition or name_key(label)].append(label)
    return list(map(tuple, groups.values()))


def _settings(labels: Sequence[str]) -> list[tuple[str, ...]]:
    """Numbers may be readings of a thermometer, which wander about each setting."""
    numbers = sorted((float(label), label) for label in labels if _is_number(label))
    groups: list[list[str]] = []
    coded = all(number.is_integer() and 0 <= number < 10 for number, _label in numbers)
    start = -np.inf
    for number, label in numbers:
        if coded or number - start > _TOLERANCE:
            start = number
            groups.append([])
        groups[-1].append(label)
    return [*map(tuple, groups), *((label,) for label in labels if not _is_number(label))]


def _is_number(label: str) -> bool:
    return bool(re.fullmatch(r"-?\d+(\.\d+)?", label))
