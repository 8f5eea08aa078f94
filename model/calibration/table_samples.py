"""Reads the unknown samples and blanks from the rows of a run's table."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from model.analysis.analysis import Analysis
from model.calibration.run import Run
from model.calibration.sample_columns import stacked_replicates
from model.calibration.sample_edits import NOT_YET_READ, is_reading, parse_dilution
from model.calibration.settings import CalibrationSettings, samples_of, with_samples
from model.document.columns import column_with_role
from model.document.document import Document
from model.document.questions import Question
from model.document.rows import given_weights
from model.document.shaping import SERIES
from model.meaning.labels import SampleKind, sample_kind
from model.meaning.samples import describes_samples
from model.meaning.vocabulary import is_just
from model.parsing.placeholders import is_placeholder
from model.refusal import Refusal
from model.support.arrays import Ints
from model.support.i18n import _
from model.table import Column, Table
from model.table.cells import NO_ROWS, union
from model.table.roles import Role


@dataclass(frozen=True)
class TableSample(Question):
    """A sample that is read from rows of the table. It is never saved."""

    rows: tuple[int, ...] = ()
    """The numbers of its rows, from 1."""
    detail: str = ""
    """What distinguishes the sample from others of the same name, such as its time point."""
    problem: str = ""
    """Why the sample has no result, although it may have readings."""


def problem_of(sample: Question) -> str:
    return sample.problem if isinstance(sample, TableSample) else ""


def rows_of_kind(document: Document, kind: SampleKind) -> Ints:
    """The ids of the rows of one kind that are not left out; none until a calibration is started.

    Filters also hide unknowns, except those that only choose the standards to fit: a filter that
    keeps just standards, or a bound on x or y.
    """
    table = document.table
    if document.spec.y is None or document.plotted is None:
        return NO_ROWS
    if not CalibrationSettings.are_in(document):
        return NO_ROWS
    run = Run(document)
    ids = run.rows(kind)
    ids = ids[~run.set_aside(ids)]
    if kind is not SampleKind.UNKNOWN:
        return ids
    others = [f for f in table.filters if {*map(sample_kind, f.labels)} != {SampleKind.STANDARD}]
    # A bound on x or y chooses among the standards.
    bounds = tuple(bound for bound in table.bounds if bound.key not in document.spec.columns)
    return ids[~replace(table, filters=tuple(others), bounds=bounds).filtered_out(ids)]


def unfitted_rows(document: Document) -> Ints:
    """The ids of the QCs, blanks and unknowns."""
    kinds = SampleKind.QC, SampleKind.BLANK, SampleKind.UNKNOWN
    return union(*(rows_of_kind(document, kind) for kind in kinds))


def _names(
    document: Document, describing: list[Column], standards: Ints, ids: Ints
) -> list[tuple[str, bool]]:
    """Each row's name, and whether it names one sample, as Serum 2 does, and not a class, as
    Unknown does.

    The name comes from the column of sample names, or else from a text in place of x, or else from
    the column of labels that best tells the rows apart.
    """
    table, blank = document.table, [""] * len(ids)

    def own_labels(column: Column) -> list[str]:
        """A label that standards have too, such as Rep 1 or Day 2, names no sample."""
        shared = set(column.labels(standards).tolist())
        return ["" if label in shared else label for label in column.labels(ids).tolist()]

    def suitability(column: Column) -> tuple[bool, int]:
        count = len(set(own_labels(column)) - {""})
        return column in describing and count > 1, count

    def name(given: str, in_x: str, other: str) -> tuple[str, bool]:
        if text := given or in_x:
            return text, not is_just(text, "unknown_label", "no_name")
        if not (fallback and other) or fallback.role is Role.NOTE:
            return other, False
        return other, fallback.role is Role.IDENTIFIER or any(map(str.isdigit, other))

    naming = column_with_role(table, Role.SAMPLE_NAME)
    labelled = [c for c in table.columns if c.is_text or c.role is Role.IDENTIFIER]
    labelled = [c for c in labelled if c.key not in document.spec.columns and not naming]
    fallback = max(labelled, key=suitability, default=None)
    return [
        *map(
            name,
            naming.labels(ids).tolist() if naming else blank,
            _texts_for_x(document, ids),
            own_labels(fallback) if fallback else blank,
        )
    ]


def _texts_for_x(document: Document, ids: Ints) -> list[str]:
    """The text in each row's x cell, such as Sample A; empty for a number or a mark such as n/a."""
    assert document.plotted is not None
    cells = document.table.column(document.plotted).values(ids)
    return [cell if isinstance(cell, str) and not is_placeholder(cell) else "" for cell in cells]


def _rows_before_stacking(table: Table, ids: Ints) -> Ints:
    """A number for each row, which the rows that were stacked from one row share. If the column of
    series no longer shows how they were stacked, each row has its own."""
    series = table.find(SERIES)
    if series is None or len(table.stacked_from) != 1:
        return ids
    labels, headings = series.as_loaded.labels(slice(0, table.id_count)), table.stacked_from[0]
    count = int(np.argmax(labels != labels[0]))
    blocks = np.repeat(np.array(headings, object), count)
    if not (count and np.array_equal(labels[: len(blocks)], blocks)):
        return ids
    return np.where(ids < len(blocks), ids % count, ids)


def row_dilution(cells: list[str]) -> tuple[float, str]:
    """A row's dilution factor and an empty string, or 1 and the reason why it cannot be read."""
    try:
        factors = [factor for cell in cells if (factor := parse_dilution(cell, ".")) != 1]
    except Refusal as refusal:
        return 1.0, str(refusal)
    if len(factors) > 1:  # They may be two steps, or one written twice.
        return 1.0, _("Several columns give its dilution. Leave that role to one of them.")
    return math.prod(factors, start=1.0), ""


