"""Where a student's answers wait until they are in a hand-in."""

import contextlib
from pathlib import Path

from gui.controllers.files.recovery import Slot
from gui.support import preferences
from model.refusal import Refusal
from model.support.i18n import _
from model.teaching.homework.answering import draft_name
from model.teaching.homework.assignment import HandIn
from model.teaching.homework.files import HAND_IN


def folder() -> Path:
    return preferences.home() / "homework"


def draft_path(hand_in: HandIn) -> Path:
    return folder() / draft_name(hand_in)


def claim(hand_in: HandIn) -> Slot | None:
    """None if nothing can be written there, which the first draft will report."""
    path = draft_path(hand_in)
    with contextlib.suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    slot = Slot.claim(path)
    if slot is None and path.with_suffix(".lock").exists():
        raise Refusal(_("This homework is already open in another window."))
    return slot


def interrupted_drafts() -> list[Path]:
    """Those that a crash left locked. Others wait for their student: computers are shared."""
    found = []
    for lock in sorted(folder().glob("*.lock")):
        if slot := Slot.claim(lock.with_suffix(HAND_IN)):
            slot.lock.unlock()
            found.append(slot.path)
    return [path for path in found if path.exists()]
