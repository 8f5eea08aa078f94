"""Writing a file completely or not at all."""

import contextlib
import os
import shutil
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from model.refusal import Refusal
from model.support.i18n import _


def same_file(one: Path, other: Path | None) -> bool:
    return other is not None and one.exists() and other.exists() and one.samefile(other)


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is safely on disk."""
    target = path.resolve()
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        message = _("“{name}” could not be written: {reason}. Try another folder or name.")
        raise Refusal(message.format(name=path.name, reason=error.strerror or error)) from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)
