"""Which numbers a spreadsheet's number format shows as percentages."""

import operator
import re
from collections.abc import Callable
from functools import lru_cache

_LITERAL = re.compile(r'"[^"]*"|\[[^\]<>=][^\]]*\]|[\\_*].')
_CONDITION = re.compile(r"\[(<>|[<>]?=|[<>]) *([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?) *\]")
_COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    **{"<": operator.lt, "<=": operator.le, "=": operator.eq},
    **{">": operator.gt, ">=": operator.ge, "<>": operator.ne},
}
_DIGIT = re.compile(r"[0#?]|general", re.IGNORECASE)


def has_percentage(code: str) -> bool:
    """Whether the format `code` multiplies by 100, as 0.0% does. A quoted or escaped % does not."""
    return any(scales for _compare, _bound, scales in _sections(code))


def is_percentage(code: str, number: float) -> bool:
    """Whether the format `code`, which has a percentage section, shows this number as a percentage.

    A number that is shown as a mere text, such as "-", counts too, to stay on its column's scale.
    """
    for compare, bound, scales in _sections(code):
        if compare(number, bound):
            return scales is not False
    return True


@lru_cache(maxsize=256)
def _sections(code: str) -> list[tuple[Callable[[float, float], bool], float, bool | None]]:
    """Each section's condition, and whether it multiplies by 100; None if it shows no digits."""
    sections, found = _LITERAL.sub("", code).split(";")[:3], []
    implied = ([], [">="], [">", "<"])[len(sections) - 1]
    for index, section in enumerate(sections):
        condition, shown = _CONDITION.search(section), _CONDITION.sub("", section)
        otherwise = (implied[index], "0") if index < len(implied) else ("<", "inf")
        sign, bound = condition.groups() if condition else otherwise
        scales = "%" in shown if _DIGIT.search(shown) else None
        found.append((_COMPARISONS[sign], float(bound), scales))
    return found
