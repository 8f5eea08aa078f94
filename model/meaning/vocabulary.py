"""Looks words up in resources/vocabulary.toml, the one list of words that carry a meaning.

A *concept*, such as "batch", is an entry of that file, with its phrases in each language.
"""

import functools
import re
import tomllib
import unicodedata

import resources

_WORD = re.compile(r"[^\W\d_]+|\d+|[#%°±<>≤≥]")
_CAMEL_CASE = re.compile(r"(?<=[a-z]{2})(?=[A-Z])")


@functools.lru_cache(maxsize=8192)
def plain(text: str) -> str:
    """The text's words, numbers and symbols, in lower case, without accents and separated by
    spaces: “PeakArea_2” gives “peak area 2”, and “Nồng độ” gives “nong do”."""
    text = _CAMEL_CASE.sub(" ", text).replace("º", "°").replace("˚", "°")
    text = text.replace("+/-", "±").replace("+-", "±")
    letters = unicodedata.normalize("NFKD", text).casefold().replace("đ", "d")
    return " ".join(_WORD.findall("".join(c for c in letters if not unicodedata.combining(c))))


@functools.cache
def _concepts() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads((resources.ROOT / "vocabulary.toml").read_text("utf-8"))


@functools.cache
def pattern(concept: str) -> re.Pattern[str]:
    """A regex for any phrase of the concept, the longest first, in text normalised by `plain`."""
    phrases = (phrase for language in _concepts()[concept].values() for phrase in language)
    choices = (
        re.escape(plain(phrase)) + (r"\w*" if phrase.endswith("*") else "")
        for phrase in sorted(phrases, key=len, reverse=True)
    )
    return re.compile(rf"(?<!\S)(?:{'|'.join(choices)})(?!\S)")


def says(text: str, *concepts: str) -> bool:
    """Whether a phrase of any of these concepts stands anywhere in the text."""
    return any(pattern(concept).search(plain(text)) for concept in concepts)


def starts_with(text: str, *concepts: str) -> bool:
    return any(pattern(concept).match(plain(text)) for concept in concepts)


def is_just(text: str, *concepts: str) -> bool:
    """Whether the whole text is one phrase of any of these concepts."""
    return any(pattern(concept).fullmatch(plain(text)) for concept in concepts)
