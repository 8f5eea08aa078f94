"""A virtual X screen, and a mouse and keyboard for it. Linux only."""

import contextlib
import re
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from typing import TypeVar

from environment import install_system_packages

Found = TypeVar("Found")
TOOLS = {"Xvfb": "xvfb", "openbox": "openbox", "xdotool": "xdotool", "xclip": "xclip"}


def wait_for(what: str, find: Callable[[], Found | None], seconds: float = 30) -> Found:
    deadline = time.monotonic() + seconds
    while not (found := find()):
        if time.monotonic() > deadline:
            raise SystemExit(f"FAILED: {what}")
        time.sleep(0.02)
    return found


class Screen:
    def __init__(self, display: str) -> None:
        self.display = display

    def run(self, *command: object) -> str:
        words = ["env", f"DISPLAY={self.display}", *map(str, command)]
        return subprocess.run(words, capture_output=True, text=True, check=False).stdout

    def press(self, *keys: str) -> None:
        self.run("xdotool", "key", "--delay", 300, *keys)

    def write(self, text: str) -> None:
        self.run("xdotool", "type", text)

    def drag(self, x: int, y: int, right: int, down: int) -> None:
        self.run("xdotool", "mousemove", x, y, "mousedown", 1)
        for step in range(1, 6):
            self.run("xdotool", "mousemove", x + right * step // 5, y + down * step // 5)
        self.run("xdotool", "mouseup", 1)

    def title(self) -> str:
        return self.run("xdotool", "getactivewindow", "getwindowname").strip()

    def wait_for_title(self, pattern: str) -> None:
        wait_for(f"a window called {pattern}", lambda: re.search(pattern, self.title()))

    def clipboard(self) -> str:
        return self.run("xclip", "-o", "-selection", "clipboard")


@contextlib.contextmanager
def running(*command: object) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen([*map(str, command)], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextlib.contextmanager
def virtual_screen() -> Iterator[Screen]:
    install_system_packages({name: deb for name, deb in TOOLS.items() if not shutil.which(name)})
    with running("Xvfb", "-displayfd", 1, "-screen", 0, "1280x720x24", "-noreset") as server:
        assert server.stdout is not None
        screen = Screen(f":{server.stdout.readline().strip()}")
        with running("env", f"DISPLAY={screen.display}", "openbox"):
            wait_for("a window manager", lambda: screen.run("xdotool", "get_desktop"))
            yield screen
