"""Reads dilution factors in the forms that labs write."""

import re

from model.parsing.cell import clean

_AMOUNT = r"([0-9][0-9., ]*?)"
_RATIO = re.compile(rf"{_AMOUNT} ?(?:[:/]|in) ?{_AMOUNT}")
_PARTS = re.compile(rf"{_AMOUNT} ?\+ ?{_AMOUNT}")
_TIMES = re.compile(rf"[x×] ?{_AMOUNT}|{_AMOUNT}[ -]?(?:[x×]|fold|times|lần)")
_UNDILUTED = re.compile(r"[-–—]|neat|none|undiluted|không(?: pha(?: loãng)?)?|nguyên(?: mẫu)?")
_THOUSANDS_MARK = re.compile(r"(?<=[0-9])[., ](?=[0-9]00(?![0-9]))")


def _amount(text: str) -> float:
    """The number on one side of a dilution. In 1:1.000 the mark separates thousands."""
    plain = text if text.startswith("0") else _THOUSANDS_MARK.sub("", text)
    return float(plain.replace(",", "."))


def written_dilution(text: str) -> float | None:
    """The factor 10 for 1:10, 1/10, 5 in 50, 1+9, 10x or ×10; None for a bare number or a word."""
    text = clean(text).casefold()
    try:
        if match := _RATIO.fullmatch(text):
            sample, whole = map(_amount, match.groups())
            return whole / sample if sample <= whole else None
        if match := _PARTS.fullmatch(text):
            sample, solvent = map(_amount, match.groups())
            return (sample + solvent) / sample
        match = _TIMES.fullmatch(text)
        return _amount(match[1] or match[2]) if match else None
    except (ValueError, ZeroDivisionError):
        return None


def means_undiluted(text: str) -> bool:
    return not text or bool(_UNDILUTED.fullmatch(clean(text).casefold()))
