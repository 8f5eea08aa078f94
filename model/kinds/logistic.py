"""Logistic regression as a kind of model: the probability of a class, or of a success."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from model.document.rows import Classes, RowReader, term_values
from model.document.spec import TRIALS as TRIALS_NAME
from model.document.spec import ModelSpec
from model.document.terms import Term, find_column
from model.kinds.design import sorted_labels
from model.kinds.fitted import Figure, Fitted
from model.kinds.glm import Glm, GlmFit, refuse_rows
from model.kinds.kind import Option
from model.kinds.penalty_options import LASSO, RIDGE
from model.kinds.training import Training
from model.meaning.evidence import LOOKED_AT
from model.meaning.questions import Answer
from model.parsing.placeholders import is_placeholder
from model.refusal import Refusal
from model.stats.checks.classes import ClassChecks
from model.stats.classification import USUAL_THRESHOLD, Ranking
from model.stats.distributions import t_quantile
from model.stats.factor import blocks
from model.stats.families import BERNOULLI, BINOMIAL, Family
from model.stats.glm import GlmEstimate
from model.stats.passes import map_blocks
from model.stats.penalty_choice import PenaltyChoice
from model.support.i18n import N_, _
from model.support.lazy import lazy
from model.table import Column, Table
from model.table.column import spellings_of
from model.table.roles import Role

POSITIVE = Option(
    "positive",
    N_("Class that counts as 1"),
    N_("the class that counts as 1; default: the last in the alphabet"),
    "LABEL",
    lambda text, _table: text.strip(),
    belongs_to_y=True,
    excludes=TRIALS_NAME,
)
TRIALS = Option(
    TRIALS_NAME,
    N_("Out of trials"),
    N_("the column of trials, among which y counts the successes"),
    "COLUMN",
    lambda text, table: float(find_column(table, text).key),
    lambda key, table: table.column(int(key)).name,
    excludes=POSITIVE.name,
)
_MOST_LISTED = 5


def _values_in(table: Table, column: Column) -> set[float | str]:
    """The column's distinct values among the rows in use. The search ends at a third value."""
    found: set[float | str] = set()
    for rows in blocks(table.id_count, 1 << 16):
        used = ~(table.absent(rows) | table.left_out.holds(rows))
        if column.is_text:
            labels = set(column.labels(rows)[used].tolist())
            found.update(label for label in labels if label and not is_placeholder(label))
        else:
            numbers = column.numbers(rows)[used]
            found.update(np.unique(numbers[~np.isnan(numbers)])[:3].tolist())
        if len(found) > 2:
            break
    return found


def evident_classes(table: Table, spec: ModelSpec, xs: tuple[Term, ...] = ()) -> Term | None:
    """The default y: the present one if it has two values, or else the last such column not in
    `xs`."""
    if spec.y and spec.y.is_comparison:
        return spec.y
    taken = {key for term in xs for key in term.columns}
    keys = [*(spec.y.columns[:1] if spec.y else ()), *(c.key for c in reversed(table.columns))]
    two = (k for k in keys if k not in taken and len(_values_in(table, table.column(k))) == 2)
    return next(map(Term.of, two), None)


def _likeliest_labels(table: Table, xs: tuple[Term, ...]) -> Term | None:
    """The last column of a few labels, so that a refusal is about the column that was meant."""
    taken = {key for term in xs for key in term.columns}
    texts = (c for c in reversed(table.columns) if c.is_text and c.key not in taken)
    few = (c.key for c in texts if 0 < len(_values_in(table, c)) <= _MOST_LISTED)
    return next(map(Term.of, few), None)


def _likely_trials(table: Table, spec: ModelSpec) -> Column | None:
    """The first unused column that could hold the trials among which y counts successes."""
    if spec.y is None or spec.trials is not None or spec.y != Term.of(spec.y.columns[0]):
        return None
    ids = table.order.ids[:LOOKED_AT]
    hits = table.column(spec.y.columns[0]).numbers(ids)
    for column in table.columns:
        if not (column.is_text or column.key in spec.columns or column.role is Role.IDENTIFIER):
            pairs = np.array([hits, column.numbers(ids)])
            pairs = pairs[:, np.isfinite(pairs).all(0)]
            are_counts = pairs.size and (pairs % 1 == 0).all() and pairs[0].min() >= 0
            if are_counts and pairs[0].max() > 1 and (pairs[0] <= pairs[1]).all():
                return column
    return None


