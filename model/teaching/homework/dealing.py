"""Deals out homework data: the teacher's table without its history, and each student's sample.

`whole` is always the analysis of the class's whole table, before any student's sample is drawn.
A draw is one numbered attempt at a student's sample.
"""

import contextlib
import hashlib
import unicodedata
from collections.abc import Iterator
from dataclasses import replace

import msgspec
import numpy as np

from model.analysis.analysis import Analysis
from model.document.document import Document
from model.document.source import Source
from model.document.terms import stored_term
from model.kinds.penalty_options import CROSS_VALIDATED, PENALTIES
from model.presentation.answers import response_column
from model.refusal import Refusal
from model.stats.classification import USUAL_THRESHOLD
from model.support.arrays import Ints
from model.support.i18n import _
from model.support.progress import checkpoint
from model.table import Layers, RowSet, Table
from model.table.column import cells_of
from model.teaching.homework.assignment import MOST_DRAWS, Paper
from model.teaching.homework.questions import key_of

MOST_CELLS = 500_000


def id_key(student_id: str) -> str:
    """A student ID normalised for comparing: without case, spaces or invisible characters."""
    folded = unicodedata.normalize("NFKC", student_id).casefold()
    return "".join(sign for sign in folded if unicodedata.category(sign)[0] not in "ZC")


def is_too_large(table: Table) -> bool:
    return table.id_count * len(table.columns) > MOST_CELLS


def _only(table: Table, ids: Ints) -> Table:
    """A table of only these rows, with no record of earlier edits."""
    columns = [
        replace(c, current=cells, original=cells, typed=False, loaded_origin=c.origin)
        for c, cells in ((c, Layers(c.current.read(ids))) for c in table.columns)
    ]
    cut = Table.loaded(columns, np.flatnonzero(table.left_out.holds(ids)))
    return replace(cut, held_out=RowSet().changed(np.flatnonzero(table.held_out.holds(ids)), True))


def _with_fixed_penalty(analysis: Analysis) -> Analysis:
    """Fix a cross-validated λ at its value, since another numpy could deal other folds."""
    spec = analysis.document.spec
    for name in PENALTIES:
        if spec.option(name, CROSS_VALIDATED if spec.kind == name else 0) == CROSS_VALIDATED:
            chosen = next(f.value for f in analysis.fit.figures() if f.key == "lambda")
            options = dict(spec.options) | {name: float(f"{chosen:.4g}")}
            fixed = replace(analysis.document, spec=replace(spec, options=tuple(options.items())))
            return analysis.following(fixed).finished()
    return analysis


def handed_out(document: Document) -> Analysis:
    """The analysis of the table and model that the class gets.

    Its document is built afresh, so that no pinned fit, inverse question or earlier value is in it.
    """
    if document.spec.by is not None:
        raise Refusal(_("Homework asks about a single fit, but each group has its own."))
    table, source = document.table, document.source or Source("")
    ids = table.order.ids[~table.absent(table.order.ids)]
    if len(ids) * len(table.columns) > MOST_CELLS:
        message = _("The table of an assignment holds at most {count:,} cells.")
        raise Refusal(message.format(count=MOST_CELLS))
    bare = Document(
        document.spec,
        document.level,
        shown=document.shown,
        held=document.held,
        split=document.split,
        threshold=document.threshold,
        source=Source("", decimal=source.decimal, dates=source.dates),
        table=_only(table, ids),
    )
    analysis = Analysis(bare).finished()
    if objection := analysis.fit.objection:
        raise Refusal(objection)
    analysis = _with_fixed_penalty(analysis)
    # A mean would differ from one sample to the next, and from the one that the question states.
    held = tuple(
        (key, value if isinstance(value, str) else float(f"{value:.6g}"))
        for key, value in analysis.profile.held.items()
        if key != bare.plotted
    )
    return analysis.following(replace(analysis.document, held=held))


def digest(document: Document, sample_size: int | None, varied: bool = False) -> str:
    """A hash of all that the right answers depend on, to tell versions of an assignment apart."""
    table, spec = document.table, document.spec
    rows = slice(0, table.id_count)
    parts = (
        [stored_term(term) for term in (spec.y, *spec.xs) if term],
        (spec.degree, spec.intercept, spec.weights, spec.kind, sorted(spec.options)),
        (document.plotted, document.held, sample_size),
        [(table.column(key).values(rows), table.column(key).rule) for key in spec.columns],
        (table.left_out.ids().tolist(), table.held_out.ids().tolist()),
    )
    # Added only where there are any, so that homework from before types keeps its digest.
    used = map(table.column, spec.columns)
    chosen = [(c.key, c.chosen_type, c.reference) for c in used if c.chosen_type or c.reference]
    known: list[object] = [] if spec.sigma is None else [("sigma", spec.sigma)]
    known += [("fixed", spec.fixed)] if spec.fixed else []
    known += [("derived", spec.derived)] if spec.derived else []
    known += [] if document.threshold == USUAL_THRESHOLD else [("threshold", document.threshold)]
    known += [("varied", True)] if varied else []
    return hashlib.sha256(msgspec.json.encode((*parts, *known, *chosen))).hexdigest()


