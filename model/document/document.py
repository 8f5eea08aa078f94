"""Everything that undo covers: the table, what to fit, and the questions asked of the fit."""

from __future__ import annotations

import math
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Literal

import numpy as np

from model.document import roles
from model.document.criteria import Criteria
from model.document.figure import FigureSetup
from model.document.reasons import Reason, Written, with_reason
from model.document.recipe import Recipe
from model.document.report_setup import ReportSetup
from model.document.terms import MOST_DEGREE, Term
from model.refusal import Refusal
from model.support.arrays import Ints
from model.support.i18n import _
from model.support.lazy import lazy
from model.table import RowSet, Table

RowWeights = int | Literal["1/x", "1/x^2"] | None
"""A column's key, or a function of the first numeric predictor."""
OptionValue = float | str


@dataclass(frozen=True)
class ModelSpec:
    y: Term | None = None
    xs: tuple[Term, ...] = ()
    _by_name: KW_ONLY
    degree: int = 1
    """Applies to each x that is one numeric column, transformed or not."""
    intercept: bool = True
    weights: RowWeights = None
    kind: str = "linear"
    """The name of a kind of model."""
    options: tuple[tuple[str, OptionValue], ...] = ()
    """Of that kind, by name."""

    def __post_init__(self) -> None:
        if not 1 <= self.degree <= MOST_DEGREE:
            raise Refusal(_("A power or degree runs from 1 to {most}.").format(most=MOST_DEGREE))

    @classmethod
    def default(cls, table: Table) -> ModelSpec:
        y, x = roles.default_axes(table)
        return cls(Term.of(y.key) if y else None, (Term.of(x.key),) if x else ())

    def option(self, name: str, default: OptionValue) -> OptionValue:
        return dict(self.options).get(name, default)

    def with_y(self, y: Term) -> ModelSpec:
        """Choosing the only x as y swaps the two."""
        xs = tuple(term for term in self.xs if set(term.columns).isdisjoint(y.columns))
        if self.xs and not xs and self.y:
            xs = (Term.of(self.y.columns[0]),)
        return replace(self, y=y, xs=xs)

    def with_xs(self, xs: tuple[Term, ...]) -> ModelSpec:
        """Choosing y as an x makes the old first x the new y, if it is free."""
        new = replace(self, xs=tuple(dict.fromkeys(xs)))
        if self.y and not set(self.y.columns).isdisjoint(new.predictors):
            freed = (Term.of(key) for key in self.predictors if key not in new.predictors)
            return replace(new, y=next(freed, None))
        return new

    @lazy
    def predictors(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(key for term in self.xs for key in term.columns))

    @lazy
    def columns(self) -> tuple[int, ...]:
        """The keys of all columns that the fit reads."""
        weights = (self.weights,) if isinstance(self.weights, int) else ()
        return tuple(dict.fromkeys(self.predictors + (self.y.columns if self.y else ()) + weights))


@dataclass(frozen=True)
class Question:
    """Which x gives this y?"""

    readings: tuple[float, ...]
    """Repeat readings of one sample."""
    mean_response: bool = False
    """y is a true mean, such as a limit, and has no error of its own."""
    weight: float | None = None
    name: str = ""
    dilution: float = 1.0
    """What x is multiplied by to give the sample's result."""
    unread: tuple[str, ...] = ()
    """Readings that are no numbers, such as n.d., as they were written."""
    parts: tuple[tuple[float, ...], ...] = ()
    """Where y is a formula of several columns, such as Area/IS: their values for each reading."""

    def __post_init__(self) -> None:
        if not self.dilution > 0:
            raise Refusal(_("A dilution factor must be above zero."))
        if not (self.readings or self.unread):
            raise Refusal(_("Type a number."))
        if self.weight is not None and not self.weight > 0:
            raise Refusal(_("Every weight must be above zero."))

    @property
    def y(self) -> float:
        return sum(self.readings) / len(self.readings) if self.readings else math.nan

    def worked_out(self, y: Term) -> Question:
        """With the readings that this formula gives for its `parts`."""
        if not self.parts:
            return self
        keys = dict.fromkeys(y.columns)
        if len(keys) != len(self.parts[0]):
            return replace(self, parts=())
        values = dict(zip(keys, np.array(self.parts).T, strict=True))
        return replace(self, readings=tuple(y.expression.evaluate(values).tolist()))


