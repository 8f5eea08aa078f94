"""Tests, builds and drives the Windows version on Linux, under Wine."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from bundle import PYINSTALLER
from environment import ROOT
from virtual_screen import virtual_screen
from wine_drive import Drive


def run(*command: str) -> None:
    if status := subprocess.call(command, cwd=ROOT):
        sys.exit(status)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument(
        "job", choices=["test", "build", "drive"], help="test takes pytest's options"
    )
    for option, variable, purpose in (
        ("--wine", "WINE", "a program that runs Windows programs"),
        ("--python", "WINDOWS_PYTHON", "a program that runs a Windows Python in the same Wine"),
    ):
        given = os.environ.get(variable)
        parser.add_argument(
            option, default=given, required=not given, help=f"{purpose} (${variable})"
        )
    options, for_pytest = parser.parse_known_args()
    with virtual_screen() as screen:
        # In any other encoding, Wine cannot store a Vietnamese file name.
        os.environ.update(DISPLAY=screen.display, LC_ALL="C.UTF-8")
        if options.job == "test":
            run(options.python, "-m", "pytest", "-q", "-n", "auto", *for_pytest)
        elif options.job == "build":
            run(options.python, *PYINSTALLER, "--distpath=dist/wine", "--workpath=build/wine")
            run(sys.executable, "-m", "scripts.downloads", "win32", "dist/wine")
        else:
            with tempfile.TemporaryDirectory() as folder:
                Drive(screen, Path(folder), options.wine, options.python).run()


main()
