"""Slopewise: opens the window, or runs a command."""

import sys
from pathlib import Path

from model import cli
from model.files.report import Report


def _write_report(path: Path, report: Report) -> None:
    from gui.views.report.printing import write_report_offscreen

    write_report_offscreen(path, report)


def main() -> int:
    arguments = sys.argv[1:]
    if cli.is_command(arguments):
        return cli.run(arguments, _write_report)
    from gui.application import run

    return run([Path(argument) for argument in arguments])


if __name__ == "__main__":
    sys.exit(main())
