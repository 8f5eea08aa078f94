"""The user's preferences, and the folder in which they are kept."""

import os
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from PySide6.QtCore import QByteArray, QLocale, QSettings, QStandardPaths, Qt
from PySide6.QtGui import QGuiApplication

MOST_RECENT = 8
"""The length of the list of recent files."""
_ESCAPED = "escaped:"
_Location = QStandardPaths.StandardLocation


def home() -> Path:
    """The folder of the settings, the log and the recovery copies."""
    usual = Path(QStandardPaths.writableLocation(_Location.GenericDataLocation), "slopewise")
    return Path(os.environ.get("SLOPEWISE_HOME") or usual)


def path_as_text(path: Path) -> str:
    """A path as valid Unicode, percent-encoded if it holds unprintable characters."""
    return str(path) if str(path).isprintable() else _ESCAPED + quote(os.fsencode(path))


def path_from_text(text: str) -> Path:
    if text.startswith(_ESCAPED):
        return Path(os.fsdecode(unquote_to_bytes(text.removeprefix(_ESCAPED))))
    return Path(text)


def _settings() -> QSettings:
    return QSettings(str(home() / "settings.ini"), QSettings.Format.IniFormat)


def remember(name: str, value: str | list[str] | QByteArray) -> None:
    _settings().setValue(name, value)


def language() -> str:
    return str(_settings().value("language", QLocale.system().uiLanguages()[0]))


def decimal_mark(usual: str) -> str:
    """The decimal mark that the user chose, or else the language's `usual` one."""
    return {"comma": ",", "point": "."}.get(str(_settings().value("decimal_mark")), usual)


def is_dark() -> bool:
    system = (
        "dark" if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else "light"
    )
    return _settings().value("theme", system) == "dark"


def layout(name: str) -> QByteArray:
    """The saved Qt geometry or splitter state of this name; empty if there is none."""
    value = _settings().value(name)
    return value if isinstance(value, QByteArray) else QByteArray()


def recent_files() -> list[Path]:
    value = _settings().value("recent", [], type=list)
    return [path_from_text(name) for name in value] if isinstance(value, list) else []


def add_recent(path: Path) -> None:
    paths = dict.fromkeys([path, *recent_files()])
    remember("recent", [path_as_text(path) for path in paths][:MOST_RECENT])


def last_folder() -> Path:
    documents = Path(QStandardPaths.writableLocation(_Location.DocumentsLocation))
    folders = *(path.parent for path in recent_files()), documents
    return next((folder for folder in folders if folder.is_dir()), Path.home())
