"""Nature's game: a hidden function, observations of it, and a score on fresh data."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from model.analysis.analysis import Analysis
from model.document.document import Document, ModelSpec, Source
from model.document.rows import Values
from model.document.terms import Term
from model.formula import Expression, parse
from model.presentation.listing import Listing
from model.refusal import Refusal
from model.support.arrays import Floats
from model.support.formatting import format_number
from model.support.i18n import N_, _
from model.table import Cells, Table

LOWEST_X, HIGHEST_X = 0.5, 5.0
FRESH_ROWS = 2_000


class Round(NamedTuple):
    title: str
    formula: str
    """With a {} for each weight that Nature draws."""
    noise: float


ROUNDS = (
    Round(N_("A noisy line"), "{} + {}*x", 1.5),
    Round(N_("A noisy curve"), "{} + {}*x + {}*x^2", 3.0),
    Round(N_("y = a·x₁² + b·x₂ + c, without noise"), "{} + {}*x1^2 + {}*x2", 0.0),
)


class Score(NamedTuple):
    error: float
    """The MSE on fresh observations."""
    floor: float
    """That of the hidden function itself on the same ones."""

    @property
    def is_excellent(self) -> bool:
        return self.error <= 1.25 * self.floor + 1e-12


@dataclass(frozen=True, eq=False)
class Game:
    table: Table
    """Empty; its columns are the predictors, then y."""
    function: Expression
    noise: float
    seed: int
    round: Round | None = None
    """None for the teacher’s own function."""

    @classmethod
    def of_round(cls, chosen: Round, seed: int) -> Game:
        weights = np.random.default_rng(seed).choice([-4, -3, -2, 2, 3, 4], 3)
        return replace(
            cls.hiding(chosen.formula.format(*weights), chosen.noise, seed), round=chosen
        )

    @classmethod
    def hiding(cls, formula: str, noise: float, seed: int) -> Game:
        """`formula` is in x, or in x1 and x2."""
        if not formula.strip() or noise < 0:
            raise Refusal(_("Type a function such as 2*x^2 - 3*x + 1, and a noise of 0 or more."))
        names = ("x1", "x2") if re.search(r"x[12₁₂]", formula, re.IGNORECASE) else ("x",)
        table = Table()
        for position, name in enumerate((*names, "y")):
            table = table.insert_column(position, name)
        function = parse(formula, {name: key for key, name in enumerate(names)})
        every_x = np.arange(LOWEST_X, HIGHEST_X + 0.005, 0.01).round(2)
        if not (np.abs(function.evaluate({0: every_x, 1: every_x[:, None]})) < 1e100).all():
            message = _("The function needs a finite value at every x from {low} to {high}.")
            raise Refusal(
                message.format(low=format_number(LOWEST_X), high=format_number(HIGHEST_X))
            )
        return cls(table, function, noise, seed)

    @property
    def _predictors(self) -> range:
        return range(len(self.table.columns) - 1)

    def start(self) -> Document:
        spec = ModelSpec(Term.of(len(self._predictors)), tuple(map(Term.of, self._predictors)))
        source = Source(_("Nature’s game"), summary=_("Synthetic data."))
        return Document(spec, source=source, table=self.table)

    def truth(self, values: Values) -> Floats:
        return np.full(max(map(len, values.values())), self.function.evaluate(values))

    def truth_along(self, analysis: Analysis, x: Floats) -> Floats:
        """f* along the plot's x, with any other predictor where the fit holds it."""
        assert analysis.axes is not None
        held = {} if analysis.problem else analysis.profile.held
        middle = (LOWEST_X + HIGHEST_X) / 2
        values = {key: np.array([held.get(key, middle)]) for key in self._predictors}
        return self.truth(values | {analysis.axes[0]: x})

    def _observe(self, count: int, stream: int) -> tuple[dict[int, Floats], Floats]:
        random = np.random.default_rng([self.seed, stream])
        x = {key: random.uniform(LOWEST_X, HIGHEST_X, count).round(2) for key in self._predictors}
        y = self.truth(x) + random.normal(0, self.noise, count)
        return x, y.round(max(2, 2 - int(np.log10(self.noise))) if self.noise else 10)

    def draw(self, document: Document, count: int) -> Document:
        """The document with `count` more observations."""
        x, y = self._observe(count, stream=1 + document.table.id_count)
        table, ids = document.table.insert_rows(len(document.table), count, typed=True)
        drawn = {**x, len(x): y}
        columns = (c.entered(ids, Cells(drawn[c.key])) for c in table.columns if c.key in drawn)
        return document.with_table(table.with_columns(columns))

    @np.errstate(all="ignore")
    def score(self, analysis: Analysis) -> Score:
        fit, response = analysis.fit, analysis.profile.response
        x, y = self._observe(FRESH_ROWS, stream=0)
        if response.column != len(x) or not set(analysis.document.spec.predictors) <= set(x):
            raise Refusal(_("To be scored, the model must predict y from Nature’s own x."))
        predicted = fit.scale.measured(fit.mean(x, FRESH_ROWS))
        errors = (float(np.mean((y - guess) ** 2)) for guess in (predicted, self.truth(x)))
        return Score(*(0.0 if error < 1e-14 * fit.y_scale**2 else error for error in errors))

    def revealed(self) -> str:
        names = {column.key: column.name for column in self.table.columns}
        return f"f* = {self.function.text(names, typeset=True)}"


def score_listing(score: Score) -> Listing:
    if score.is_excellent and not score.floor:
        note = _("Excellent: you have found Nature’s function.")
    elif score.is_excellent:
        note = _("Excellent: only Nature’s own noise is left.")
    else:
        note = _("There is room to improve: draw more observations, or try other terms.")
    rows = [
        (_("Your model’s MSE"), format_number(score.error)),
        (_("The best possible MSE"), format_number(score.floor)),
    ]
    return Listing(
        _("Score on {count:,} fresh observations").format(count=FRESH_ROWS), (), rows, (note,)
    )
