"""Texts that stand in for a number, as opposed to those that name something."""

import re
from collections import Counter

from model.parsing.cell import cell_doubt
from model.support.arrays import Texts

ERROR = r"#[A-Z/0_]+[!?]|#N/A|#NV|#{3,}|Err:\d+"
_MISSING = rf"n\.?/?[ad]\.?|[-+]?(?:nan|inf|infinity|∞)|null|missing|[-–—.?*]+|{ERROR}"
_CENSORED = r"[<>≤≥~≈]=? ?(?:[-−]?[\d.,]+.*|LO[DQ])|[\d.,]+ ?[+*?]+|BLO?Q|BDL"
_PLACEHOLDER = re.compile(f"{_MISSING}|{_CENSORED}", re.IGNORECASE)
_MAY_BE_IN_DOUBT = re.compile(r"\d[,，/-]\d")
_CHUNK = 4096


def is_placeholder(text: str) -> bool:
    """Whether `text` belongs among numbers although it is none: NA, <0.5, #DIV/0!."""
    return bool(_PLACEHOLDER.fullmatch(text))


def _is_name(text: str) -> bool:
    if not text or is_placeholder(text):
        return False
    return not (_MAY_BE_IN_DOUBT.search(text) and cell_doubt(text))


def count_names(texts: Texts, enough: int | None = None) -> int:
    """The cells that are neither blank, placeholders, nor values with two readings.

    Counting stops once it has passed `enough`.
    """
    count = 0
    for start in range(0, len(texts), _CHUNK):
        tally = Counter(texts[start : start + _CHUNK].tolist())
        count += sum(times for text, times in tally.items() if _is_name(text))
        if enough is not None and count > enough:
            break
    return count
