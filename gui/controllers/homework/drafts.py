"""The folders and locks for drafts: a student's unsaved answers, a teacher's unsaved questions."""

import contextlib
from pathlib import Path

from gui.controllers.files.recovery import Slot
from gui.support import preferences
from model.files.suffixes import HAND_IN, TEACHER
from model.refusal import Refusal
from model.support.i18n import _

DELAY_MS = 300
"""The delay between a change and the writing of its draft."""


def folder() -> Path:
    return preferences.home() / "homework"


def teachers_folder() -> Path:
    return folder() / "setting"


def claim(path: Path) -> Slot | None:
    """Lock a student's draft. None if its folder is not writable, which autosave will report."""
    with contextlib.suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    slot = Slot.claim(path)
    if slot is None and path.with_suffix(".lock").exists():
        raise Refusal(_("This homework is already open in another window."))
    return slot


def interrupted_drafts() -> list[Path]:
    """The drafts that a crash left. Any other draft opens only when its student signs in."""
    found, answers = [], (lock.with_suffix(HAND_IN) for lock in folder().glob("*.lock"))
    for path in sorted([*answers, *teachers_folder().glob(f"*{TEACHER}")]):
        if slot := Slot.claim(path):
            slot.lock.unlock()
            found.append(slot.path)
    return [path for path in found if path.exists()]
