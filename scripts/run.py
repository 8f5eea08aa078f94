"""Starts Slopewise from a clone, setting up whatever it needs first."""

import subprocess
import sys

from environment import ROOT, prepare

sys.exit(subprocess.call([prepare(), ROOT / "main.py", *sys.argv[1:]]))
