"""Patterns for the text in a cell: a comment, a unit, a number with a unit, or a mean ± spread."""

import re

from model.parsing.placeholders import ERROR, is_placeholder
from model.parsing.times import read_time


def _any_of(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


COMMENT = _any_of(rf"(?!(?:{ERROR})$)(?:#(?! of )|//|```)")
REMARK = _any_of(rf"{COMMENT.pattern}|[%!](?:\s|$)")
"""A comment among the rows, where % and ! cannot start a column name such as “% yield”."""
IRREGULAR_RESULT = re.compile(r"[-−(]?\d[^a-zA-Z]*|.*\d\.\d+ ?(?:\(.*\)|[^\W\d]{1,3})")
"""A result that holds digits but is not one number: 94.8 / 95.3, 94.8 (retest), 0:10:00."""
GUARDED = re.compile(r"'\s*[-=+@]")
"""The apostrophe that keeps a spreadsheet from running an exported -5 °C as a formula."""

QUOTED_NA = "'NA"
"""Stands for a quoted "NA" until its column is converted, since splitting drops the quotes."""
LIMIT = _any_of(
    r"(?:n[lm]t|not (?:less|more) than|không (?:quá|dưới)|[<>≤≥]) ?\d.*"
    r"|\d[\d.,]* ?%? ?(?:[-–]|to|đến) ?\d[\d.,]* ?%?"
)
"""A specification in place of a result: NMT 3.0, or 95.0-105.0."""

PREFIXED_UNIT = (
    r"(?P<prefix>mc|[kMGcdmµμunpf]?)(?P<base>g|m|s|[lL]|mol|M|V|A|W|Wh|Hz|Pa|N|J|bar|Ω|I?U|Eq)"
    r"(?P<power>[²³23]?)"
)
_SIMPLE_UNIT = (
    rf"(?:{re.sub(r'P<[a-z]+>', ':', PREFIXED_UNIT)}|K|h|d|°[CF]?|%|‰"
    r"|(?i:(?:sec(?:ond)?|min(?:ute)?|hour|hr|day|week|wk|month|mo|year|yr|unit|count|lb|gram"
    r"|met(?:er|re)|lit(?:er|re)|degree|dollar|mile)s?|percent|pct|pp[mbt]|a\.?u\.?|mau|iu|rpm"
    r"|psi|mph|mpg|mmhg|kcal|ft|oz|deg ?[cf]|usd|eur|vnd|năm|tháng|tuần|ngày|giờ|phút|giây"
    r"|đồng|nghìn|ngàn|triệu|tỷ|tỉ)|[$€£₫])"
)
_UNIT = re.compile(rf"{_SIMPLE_UNIT}(?:[/·]{_SIMPLE_UNIT})*")

NAME_OR_UNIT = re.compile(r"[A-Z][a-z]{2,}|[a-zA-Z]|hour|day|week|month|year|count|unit|năm|ngày")
_MEASURE = re.compile(
    rf"(?P<number>[-−+]?\d[\d.,]*?(?:[eE][-+]?\d+)?)\s?(?P<unit>{_UNIT.pattern})[*†‡]*"
)
_WITH_SPREAD = re.compile(
    r"(?P<mean>[-−]?\d[\d.,]*) ?(?P<own>%)? ?(?:±|\+/?-) ?\d[\d.,]* ?"
    rf"(?:%|(?!°)(?P<unit>{_UNIT.pattern}))? ?(?:\(n ?= ?\d+\))?"
)
_MARKED_AS_UNIT = re.compile(r"\(.*\)|\[.*\]|[%°].*")


def is_unit(text: str) -> bool:
    return bool(_UNIT.fullmatch(text) or _MARKED_AS_UNIT.fullmatch(text))


def without_unit(text: str) -> tuple[str, str] | None:
    """The number and the unit of a cell such as "96 mg"."""
    match = _MEASURE.fullmatch(text)
    return (match["number"], match["unit"]) if match else None


def without_spread(text: str) -> str | None:
    """The mean of a cell such as "100.1 ± 0.3", with any unit."""
    match = _WITH_SPREAD.fullmatch(text)
    return match and f"{match['mean']} {match['own'] or match['unit'] or ''}".strip()


def is_entry(text: str) -> bool:
    """Whether a text may stand for a result, as n.d., 96 mg or 3M may, and is no name or remark."""
    tests = is_placeholder, IRREGULAR_RESULT.fullmatch, without_unit, without_spread, read_time
    return any(test(text) for test in tests)
