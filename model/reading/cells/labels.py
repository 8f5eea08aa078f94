"""Finds the labels of a column that differ only in case or spaces."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from model.reading.cells import words
from model.reading.cells.units import size_of
from model.support.arrays import Texts
from model.table.column import label_key

_MOST_GROUPS = 1000
"""A column with more distinct labels holds identifiers, in which case may matter."""
_GENOTYPE = re.compile(r"(?:([a-z])/?\1)+")
_TOKENS = re.compile(r"[^\W\d_]+|\S")
_LETTERS = re.compile(r"[^\W\d_]+")


class Variant(NamedTuple):
    """A label, `text`, that differs from a commoner one only in case or spaces."""

    text: str
    usual: str
    """The commonest spelling."""
    is_typo: bool
    """Whether `text` is surely a typo: it occurs once while `usual` is common, or the two differ
    only in spaces that split no word."""


def spelling_variants(texts: Texts) -> list[Variant]:
    if len(set(texts[: 2 * _MOST_GROUPS].tolist())) > _MOST_GROUPS:
        return []
    tally, groups = Counter(texts.tolist()), defaultdict(list)
    for text, _count in tally.most_common(_MOST_GROUPS):
        groups[_key(text)].append(text)
    # Where every label has such variants, as in A, a, B, b, case is what tells the groups apart.
    is_coded = all(len(group) > 1 and len(group[0]) <= 2 for group in groups.values())
    if is_coded and (len(groups) == 1 or len(set(tally.values())) == 1):
        return []
    # Among names that mostly occur once, a single spelling is nothing unusual.
    are_groups = 3 * sum(tally[group[0]] == 1 for group in groups.values()) <= len(groups) + 2

    def is_typo(text: str, usual: str) -> bool:
        is_rare = are_groups and tally[text] == 1 and tally[usual] > 2
        return is_rare or _TOKENS.findall(text) == _TOKENS.findall(usual)

    return [
        Variant(text, usual, is_typo(text, usual))
        for usual, *others in groups.values()
        for text in others
        if not _is_other_unit(text, usual)
    ]


def _key(text: str) -> tuple[str, ...]:
    """The key that a label's spellings share. Genotypes Aa and aa differ, as do “1 12”, “11 2”."""
    key = label_key(text)
    return (
        (text.replace(" ", ""),) if _GENOTYPE.fullmatch(key) else (key, *re.findall(r"\d+", text))
    )


def _is_other_unit(text: str, usual: str) -> bool:
    """Whether the two spellings name different units, as 5 mM and 5 mm or mW and MW do."""
    pairs = zip(_LETTERS.findall(text), _LETTERS.findall(usual), strict=False)
    return any(
        len(one) > 1
        and words.is_unit(one)
        and words.is_unit(other)
        and size_of(one) != size_of(other)
        for one, other in pairs
    )