@dataclass(frozen=True)
class Split:
    fraction: float = 0.2
    seed: int = 0

    def __post_init__(self) -> None:
        if not (0 < self.fraction < 1 and self.seed >= 0):
            raise Refusal(_("The test fraction lies between 0 and 1, and the seed is 0 or more."))


@dataclass(frozen=True)
class ShelfLifeSetup:
    """Time and response are the fit's x and y."""

    batch: int | None = None
    lower: float | None = None
    upper: float | None = None
    settled: tuple[int, ...] = ()
    """Columns that need no more asking about: y once it is chosen, and those to be ignored."""
    condition: str | None = None
    """Of several storage conditions, the name of the one that is shown in detail."""
    storage_temperature: float = 25.0
    """In °C: where the Arrhenius estimate predicts."""
    stored_at: str = ""
    """The storage condition in the user's words, for a table that names none."""

    @property
    def limits(self) -> list[float]:
        return [limit for limit in (self.lower, self.upper) if limit is not None]

    def settling(self, *keys: int) -> ShelfLifeSetup:
        return replace(self, settled=tuple(dict.fromkeys((*self.settled, *keys))))


@dataclass(frozen=True)
class SetAside:
    """What was asked of another y. It comes back with that y."""

    y: tuple[int, ...]
    questions: tuple[Question, ...]
    samples: tuple[Question, ...]
    lower: float | None
    upper: float | None


@dataclass(frozen=True)
class Footing:
    """What two fits must share for their errors to compare. The data are kept as digests."""

    rows: str
    y: str
    weights: str
    likelihood: str | None


@dataclass(frozen=True)
class Pin:
    """An earlier fit, kept to compare with."""

    equation: str
    figures: tuple[tuple[str, float], ...]
    """Those that it had, by name."""
    footing: Footing | None
    """None if it is not known."""
    axes: tuple[int, int] | None
    curve: tuple[tuple[float, float], ...]
    y_formula: str = ""
    """What the y axis showed, if that was no column."""


@dataclass(frozen=True)
class Source:
    name: str
    sha256: str = ""
    summary: str = ""
    """How the file was read, or where an example comes from."""
    decimal: str | None = None
    dates: str | None = None
    """With `decimal`, the file's conventions, which settle what is typed later."""
    reading: tuple[tuple[str, str | int], ...] = ()
    """The options that it was read with, by name, for the next file of its kind."""
    recipe: Recipe | None = None
    """Of data that were made up."""
    left_out: tuple[Reason, ...] = ()
    """Why rows were left out as the file was read, not yet translated."""
    written: tuple[Written, ...] = ()


@dataclass(frozen=True)
class Settings:
    """The document without its table."""

    spec: ModelSpec = ModelSpec()
    level: float = 0.95
    questions: tuple[Question, ...] = ()
    """Drawn on the plot."""
    samples: tuple[Question, ...] = ()
    """The unknowns of a calibration."""
    criteria: Criteria | None = None
    predict_at: float | None = None
    shown: int | None = None
    """The predictor on the x axis; the first numeric one by default."""
    held: tuple[tuple[int, float | str], ...] = ()
    """Where other predictors are held, if not at their means."""
    split: Split | None = None
    """How `table.held_out` was drawn."""
    shelf_life: ShelfLifeSetup = ShelfLifeSetup()
    pin: Pin | None = None
    source: Source | None = None
    set_aside: tuple[SetAside, ...] = ()
    figure: FigureSetup = field(default_factory=FigureSetup)
    report: ReportSetup = field(default_factory=ReportSetup)
    reasons: tuple[Reason, ...] = ()
    """The user's, for rows that are left out or changed."""

    def __post_init__(self) -> None:
        if not 0 < self.level < 1:
            raise Refusal(_("The confidence level lies between 0 and 1, such as 0.95."))


