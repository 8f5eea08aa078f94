"""Puts Slopewise and its file types into the desktop's application menu."""

import shutil
import subprocess
import sys
from pathlib import Path

from PySide6.QtCore import QFile, QStandardPaths

import resources
from model.files import suffixes
from model.refusal import Refusal
from model.support.atomic import write_bytes
from model.support.i18n import _

_Location = QStandardPaths.StandardLocation
SUPPORTED = sys.platform == "linux" or (sys.platform == "win32" and getattr(sys, "frozen", False))
"""Whether the app can register itself with the desktop on this system."""
FILE_TYPES = {
    ".slopewise": "Slopewise.Project",
    suffixes.TEACHER: "Slopewise.Teacher",
    suffixes.STUDENTS: "Slopewise.Homework",
    suffixes.HAND_IN: "Slopewise.HandIn",
    suffixes.LESSON: "Slopewise.Lesson",
}


def _launcher() -> list[str]:
    frozen = getattr(sys, "frozen", False)
    return [sys.executable] if frozen else [sys.executable, str(resources.ROOT.parent / "main.py")]


def _quoted(word: str) -> str:
    """A word quoted for a desktop entry's Exec key: escaped as an argument, and again as a
    string."""
    for special in '\\"`$':
        word = word.replace(special, "\\" + special)
    return '"' + word.replace("\\", "\\\\").replace("%", "%%") + '"'


def _command() -> str:
    words = _launcher()
    if "%" in words[0]:  # GLib looks for the program before it turns %% back into %.
        words = ["sh", "-c", 'exec "$0" "$@"', *words]
    return " ".join(map(_quoted, words))


def _install_on_linux() -> None:
    share, templates = (
        Path(QStandardPaths.writableLocation(_Location.GenericDataLocation)),
        resources.ROOT / "desktop",
    )
    entry = (templates / "slopewise.desktop").read_text("utf-8")
    entry = entry.replace("Exec=slopewise", "Exec=" + _command())
    for relative_path, content in {
        "applications/slopewise.desktop": entry.encode(),
        "mime/packages/slopewise.xml": (templates / "slopewise.xml").read_bytes(),
        "icons/hicolor/scalable/apps/slopewise.svg": resources.ICON.read_bytes(),
    }.items():
        (share / relative_path).parent.mkdir(parents=True, exist_ok=True)
        write_bytes(share / relative_path, content)
    for tool, folder in (
        ("update-mime-database", "mime"),
        ("update-desktop-database", "applications"),
    ):
        if shutil.which(tool):
            subprocess.run([tool, share / folder], capture_output=True, check=False)


def _install_on_windows() -> None:
    if sys.platform == "win32":
        import winreg

        # The windowed program, not the console one.
        program = Path(sys.executable).with_suffix(".exe")
        link = Path(
            QStandardPaths.writableLocation(_Location.ApplicationsLocation), "Slopewise.lnk"
        )
        link.unlink(missing_ok=True)
        if not QFile.link(str(program), str(link)):
            raise OSError(link)
        for suffix, kind in FILE_TYPES.items():
            for key, value in (
                (suffix, kind),
                (rf"{kind}\shell\open\command", f'"{program}" "%1"'),
            ):
                winreg.SetValue(
                    winreg.HKEY_CURRENT_USER, rf"Software\Classes\{key}", winreg.REG_SZ, value
                )


def install() -> str:
    """Adds Slopewise to the application menu, and returns a message for the user."""
    try:
        if sys.platform == "linux":
            _install_on_linux()
        else:
            _install_on_windows()
    except OSError as error:
        raise Refusal(
            _("Slopewise could not be added to the menu: {reason}").format(reason=error)
        ) from error
    return _("Slopewise is now in the application menu, and opens projects and homework.")
