"""Everything that undo covers: the table, what to fit, and the questions asked of the fit."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from model.document.terms import MOST_DEGREE, Term
from model.refusal import Refusal
from model.support.i18n import _
from model.table import RowSet, Table

RowWeights = int | Literal["1/x", "1/x^2"] | None
"""A column's key, or a function of the first numeric predictor."""


@dataclass(frozen=True)
class ModelSpec:
    y: Term | None = None
    xs: tuple[Term, ...] = ()
    degree: int = 1
    """Applies to each x that is one numeric column, transformed or not."""
    intercept: bool = True
    weights: RowWeights = None

    def __post_init__(self) -> None:
        if not 1 <= self.degree <= MOST_DEGREE:
            raise Refusal(_("A power or degree runs from 1 to {most}.").format(most=MOST_DEGREE))

    @classmethod
    def default(cls, table: Table) -> ModelSpec:
        """The last numeric column against the first."""
        numeric = [c for c in table.columns if c.holds_numbers]
        y = next((c for c in reversed(numeric) if c.origin is None), None)
        x = next((c for c in numeric if c is not y), None)
        return cls(Term.of(y.key) if y else None, (Term.of(x.key),) if x else ())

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

    @property
    def predictors(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(key for term in self.xs for key in term.columns))

    @property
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

    def __post_init__(self) -> None:
        if not self.dilution > 0:
            raise Refusal(_("A dilution factor must be above zero."))
        if not self.readings:
            raise Refusal(_("Type a number."))
        if self.weight is not None and not self.weight > 0:
            raise Refusal(_("Every weight must be above zero."))

    @property
    def y(self) -> float:
        return sum(self.readings) / len(self.readings)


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


@dataclass(frozen=True)
class Pin:
    """An earlier fit, kept to compare with. None stands for a figure that it did not have."""

    equation: str
    figures: tuple[float | None, ...]
    axes: tuple[int, int] | None
    curve: tuple[tuple[float, float], ...]


@dataclass(frozen=True)
class Source:
    name: str
    sha256: str = ""
    summary: str = ""
    """How the file was read, or where an example comes from."""
    decimal: str | None = None
    dates: str | None = None
    """With `decimal`, the file's conventions, which settle what is typed later."""


@dataclass(frozen=True)
class Settings:
    """The document without its table."""

    spec: ModelSpec = ModelSpec()
    level: float = 0.95
    questions: tuple[Question, ...] = ()
    """Drawn on the plot."""
    samples: tuple[Question, ...] = ()
    """The unknowns of a calibration."""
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

    def __post_init__(self) -> None:
        if not 0 < self.level < 1:
            raise Refusal(_("The confidence level lies between 0 and 1, such as 0.95."))


@dataclass(frozen=True)
class Document(Settings):
    table: Table = field(default_factory=Table)

    @classmethod
    def of(cls, table: Table, source: Source | None = None) -> Document:
        return cls(ModelSpec.default(table), source=source, table=table)

    @classmethod
    def blank(cls) -> Document:
        table = Table().insert_column(0, "x").insert_column(1, "y")
        return cls(ModelSpec(Term.of(1), (Term.of(0),)), table=table)

    def with_table(self, table: Table) -> Document:
        return replace(self, table=table)

    def with_spec(self, spec: ModelSpec) -> Document:
        """Questions about another y would be meaningless, so they go with it."""
        document = replace(self, spec=spec)
        if (spec.y and spec.y.columns) != (self.spec.y and self.spec.y.columns):
            limitless = ShelfLifeSetup(self.shelf_life.batch)
            document = replace(document, questions=(), samples=(), shelf_life=limitless)
        if spec.predictors[:1] != self.spec.predictors[:1]:
            document = replace(document, predict_at=None)
        return document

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
            ids = ids[~self.table.left_out.holds(ids)]
            count = min(max(round(split.fraction * len(ids)), 1), len(ids))
            chosen = np.random.default_rng(split.seed).permutation(len(ids))[:count]
            held_out = held_out.changed(ids[np.sort(chosen)], True)
        return replace(self, split=split, table=replace(self.table, held_out=held_out))

    def without_columns(self, keys: set[int]) -> Document:
        spec, shelf_life = self.spec, self.shelf_life
        kept = ModelSpec(
            spec.y if spec.y and keys.isdisjoint(spec.y.columns) else None,
            tuple(term for term in spec.xs if keys.isdisjoint(term.columns)),
            spec.degree,
            spec.intercept,
            None if spec.weights in keys else spec.weights,
        )
        columns = tuple(column for column in self.table.columns if column.key not in keys)
        return replace(
            self,
            table=replace(self.table, columns=columns),
            shown=None if self.shown in keys else self.shown,
            pin=None if self.pin and keys.intersection(self.pin.axes or ()) else self.pin,
            held=tuple(item for item in self.held if item[0] not in keys),
            shelf_life=replace(shelf_life, batch=None) if shelf_life.batch in keys else shelf_life,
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
