"""Numbers and dates as text. Text for people has the chosen decimal mark."""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import datetime, timedelta
from itertools import islice

from model.support.decimal_mark import with_mark
from model.support.i18n import _

NO_VALUE = "—"
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def subscript(number: int) -> str:
    return str(number).translate(_SUBSCRIPTS)


def superscript(number: int) -> str:
    return str(number).translate(_SUPERSCRIPTS)


def format_number(number: float | None, digits: int = 4) -> str:
    """The number to `digits` significant digits, but never rounded left of the decimal point."""
    if number is None or math.isnan(number):
        return NO_VALUE
    if math.isinf(number):
        return "∞" if number > 0 else "−∞"
    if 1 <= abs(number) < 1e15:
        digits = max(digits, len(f"{abs(number):.0f}"))
    return with_mark(f"{number + 0.0:.{digits}g}".replace("-", "−"))


def format_exact(number: float) -> str:
    """The shortest text that reads back as the same number, here and in a spreadsheet."""
    return "" if math.isnan(number) else repr(float(number) + 0.0).removesuffix(".0")


def format_in_full(number: float) -> str:
    """The number with every digit, and with the chosen decimal mark."""
    return with_mark(format_exact(number))


def format_percent(share: float, digits: int = 3) -> str:
    return NO_VALUE if math.isnan(share) else f"{format_number(100 * share, digits)} %"


def format_p(p: float) -> str:
    return "< 1e−15" if p < 1e-15 else format_number(p, 3)


def p_statement(p: float) -> str:
    """A p-value for use in a sentence: “p = 0.03” or “p < 1e−15”."""
    text = format_p(p)
    return f"p {text}" if text.startswith("<") else f"p = {text}"


def format_date(origin: datetime, days: float, rounded: bool = False) -> str:
    """The ISO date `days` after `origin`, with the time of day unless that is midnight.

    `rounded` drops the seconds and, 20 days or more from `origin`, the whole time of day.
    """
    if not math.isfinite(days):
        return format_number(days)
    try:
        moment = origin + timedelta(milliseconds=round(days * 86_400_000))
    except OverflowError:
        return format_number(math.copysign(math.inf, days))
    if not rounded:
        return moment.isoformat(" ").removesuffix(" 00:00:00")
    # A few weeks from the origin, the hour is below the precision that other answers show.
    return moment.isoformat(" ", "minutes")[: 10 if abs(days) >= 20 else 16].removesuffix(" 00:00")


def digits_to_resolve(number: float, resolution: float, least: int = 4) -> int:
    """The significant digits at which rounding moves `number` by less than `resolution`."""
    if not (number and resolution > 0 and math.isfinite(number) and math.isfinite(resolution)):
        return least
    needed = math.floor(math.log10(abs(number))) - math.floor(math.log10(resolution)) + 1
    return min(max(least, needed), 17)


def round_to_resolution(number: float, resolution: float) -> float:
    """The shortest decimal that lies within `resolution` of `number`."""
    return round(number, -math.floor(math.log10(resolution))) + 0.0 if resolution > 0 else number


def short_list(
    items: Collection[object], most: int = 8, join: Callable[[Iterable[str]], str] = ", ".join
) -> str:
    """The first few items with commas between them, and a count of the rest."""
    shown = join(map(str, islice(items, most)))
    more = _("{items} and {count:,} more").format(items=shown, count=len(items) - most)
    return more if len(items) > most else shown


def weighted_sum(coefficients: Sequence[str], names: Sequence[str]) -> str:
    """A sum such as “3 − 2·x”, from formatted coefficients. The intercept's name is empty."""
    text = ""
    for coefficient, name in zip(coefficients, names, strict=True):
        if text:
            text += " − " if coefficient.startswith("−") else " + "
            text += coefficient.removeprefix("−")
        else:
            text = coefficient
        if name:
            text += name[1:] if name.startswith("1/") else f"·{name}"
    return text
