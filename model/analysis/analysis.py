"""`Analysis`: a document's fit and other results, each computed on first use.

The table, the plot, the command line and the report all read the same analysis, so they agree.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from model.analysis.profile import Profile
from model.document.axes import Axis
from model.document.document import Document
from model.document.response import Response
from model.document.rows import RowReader, RowValues
from model.document.spec import ModelSpec
from model.document.terms import Term
from model.kinds.design import places_among
from model.kinds.dragging import mover_of
from model.kinds.fitted import Figure, Fitted, Mover
from model.kinds.group_rows import Group
from model.kinds.grouped import GroupedFit, fit_each_group
from model.kinds.kind import Kind
from model.kinds.linear.factors import is_large, is_near
from model.kinds.linear.kind import Linear, LinearFit
from model.kinds.registry import kind_called
from model.refusal import Refusal
from model.stats.agreement import Agreement
from model.stats.factor import BLOCK_ROWS, blocks
from model.stats.inference import CoefficientTests
from model.stats.least_squares import Fit
from model.support.arrays import Floats, Ints, Mask, Rows
from model.support.budget import Cost, misses_frame
from model.support.i18n import _
from model.support.lazy import lazy
from model.table.reasons import Reason


class RowResults(NamedTuple):
    """Fitted values and residuals of some rows, usable or not; NaN for a row that has none."""

    rows: RowValues
    fitted: Floats
    """Fitted values on the scale of the fit, like `rows.y` and `residuals`."""
    residuals: Floats
    measured_fitted: Floats
    """Fitted values in the units of the data, with any transform of y undone."""
    measured_y: Floats
    measured_residuals: Floats


class NeedsLinearFit(Refusal):
    """Raised when a result that exists only for linear least squares is asked of another kind."""


def _as_least_squares(document: Document) -> Document:
    return replace(document, spec=Linear().adapt_spec(document.spec, document.table))


class Analysis:
    """A document's results.

    Members that need a fit raise a `Refusal` if there is none; see `problem`.
    """

    def __init__(self, document: Document, earlier: Fitted | None = None) -> None:
        """`earlier` is the fit of another version of the document, to save work."""
        self.document, self.table, self._earlier = document, document.table, earlier
        self._outcome: Fitted | Refusal | None = None
        self._mover: Callable[[], Fitted] | None = None
        self._beside: Analysis | None = None
        self._of_groups: dict[str, GroupAnalysis] = {}

    def following(self, document: Document) -> Analysis:
        """The analysis of an edited document, which reuses this analysis's fit where it can."""
        outcome = self._outcome
        analysis = Analysis(document, outcome if isinstance(outcome, Fitted) else self._earlier)
        fit = analysis._earlier
        if (
            fit
            and not fit.provisional
            and (fit.reader.table, fit.reader.spec) == (document.table, document.spec)
        ):
            analysis._outcome, analysis.reader = fit.at_threshold(document.threshold), fit.reader
        if self._beside:
            analysis._beside = self._beside.following(_as_least_squares(document))
        return analysis

    @property
    def kind(self) -> Kind:
        return kind_called(self.document.spec.kind)

    @lazy
    def is_large(self) -> bool:
        """Whether figures that need every row are too slow to follow a drag."""
        return is_large(self.table, self.document.spec)

    @property
    def is_quick(self) -> bool:
        """Whether the fit can be had at once, without a worker thread."""
        if self._outcome is not None or self._mover:
            return True
        if self.is_grouped and misses_frame(self.table.id_count * Cost.GROUPED_ROW):
            return False
        return self.kind.is_quick(self.table, self.document.spec, self._earlier)

    def is_near(self, earlier: RowReader | None) -> bool:
        """Whether the rows changed since the row reader `earlier` can be read within about a
        frame."""
        return is_near(self.table, self.document.spec, earlier)

    @lazy
    def reader(self) -> RowReader:
        if self.document.spec.sigma is not None and not self.kind.takes_sigma:
            message = _("Known errors need least squares, but the model is “{kind}”.")
            raise Refusal(message.format(kind=_(self.kind.title)))
        return self.kind.reader(self.table, self.document.spec)

    def _fresh_fit(self) -> Fitted:
        if self.is_grouped:
            return fit_each_group(self.kind, self.reader)
        return self.kind.fit(self.reader, self._earlier)

    def solved(self) -> Analysis:
        """Computes the fit if need be, and returns this analysis. A worker thread may call it."""
        if self._outcome is None:
            try:
                with np.errstate(all="ignore"):
                    fit = self._mover() if self._mover else self._fresh_fit()
            except Refusal as refusal:
                self._outcome = refusal.with_traceback(None)
            else:
                if fit.shows_least_squares:
                    beside = self._beside or Analysis(_as_least_squares(self.document))
                    self._beside = beside.solved()
                else:
                    self._beside = None
                self._outcome, self._earlier = fit.at_threshold(self.document.threshold), None
        return self

    @np.errstate(all="ignore")
    def with_figures(self) -> Analysis:
        """Computes the fit and its figures, of which some (such as the AUC) read every row."""
        if not self.problem:
            self.fit.figures(), self.fit.further_figures()
        return self

    def given_up(self) -> Analysis:
        """An analysis of the same document whose fit is marked as cancelled. Later ones refit."""
        analysis = self.following(self.document)
        analysis._outcome = Refusal(_("The fit was cancelled."))
        return analysis

    @property
    def beside(self) -> Analysis | None:
        """The least-squares analysis that is drawn beside this fit for comparison, if any."""
        beside = None if self.problem else self._beside
        return None if beside is None or beside.problem else beside

    @property
    def problem(self) -> str | None:
        """Why there is no fit, in plain words; None if there is a fit."""
        outcome = self.solved()._outcome
        return str(outcome) if isinstance(outcome, Refusal) else None

    @property
    def fit(self) -> Fitted:
        """The fit. On a large table, its last digits are exact only after `finished`."""
        outcome = self.solved()._outcome
        if isinstance(outcome, Refusal):
            raise type(outcome)(*outcome.args)
        assert outcome is not None
        return outcome

    @property
    def is_grouped(self) -> bool:
        return self.document.spec.by is not None

    @property
    def grouped(self) -> GroupedFit:
        """The fit of an analysis that `is_grouped`."""
        fit = self.fit
        assert isinstance(fit, GroupedFit)
        return fit

    def of_group(self, name: str) -> GroupAnalysis:
        if name not in self._of_groups:
            self._of_groups[name] = GroupAnalysis(self, self.grouped.places[name])
        return self._of_groups[name]

    @property
    def each_group(self) -> list[GroupAnalysis]:
        """Every group, with or without a fit, in order of first appearance."""
        return list(map(self.of_group, self.grouped.places))

    @property
    def is_linear(self) -> bool:
        return (
            isinstance(self.kind, Linear) and not self.document.spec.fixed and not self.is_grouped
        )

    def require_single(self) -> None:
        if self.is_grouped:
            raise Refusal(_("This needs a single fit, but each group has its own."))

    def require_linear(self) -> None:
        self.require_single()
        if self.document.spec.fixed and isinstance(self.kind, Linear):
            raise NeedsLinearFit(_("This needs a least-squares fit with no fixed coefficient."))
        if not self.is_linear:
            message = _("This needs a least-squares line or polynomial, but the model is “{kind}”.")
            raise NeedsLinearFit(message.format(kind=_(self.kind.title)))

    @property
    def linear(self) -> LinearFit:
        """The linear least-squares fit. Raises `NeedsLinearFit` under any other kind."""
        self.require_linear()
        assert isinstance(self.fit, LinearFit)
        return self.fit

    @property
    def least_squares(self) -> Fit:
        """The solver's numerical result for the `linear` fit."""
        return self.linear.solution

    @property
    def is_finished(self) -> bool:
        return self.problem is not None or self.fit.is_finished

    @np.errstate(all="ignore")
    def finished(self) -> Analysis:
        """The analysis with its coefficients refined to full precision. May read every row."""
        if self.is_finished:
            return self
        finished = Analysis(self.document)
        finished._outcome, finished._beside = self.fit.finished(), self._beside
        return finished

    @lazy
    def tests(self) -> CoefficientTests | None:
        return self.fit.tests(self.document.level)

    @lazy
    def derived(self) -> list[Figure]:
        return self.fit.derived(self.document.level)

    @lazy
    def training_rows(self) -> RowValues:
        return self.reader.training(slice(0, self.table.id_count))

    @lazy
    @np.errstate(all="ignore")
    def agreement(self) -> Agreement | None:
        return self.fit.agreement(self.training_rows) if self.fit.compares_methods else None

    @property
    def rows_left_out(self) -> int:
        """The number of rows neither fitted nor held out, not counting QCs, blanks, unknowns and
        the empty wells of a calibration."""
        others = self.reader.marks.other_sample_count + self._untyped_sample_count
        return len(self.table) - others - self.fit.n - self.fit.extent.test_rows

    @lazy
    def _untyped_sample_count(self) -> int:
        return len(self._untyped_samples(self.table.order.ids))

    def untyped_unknowns(self, ids: Ints) -> Ints:
        """The rows among `ids` that a calibration reads as unknowns for having a y and no x."""
        if not len(ids := self._untyped_samples(ids)) or self.axes is None:
            return ids
        unknown: Ints = ids[self.table.column(self.axes[1]).labels(ids) != ""]
        return unknown

    def _untyped_samples(self, ids: Ints) -> Ints:
        """The rows among `ids` that have no x and are in a calibration: unknowns, or empty rows."""
        if self.axes is None or not any(job.reads_unknowns for job in self.document.jobs):
            return ids[:0]
        table, marks = self.table, self.reader.marks
        x = table.column(self.axes[0])
        ids = ids[np.isnan(x.numbers(ids)) & (not x.is_text)]
        aside = table.left_out.holds(ids) | table.filtered_out(ids) | marks.unused(ids)
        aside |= marks.unread_standards(ids)
        return ids[~aside & ~marks.other_samples(ids)]

    @lazy
    def axes(self) -> tuple[int, int] | None:
        """The keys of the plotted predictor and of y's first column, even without a fit."""
        spec, x = self.document.spec, self.document.plotted
        if x is None or spec.y is None or not set(spec.y.columns).isdisjoint(spec.predictors):
            return None
        return x, spec.y.columns[0]

    @lazy
    def shows_strips(self) -> bool:
        """Whether all predictors are categorical, so that the plot is a strip plot."""
        spec = self.document.spec
        return bool(spec.y and spec.xs) and self.document.plotted is None

    @property
    def has_plot(self) -> bool:
        return self.axes is not None or self.shows_strips

    @property
    def shows_regions(self) -> bool:
        """Whether the plot shows a classifier's decision regions, with a predictor on each axis."""
        reader = self.reader
        return reader.classes is not None and len(reader.numeric) == 2 and not reader.groups

    @lazy
    def plot_axes(self) -> tuple[Axis, Axis]:
        """What the plot shows along x and y. It needs a `reader`, but no fit."""
        assert self.has_plot
        reader = self.reader
        x, y = self.axes or (reader.groups[0], reader.response.columns[0])
        if self.shows_regions:
            up = Axis(self.table, Term.of(next(key for key in reader.numeric if key != x)))
        else:
            term = reader.response if Response.of(reader.response).column is None else Term.of(y)
            up = Axis(self.table, term, reader.classes, self.kind.family_for(reader))
        return Axis(self.table, Term.of(x), of_groups=self.shows_strips), up

    @property
    def is_straight_line(self) -> bool:
        """Whether the model is y = w₀ + w₁·x, with nothing transformed."""
        spec = self.document.spec
        if self.axes is None:
            return False
        x, y = map(Term.of, self.axes)
        return spec == ModelSpec(y, (x,)).weighted(spec.weights, spec.sigma)

    @lazy
    def profile(self) -> Profile:
        """The fit along the plotted predictor. Other predictors are held at the user's values, or
        else at their means or reference levels."""
        fit, extent, numeric = self.fit, self.fit.extent, self.reader.numeric
        levels, column = self.fit.levels, self.document.plotted
        ranges = dict(
            zip(numeric, zip(extent.low.tolist(), extent.high.tolist(), strict=True), strict=True)
        )
        means = np.clip(extent.sums / extent.n, extent.low, extent.high).tolist()
        held: dict[int, float | str] = dict(zip(numeric, means, strict=True))
        held |= {key: labels[0] for key, labels in levels.items()}
        for key, value in self.document.held:
            if value in levels.get(key, ()) or (key in ranges and not isinstance(value, str)):
                held[key] = value
        return Profile(fit, self.document.level, ranges, held, column)

    def results(self, rows: Rows) -> RowResults:
        return self.results_of(self.reader.read(rows))

    @np.errstate(all="ignore")
    def results_of(self, selected: RowValues) -> RowResults:
        """The fitted values and residuals of rows that are already read, even those left out."""
        fit, response = self.fit, self.profile.response
        fitted, residuals = fit.fitted_and_residuals(selected)
        known: Mask = np.isfinite(fitted)
        for key, labels in self.fit.levels.items():
            known &= places_among(labels, selected.values[key]) >= 0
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
        """The mean absolute error, which takes a pass over every row."""
        total = 0.0
        for rows in blocks(self.table.id_count, 8 * BLOCK_ROWS):
            results = self.results(rows) if self.is_large else self.all_results
            total += float(np.abs(results.residuals[results.rows.training]).sum())
        return 0.0 if self.fit.is_exact else total / self.fit.n

    def typical_row(self) -> dict[int, float | str]:
        """Default values for a new row, by column key: each predictor's held value, and the median
        of each column of weights or errors, and of each column of a y that has several."""
        values = {} if self.problem else dict(self.profile.held)
        spec, y = self.document.spec, self.reader.response
        weights = spec.weight_columns if spec.sigma is None else (spec.sigma,)
        several = y.columns if len(set(y.columns)) > 1 else ()
        weights = tuple(key for key in weights if key not in spec.predictors)
        for key in weights + several:
            sample = self.reader.sample(1000).values[key]
            middle = float(np.median(sample)) if len(sample) else 1.0
            values[key] = float(round(middle)) if self.kind.family.counts else middle
        return values

    def row_number(self, row: int) -> int:
        """The number that the table shows for the row with this id."""
        return self.table.order.position(row) + 1

    def whole_ids(self, ids: Ints) -> Ints:
        """The ids of these rows in the whole table. They differ only in a `GroupAnalysis`."""
        return ids

    @np.errstate(all="ignore")
    def drag(self, row: int) -> Drag:
        mover = None if self.problem else mover_of(self.kind, self.fit, row)
        return Drag(self, row, mover, self.beside.drag(row) if self.beside else None)


