"""Splits the head of a text (its first lines) into rows, marking comments and aligning names."""

import re
from collections.abc import Iterator

from model.meaning.vocabulary import is_just
from model.reading.structure.lines import FIGURE, Comment, Row
from model.reading.text.alignment import PHRASES, FixedColumns, commonest
from model.reading.text.splitting import SPACES, split_head

_MARKS = r"#(?! of |[,;|]|\S*\d|[A-Z/_]+[!?]|N/A|NV)#*|//+|!+(?= )"
_LABEL = re.compile(r"\s*(\w+) ?[:=]")


class Head:
    def __init__(self, head: list[bytes], separator: str) -> None:
        self._separator = separator
        self._lines = [line.decode(errors="replace").rstrip("\r\n") for line in head]
        self._comments = self._find_comments()
        # A quotation mark in a comment or a title quotes nothing.
        plain = [b"\n" if n in self._comments else line for n, line in enumerate(head, 1)]
        rows = split_head(plain, separator)
        if len(rows) < len(head) and not any(map(FIGURE.match, _cells_of(rows[-3:]))):
            plain[len(rows)] = plain[len(rows)].replace(b'"', b"")
            rows = split_head(plain, separator)
        filled = [row for row in rows if row.cells]
        data = [row for row in filled if any(map(FIGURE.match, row.cells))] or filled
        data = data[len(data) // 2 :] if len(data) > 20 else _without_preamble(data)
        lines = [self._lines[row.line - 1] for row in data]
        self.grid = FixedColumns.of(lines) if separator == SPACES else None
        self.width = (
            len(self.grid.spans) if self.grid else commonest(len(row.cells) for row in data)
        )
        self.rows = list(map(self._lined_up, rows))

    def _find_comments(self) -> dict[int, str]:
        """The comment lines by their number, with spaces in place of the comment mark."""
        first = next((line.lstrip() for line in self._lines if line.strip()), "")
        # Alone above commas, "% yield" is a name.
        several = sum(line.lstrip().startswith("%") for line in self._lines) > 1
        alone = re.match(r"%\s" if self._separator == SPACES else r"%\s*\w\b(?!/)", first)
        marks = _MARKS + ("|%+" if first[:1] == "%" and (several or alone) else "")
        mark = re.compile(rf"\s*(?:{marks})")
        found = {n: match for n, line in enumerate(self._lines, 1) if (match := mark.match(line))}
        others = (line for n, line in enumerate(self._lines, 1) if n not in found)
        if not any(re.search(r"\d", line) for line in others):  # "# 1" and "# 2" are names.
            return {}
        return {n: " " * match.end() + match.string[match.end() :] for n, match in found.items()}

    def _lined_up(self, row: Row) -> Row:
        is_comment = row.line in self._comments
        line = self._comments.get(row.line, self._lines[row.line - 1])
        if (label := _LABEL.match(line)) and is_just(label[1], "header_label"):
            line = " " * label.end() + line[label.end() :]
        elif not is_comment:
            spaced = self.grid and self.grid.spaced_cells
            if self._separator != SPACES or '"' in line or not row.cells:
                return row
            if len(row.cells) == self.width and not spaced:
                return row
        ways = list(self._splittings(line, is_comment))
        cells = next((cells for cells in ways if len(cells) == self.width), None)
        if cells is None and is_comment:
            cells = next((cells for cells in ways if self._may_be_names(cells, line)), [line])
        return (Comment if is_comment else Row)(row.line, cells or row.cells)

    def _may_be_names(self, cells: list[str], line: str) -> bool:
        """Whether a comment that does not line up is a header all the same, and no sentence."""
        set_out = self._separator == SPACES and len(PHRASES.findall(line)) > 1
        near = len(cells) == self.width - 1 or (set_out and 2 * len(cells) > self.width)
        return near and not line.rstrip().endswith((".", ":"))

    def _splittings(self, line: str, is_comment: bool) -> Iterator[list[str]]:
        """The ways to split a line into cells, the likeliest first."""
        if self._separator != SPACES or '"' in line:
            for row in split_head([line.strip(" ").encode()], self._separator):
                yield row.cells
                yield row.cells[1:] if row.cells[:1] == [""] else []
            return
        line = line.expandtabs()
        phrases, single = PHRASES.findall(line), [word.rstrip(",;") for word in line.split()]
        is_data = 2 * sum(bool(FIGURE.match(word)) for word in single) >= min(
            len(single), self.width
        )
        if self.grid and is_data and not is_comment and (cells := self.grid.cells(line)):
            yield cells
        yield [phrase.rstrip(",;") for phrase in phrases]
        placed = self.grid and len(phrases) > 1 and self.grid.cells_by_position(line, PHRASES)
        if placed and placed[-1] and not (placed[0] and len(single) == self.width):
            yield placed
        yield single
        if not is_data:
            yield re.split(r"\s+(?![\s(\[%])", line.strip())  # "Time (h)" is one name.
        if is_comment and not is_data:
            yield re.split(r"\s*[,;]\s*", line.strip())
        if single and single[0].endswith(":"):
            yield single[1:]
        if self.grid and not is_comment and (cells := self.grid.cells(line)):
            yield cells


def _cells_of(rows: list[Row]) -> list[str]:
    return [cell for row in rows for cell in row.cells]


def _without_preamble(rows: list[Row]) -> list[Row]:
    """The rows with at least half as many numbers as is usual near the end."""
    counts = [sum(bool(FIGURE.match(cell)) for cell in row.cells) for row in rows]
    late = commonest(counts[len(counts) // 2 :])
    start = next((index for index, count in enumerate(counts) if count == late), 0)
    return [
        row for row, count in zip(rows[start:], counts[start:], strict=True) if 2 * count >= late
    ]
