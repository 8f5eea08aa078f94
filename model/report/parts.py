"""The sections and plots that any report is made of, whether it becomes HTML or PDF."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Literal, NamedTuple

from model.analysis.analysis import Analysis
from model.meaning.questions import OpenQuestion
from model.presentation.listing import Listing, Row
from model.presentation.plotting.points import Points
from model.support.i18n import _
from model.support.progress import checkpoint

MOST_ROWS = 500
FIRST_COLUMNS, LAST_COLUMNS = 3, 7
"""How many columns are kept from each end of a table that is too wide. Results come last."""
LONGEST_CELL = 700
LONGEST_NOTE = 4_000
WIDTH = 660
"""The width of a page's text, in pixels at 96 to the inch."""
MAIN, STRIP, HALF = (WIDTH, 340), (WIDTH, 210), (WIDTH // 2 - 4, 210)
"""Sizes of plots in pixels: the main plot, a low one of full width, and one of half width."""

Style = Literal["title", "answer", "cautions", "figures", "words", "signatures"]
"""How a section is typeset. Cells of "figures" are aligned right, and those of "words" left."""


class MainFit(NamedTuple):
    analysis: Analysis
    points: Points


@dataclass(frozen=True, eq=False)
class Plot:
    """A figure in a report. Drawing needs Qt, so the window's code draws the `subject`."""

    subject: object
    """What is plotted: a `MainFit`, a diagnostic `Scatter`, or a result such as a shelf life."""
    caption: str
    size: tuple[int, int]


def _cut(text: str, longest: int) -> str:
    """Shorten a long text, between words where possible so that no number loses digits."""
    if len(text) <= longest:
        return text
    return f"{text[:longest].rsplit(' ', 1)[0]} … {_('(cut short)')}"


def cap_notes(shown: int, count: int) -> tuple[str, ...]:
    note = _("Only the first {shown:,} of {count:,} rows are listed.")
    return (note.format(shown=shown, count=count),) if shown < count else ()


def width_notes(shown: int, count: int) -> tuple[str, ...]:
    note = _("Only {shown} of {count:,} columns are listed.")
    return (note.format(shown=shown, count=count),) if shown < count else ()


@dataclass(frozen=True)
class Part:
    """One section of a report: a heading, then any plots, a table and sentences."""

    listing: Listing
    style: Style = "figures"
    plots: tuple[Plot, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.listing or self.plots or self.style == "answer")

    @property
    def plot_rows(self) -> list[tuple[Plot, ...]]:
        """The plots, as many side by side as the page is wide enough for."""
        across = WIDTH // max((plot.size[0] for plot in self.plots), default=WIDTH)
        return [self.plots[start : start + across] for start in range(0, len(self.plots), across)]

    def __len__(self) -> int:
        """The number of lines, after any of which a page may end: rows of plots, then the table's
        rows, then sentences."""
        return len(self.plot_rows) + len(self.listing.rows) + len(self.listing.notes)

    def printable(self) -> Part:
        """The section with its lazy rows computed, its size capped and empty columns dropped."""
        listing, rows = self.listing, list[Row]()
        for row in islice(listing.rows, MOST_ROWS):
            checkpoint(len(rows) / MOST_ROWS)
            rows.append(tuple(_cut(cell, LONGEST_CELL) for cell in row))
        notes = *cap_notes(len(rows), len(listing.rows)), *listing.notes
        header = tuple(_cut(name, LONGEST_CELL) for name in listing.header)
        if header and self.style != "signatures":
            filled = [place for place in range(len(header)) if any(row[place] for row in rows)]
            kept = filled[:FIRST_COLUMNS] + filled[FIRST_COLUMNS:][-LAST_COLUMNS:]
            notes += width_notes(len(kept), len(filled))
            header, *rows = (tuple(row[place] for place in kept) for row in (header, *rows))
        notes = tuple(_cut(note, LONGEST_NOTE) for note in notes)
        return replace(
            self, listing=Listing(_cut(listing.title, LONGEST_CELL), header, rows, notes)
        )

    def cut(self, start: int, stop: int) -> Part:
        """The lines from `start` to `stop`, under the same header, for one page."""
        listing, plot_rows = self.listing, self.plot_rows
        title = listing.title
        if start and title:
            title = _("{title} (continued)").format(title=title)

        def after(count: int) -> slice:
            return slice(max(start - count, 0), max(stop - count, 0))

        rows = listing.rows[after(len(plot_rows))]
        notes = listing.notes[after(len(plot_rows) + len(listing.rows))]
        plots = tuple(plot for row in plot_rows[start:stop] for plot in row)
        return Part(Listing(title, listing.header, rows, notes), self.style, plots)


def sentences(title: str, notes: Iterable[str], style: Style = "words") -> Part:
    return Part(Listing(title, notes=tuple(dict.fromkeys(notes))), style)


def pictured(*plots: Plot) -> Part:
    """A section of nothing but these plots."""
    return Part(Listing(""), plots=plots)


def unanswered(questions: Iterable[OpenQuestion[Any]]) -> str | None:
    """The message that the first of these open questions blocks the report; None if there are
    none."""
    text = _("There is no report until this question is answered: {question}")
    return next((text.format(question=question.message) for question in questions), None)


class Content(NamedTuple):
    """The sections that one kind of report supplies. `Report` orders them and adds the rest."""

    facts: list[Row]
    answer: Listing
    cautions: list[str]
    figure: Part
    results: list[Part]
    method: list[str]
    data: list[Part]
