"""Slopewise: opens the window, or runs a command."""

from __future__ import annotations

import gc
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from gui.launch import prepare_imports

if TYPE_CHECKING:
    from model.report import Report


def _write_report(path: Path, report: Report) -> None:
    from gui.views.report.printing import write_report_offscreen

    write_report_offscreen(path, report)


def _names_a_file(argument: str) -> bool:
    """Whether the argument is surely a path, so that the commands need not be imported."""
    path = Path(argument)
    return path.is_absolute() or (bool(path.suffix) and not argument.startswith("-"))


def main() -> int:
    gc.disable()  # Looking for garbage would take a fifth of the time that importing takes.
    arguments = sys.argv[1:]
    if arguments and not _names_a_file(arguments[0]):
        from model import cli

        if cli.is_command(arguments):
            gc.freeze()
            gc.enable()
            return cli.run(arguments, _write_report)
    prepare_imports()
    from gui.application import run

    return run([Path(argument) for argument in arguments])


if __name__ == "__main__":
    sys.exit(main())
