"""Reads new data for an existing document, with the same reading options and the same settings."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from model.document.document import Document
from model.document.reading_steps import undone, with_labels_as_written
from model.document.replacement import Matches, needed_columns, with_data
from model.document.shaping import GROUP, SERIES, VALUE
from model.files.opening import Opened, with_stated_details
from model.files.project import SUFFIX
from model.meaning.read_options import LAYOUT_OPTIONS, ReadingAnswer
from model.meaning.steps import listed_steps
from model.reading import Imported, ReadOptions, read_table
from model.refusal import Refusal
from model.support.i18n import _
from model.table.cells import union

_NOTHING_ASKED = ReadOptions()


def _earlier_reading(document: Document) -> ReadOptions:
    if (source := document.source) is None:
        return _NOTHING_ASKED
    return ReadOptions(decimal=source.decimal, dates=source.dates).with_pairs(source.reading)


def _best_layout(
    read: Callable[..., Imported], document: Document
) -> tuple[Imported, dict[str, Any]]:
    """The table read in the layout that finds most needed columns, and that layout's options.

    The header row is first sought afresh, since titles above it come and go.
    """
    earlier = _earlier_reading(document)
    names = {column.name for column in needed_columns(document)}
    if stacks := document.table.stacked_from:
        names = names.union(*stacks) - {GROUP, SERIES, VALUE}
    layout = {name: value for name, value in earlier.pairs() if name in LAYOUT_OPTIONS}
    lasting = {name: value for name, value in layout.items() if name in ("sheet", "variables_in")}
    any_sheet = {name: value for name, value in layout.items() if name != "sheet"}
    ways = [lasting, layout, {}, any_sheet]
    best, most, refusals = None, -1, []
    for way in (way for index, way in enumerate(ways) if way not in ways[:index]):
        try:
            imported = read(**way)
        except Refusal as refusal:
            refusals.append((len(way), refusal))
            continue
        if (found := sum(imported.table.find(name) is not None for name in names)) > most:
            best, most = (imported, way), found
        if most == len(names):
            break
    if best is None:
        raise min(refusals, key=lambda refused: refused[0])[1]
    return best


def read_like(document: Document, path: Path, asked: ReadOptions = _NOTHING_ASKED) -> Opened:
    """Reads a table in the way that the document's own file was read.

    The options in `asked` come first, then whatever the new file proves, and then the answers that
    were given for the earlier file.
    """
    if path.suffix.lower() == SUFFIX:
        raise Refusal(_("“{name}” is a project. Choose a table of data.").format(name=path.name))
    earlier = _earlier_reading(document)
    lasting = ReadOptions(keep_written=earlier.keep_written, as_written=earlier.as_written)

    def read(*answers: tuple[str, str | int], **layout: Any) -> Imported:
        options = replace(lasting, **layout).with_pairs((*answers, *asked.pairs()))
        return read_table(path, options)

    imported, layout = _best_layout(read, document)
    # A file with another separator comes from another program.
    is_alike = earlier.separator in (None, imported.options.separator)
    offered = {answer.pair for question in imported.questions for answer in question.answers}
    answers = [
        pair for pair in earlier.pairs() if pair in offered and pair[0] not in LAYOUT_OPTIONS
    ]
    return Opened.from_import(
        path.name, read(*answers, **layout) if answers and is_alike else imported
    )


def on_new_data(document: Document, new: Opened, matches: Matches) -> Opened:
    """`new` with the settings of `document`. Raises `Unsettled` if a column has no clear match."""
    replaced = with_data(document, new.document.table, new.document.source, matches)
    return new._replace(document=with_stated_details(replaced))


def has_own_changes(document: Document) -> bool:
    """Whether the user has changed cells or rows, which reading the file again would lose."""
    changes, steps = document.table.changes(), document.source.steps if document.source else ()
    by_reader = union(*(step.ids() for step in steps if step.column is None))
    by_hand = np.setxor1d(document.table.left_out.ids(), by_reader)
    typed = any(column.typed for column in document.table.columns)
    return bool(changes.values or typed or len(union(changes.added, changes.deleted, by_hand)))


def read_again(document: Document, path: Path, answer: ReadingAnswer) -> Document:
    """Reads the document's file again with one more answer, keeping the settings if it can."""
    source, options = document.source, _earlier_reading(document)
    assert source is not None
    if any(a.option == "header_row" for question in source.questions for a in question.answers):
        options = replace(options, header_row=None)  # Setting it would answer that question too.
    new = Opened.from_import(source.name, read_table(path, answer.apply(options)))
    if new.imported is None or new.imported.sha256 != source.sha256:
        message = _("“{name}” is no longer the file that this table was read from. Open it anew.")
        raise Refusal(message.format(name=path.name))
    renames_columns = answer.option in ("header_row", "align", "variables_in")
    if renames_columns or not (document.spec.y and document.spec.xs):
        return new.document
    kept = with_data(document, new.document.table, new.document.source, Matches())
    kept, taken = with_labels_as_written(kept), {(step.kind, step.column) for step in source.steps}
    asked = {key for question in source.questions for key in question.columns or ()}
    for step in listed_steps(kept.source.steps if kept.source else ()):
        if step.column not in (None, *asked) and (step.kind, step.column) not in taken:
            kept = undone(kept, step)  # As the user did before.
    return replace(kept, jobs=document.jobs, questions=document.questions)
