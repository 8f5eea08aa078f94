"""Takes the README's picture of the real window: `.venv/bin/python scripts/screenshot.py`."""

import sys
import tempfile
import time

from environment import ROOT
from PIL import ImageGrab
from virtual_screen import running, virtual_screen

with tempfile.TemporaryDirectory() as home, virtual_screen() as panes:
    settings = f"DISPLAY={panes.display}", f"SLOPEWISE_HOME={home}", "LANGUAGE=en"
    with running("env", *settings, sys.executable, ROOT / "main.py"):
        panes.wait_for_title("Slopewise")
        time.sleep(1)
        ImageGrab.grab(xdisplay=panes.display).save(ROOT / "docs" / "window.png", optimize=True)
