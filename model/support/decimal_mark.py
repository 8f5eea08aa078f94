"""The decimal mark that numbers are shown with. How input is read never depends on it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from model.support.lazy import lazy_pattern

_NUMBER = r"[-−]?(?:\d+(?:[.,]\d+)?(?:e[-+−]?\d+)?|∞)(?: %)?"
_ONLY_NUMBERS = lazy_pattern(rf"(?:≈ ?)?{_NUMBER}(?:(?:;? +| … |\|){_NUMBER})*")
_LIKE_THOUSANDS = lazy_pattern(r"(?<![\d,])[1-9]\d{0,2},\d{3}(?![\de])")
_chosen = "."
_for_machines = ContextVar("for_machines", default=False)


def usual_mark(language: str) -> str:
    return "," if language == "vi" else "."


def set_decimal_mark(mark: str) -> None:
    global _chosen
    _chosen = mark


def shows_comma() -> bool:
    return _chosen == "," and not _for_machines.get()


@contextmanager
def decimal_points() -> Iterator[None]:
    """A context or decorator in which this thread writes decimal points, for programs to read."""
    token = _for_machines.set(True)
    try:
        yield
    finally:
        _for_machines.reset(token)


def with_mark(numbers: str) -> str:
    """The text with the chosen decimal mark in place of every full stop."""
    return numbers.replace(".", ",") if shows_comma() else numbers


def listed(texts: Iterable[str]) -> str:
    """The texts joined by a separator that cannot be taken for the decimal mark."""
    return ("; " if shows_comma() else ", ").join(texts)


def with_points(text: str) -> str:
    """Displayed numbers with decimal points, for typing and copying. Text with words is
    unchanged."""
    if shows_comma() and _ONLY_NUMBERS.fullmatch(text):
        return text.replace(",", ".").replace(";", ",")
    return text


def field_at_rest(text: str) -> str:
    """A text box's number as shown while it is not being edited. With a decimal comma, 1.234
    becomes 1,2340, since 1,234 could be read as over a thousand."""
    if shows_comma() and _ONLY_NUMBERS.fullmatch(text):
        return _LIKE_THOUSANDS.sub(r"\g<0>0", with_mark(text))
    return text