@dataclass(frozen=True)
class Document(Settings):
    table: Table = field(default_factory=Table)

    @classmethod
    def of(cls, table: Table, source: Source | None = None) -> Document:
        table = roles.with_evident_times(table)
        return cls(ModelSpec.default(table), source=source, table=table)

    @classmethod
    def blank(cls) -> Document:
        table = Table().insert_column(0, "x").insert_column(1, "y")
        return cls(ModelSpec(Term.of(1), (Term.of(0),)), table=table)

    def with_table(self, table: Table) -> Document:
        return replace(self, table=table)

    def with_reason(self, ids: Ints, text: str) -> Document:
        return replace(self, reasons=with_reason(self.reasons, ids, text))

    def with_spec(self, spec: ModelSpec) -> Document:
        document = replace(self, spec=spec)
        if spec.y and self.spec.y and spec.y.columns != self.spec.y.columns:
            document = document._with_questions_of(spec.y.columns, self.spec.y.columns)
        if spec.y and spec.y != self.spec.y and any(s.parts for s in document.samples):
            samples = tuple(sample.worked_out(spec.y) for sample in document.samples)
            document = replace(document, samples=samples)
        if spec.predictors[:1] != self.spec.predictors[:1]:
            document = replace(document, predict_at=None)
        return document

    @property
    def plotted(self) -> int | None:
        """The key of the column along the plot's x."""
        numeric = [key for key in self.spec.predictors if not self.table.column(key).is_text]
        return self.shown if self.shown in numeric else next(iter(numeric), None)

    def remodelled(self, spec: ModelSpec) -> Document:
        """`with_spec`, but the x axis stays on its column for as long as the model uses it."""
        document = replace(self.with_spec(spec), shown=None)
        if self.plotted not in spec.predictors:
            return replace(document, predict_at=None)
        shown = None if document.plotted == self.plotted else self.plotted
        return replace(document, shown=shown, predict_at=self.predict_at)

    def _with_questions_of(self, y: tuple[int, ...], earlier_y: tuple[int, ...]) -> Document:
        """Readings and limits of one y would be meaningless for another."""
        setup, nothing = self.shelf_life, SetAside(y, (), (), None, None)
        back = next((kept for kept in self.set_aside if kept.y == y), nothing)
        set_aside = tuple(kept for kept in self.set_aside if kept.y not in (y, earlier_y))
        if self.questions or self.samples or setup.limits:
            asked = SetAside(earlier_y, self.questions, self.samples, setup.lower, setup.upper)
            set_aside += (asked,)
        return replace(
            self,
            questions=back.questions,
            samples=back.samples,
            shelf_life=replace(setup, lower=back.lower, upper=back.upper).settling(*y),
            set_aside=set_aside,
        )

    def with_question(self, index: int, question: Question) -> Document:
        questions = *self.questions[:index], question, *self.questions[index + 1 :]
        return replace(self, questions=questions)

    def holding(self, key: int, value: float | str | None) -> Document:
        """None holds the predictor at its mean."""
        others = tuple(item for item in self.held if item[0] != key)
        return replace(self, held=others if value is None else (*others, (key, value)))

    def with_split(self, split: Split | None) -> Document:
        """Draw the test rows now; later edits never move a row from one set to the other."""
        held_out = RowSet()
        if split is not None:
            ids = np.sort(self.table.order.ids)
            ids = ids[~(self.table.left_out.holds(ids) | self.table.filtered_out(ids))]
            count = min(max(round(split.fraction * len(ids)), 1), len(ids))
            chosen = np.random.default_rng(split.seed).permutation(len(ids))[:count]
            held_out = held_out.changed(ids[np.sort(chosen)], True)
        return replace(self, split=split, table=replace(self.table, held_out=held_out))

    def without_columns(self, keys: set[int]) -> Document:
        spec, setup, table = self.spec, self.shelf_life, self.table
        kept = replace(
            spec,
            y=spec.y if spec.y and keys.isdisjoint(spec.y.columns) else None,
            xs=tuple(term for term in spec.xs if keys.isdisjoint(term.columns)),
            weights=None if spec.weights in keys else spec.weights,
        )
        return replace(
            self,
            table=replace(
                table,
                columns=tuple(column for column in table.columns if column.key not in keys),
                filters=tuple(wanted for wanted in table.filters if wanted.key not in keys),
            ),
            shown=None if self.shown in keys else self.shown,
            pin=None if self.pin and keys.intersection(self.pin.axes or ()) else self.pin,
            held=tuple(item for item in self.held if item[0] not in keys),
            shelf_life=replace(
                setup,
                batch=None if setup.batch in keys else setup.batch,
                settled=tuple(key for key in setup.settled if key not in keys),
            ),
            set_aside=tuple(asked for asked in self.set_aside if keys.isdisjoint(asked.y)),
        ).with_spec(kept)


@dataclass(frozen=True)
class View:
    """What is on show. Saved with a project, but outside undo."""

    residuals: bool = True
    confidence_band: bool = True
    prediction_band: bool = False
    fitted_columns: bool = False
    tab: str = "fit"
    x_range: tuple[float, float] | None = None
    y_range: tuple[float, float] | None = None
