"""A property, a dictionary and a regular expression that are made on first use."""

import re
from collections import UserDict
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

Value = TypeVar("Value")

if TYPE_CHECKING:
    from functools import cached_property as lazy
    from re import compile as lazy_pattern
else:

    class lazy:
        """`functools.cached_property` without its lock.

        On Python 3.11 all instances share that lock, so the window would wait for a worker thread.
        """

        def __init__(self, compute: Callable[[Any], Any]) -> None:
            self._compute, self.__doc__ = compute, compute.__doc__

        def __get__(self, instance: Any, owner: type | None = None) -> Any:
            if instance is None:
                return self
            return instance.__dict__.setdefault(self._compute.__name__, self._compute(instance))

    class lazy_pattern:
        """`re.compile`, put off until the pattern is used, so that importing a module is quick."""

        def __init__(self, pattern: str, flags: int = 0) -> None:
            self._source = pattern, flags

        def __getattr__(self, name: str) -> Any:
            return self.__dict__.setdefault(name, getattr(re.compile(*self._source), name))


class LazyDict(UserDict[str, Value]):
    def __init__(self, compute: Callable[[], dict[str, Value]]) -> None:
        self._compute = compute

    @lazy
    def data(self) -> dict[str, Value]:  # type: ignore[override]
        return self._compute()


__all__ = ["LazyDict", "lazy", "lazy_pattern"]
