"""Nature's game: a hidden function, observations of it, and a score on fresh data."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from model.analysis.analysis import Analysis
from model.document.document import Document
from model.document.source import Source
from model.document.spec import ModelSpec
from model.document.terms import Term
from model.presentation.listing import Listing
from model.refusal import Refusal
from model.support.arrays import Floats
from model.support.formatting import format_in_full, format_number
from model.support.i18n import N_, _
from model.table import Cells, Table
from model.teaching.nature import Nature

LOWEST_X, HIGHEST_X = 0.5, 5.0
FRESH_ROWS = 2_000
"""The number of new observations on which the student's model is scored."""


class Round(NamedTuple):
    title: str
    formula: str
    """A template with {} for each coefficient that is drawn at random."""
    noise: float


ROUNDS = (
    Round(N_("A noisy line"), "{} + {}*x", 1.5),
    Round(N_("A noisy curve"), "{} + {}*x + {}*x^2", 3.0),
    Round(N_("y = a·x₁² + b·x₂ + c, without noise"), "{} + {}*x1^2 + {}*x2", 0.0),
)


class Score(NamedTuple):
    error: float
    """The MSE of the player's model on fresh observations."""
    floor: float
    """The MSE of the hidden function itself on the same observations."""

    @property
    def is_excellent(self) -> bool:
        return self.error <= 1.25 * self.floor + 1e-12


class Tally(NamedTuple):
    """Counts of the table's rows, by where they came from."""

    observed: int
    """Rows that are exactly as the game drew them."""
    invented: int
    """Rows that the player added or changed."""


@dataclass(frozen=True, eq=False)
class Game:
    nature: Nature
    seed: int
    round: Round | None = None
    """None for the teacher’s own function."""

    @classmethod
    def of_round(cls, chosen: Round, seed: int) -> Game:
        coefficients = np.random.default_rng(seed).choice([-4, -3, -2, 2, 3, 4], 3)
        return replace(
            cls.hiding(chosen.formula.format(*coefficients), chosen.noise, seed), round=chosen
        )

    @classmethod
    def hiding(cls, formula: str, noise: float, seed: int) -> Game:
        """A game that hides `formula`, a function of x, or of x1 and x2."""
        names = ("x1", "x2") if re.search(r"x[12₁₂]", formula, re.IGNORECASE) else ("x",)
        return cls(Nature.typed(formula, names, LOWEST_X, HIGHEST_X, noise), seed)

    @property
    def _predictors(self) -> range:
        return range(len(self.nature.names))

    def start(self) -> Document:
        """The empty table and the model with which a round begins."""
        table = Table()
        for position, name in enumerate((*self.nature.names, "y")):
            table = table.insert_column(position, name)
        spec = ModelSpec(Term.of(len(self._predictors)), tuple(map(Term.of, self._predictors)))
        source = Source(_("Nature’s game"), summary=_("Synthetic data."))
        return Document(spec, source=source, table=table)

    def truth_along(self, analysis: Analysis, x: Floats) -> Floats:
        """The hidden function along the plot's x, with any other predictor at its held value."""
        assert analysis.axes is not None
        held = {} if analysis.problem else analysis.profile.held
        middle = (LOWEST_X + HIGHEST_X) / 2
        values = {key: np.array([held.get(key, middle)]) for key in self._predictors}
        return self.nature.truth(values | {analysis.axes[0]: x})

    def _observations(self, table: Table) -> dict[int, Floats]:
        """The game's observation for every row id of the table, keyed by column."""
        x, y = self.nature.observe(table.id_count, (self.seed, 0))
        return {**x, len(x): y}

    def draw(self, document: Document, count: int) -> Document:
        """The document with `count` more observations."""
        table, ids = document.table.insert_rows(len(document.table), count, typed=True)
        drawn = self._observations(table)
        columns = (
            c.entered(ids, Cells(drawn[c.key][ids])) for c in table.columns if c.key in drawn
        )
        return document.with_table(table.with_columns(columns))

    def tally(self, document: Document) -> Tally:
        table, ids = document.table, document.table.order.ids
        if not len(ids):
            return Tally(0, 0)
        drawn = self._observations(table)
        cells = {c.key: c.numbers(ids) for c in table.columns if c.key in drawn}
        if len(cells) < len(drawn):
            return Tally(0, len(ids))
        filled = np.isfinite(list(cells.values())).any(0)
        own = np.all([cells[key] == drawn[key][ids] for key in drawn], 0)
        return Tally(int(own.sum()), int((filled & ~own).sum()))

    @np.errstate(all="ignore")
    def score(self, analysis: Analysis) -> Score:
        fit, response = analysis.fit, analysis.profile.response
        x, y = self.nature.observe(FRESH_ROWS, (self.seed, 1))
        if response.column != len(x) or not set(analysis.document.spec.predictors) <= set(x):
            raise Refusal(_("To be scored, the model must predict y from Nature’s own x."))
        guesses = fit.scale.measured(fit.mean(x, FRESH_ROWS)), self.nature.truth(x)
        errors = (float(np.mean((y - guess) ** 2)) for guess in guesses)
        return Score(*(0.0 if error < 1e-14 * fit.y_scale**2 else error for error in errors))

    def revealed(self) -> str:
        """The hidden function and its noise, in words."""
        noise = self.nature.noise
        size = _("noise {size}").format(size=format_in_full(noise)) if noise else _("without noise")
        return f"{self.nature.text()}, {size}"


def guidance(game: Game | None, document: Document, scored: bool) -> str:
    """The sentence that tells the player what to do next."""
    if game is None:
        return _(
            "Nature hides a function f*. Can you find it? Your own work is kept while you play."
        )
    if invented := game.tally(document).invented:
        text = _("Points that you added or moved are not Nature’s, and may mislead you: {count}.")
        return text.format(count=invented)
    if scored:
        return ""
    noisy = _("Nature adds noise to all that you observe.")
    steps = _(
        "Draw observations, choose a model in the bar at the top, and score it on fresh data."
    )
    return (
        f"{noisy if game.nature.noise else _('What you observe in this round is exact.')} {steps}"
    )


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
