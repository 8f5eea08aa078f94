"""A virtual X screen, and a mouse and keyboard for it. Linux only."""

import contextlib
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

import numpy as np
from environment import ROOT, install_system_packages
from numpy.typing import NDArray
from PIL import ImageGrab

Found = TypeVar("Found")
MAIN_WINDOW = "– Slopewise$"
TOOLS = {"Xvfb": "xvfb", "openbox": "openbox", "xdotool": "xdotool", "xclip": "xclip"}


def require(tools: dict[str, str]) -> None:
    """`tools` gives the Debian package of each program."""
    install_system_packages({name: deb for name, deb in tools.items() if not shutil.which(name)})


def wait_for(what: str, find: Callable[[], Found | None], seconds: float = 90) -> Found:
    deadline = time.monotonic() + seconds
    while not (found := find()):
        if time.monotonic() > deadline:
            raise SystemExit(f"FAILED: {what}")
        time.sleep(0.02)
    return found


class Screen:
    def __init__(self, display: str) -> None:
        self.display = display
        self.settings = [f"DISPLAY={display}"]
        """What a program's environment needs in order to appear here."""

    def run(self, *command: object) -> str:
        words = ["env", f"DISPLAY={self.display}", *map(str, command)]
        done = subprocess.run(words, capture_output=True, text=True, errors="replace", check=False)
        return done.stdout

    def press(self, *keys: str) -> None:
        self.run("xdotool", "key", "--delay", 300, *keys)

    def write(self, text: str) -> None:
        self.run("xdotool", "type", text)

    def drag(self, x: int, y: int, right: int, down: int) -> None:
        self.run("xdotool", "mousemove", x, y, "sleep", 0.3, "mousedown", 1)
        for step in range(1, 6):
            self.run("xdotool", "mousemove", x + right * step // 5, y + down * step // 5)
        self.run("xdotool", "mouseup", 1)

    def pixels(self) -> NDArray[np.uint8]:
        return np.array(ImageGrab.grab(xdisplay=self.display).convert("RGB"))

    @contextlib.contextmanager
    def pictured_on_failure(self) -> Iterator[None]:
        try:
            yield
        except SystemExit as failure:
            picture = ROOT / "dist" / "failure.png"
            ImageGrab.grab(xdisplay=self.display).save(picture)
            raise SystemExit(f"{failure}\nThe screen is in {picture}.") from None

    def wait_until_still(self) -> None:
        def still() -> bool:
            before = self.pixels()
            time.sleep(1.5)
            return bool((self.pixels() != before).mean() < 0.0002)  # A cursor may blink.

        wait_for("the screen to settle", still)

    def title(self) -> str:
        return self.run("xdotool", "getactivewindow", "getwindowname").strip()

    def wait_for_title(self, pattern: str) -> None:
        def shown() -> bool:
            title = self.title()
            if not title and pattern == MAIN_WINDOW:  # Wine's dialogs do not hand the focus back.
                self.run(
                    "xdotool", "search", "--onlyvisible", "--name", " Slopewise$", "windowactivate"
                )
            return bool(re.search(pattern, title))

        wait_for(f"a window called {pattern}", shown)

    def clipboard(self) -> str:
        return self.run("xclip", "-o", "-selection", "clipboard")

    def clear_clipboard(self) -> None:
        self.run("sh", "-c", "echo | xclip -selection clipboard >/dev/null 2>&1")


class WaylandScreen(Screen):
    """Weston fills the X screen, whose mouse and keyboard it passes on to its own clients."""

    def __init__(self, display: str, socket: Path) -> None:
        super().__init__(display)
        self.settings = [
            f"XDG_RUNTIME_DIR={socket.parent}",
            f"WAYLAND_DISPLAY={socket.name}",
        ]

    def wait_for_title(self, pattern: str) -> None:
        """Wayland tells nobody what another program's windows are called."""
        self.wait_until_still()
        if pattern == MAIN_WINDOW:  # When a dialog closes, Weston gives the keyboard to nobody.
            self.run("xdotool", "mousemove", 300, 15, "click", 1, "sleep", 1)

    def clipboard(self) -> str:
        text = self.run("env", *self.settings, "wl-paste", "--type", "text")
        time.sleep(1)  # That borrowed the keyboard, and a key pressed at once would be lost.
        return text

    def clear_clipboard(self) -> None:
        self.run("env", *self.settings, "wl-copy", "--clear")


@contextlib.contextmanager
def running(*command: object) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen([*map(str, command)], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextlib.contextmanager
def virtual_screen(scale: float = 1) -> Iterator[Screen]:
    require(TOOLS)
    size = f"{1280 * scale:.0f}x{720 * scale:.0f}x24"
    with running("Xvfb", "-displayfd", 1, "-screen", 0, size, "-noreset") as server:
        assert server.stdout is not None
        screen = Screen(f":{server.stdout.readline().strip()}")
        with running("env", f"DISPLAY={screen.display}", "openbox"):
            wait_for("a window manager", lambda: screen.run("xdotool", "get_desktop"))
            yield screen


def _give_weston_the_keyboard(host: Screen) -> bool:
    host.run("xdotool", "set_desktop", 0)  # This wakes an Openbox that missed the new window.
    host.run("xdotool", "search", "--onlyvisible", "--class", "weston", "windowfocus", "sleep", 1)
    return "Weston" in host.title()


@contextlib.contextmanager
def wayland_screen(scale: float = 1) -> Iterator[Screen]:
    require({"weston": "weston", "wl-paste": "wl-clipboard"})
    with virtual_screen(scale) as host, tempfile.TemporaryDirectory() as folder:
        socket, config = Path(folder, "wayland"), Path(folder, "weston.ini")
        config.write_text("[core]\nidle-time=0\n[shell]\npanel-position=none\n", "utf-8")
        weston = "weston", "--backend=x11-backend.so", "--use-pixman", "--fullscreen"
        places = f"--socket={socket.name}", f"--config={config}", f"--log={folder}/log"
        with running("env", *host.settings, f"XDG_RUNTIME_DIR={folder}", *weston, *places):
            wait_for("Weston", lambda: _give_weston_the_keyboard(host))
            # Weston's pointer follows by steps from wherever it began; in a corner the two meet.
            host.run("xdotool", "mousemove", 1000, 580, "sleep", 0.3, "mousemove", 0, 0)
            yield WaylandScreen(host.display, socket)