def _not_two_classes(name: str, found: set[float | str], may_count: bool) -> Refusal:
    labels = sorted_labels(label for label in found if isinstance(label, str))
    if len(labels) == 1:
        message = _("A logistic fit needs rows of two classes, and “{name}” has only {labels}.")
    elif 2 < len(labels) <= _MOST_LISTED:
        message = _(
            "A logistic fit needs two labels, and “{name}” has {labels}. Correct the others, or "
            "leave their rows out."
        )
    else:
        message = _("A logistic fit needs a y of 0 and 1, or of two labels, and “{name}” is not.")
        if may_count:
            message += " " + _("If it counts successes, choose the column of trials.")
    return Refusal(message.format(name=name, labels=", ".join(f"“{each}”" for each in labels)))


def classes_of(table: Table, spec: ModelSpec) -> Classes:
    assert spec.y is not None
    column = table.column(spec.y.columns[0])
    if spec.y.is_comparison:
        if spec.option(POSITIVE.name, ""):
            raise Refusal(_("A comparison counts as 1 where it holds. Reverse its sign instead."))
        return Classes(column.key, 0.0, 1.0, spec.y)
    found = _values_in(table, column)
    if not column.is_text and found <= {0.0, 1.0}:
        found = {0.0, 1.0}
    elif len(found) == 1:  # The last row of a class may have been dragged into the other.
        found |= _values_in(table, column.as_loaded)
    if len(found) != 2 or spec.y != Term.of(column.key):
        may_count = _likely_trials(table, spec) is not None
        raise _not_two_classes(spec.y.label(table, typeset=True), found, may_count)
    first, second = sorted_labels(map(str, found)) if column.is_text else sorted(found)
    classes = Classes(column.key, first, second)
    positive, labels = str(spec.option(POSITIVE.name, "")), classes.labels(table)
    meant = spellings_of([positive], labels)
    if not positive or labels[1] in meant:
        return classes
    if meant:
        return Classes(column.key, second, first)
    message = _("The class that counts as 1 must be “{first}” or “{second}”, not “{name}”.")
    raise Refusal(message.format(name=positive, first=labels[0], second=labels[1]))


@dataclass(frozen=True, eq=False)
class _RankedRows:
    """The training rows by their log odds, sorted on first use and kept for every threshold."""

    rows: Training
    solution: GlmEstimate

    @lazy
    def ranking(self) -> Ranking:
        rows, predict = self.rows, self.solution.predict
        parts = map_blocks(lambda at: predict(rows.part(at).variables), len(rows.y), 1 << 14)
        return Ranking.of(np.concatenate(parts), rows.y, rows.weights)

    @lazy
    def auc(self) -> float:
        return self.ranking.area()


@dataclass(frozen=True, eq=False, kw_only=True)
class LogisticFit(GlmFit):
    """A logistic fit, whose `mean` is in log odds."""

    script_template = "logistic"

    ranked: _RankedRows
    threshold: float = USUAL_THRESHOLD

    def at_threshold(self, threshold: float) -> Self:
        return self if threshold == self.threshold else replace(self, threshold=threshold)

    def further_figures(self) -> list[Figure]:
        confusion = self.ranked.ranking.confusion(self.threshold)
        rates = map(self._if_settled, (confusion.precision, confusion.recall, self.ranked.auc))
        names = ("precision", _("Precision")), ("recall", _("Recall")), ("auc", "AUC")
        tips = (
            _("The share of the predicted positives that are right"),
            _("The share of the actual positives that are found"),
            _("The area under the ROC curve"),
        )
        own = zip(names, rates, tips, strict=True)
        return [*super().further_figures(), *(Figure(*name, rate, tip) for name, rate, tip in own)]

    @property
    def objection(self) -> str | None:
        if self.solution.separation is None:
            return None
        return _(
            "The classes are wholly apart, so a steeper curve always fits better and no fit is the "
            "best. The plot shows a boundary between them. A ridge penalty gives a finite fit."
        )

    def equation(self) -> str:
        table, classes = self.reader.table, self.reader.classes
        event = (
            classes.event(table) if classes else table.column(self.reader.response.columns[0]).name
        )
        return f"P({event}) = σ({self.linear_predictor_text()})"

    def notes(self) -> list[str]:
        return [_("σ(z) = 1/(1 + exp(−z))."), *super().notes()]


class ClassFit(LogisticFit):
    """A logistic fit to rows that are each of one of two classes."""

    checks_type = ClassChecks

    def _main_figures(self) -> list[Figure]:
        deviance = self._if_settled(self.solution.deviance)
        rate = (
            math.nan
            if self.provisional
            else self.ranked.ranking.confusion(self.threshold).error_rate
        )
        tip = _("The share of the rows on the wrong side of the threshold")
        return [
            Figure("error_rate", _("Error rate"), rate, tip),
            Figure(
                "loss",
                _("Log loss"),
                deviance / (2 * self.n),
                _("The mean of −log P(the true class)"),
            ),
            Figure("deviance", _("Deviance"), deviance, _("−2 × the log likelihood")),
        ]


