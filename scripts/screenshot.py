"""Films a drag in the real window, for the README: `.venv/bin/python scripts/screenshot.py`."""

import math
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from environment import ROOT
from PIL import Image, ImageDraw, ImageGrab
from smoke_steps import User
from virtual_screen import Screen, running, virtual_screen

WINDOW = 0, 20, 1280, 712
STEPS, FRAME_MS, PAUSE_MS = 20, 100, 900
POINTER = (0, 0), (0, 22), (5, 17), (9, 26), (13, 24), (9, 16), (16, 16)


def _frame(screen: Screen, x: int, y: int) -> Image.Image:
    """With the mouse moved to this place. A grab leaves the pointer out, so it is drawn in."""
    screen.run("xdotool", "mousemove", x, y)
    time.sleep(0.5)
    picture = ImageGrab.grab(xdisplay=screen.display).convert("RGB")
    outline = [(x + right, y + down) for right, down in POINTER]
    ImageDraw.Draw(picture).polygon(outline, fill="black", outline="white")
    return picture.crop(WINDOW)


def _drag(screen: Screen, x: int, y: int) -> Iterator[Image.Image]:
    """Up, down and back again, so that the film loops."""
    yield _frame(screen, x, y)
    screen.run("xdotool", "mousedown", 1)
    for step in range(1, STEPS):
        yield _frame(screen, x, y - round(50 * math.sin(2 * math.pi * step / STEPS)))
    screen.run("xdotool", "mouseup", 1)


def main() -> None:
    with tempfile.TemporaryDirectory() as home, virtual_screen() as screen:
        settings = f"DISPLAY={screen.display}", f"SLOPEWISE_HOME={home}", "LANGUAGE=en"
        with running("env", *settings, sys.executable, ROOT / "main.py"):
            point = User(screen, Path(home)).lowest_point()
            frames = list(_drag(screen, *point))
    # With one palette, each frame need hold only the pixels that changed.
    palette = frames[STEPS // 4].quantize(64, Image.Quantize.MAXCOVERAGE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [PAUSE_MS] + [FRAME_MS] * len(rest)
    path = ROOT / "docs" / "drag.gif"
    first.save(path, save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)


if __name__ == "__main__":
    main()
