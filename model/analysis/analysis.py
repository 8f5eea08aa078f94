"""From a document to its results, each computed on first use.

The table, the plot, the command line and the report all read this, so they cannot disagree.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from model.analysis.profile import Profile
from model.document.document import Document, ModelSpec
from model.document.response import Response
from model.document.rows import RowReader, RowValues
from model.document.terms import Term
from model.kinds.design import Design
from model.kinds.linear.factors import BlockFactors, Totals, factorise, stale_blocks
from model.refusal import Refusal
from model.stats.factor import BLOCK_ROWS, blocks
from model.stats.least_squares import Fit, refine, solve
from model.support.arrays import Floats, Mask, Rows
from model.support.lazy import lazy

QUICK_CELLS = 1_500_000
"""A refit that reads no more cells than this takes about a frame."""


class RowResults(NamedTuple):
    """For some rows, usable or not. Figures are NaN for a row that has none."""

    rows: RowValues
    fitted: Floats
    """On the scale of the fit, like `rows.y` and `residuals`."""
    residuals: Floats
    measured_fitted: Floats
    """In the units of the data."""
    measured_y: Floats
    measured_residuals: Floats


class Analysis:
    """Members that need a fit raise the `Refusal` in `problem` if there is none."""

    def __init__(self, document: Document, earlier: BlockFactors | None = None) -> None:
        """`earlier` is the summary of another version of the document, to save work."""
        self.document, self.table, self._earlier = document, document.table, earlier

    def following(self, document: Document) -> Analysis:
        return Analysis(document, self.__dict__.get("factors", self._earlier))

    @property
    def is_large(self) -> bool:
        """Whether figures that need every row are too slow to follow a drag."""
        return self.table.id_count > BLOCK_ROWS

    @property
    def is_quick(self) -> bool:
        """Whether the fit can be had at once, without a worker thread."""
        known = "totals" in self.__dict__ or "_outcome" in self.__dict__
        return known or self.is_near(self._earlier.reader if self._earlier else None)

    def is_near(self, earlier: RowReader | None) -> bool:
        """Whether it takes about a frame to read the rows that have changed since `earlier`."""
        spec = self.document.spec
        rows = BLOCK_ROWS * len(stale_blocks(self.table, spec, earlier))
        groups = sum(self.table.column(key).current.may_hold_text for key in spec.predictors)
        width = 4 + len(spec.xs) * spec.degree + 16 * groups
        return min(rows, self.table.id_count) * width <= QUICK_CELLS

    @lazy
    def reader(self) -> RowReader:
        return RowReader(self.table, self.document.spec)

    @lazy
    def factors(self) -> BlockFactors:
        factors = factorise(self.reader, self._earlier)
        self._earlier = None
        return factors

    @lazy
    def totals(self) -> Totals:
        return Totals.merged(self.factors.block_totals)

    @property
    def design(self) -> Design:
        return self.factors.design

    @lazy
    def _outcome(self) -> Fit | Refusal:
        try:
            fit = solve(self.factors.basis, self.totals.factor, self.totals.n, self.term_names)
        except Refusal as refusal:
            return refusal.with_traceback(None)
        return fit if self.is_large else self._refined(fit)

    @np.errstate(all="ignore")
    def _refined(self, fit: Fit) -> Fit:
        if not fit.needs_refining:
            return fit
        return refine(fit, lambda: self.factors.observations(self.reader))

    @property
    def problem(self) -> str | None:
        """Why there is no fit, in plain words."""
        return str(self._outcome) if isinstance(self._outcome, Refusal) else None

    @property
    def fit(self) -> Fit:
        """On a large table, the last digits may wait for `finished`."""
        if isinstance(self._outcome, Refusal):
            raise type(self._outcome)(*self._outcome.args)
        return self._outcome

    def solved(self) -> Analysis:
        """Itself, once the fit has been worked out; for a worker thread to call."""
        self._outcome  # noqa: B018
        return self

    @property
    @np.errstate(all="ignore")
    def is_finished(self) -> bool:
        return self.problem is not None or not self.fit.needs_refining

    def finished(self) -> Analysis:
        """With the weights refined to full precision, which may take a pass over every row."""
        if self.is_finished:
            return self
        finished = Analysis(self.document)
        finished.factors, finished.totals = self.factors, self.totals
        finished._outcome = self._refined(self.fit)
        return finished

    def term_names(self, typeset: bool = False) -> list[str]:
        return self.design.names(self.table, typeset)

    @property
    def rows_left_out(self) -> int:
        return len(self.table) - self.totals.n - self.totals.test_rows

    @lazy
    def axes(self) -> tuple[int, int] | None:
        """The keys of the columns along the plot's x and y; there may be some without a fit."""
        spec, x = self.document.spec, self.document.plotted
        y = Response.of(spec.y).column if spec.y else None
        return None if x is None or y is None or y in spec.predictors else (x, y)

    @property
    def is_straight_line(self) -> bool:
        """Whether the model is y = w₀ + w₁·x, with nothing transformed."""
        spec = self.document.spec
        if self.axes is None:
            return False
        x, y = map(Term.of, self.axes)
        return spec == ModelSpec(y, (x,), weights=spec.weights)

    @lazy
    def profile(self) -> Profile:
        fit, totals, numeric = self.fit, self.totals, self.reader.numeric
        levels, column = self.design.levels, self.document.plotted
        ranges = dict(
            zip(numeric, zip(totals.low.tolist(), totals.high.tolist(), strict=True), strict=True)
        )
        means = np.clip(totals.sums / totals.n, totals.low, totals.high).tolist()
        held: dict[int, float | str] = dict(zip(numeric, means, strict=True))
        held |= {key: labels[0] for key, labels in levels.items()}
        for key, value in self.document.held:
            if value in levels.get(key, ()) or (key in ranges and not isinstance(value, str)):
                held[key] = value
        return Profile(self.reader, self.design, fit, self.document.level, ranges, held, column)

    def results(self, rows: Rows) -> RowResults:
        return self.results_of(self.reader.read(rows))

    @np.errstate(all="ignore")
    def results_of(self, selected: RowValues) -> RowResults:
        """Fitted values wherever the predictors allow one, also in rows that are left out."""
        fit, response = self.fit, self.profile.response
        functions = fit.basis.evaluate(self.design.observations(selected).variables)
        fitted, residuals = fit.mean_at(functions), fit.residuals_at(functions, selected.y)
        known: Mask = np.isfinite(fitted)
        for key, labels in self.design.levels.items():
            named = np.zeros(len(known), bool)
            for label in labels:
                named |= selected.values[key] == label
            known &= named
        fitted[~known] = residuals[~known] = np.nan
        y = selected.y if response.column is None else selected.values[response.column]
        measured = response.measured(fitted)
        gaps = y - measured if response.transformed else residuals
        return RowResults(selected, fitted, residuals, measured, y, gaps)

    @lazy
    def all_results(self) -> RowResults:
        return self.results(slice(0, self.table.id_count))

    @lazy
    def mae(self) -> float:
        """Needs every row."""
        total = 0.0
        for rows in blocks(self.table.id_count, 8 * BLOCK_ROWS):
            results = self.results(rows) if self.is_large else self.all_results
            total += float(np.abs(results.residuals[results.rows.training]).sum())
        return total / self.fit.n if self.fit.sse else 0.0

    def sample(self, most: int) -> RowValues:
        """The usable rows: all of them, or at most `most` from all over the table."""
        order = self.table.order.ids
        picks = np.linspace(0, len(order) - 1, min(most, len(order))).astype(np.intp)
        rows = self.reader.read(order[picks])
        return rows.where(rows.usable)

    def typical_row(self) -> dict[int, float | str]:
        """What a new point starts from: predictors where they are held, and a middling weight."""
        values = {} if self.problem else dict(self.profile.held)
        if isinstance(key := self.document.spec.weights, int):
            sample = self.sample(1000).values[key]
            values[key] = float(np.median(sample)) if len(sample) else 1.0
        return values

    def row_number(self, row: int) -> int:
        """What the table calls the row with this id."""
        return int(self.table.order.positions(np.array([row]))[0]) + 1

    def drag(self, row: int) -> Drag:
        try:
            if self.factors.table is not self.table:  # It was borrowed during another drag.
                return self.following(self.document).drag(row)
            return Drag(self, row, self.factors.without_row(row))
        except Refusal:
            return Drag(self, row, None)


@dataclass(frozen=True)
class Drag:
    """Refits while one row moves, at a cost that does not depend on the number of rows."""

    start: Analysis
    row: int
    others: Totals | None

    def at(self, document: Document) -> Analysis:
        """`document` may differ from that at the start in this row's numbers only."""
        analysis = self.start.following(document)
        if self.others is not None and self.start.is_large:
            own = analysis.reader.read(slice(self.row, self.row + 1))
            analysis.factors = self.start.factors
            analysis.totals = Totals.merged([self.others, self.start.factors.totals_of(own)])
        return analysis
