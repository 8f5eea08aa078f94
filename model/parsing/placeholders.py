"""Tells placeholders for a missing number (NA, <0.5) from names, which are all other texts."""

import re
from collections import Counter

import numpy as np

from model.parsing.cell import cell_doubt
from model.support.arrays import Floats, Texts
from model.support.lazy import lazy_pattern

ERROR = r"#[A-Z/0_]+[!?]|#N/A|#NV|#{3,}|Err:\d+"
"""The pattern of a spreadsheet's error values, such as #DIV/0!."""
_MISSING = (
    rf"n\.?/?[adt]\.?|n[./][cfrq]\.?|[-+]?(?:nan|inf|infinity|∞)|null|missing|[-–—.?*/]+|{ERROR}"
)
_CENSORED = (
    r"[<>≤≥~≈]=? ?(?:[-−]?[\d.,]+.*|[UL]?LO[DQ].*|[DQR]L|RT|min|max)|[\d.,]+ ?[+?]+"
    r"|[AB]LO?[QD]|B[DQR]L"
)
# What instruments and analysts write where there is no result.
_STATUS = (
    r"(?:over|under|ovr|undr)(?:[ _-]?(?:fl\w*|range|rng|load))?|sat(?:urated|uration)?"
    r"|undet(?:ermined|ected)?|invalid|masked|pending|err|tntc|tftc|tbd|o\.?o\.?r|kph|klpt"
    r"|no[ _]?(?:peak|data|result|value|signal|sample|reading|c[tq])s?"
    r"|(?:not|non)[ -]?(?:detect|test|determin|found|avail|applic|analy[sz]|measur|report|done"
    r"|quanti|calc|perform|sampl)\w*|(?:out of|above|below) (?:range|limit|[ul]?lo[dq]|detection)"
    r"|range\?|không (?:phát hiện|thử|đo|có số liệu)|chưa (?:thử|đo)"
)
# An exported "-" has an apostrophe before it, to keep spreadsheets from running it.
_PLACEHOLDER = lazy_pattern(
    rf"'?(?:{_MISSING})|{_CENSORED}|[#*]*(?:{_STATUS})[.*!]*", re.IGNORECASE
)
_FEW_WORDS = 3
_MAY_BE_IN_DOUBT = lazy_pattern(r"\d[,，/-]\d|^\(")
_CHUNK = 4096


def is_placeholder(text: str) -> bool:
    """Whether `text` stands for a missing or censored number: NA, <0.5, #DIV/0!, OVRFLW."""
    return bool(_PLACEHOLDER.fullmatch(text))


def _is_name(text: str) -> bool:
    if not text or is_placeholder(text):
        return False
    return not (_MAY_BE_IN_DOUBT.search(text) and cell_doubt(text))


def count_names(texts: Texts, enough: int | None = None) -> int:
    """The number of cells that are neither blank, placeholders, nor values with two readings.

    Counting stops once it has passed `enough`.
    """
    count = 0
    for start in range(0, len(texts), _CHUNK):
        tally = Counter(texts[start : start + _CHUNK].tolist())
        count += sum(times for text, times in tally.items() if _is_name(text))
        if enough is not None and count > enough:
            break
    return count


def are_status_words(texts: Texts, numbers: Floats) -> bool:
    """Whether a column's texts are status words in place of results, and not names of groups.

    That is so if a few words stand among mostly distinct numbers. Numbered groups would repeat.
    """
    names = {text for text in set(texts[:_CHUNK].tolist()) if _is_name(text)}
    if len(names) > _FEW_WORDS or any(character.isdigit() for character in "".join(names)):
        return False
    known = numbers[~np.isnan(numbers)][:_CHUNK]
    distinct = len(np.unique(known))
    return distinct > max(2 * len(names), len(known) / 2)
