"""Texts that have a meaning of their own in a table."""

import re


def _any_of(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_ERROR = r"#[A-Z/0_]+[!?]|#N/A|#NV|#{3,}|Err:\d+"

MISSING = _any_of(rf"n\.?/?[ad]\.?|[-+]?(?:nan|inf|infinity|∞)|null|missing|[-–—.?*]+|{_ERROR}")
"""Stands where a number is missing."""

CENSORED = _any_of(r"[<>≤≥~≈]=? ?(?:[-−]?[\d.,]+.*|LO[DQ])|[\d.,]+ ?[+*?]+|BLO?Q|BDL")
"""Stands where a number is known only roughly."""

COMMENT = _any_of(rf"(?!(?:{_ERROR})$)(?:#|//|```)")

TOTAL = _any_of(
    r"(?:(?:grand|sub|overall)[- ]?)?"
    r"(?:totals?|sum|average|avg|mean|overall|tổng|cộng|trung bình|summe|gesamt|mittelwert"
    r"|moyenne|somme|promedio|totale?|σ)(?:\W.{0,30})?|.{1,30} (?:sub)?(?:total|average|mean)"
)

STATISTIC = _any_of(
    r"(?:min(?:imum)?|max(?:imum)?|median|count|n|s\.?d|sem?|std?[. ]*(?:dev|err)?|range|tb"
    r"|standard (?:deviation|error)|var(?:iance)?|%? ?(?:rsd|cv) ?%?|độ lệch chuẩn)[.:]?"
)
"""Labels a summary only beside a total: Max may be a name."""

_SIMPLE_UNIT = (
    r"(?:[kMGcdmµμunp]?(?:g|m|s|[lL]|mol|M|V|A|W|Wh|Hz|Pa|N|J|bar|Ω)[²³23]?|K|h|d|°[CF]?|%|‰"
    r"|(?i:(?:sec(?:ond)?|min(?:ute)?|hour|hr|day|week|wk|month|mo|year|yr|unit|count|lb|gram"
    r"|met(?:er|re)|lit(?:er|re)|degree|dollar|mile)s?|percent|pct|pp[mbt]|a\.?u\.?|mau|iu|rpm"
    r"|psi|mph|mpg|mmhg|kcal|ft|oz|deg ?[cf]|usd|eur|vnd|năm|tháng|tuần|ngày|giờ|phút|giây"
    r"|đồng|triệu)|[$€£₫])"
)
_UNIT = re.compile(rf"{_SIMPLE_UNIT}(?:[/·]{_SIMPLE_UNIT})*")

NAME_OR_UNIT = re.compile(r"[A-Z][a-z]{2,}|[a-zA-Z]|hour|day|week|month|year|count|unit|năm|ngày")
_MEASURE = re.compile(rf"(?P<number>[-−+]?\d[\d.,]*?)\s?(?P<unit>{_UNIT.pattern})")
_MARKED_AS_UNIT = re.compile(r"\(.*\)|\[.*\]|[%°].*")


def is_unit(text: str) -> bool:
    return bool(_UNIT.fullmatch(text) or _MARKED_AS_UNIT.fullmatch(text))


def is_placeholder(text: str) -> bool:
    """Whether `text` belongs among numbers although it is none."""
    return bool(MISSING.fullmatch(text) or CENSORED.fullmatch(text))


def without_unit(text: str) -> tuple[str, str] | None:
    """The number and the unit of a cell such as "96 mg"."""
    match = _MEASURE.fullmatch(text)
    return (match["number"], match["unit"]) if match else None
