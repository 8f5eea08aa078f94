"""Exports the table, with fitted values and residuals, as CSV or as a workbook."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np

from model.analysis.analysis import Analysis
from model.files.workbook_writer import write_workbook
from model.meaning.labels import SampleKind
from model.presentation.listing import delimited, spreadsheet_safe
from model.refusal import Refusal
from model.stats.factor import blocks
from model.support.arrays import Floats, Ints
from model.support.atomic import replacing
from model.support.i18n import _
from model.table import Cells, Column, Table
from model.table.table import unique_name

MOST_WORKBOOK_ROWS = 1_048_575


def result_columns(analysis: Analysis, ids: Ints) -> list[Column]:
    """Columns of these rows' fitted values and residuals. Their row ids start again at 0."""
    fitted = residuals = np.full(len(ids), np.nan)
    names = _("Fitted"), _("Residual")
    if not (analysis.problem or analysis.fit.objection):
        if classes := analysis.reader.classes:
            names = f"P({classes.event(analysis.table)})", names[1]
        results = analysis.results(ids)
        fitted, residuals = results.measured_fitted, results.measured_residuals
        residuals = np.where(results.rows.training & analysis.fit.is_exact, 0.0, residuals)
    cells = (Cells(np.where(np.isfinite(part), part, np.nan)) for part in (fitted, residuals))
    return list(map(Column.loaded, (-1, -2), names, cells))


def cut_out(table: Table, ids: Ints, keys: Sequence[int]) -> list[Column]:
    """Copies of these columns with only these rows. Their row ids start again at 0."""
    columns = map(table.column, keys)
    return [Column.loaded(c.key, c.name, c.current.read(ids), c.origin) for c in columns]


def _number_texts(numbers: Floats) -> list[str]:
    """`format_exact` for many numbers; the JSON encoder is ten times as fast as `repr`."""
    listed = msgspec.json.encode(numbers.tolist()).decode()[1:-1] + ","
    return listed.replace(".0,", ",").replace("null", "").split(",")[: len(numbers)]


def as_text(columns: Sequence[Column], separator: str, safe: bool = True) -> str:
    """The columns as delimited text. `safe` keeps a spreadsheet from running text as a formula."""

    def written_as(label: str) -> str:
        return label and delimited([[spreadsheet_safe(label) if safe else label]], separator)[:-1]

    texts = []
    for column in columns:
        cells = column.current.base
        if column.origin is None and cells.texts is None:
            texts.append(_number_texts(cells.numbers))
        else:
            labels = column.labels(slice(0, len(cells))).tolist()
            written = {label: written_as(label) for label in set(labels)}
            texts.append([written[label] for label in labels])
    return "".join(separator.join(cells) + "\n" for cells in zip(*texts, strict=True))


def _exported_blocks(analysis: Analysis) -> Iterator[list[Column]]:
    from model.calibration.table_samples import rows_of_kind  # slow to import

    table, keys = analysis.table, [column.key for column in analysis.table.columns]
    uses = np.array([_("left out"), _("fitted"), _("test")], object)
    words = {
        SampleKind.QC: _("QC"),
        SampleKind.BLANK: _("blank sample"),
        SampleKind.UNKNOWN: _("unknown"),
    }
    samples = {word: rows_of_kind(analysis.document, kind) for kind, word in words.items()}
    for rows in blocks(max(len(table), 1)):
        ids = table.order.ids[rows]
        columns = cut_out(table, ids, keys)
        if not analysis.problem:
            selected = analysis.reader.read(ids)
            use_indices = (selected.training + 2 * selected.test) * analysis.fit.has_fit(selected)
            texts = uses[use_indices]
            for word, theirs in samples.items():
                texts[np.isin(ids, theirs) & (use_indices == 0)] = word
            use = Cells(np.full(len(ids), np.nan), texts)
            for extra in *result_columns(analysis, ids), Column.loaded(-3, _("Use"), use):
                name = unique_name(extra.name, (column.name for column in columns))
                columns.append(replace(extra, name=name))
        yield columns


def export_csv(path: Path, analysis: Analysis) -> None:
    with replacing(path) as file:
        for columns in _exported_blocks(analysis):
            if not file.tell():  # The byte-order mark tells Excel that this is UTF-8.
                header = delimited([[spreadsheet_safe(column.name) for column in columns]], ",")
                file.write(header.encode("utf-8-sig"))
            file.write(as_text(columns, ",").encode())


def export_workbook(path: Path, analysis: Analysis) -> None:
    if len(analysis.table) > MOST_WORKBOOK_ROWS:
        message = _("A workbook holds at most {count:,} rows. Export as CSV instead.")
        raise Refusal(message.format(count=MOST_WORKBOOK_ROWS))
    with replacing(path) as file:
        write_workbook(file, _exported_blocks(analysis), len(analysis.table))
