"""Atomic file writes, through a temporary file, called a draft, that is then renamed."""

import contextlib
import os
import shutil
import stat
import sys
import time
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from model.refusal import Refusal
from model.support.i18n import _
from model.support.progress import checkpoint

_WRITABLE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
_PAUSES = 0.02, 0.05, 0.1, 0.2, 0.4


def same_file(one: Path, other: Path | None) -> bool:
    try:
        return other is not None and one.samefile(other)
    except OSError:
        return False


def written_at(path: Path) -> int | None:
    """A file's modification time in nanoseconds, or None if it cannot be read."""
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return None


def _lock(file: BinaryIO) -> None:
    """Lock a file until it is closed. Windows needs no lock, since it deletes no open file."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _own_prefix() -> str:
    return f".slopewise-{os.getpid()}-"


def clear_drafts(folder: Path, pattern: str = ".slopewise-*.part") -> None:
    """Delete the temporary files that killed processes left in a folder."""
    with contextlib.suppress(OSError):
        for draft in folder.glob(pattern):
            if draft.is_file() and not draft.name.startswith(_own_prefix()):
                with contextlib.suppress(OSError):
                    with draft.open("r+b") as file:
                        _lock(file)
                    draft.unlink()


def _is_read_only(path: Path) -> bool:
    """Whether the file is write-protected. Its mode counts even for an administrator."""
    return path.exists() and not (path.stat().st_mode & _WRITABLE and os.access(path, os.W_OK))


def _put_in_place(draft: Path, target: Path) -> None:
    """Rename, with retries on Windows, whose virus scanner holds each new file for a moment."""
    if sys.platform != "win32" or target.is_dir():
        draft.replace(target)
        return
    for pause in _PAUSES:
        with contextlib.suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    message = _("“{name}” may be open in another program. Close it there, or choose another name.")
    raise Refusal(message.format(name=target.name))


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A temporary file to write to, which replaces `path` only once it is safely on disk."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f"{_own_prefix()}{uuid.uuid4().hex}.part"
    try:
        if _is_read_only(target):
            message = _("“{name}” is read-only, so it was not replaced. Choose another name.")
            raise Refusal(message.format(name=path.name))
        clear_drafts(target.parent)
        with draft.open("xb") as file:
            with contextlib.suppress(OSError):  # Some network drives have no locks.
                _lock(file)
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        checkpoint(1)
        _put_in_place(draft, target)
    except OSError as error:
        message = _("“{name}” could not be written: {reason}. Try another folder or name.")
        raise Refusal(message.format(name=path.name, reason=error.strerror or error)) from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)
