"""Runs the tests from a clone, setting up whatever they need first."""

import subprocess
import sys

from environment import ROOT, prepare

sys.exit(
    subprocess.call([prepare("test"), "-m", "pytest", "-q", "-n", "auto", *sys.argv[1:]], cwd=ROOT)
)