def usable_rows(whole: Analysis) -> Ints:
    """The ids of the rows that the model can use."""
    return np.flatnonzero(whole.all_results.rows.usable)


def chosen_indices(seed: str, count: int, size: int) -> list[int]:
    """A sorted random choice of `size` indices below `count`.

    It is a partial Fisher–Yates shuffle on SHAKE-256, which no library's version can change.
    """
    stream = hashlib.shake_256(seed.encode()).digest(8 * size)
    moved: dict[int, int] = {}
    for place in range(size):
        other = place + int.from_bytes(stream[8 * place : 8 * place + 8]) % (count - place)
        moved[place], moved[other] = moved.get(other, other), moved.get(place, place)
    return sorted(moved[place] for place in range(size))


def can_vary(whole: Analysis) -> bool:
    """Whether y is a measurement, unlike a class, a count or a date."""
    return whole.fit.family.has_noise and response_column(whole.profile).origin is None


def _varied(table: Table, whole: Analysis, seed: str) -> Table:
    """The table with y scaled by up to 10 %, and each y moved by up to about the residual SD.

    Only rounded figures of the fit are used, so that every computer gets the same numbers.
    """
    column, results = table.column(response_column(whole.profile).key), whole.all_results
    pool, y = usable_rows(whole), column.numbers(slice(0, table.id_count))
    # The median, so that an outlier still stands out afterwards.
    jitter = float(f"{1.5 * np.nanmedian(np.abs(results.measured_residuals[pool])):.1g}")
    size = float(np.abs(results.measured_y[pool]).max()) or 1
    finest = min(size / 100, max(jitter / 3, size / 1e6))
    decimals = -int(f"{finest:.1e}".partition("e")[2])
    stream = hashlib.shake_256(f"{seed}/y".encode()).digest(4 * (len(y) + 1))
    shifts = np.frombuffer(stream, ">u4") / 2**31 - 1
    reach = np.minimum(jitter, np.abs(y) / 2)  # No value changes its sign, which a log needs.
    moved = np.round(y * (1 + shifts[0] / 10) + reach * shifts[1:], decimals)
    ids = np.flatnonzero(np.isfinite(y))
    changed = column.moved(ids, cells_of(np.where(moved == 0, y, moved)[ids].tolist())[0])
    return _only(table.with_columns([changed]), np.arange(len(y)))


def drawn(paper: Paper, whole: Analysis, student_id: str, draw: int) -> Analysis:
    """The analysis of a student's data in one draw: sampled and varied as the paper says."""
    table, seed = whole.table, f"{paper.id}/{id_key(student_id)}/{draw}"
    if paper.sample_size is not None:
        table = _sample(whole, paper.sample_size, seed)
    if paper.varied:
        table = _varied(table, whole, seed)
    return whole if table is whole.table else Analysis(whole.document.with_table(table)).finished()


def _sample(whole: Analysis, size: int, seed: str) -> Table:
    pool = usable_rows(whole)
    if size >= len(pool):
        message = _("A sample must be smaller than the {count:,} rows that the model can use.")
        raise Refusal(message.format(count=len(pool)))
    return _only(whole.table, pool[chosen_indices(seed, len(pool), size)])


def sound_draws(
    paper: Paper, whole: Analysis, student_id: str, tries: int = MOST_DRAWS
) -> Iterator[tuple[int, Analysis]]:
    """Each of a student's draws that estimates every coefficient and answers every question."""
    for draw in range(tries):
        checkpoint(0)
        sample = drawn(paper, whole, student_id, draw)
        with contextlib.suppress(Refusal):
            fit = sample.fit
            for question in paper.questions:
                if question.is_numeric:
                    key_of(question, sample)
            if (
                fit.names() == whole.fit.names()
                and fit.levels == whole.fit.levels
                and not fit.objection
            ):
                yield draw, sample


def deal(paper: Paper, whole: Analysis, student_id: str) -> tuple[int, Analysis]:
    """The number and the analysis of the student's first draw that answers every question."""
    for found in sound_draws(paper, whole, student_id):
        return found
    raise Refusal(_("No sample was found that answers the questions. Tell your teacher."))
