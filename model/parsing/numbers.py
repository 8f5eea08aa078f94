"""Reads numbers with either decimal mark, digit groups, currencies, per cent and footnote marks."""

import math
import re

from model.support.lazy import lazy_pattern

_PLAIN_SIGNS = str.maketrans("−–‒‐‑’", "-----'")
_CURRENCY = r"(?:(?:US|R|A|C)?[$€£¥₫₹₩₽฿]|USD|EUR|GBP|CHF|JPY|VND|VNĐ|đ)"
_DECORATED = lazy_pattern(
    rf"(?P<open>\()? ?(?P<before>[-+])? ?(?:{_CURRENCY} ?)?(?P<open_late>\()?(?P<after>[-+])?"
    r"(?P<digits>[0-9.,](?:[0-9.,' ]*[0-9.,])?)"
    r"(?:(?:[eED]|(?: ?[×x*·] ?10\^))(?P<exponent>[-+]?[0-9]+))?"
    rf"(?P<behind>-)?(?: ?(?:%|{_CURRENCY}))? ?(?P<close>\))?"
)
_BRACKETED = lazy_pattern(r"\( ?([0-9.,][0-9.,' ]*(?:[eE][-+]?[0-9]+)?) ?%? ?\)(?: ?%)?")
_FOOTNOTE = r"[*†‡§¶ᵃᵇᶜᵈᵉᶠ]{1,3}|\(\*+\)|⁽?[¹²³⁴⁵ᵃᵇᶜᵈᵉᶠ]⁾"
_REFERENCE = r"\([a-f]\)|\[(?:[a-f]|[1-9][0-9]?)\]"
# After a whole number, (2) is as likely a share or a part of a name.
_FOOTNOTED = lazy_pattern(
    rf"(?P<number>[^A-Za-z].*?(?<=[0-9%)]))(?: ?(?:{_FOOTNOTE}|{_REFERENCE}),?){{1,3}}"
    r"|(?P<decimal>[-−]?[0-9]*[.,][0-9]+) ?(?:\([1-9]\)|#)|[*†‡]{1,3} ?(?P<late>[-−]?[0-9].*)"
)
_POWER = lazy_pattern(r"(?<=[×x*· ]10)[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+$")
_LOWERED = str.maketrans("⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹", "-+0123456789")


def _grouped(mark: str, other: str) -> re.Pattern[str]:
    thousands = rf"[1-9][0-9]{{0,2}}(?P<gap>[{other}' ])[0-9]{{3}}(?:(?P=gap)[0-9]{{3}})*"
    lakhs = r"[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if mark == "." else "(?!)"
    return lazy_pattern(rf"(?:{thousands}|{lakhs})(?:[{mark}][0-9]+)?")


_GROUPED = {".": _grouped(".", ","), ",": _grouped(",", ".")}
_UNGROUPED = {mark: lazy_pattern(rf"[0-9]+[{mark}]?[0-9]*|[{mark}][0-9]+") for mark in ".,"}
_BARE_DECIMAL = lazy_pattern(r"-?(?![1-9][0-9]{0,2}\.[0-9]{3}$)[0-9]{1,99}\.[0-9]+")
"""A plain decimal, as most cells are. It excludes 1.200, which may mean 1200."""


def read_number(text: str) -> tuple[float | None, float | None]:
    """The text's value with a decimal point, and with a decimal comma; None for an invalid one."""
    if _BARE_DECIMAL.fullmatch(text):
        return float(text), None
    if not text.isascii():
        text = _POWER.sub(lambda power: "^" + power[0].translate(_LOWERED), text)
        text = text.translate(_PLAIN_SIGNS)
    match = _DECORATED.fullmatch(text)
    if not match or in_brackets(text):
        return None, None
    early, before, late, after, digits, exponent, behind, close = match.groups("")
    signs = early + before + late + after + behind
    if len(signs) > 1 or bool(early or late) != bool(close):
        return None, None
    sign = "" if signs in ("", "+") else "-"
    return _value(sign, digits, exponent, "."), _value(sign, digits, exponent, ",")


def in_brackets(text: str) -> str | None:
    """The digits of a bracketed number such as (0.03); None for any other text.

    Such a cell is ambiguous: a loss to an accountant, but a trace below the limit to an analyst.
    """
    match = _BRACKETED.fullmatch(text)
    return match[1] if match and read_number(match[1].strip()) != (None, None) else None


def has_currency(text: str) -> bool:
    return bool(re.search(rf"(?<![^\W\d_]){_CURRENCY}(?![^\W\d_])", text))


def without_footnote(text: str) -> str | None:
    """The number without its footnote mark (94.8*, 94.8ᵃ or 94.8[1] → 94.8); None if unmarked."""
    match = _FOOTNOTED.fullmatch(text)
    return match and (match["number"] or match["decimal"] or match["late"])


def _value(sign: str, digits: str, exponent: str, mark: str) -> float | None:
    if not _UNGROUPED[mark].fullmatch(digits):
        if exponent or not _GROUPED[mark].fullmatch(digits):
            return None
        digits = digits.replace("," if mark == "." else ".", "").replace(" ", "").replace("'", "")
    number = float(f"{sign}{digits.replace(',', '.')}e{exponent or 0}")
    return number if math.isfinite(number) else None
