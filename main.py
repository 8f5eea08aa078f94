"""Slopewise: opens the window, or runs a command."""

from __future__ import annotations

import gc
import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from model.files.report import Report


def _write_report(path: Path, report: Report) -> None:
    from gui.views.report.printing import write_report_offscreen

    write_report_offscreen(path, report)


def main() -> int:
    gc.disable()  # Looking for garbage would take a fifth of the time that importing takes.
    if arguments := sys.argv[1:]:
        from model import cli

        if cli.is_command(arguments):
            gc.freeze()
            gc.enable()
            return cli.run(arguments, _write_report)
    from gui.launch import prepare_imports

    prepare_imports()
    from gui.application import run

    return run([Path(argument) for argument in arguments])


if __name__ == "__main__":
    sys.exit(main())