def _with_readings(document: Document, sample: TableSample, ids: Ints) -> TableSample:
    y = document.spec.y
    assert y is not None
    columns = [document.table.column(key) for key in dict.fromkeys(y.columns)]
    numbers = zip(*(column.numbers(ids).tolist() for column in columns), strict=True)
    texts = zip(*(column.labels(ids).tolist() for column in columns), strict=True)
    parts, unread = [], []
    for own, text in zip(numbers, texts, strict=True):
        if is_reading(document, own) if len(columns) > 1 else math.isfinite(own[0]):
            parts.append(own)
        elif any(text):
            unread.append("|".join(text))
    if len(columns) > 1:
        worked_out = replace(sample, parts=tuple(parts)).worked_out(y)
        sample = replace(sample, readings=worked_out.readings, parts=worked_out.parts)
    else:
        sample = replace(sample, readings=tuple(own[0] for own in parts))
    return replace(sample, unread=tuple(unread) or (() if parts else NOT_YET_READ))


def _samples(document: Document, ids: Ints, merge: bool = True) -> tuple[TableSample, ...]:
    """The samples in these rows. With `merge`, rows that describe one sample are its repeats."""
    if not len(ids):
        return ()
    table, spec = document.table, document.spec
    standards = rows_of_kind(document, SampleKind.STANDARD)
    free = [c for c in table.columns if c.key not in spec.columns]
    if stacked_replicates(document):
        free = [c for c in free if c.name != SERIES]
    diluting = [c for c in free if c.role is Role.DILUTION]
    describing = [c for c in free if c not in diluting and describes_samples(c, standards, ids)]
    names = _names(document, describing, standards, ids)
    details = [c.shown_labels(ids) for c in describing] + [_texts_for_x(document, ids)]
    titles = [c.name for c in describing] + [table.column(key).name for key in spec.predictors]
    origins = (_rows_before_stacking(table, ids) if merge else ids).tolist()
    factors = [c.labels(ids).tolist() for c in diluting]
    weights = np.full(len(ids), np.nan)
    if spec.needs_sample_weight:
        values = {key: table.column(key).numbers(ids) for key in spec.columns}
        weights = given_weights(spec, table, values)
    unfit = ""
    if len(spec.predictors) > 1:
        unfit = _("The model has other predictors than the concentration.")

    # Each key is a sample without its readings, and the cells that describe it.
    groups = defaultdict[tuple[TableSample, tuple[str, ...]], list[int]](list)
    for place, (name, identifies) in enumerate(names):
        dilution, problem = row_dilution([cells[place] for cells in factors])
        sample = TableSample(
            readings=(),
            unread=NOT_YET_READ,
            weight=float(weights[place]) if weights[place] > 0 else None,
            name=name,
            dilution=dilution,
            rows=() if merge and identifies else (origins[place],),
            problem=problem or unfit,
        )
        groups[sample, tuple(cells[place] for cells in details)].append(place)

    seen = {(sample.name, *pair) for sample, cells in groups for pair in enumerate(cells)}
    variety = Counter((name, column) for name, column, _cell in seen)
    samples = []
    for (sample, cells), places in groups.items():
        detail = ", ".join(
            f"{titles[column]} {cell}"
            for column, cell in enumerate(cells)
            if cell and sample.name and variety[sample.name, column] > 1
        )
        rows = tuple((table.order.positions(ids[places]) + 1).tolist())
        name = sample.name or _("Row {row}").format(row=rows[0])
        described = replace(sample, name=name, rows=rows, detail=detail)
        samples.append(_with_readings(document, described, ids[places]))
    return tuple(samples)


_KNOWN: WeakKeyDictionary[Analysis, tuple[TableSample, ...]] = WeakKeyDictionary()


def table_samples(analysis: Analysis) -> tuple[TableSample, ...]:
    """The table's unknown samples, in its order. They are read once for each analysis."""
    if analysis not in _KNOWN:
        document = analysis.document
        _KNOWN[analysis] = _samples(document, rows_of_kind(document, SampleKind.UNKNOWN))
    return _KNOWN[analysis]


def all_samples(analysis: Analysis) -> tuple[Question, ...]:
    """The unknown samples of the table, then those that were typed or pasted."""
    return *table_samples(analysis), *samples_of(analysis.document)


def blanks(document: Document) -> tuple[TableSample, ...]:
    return _samples(document, rows_of_kind(document, SampleKind.BLANK), merge=False)


def without_copies(document: Document) -> Document:
    """The document without the typed or pasted samples that duplicate rows of its table, as
    projects of format 2 stored them."""
    if not samples_of(document):
        return document
    in_table = defaultdict[tuple[str, float], list[float | str]](list)
    for row in _samples(document, unfitted_rows(document), merge=False):
        if not row.problem:
            in_table[row.name, row.dilution] += *row.readings, *filter(None, row.unread)

    def is_copy(sample: Question) -> bool:
        own = Counter((*sample.readings, *filter(None, sample.unread)))
        key = sample.name, sample.dilution
        return key in in_table and own == Counter(in_table[key])

    return with_samples(document, (s for s in samples_of(document) if not is_copy(s)))


def listed_twice(document: Document) -> list[str]:
    """The names of typed or pasted samples that a row of the table also has."""
    if not (names := dict.fromkeys(sample.name for sample in samples_of(document) if sample.name)):
        return []
    table, run = document.table, Run(document)
    naming = (Role.SAMPLE_NAME, Role.SAMPLE_TYPE, Role.IDENTIFIER)
    ids = run.ids[~run.holds(SampleKind.STANDARD)]
    written = {label for c in table.columns if c.role in naming for label in c.labels(ids).tolist()}
    return [name for name in names if name in written]