class GroupAnalysis(Analysis):
    """One group's part of a grouped analysis, as if its rows were the whole table.

    Row ids are those of the group's own table; `group.ids` maps them to the whole table's.
    """

    def __init__(self, whole: Analysis, index: int) -> None:
        self.group: Group = whole.grouped.groups[index]
        reader, ids, document = self.group.reader, self.group.ids, whole.document
        own = (Reason.of(r.text, np.flatnonzero(r.holds(ids))) for r in document.reasons)
        reasons = tuple(reason for reason in own if reason.edges)
        super().__init__(replace(document, table=reader.table, spec=reader.spec, reasons=reasons))
        self.reader, self._shares = reader, whole.grouped.joint is not None
        self._outcome = fit = whole.grouped.outcomes[index]
        if isinstance(fit, Fitted):
            self._outcome = fit.at_threshold(document.threshold)
            if fit.shows_least_squares:
                self._beside = Analysis(_as_least_squares(self.document))

    @property
    def name(self) -> str:
        return self.group.name

    @property
    def is_linear(self) -> bool:
        return super().is_linear and not self._shares

    def require_single(self) -> None:
        if self._shares:
            raise Refusal(_("This needs a single fit, but the groups share parameters."))

    def whole_ids(self, ids: Ints) -> Ints:
        return self.group.ids[ids]


@dataclass(frozen=True)
class Drag:
    """Refits while one row moves, at a cost that does not depend on the number of rows."""

    start: Analysis
    row: int
    mover: Mover | None
    beside: Drag | None
    """The same drag of the least-squares fit that is drawn for comparison, if there is one."""

    def at(self, document: Document) -> Analysis:
        """The analysis of `document`, which may differ from `start` only in the dragged row."""
        analysis = self.start.following(document)
        reader = analysis.reader = self.start.reader.on(document.table)
        if (mover := self.mover) is not None:
            analysis._mover = lambda: mover(reader)
        if self.beside:
            analysis._beside = self.beside.at(_as_least_squares(document))
        return analysis
