"""Adds a plate map (grids that say what each well holds) to a table of wells, as columns."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from model.document.document import Document
from model.document.source import PlateMap, Source
from model.meaning.plates import Well, well_column
from model.meaning.proposal import proposed
from model.refusal import Refusal
from model.support.i18n import _
from model.table import Column, Layers, Table
from model.table.table import unique_name


def _wells(table: Table) -> list[Well | None]:
    """The well of each row id."""
    if (column := well_column(table)) is None:
        raise Refusal(_("A plate map needs a table with a Well column. Open the plate first."))
    return list(map(Well.called, column.labels(slice(0, table.id_count))))


def _by_well(columns: Sequence[Column], own: Table, table: Table) -> list[Column]:
    """The `columns` of `own`, reordered to match `table` by well. Edited cells stay marked."""
    rows = {well: row for row, well in enumerate(_wells(own)) if well}
    blank = own.id_count
    ids = np.array([rows.get(well, blank) if well else blank for well in _wells(table)], np.intp)
    moved = []
    for column in columns:
        original = Layers(column.original.read(ids))
        edited = np.flatnonzero(np.isin(ids, column.changed_ids()))
        current = original.write(edited, column.current.read(ids[edited]))
        moved.append(replace(column, original=original, current=current))
    return moved


def _appended(table: Table, column: Column) -> Table:
    key = max(other.key for other in table.columns) + 1
    name = unique_name(column.name, [other.name for other in table.columns])
    return replace(table, columns=(*table.columns, replace(column, key=key, name=name)))


def _stray_notes(columns: Sequence[Column], grids: Table, table: Table) -> list[str]:
    known, filled = set(_wells(table)), (c.labels(slice(0, grids.id_count)) != "" for c in columns)
    used = zip(_wells(grids), np.any(list(filled), axis=0), strict=True)
    strays = [well.name for well, is_used in used if well and is_used and well not in known]
    message = _("The table lacks these wells of the map: {wells}.")
    return [message.format(wells=", ".join(strays))] if strays else []


def with_plate_map(document: Document, grids: Table, origin: PlateMap) -> Document:
    """Add each column of `grids` by well. It replaces an earlier map's column of the same name."""
    table, source = document.table, document.source or Source(_("typed in"))
    columns = [column for column in grids.columns if column is not well_column(grids)]
    mapped, keys = {key for earlier in source.maps for key in earlier.columns}, []
    notes = *origin.notes, *_stray_notes(columns, grids, table)
    twice = _("The table already has “{name}”, so the map’s grid is added as “{other}”.")
    for column in _by_well(columns, grids, table):
        if (old := table.find(column.name)) and old.key in mapped:
            kept = replace(column, key=old.key, role=old.role, role_is_chosen=old.role_is_chosen)
            table = table.with_columns([kept])
            keys.append(old.key)
        else:
            table = _appended(table, column)
            keys.append(table.columns[-1].key)
            notes += (twice.format(name=old.name, other=table.columns[-1].name),) if old else ()
    source = source.without_columns(set(keys))
    source = replace(source, maps=(*source.maps, replace(origin, columns=tuple(keys), notes=notes)))
    return replace(document, table=proposed(table), source=source).with_guessed_axes()


def with_maps_of(
    document: Document, table: Table, source: Source | None
) -> tuple[Table, Source | None]:
    """Another plate's `table` and `source`, plus the document's plate-map columns that it lacks."""
    old, maps = document.table, document.source.maps if document.source else ()
    if not (maps and source and well_column(table) and well_column(old)):
        return table, source
    for origin in maps:
        own = (column for column in old.columns if column.key in origin.columns)
        lacking = [column for column in own if not table.find(column.name)]
        for column in _by_well(lacking, old, table):
            table = _appended(table, column)
        if lacking:
            keys = tuple(column.key for column in table.columns[-len(lacking) :])
            notes = *origin.notes, *_stray_notes(lacking, old, table)
            kept = replace(origin, columns=keys, notes=notes)
            source = replace(source, maps=(*source.maps, kept))
    return table, source