class TrialsFit(LogisticFit):
    """A logistic fit to successes out of trials."""

    def derived(self, level: float | None = None) -> list[Figure]:
        return [*self._ld50(level), *super().derived(level)]

    def _ld50(self, level: float | None) -> list[Figure]:
        """x from a probability of 0.5, for a curve with one slope."""
        reader, extent = self.reader, self.extent
        has_one_slope = len(self.coefficients) == 2 and self.solution.intercept
        if reader.groups or len(reader.numeric) != 1 or not has_one_slope or self.objection:
            return []
        key = reader.numeric[0]
        curve = self.along(key, (float(extent.low[0]), float(extent.high[0])), {})
        has_errors = level is not None and self.standard_errors is not None
        z = t_quantile(level or 0.95, self.dof)
        solutions, intervals = curve.invert(0, z, np.zeros_like if has_errors else None)
        tip = _("The x at which half of the trials succeed")
        if len(solutions) != 1:
            return [Figure("ld50", "LD50", math.nan, tip)]
        x = solutions[0].x
        interval = next((ends for ends in intervals or () if ends[0] <= x <= ends[1]), None)
        return [Figure("ld50", "LD50", x, tip, solutions[0].se, interval)]


def _successes(table: Table, spec: ModelSpec, xs: tuple[Term, ...]) -> Term | None:
    """The default y among trials: the present one, or else the last free column of numbers."""
    taken = {spec.trials, *(key for term in xs for key in term.columns)}
    keys = [*(spec.y.columns[:1] if spec.y else ()), *(c.key for c in reversed(table.columns))]
    free = (key for key in keys if key not in taken and not table.column(key).is_text)
    return next(map(Term.of, free), spec.y)


class Logistic(Glm):
    name, example = "logistic", "exam"
    general_equation = "P = 1/(1 + exp(−w₀ − w₁·x))"
    title, group = N_("Logistic"), N_("Classes and counts")
    method = N_(
        "Logistic regression by maximum likelihood. Intervals are Wald’s, on the log odds, at the "
        "{level} level. A penalised fit has none."
    )
    options = POSITIVE, TRIALS, RIDGE, LASSO
    family, takes_labels = BINOMIAL, True

    def adapt_spec(self, spec: ModelSpec, table: Table) -> ModelSpec:
        spec = super().adapt_spec(spec, table)
        y = (
            evident_classes(table, spec)
            if spec.trials is None
            else _successes(table, spec, spec.xs)
        )
        return spec if y is None or y == spec.y else spec.with_y(y)

    def evident_y(self, table: Table, spec: ModelSpec, xs: tuple[Term, ...]) -> Term | None:
        if spec.trials is not None:
            return _successes(table, spec, xs)
        return evident_classes(table, spec, xs) or _likeliest_labels(table, xs) or spec.y

    def reader(self, table: Table, spec: ModelSpec) -> RowReader:
        if spec.y is None or spec.trials is None:
            return RowReader(table, spec, classes=classes_of(table, spec) if spec.y else None)
        if spec.y != Term.of(spec.y.columns[0]) or spec.trials in spec.y.columns:
            raise Refusal(_("With trials, y is another column, which counts the successes."))
        return RowReader(table, spec)

    def remedy(self, spec: ModelSpec, table: Table) -> Answer[ModelSpec] | None:
        if (trials := _likely_trials(table, spec)) is None:
            return None
        key = float(trials.key)
        return Answer(
            _("Use “{name}” as the trials").format(name=trials.name),
            lambda s: s.with_option(POSITIVE.name, None).with_option(TRIALS_NAME, key),
        )

    def family_for(self, reader: RowReader) -> Family:
        return BERNOULLI if reader.classes else BINOMIAL

    def check_rows(self, reader: RowReader) -> None:
        if reader.spec.trials is None:
            return
        table, every = reader.table, slice(0, reader.table.id_count)
        rows, y, trials = reader.read(every), *map(Term.of, reader.response.columns)
        hits, tries = (term_values(term, rows.values) for term in (y, trials))
        wrong = (hits < 0) | (hits > tries) | (hits % 1 > 0) | (tries % 1 > 0)
        in_use = rows.usable | ((tries <= 0) & ~(table.absent(every) | table.left_out.holds(every)))
        message = _(
            "Row {row} has {y} successes in {trials} trials. Both must be whole numbers from 0 up, "
            "with no more successes than trials."
        )
        refuse_rows(reader, rows.ids[wrong & in_use], message, y=y, trials=trials)

    def _fitted(
        self, rows: Training, solution: GlmEstimate, choice: PenaltyChoice | None
    ) -> Fitted:
        fit_type = ClassFit if rows.reader.classes else TrialsFit
        return fit_type.of(rows, solution, choice=choice, ranked=_RankedRows(rows, solution))
