"""Builds the self-contained application and its downloads, for this system, into dist/."""

import subprocess
import sys

from environment import ROOT, prepare

PYINSTALLER = "-m", "PyInstaller", "--noconfirm", "--log-level=WARN", "scripts/slopewise.spec"

if __name__ == "__main__":
    python = prepare("bundle")
    sys.exit(
        subprocess.call([python, *PYINSTALLER], cwd=ROOT)
        or subprocess.call([python, "-m", "scripts.downloads", sys.platform, "dist"], cwd=ROOT)
    )
