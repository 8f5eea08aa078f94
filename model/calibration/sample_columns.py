"""Finds the role of each column in a list of unknown samples. A "heading" is a column's name."""

import re
import unicodedata
from collections.abc import Sequence
from enum import Enum

from model.calibration.sample_edits import part_names
from model.document.document import Document
from model.document.shaping import SERIES, VALUE
from model.meaning.vocabulary import is_just, pattern, plain, says, starts_with
from model.table import name_key


class ListRole(Enum):
    READINGS = "readings"
    DILUTION = "dilution"
    WEIGHT = "weight"
    NAME = "name"
    IGNORED = "ignore"


_NUMBERED = re.compile(r"(?P<stem>.*?)[ .,-]*\(?(?<!\d)\d\d?\)?")
_WORD_START = re.compile(r"(?<![a-z])[a-z#]")
_UNIT = re.compile(r" ?[(\[][^()\[\]]*[)\]]")


def _folded(heading: str) -> str:
    """The heading without case or accents. Its signs stay, since Area (IS) is not Area/IS."""
    letters = unicodedata.normalize("NFD", name_key(heading).replace("đ", "d").replace("_", " "))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _stem(heading: str) -> str:
    """A folded heading without its replicate's number: "area" for "area 2", "" for "rep 2"."""
    if not (match := _NUMBERED.fullmatch(heading)):
        return heading
    stem = match["stem"]
    starts = (word.start() for word in _WORD_START.finditer(stem))
    end = next((start for start in starts if is_just(stem[start:], "repeat_prefix")), len(stem))
    return stem[:end].rstrip(" .,-(")


def _says_only(heading: str, concepts: Sequence[str], beside: str) -> bool:
    """Whether the heading names one of the concepts, and has no other words except those of the
    concept `beside`."""
    rest = plain(heading)
    for concept in *concepts, beside:
        rest = pattern(concept).sub("", rest)
    return says(heading, *concepts) and not rest.strip()


def is_serial_number(heading: str) -> bool:
    return is_just(heading, "serial_number")


def is_name(heading: str) -> bool:
    """Whether the heading names a column of sample names."""
    named = _says_only(heading, ("sample_name", "container"), "name_suffix")
    return named or starts_with(heading, "name_prefix")


def stacked_replicates(document: Document) -> list[str]:
    """The columns that y was stacked from, if they were replicates such as Area 1 and Area 2."""
    table, y = document.table, document.spec.y
    series = [column for column in table.columns if column.name == SERIES]
    if not (series and y and table.column(y.columns[0]).name == VALUE):
        return []
    names = set(series[0].labels(table.order.ids[:: len(table) // 100 + 1]).tolist())
    return list(names) if len({_stem(_UNIT.sub("", _folded(name))) for name in names}) == 1 else []


class ListColumnNames:
    """Recognises a sample list's column names, by the vocabulary and by the model's columns."""

    def __init__(self, document: Document) -> None:
        spec, table = document.spec, document.table
        self.parts = part_names(document)
        self.y_name = table.column(spec.y.columns[0]).name if spec.y else ""
        ys = [self.y_name, *stacked_replicates(document)]
        if self.parts and spec.y:
            self.y_name = spec.y.label(table)
            ys = [self.y_name, "|".join(self.parts)]
        self._ys = set(map(_folded, ys))
        self._y_units = {unit for y in self._ys for unit in _UNIT.findall(y)}
        self._xs = {_folded(table.column(key).name) for key in spec.predictors}
        self._weight = (
            _folded(table.column(spec.weights).name) if isinstance(spec.weights, int) else None
        )

    def _bare(self, heading: str) -> str:
        """The heading without y's unit. Other brackets stay: Area (IS) is another quantity."""
        for unit in self._y_units:
            heading = heading.replace(unit, "")
        return heading

    def _is_like_y(self, heading: str) -> bool:
        ys, heading = list(map(self._bare, self._ys)), self._bare(heading)
        stem = _stem(heading)
        start = stem.removesuffix(".")
        shortened = len(start) >= 3 and any(y.isalpha() and y.startswith(start) for y in ys)
        return bool(stem) and (heading in ys or stem in (*ys, *map(_stem, ys)) or shortened)

    def part(self, heading: str) -> int | None:
        """The index of the column of y's formula that the heading names, or None. For y = Area/IS,
        both “IS” and “IS 2” give 1."""
        names, heading = list(map(_folded, self.parts)), _folded(heading)
        return next(
            (names.index(text) for text in (heading, _stem(heading)) if text in names), None
        )

    def role(self, heading: str) -> ListRole | None:
        """The role of a list's column, or None if its heading alone does not settle it."""
        heading = _folded(heading)
        if self._is_like_y(heading) or self.part(heading) is not None:
            return ListRole.READINGS
        if _says_only(heading, ("dilution",), "dilution_detail"):
            return ListRole.DILUTION
        if heading == self._weight:
            return ListRole.WEIGHT
        return ListRole.IGNORED if heading in self._xs else None

    def roles(self, headings: Sequence[str]) -> list[ListRole | None]:
        """The role of each of a header's columns; None where it is unsettled.

        Some roles depend on the other columns. If y is Area, “Rep 1” holds readings only if no
        column is called Area. “Mean” is ignored if another column holds readings.
        """
        roles, folded = list(map(self.role, headings)), list(map(_folded, headings))
        if ListRole.READINGS not in roles:
            roles = [
                role or (ListRole.READINGS if _is_any_reading(heading) else None)
                for role, heading in zip(roles, folded, strict=True)
            ]
        if ListRole.READINGS in roles:
            roles = [
                role or (ListRole.IGNORED if says(heading, "mean", "error") else None)
                for role, heading in zip(roles, folded, strict=True)
            ]
        if roles.count(ListRole.DILUTION) > 1:  # They may be two steps, or one written in two ways.
            roles = [None if role is ListRole.DILUTION else role for role in roles]
        return roles


def _is_any_reading(heading: str) -> bool:
    stem = _stem(heading)
    return is_just(stem, "any_reading") or bool(heading and not stem)
