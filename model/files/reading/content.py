"""A file's bytes in memory. Loading and copying them would cost a third of the time to parse."""

import contextlib
import io
import mmap

Content = bytes | mmap.mmap
"""Both can be sliced, searched with `find`, and viewed."""

_STEP = 2**22


def load(file: io.BufferedReader, expected_size: int) -> Content:
    """Into huge pages where there are any. Mapping the file would crash if it were cut short."""
    if expected_size < _STEP or not hasattr(mmap, "MADV_HUGEPAGE"):
        return file.read()
    content = mmap.mmap(-1, expected_size, flags=mmap.MAP_PRIVATE)
    with contextlib.suppress(OSError):
        content.madvise(mmap.MADV_HUGEPAGE)
    size, rest = file.readinto(content), file.read()
    return content if size == expected_size and not rest else content[:size] + rest


def count(content: Content, byte: bytes, start: int, stop: int) -> int:
    steps = range(start, stop, _STEP)
    return sum(content[first : min(first + _STEP, stop)].count(byte) for first in steps)


class Span(io.RawIOBase):
    """A first line and then part of the content, as a file, without a copy of that part."""

    def __init__(self, first_line: bytes, content: Content, start: int, stop: int) -> None:
        self._first_line, self._content, self._at, self._stop = first_line, content, start, stop

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1, /) -> bytes:
        if self._first_line:
            line, self._first_line = self._first_line, b""
            return line
        start, self._at = self._at, self._stop if size < 0 else min(self._at + size, self._stop)
        return self._content[start : self._at]
