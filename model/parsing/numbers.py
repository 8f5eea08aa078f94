"""Numbers as people write them."""

import math
import re

_PLAIN_SIGNS = str.maketrans("−–‒‐‑’", "-----'")
_CURRENCY = r"(?:(?:US|R|A|C)?[$€£¥₫₹₩₽฿]|USD|EUR|GBP|CHF|JPY|VND|VNĐ|đ)"
_DRESSED = re.compile(
    rf"(?P<open>\()? ?(?P<before>[-+])? ?(?:{_CURRENCY} ?)?(?P<open_late>\()?(?P<after>[-+])?"
    r"(?P<digits>[0-9.,](?:[0-9.,' ]*[0-9.,])?)"
    r"(?:(?:[eED]|(?: ?[×x*·] ?10\^))(?P<exponent>[-+]?[0-9]+))?"
    rf"(?P<behind>-)?(?: ?(?:%|{_CURRENCY}))? ?(?P<close>\))?"
)


def _grouped(mark: str, other: str) -> re.Pattern[str]:
    thousands = rf"[1-9][0-9]{{0,2}}(?P<gap>[{other}' ])[0-9]{{3}}(?:(?P=gap)[0-9]{{3}})*"
    lakhs = r"[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if mark == "." else "(?!)"
    return re.compile(rf"(?:{thousands}|{lakhs})(?:[{mark}][0-9]+)?")


_GROUPED = {".": _grouped(".", ","), ",": _grouped(",", ".")}
_UNGROUPED = {mark: re.compile(rf"[0-9]+[{mark}]?[0-9]*|[{mark}][0-9]+") for mark in ".,"}


def read_number(text: str) -> tuple[float | None, float | None]:
    """The value if the decimal mark is a point, and if it is a comma; None where it has none."""
    match = _DRESSED.fullmatch(text if text.isascii() else text.translate(_PLAIN_SIGNS))
    if not match:
        return None, None
    early, before, late, after, digits, exponent, behind, close = match.groups("")
    signs = early + before + late + after + behind
    if len(signs) > 1 or bool(early or late) != bool(close):
        return None, None
    sign = "" if signs in ("", "+") else "-"
    return _value(sign, digits, exponent, "."), _value(sign, digits, exponent, ",")


def _value(sign: str, digits: str, exponent: str, mark: str) -> float | None:
    if not _UNGROUPED[mark].fullmatch(digits):
        if exponent or not _GROUPED[mark].fullmatch(digits):
            return None
        digits = digits.replace("," if mark == "." else ".", "").replace(" ", "").replace("'", "")
    number = float(f"{sign}{digits.replace(',', '.')}e{exponent or 0}")
    return number if math.isfinite(number) else None
