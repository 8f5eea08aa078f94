"""Progress reports and cancellation for long work, through a callback in a context variable."""

from collections.abc import Callable
from contextvars import ContextVar


class Cancelled(Exception):
    """Raised out of `checkpoint` when the work is no longer wanted."""


observer: ContextVar[Callable[[float], None] | None] = ContextVar("observer", default=None)


def checkpoint(done: float) -> None:
    """Report the share of the current step that is done. May raise `Cancelled`."""
    if report := observer.get():
        report(done)
