"""Finds column names in the text of a formula, even names with spaces or operators in them."""

import unicodedata
from collections.abc import Mapping
from typing import NamedTuple

from model.table import name_key

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"


class Mention(NamedTuple):
    """A column's name in a formula: the column's key, and the index at which the name ends."""

    key: int
    end: int
    exact: bool
    """Whether the mention matches the column's name in upper and lower case too."""


def is_word_character(character: str) -> bool:
    if not character or character in SUPERSCRIPTS:
        return False
    return character.isalnum() or character == "_" or unicodedata.category(character)[0] == "M"


def word_end(text: str, start: int) -> int:
    return next(
        (at for at in range(start, len(text)) if not is_word_character(text[at])), len(text)
    )


def _splits_a_word(text: str, at: int) -> bool:
    before, after = text[at - 1], text[at : at + 1]
    in_number = before.isdecimal() and after == "." and text[at + 1 : at + 2].isdecimal()
    return in_number or (is_word_character(before) and is_word_character(after))


class ColumnNames:
    def __init__(self, columns: Mapping[str, int]) -> None:
        self._exact = {unicodedata.normalize("NFC", name): key for name, key in columns.items()}
        self._alike = {name_key(name): key for name, key in reversed(list(columns.items()))}
        self._longest = max(map(len, self._alike), default=0)

    def at(self, text: str, start: int) -> Mention | None:
        """The longest column name that starts at this index of the text."""
        found = None
        for end in range(start + 1, len(text) + 1):
            if text[end - 1].isspace() or _splits_a_word(text, end):
                continue
            written = unicodedata.normalize("NFC", text[start:end])
            alike = name_key(written)
            if len(alike) > self._longest:
                break
            # x² is the square of x, even beside a column x2.
            is_power = found is not None and not text[found.end : end].strip(SUPERSCRIPTS)
            if written in self._exact:
                found = Mention(self._exact[written], end, True)
            elif alike in self._alike and not is_power:
                found = Mention(self._alike[alike], end, False)
        return found
