"""Builds the self-contained application, for the system that it runs on, into dist/."""

import subprocess
import sys

from environment import ROOT, prepare

command = [str(prepare("bundle")), "-m", "PyInstaller", "--noconfirm", "--log-level=WARN"]
sys.exit(subprocess.call([*command, ROOT / "scripts" / "slopewise.spec"], cwd=ROOT))
