"""An argparse parser with translated messages, which reads -1e3 and -1,5 as values, not options."""

import argparse
import re
import sys
from collections.abc import Callable, Iterable
from typing import Any, NoReturn

from model.refusal import Refusal
from model.support.i18n import N_, _

_COMPLAINTS = (
    N_("the following arguments are required: %s"),
    N_("unrecognized arguments: %s"),
    N_("argument %(argument_name)s: %(message)s"),
    N_("expected one argument"),
    N_("expected at least one argument"),
    N_("invalid %(type)s value: %(value)r"),
    N_("invalid choice: %(value)r (choose from %(choices)s)"),
)
"""The error messages of argparse that are translated, in its own wording."""
_FIELD = re.compile(r"%(?:\(\w+\))?[sr]")
_HEADINGS = N_("options"), N_("positional arguments")
_USAGE = N_("usage: ")
_NEGATIVE = re.compile(r"-[\d.,]")
_SHIELD = "\0"
"""A prefix that hides a negative number from argparse. No real argument can contain it."""


def _translated(complaint: str) -> str:
    for english in _COMPLAINTS:
        pattern = "(.*?)".join(map(re.escape, _FIELD.split(english)))
        if match := re.fullmatch(pattern, complaint, re.DOTALL):
            break
    else:
        return complaint
    parts = dict(zip(_FIELD.findall(english), map(_translated, match.groups()), strict=True))
    return _FIELD.sub(lambda field: parts[field[0]], _(english))


def _removing_shield(convert: Callable[[str], object]) -> Callable[[str], object]:
    def converted(word: str) -> object:
        return convert(word.removeprefix(_SHIELD))

    converted.__name__ = convert.__name__  # It is named in "invalid int value".
    return converted


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, add_help=False, **options)
        self.add_argument("-h", "--help", action="help", help=_("show this help message and exit"))

    def add_argument(self, *names: Any, **options: Any) -> argparse.Action:
        action = super().add_argument(*names, **options)
        action.type = _removing_shield(options.get("type", str))
        return action

    def parse_known_args(self, args: Iterable[str] | None = None, namespace: Any = None) -> Any:
        words = sys.argv[1:] if args is None else args
        shielded = [_SHIELD + word if _NEGATIVE.match(word) else word for word in words]
        return super().parse_known_args(shielded, namespace)

    def format_help(self) -> str:
        usage, gap, rest = super().format_help().partition("\n\n")
        usage = usage.replace("\n" + " " * len(_USAGE), "\n" + " " * len(_(_USAGE)))
        text = usage.replace(_USAGE, _(_USAGE), 1) + gap + rest
        for heading in _HEADINGS:
            text = text.replace(f"\n{heading}:\n", f"\n{_(heading)}:\n")
        return text

    def error(self, message: str) -> NoReturn:
        message = message.replace("expected 1 argument", "expected one argument")
        problem = _translated(message.replace(_SHIELD, "").replace(repr(_SHIELD)[1:-1], ""))
        raise Refusal(
            _("{problem}. See “{command} --help”.").format(problem=problem, command=self.prog)
        )
