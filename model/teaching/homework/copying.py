"""Finds identical answers that chance does not explain."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

_LONG_TEXT, _TELLING_DIGITS = 40, 3
_NUMBER = re.compile(r"\d*\.\d+|\d+")


class GivenAnswer(NamedTuple):
    """What a student `typed`, and the `right` answer for that student's data."""

    typed: str
    right: str


def _digits(text: str) -> list[str]:
    """The significant digits of each number in a text, whatever its scale and decimal mark."""
    return [n.replace(".", "").lstrip("0") for n in _NUMBER.findall(text.replace(",", "."))]


def _rounds_own_value(answer: GivenAnswer, digits: str) -> bool:
    """Whether `digits` are those of the student's own right value, to within the last one."""
    for right in filter(None, _digits(answer.right)):
        places = min(len(digits), len(right))
        if abs(Decimal(f"0.{digits}") - Decimal(f"0.{right}")) < Decimal(10) ** -places:
            return True
    return False


def same_numbers(answers: Sequence[GivenAnswer]) -> Iterator[tuple[int, list[int]]]:
    """Each student, with those who gave the same number though their right value is another.

    Honest answers often agree in a large class. So a pair counts only if the number has several
    digits and, for at least one of the two, does not come from that student's own data.
    """
    groups = defaultdict(list)
    for student, answer in enumerate(answers):
        if len(digits := max(_digits(answer.typed), key=len, default="")) >= _TELLING_DIGITS:
            groups[digits].append(student)
    for digits, group in groups.items():
        foreign = [one for one in group if not _rounds_own_value(answers[one], digits)]
        for one in group:
            others = group if one in foreign else foreign
            yield one, [other for other in others if answers[other].right != answers[one].right]


def same_texts(answers: Sequence[GivenAnswer]) -> Iterator[tuple[int, list[int]]]:
    """Each student, with those who wrote the same long text, apart from case and punctuation."""
    groups = defaultdict(list)
    for student, answer in enumerate(answers):
        if len(words := " ".join(re.findall(r"\w+", answer.typed.casefold()))) >= _LONG_TEXT:
            groups[words].append(student)
    for group in groups.values():
        for one in group:
            yield one, [other for other in group if other != one]
