"""A game of guessing the correlation of made-up scatter plots."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from model.presentation.listing import Listing
from model.refusal import Refusal
from model.support.arrays import Floats
from model.support.formatting import format_number
from model.support.i18n import _

ROUNDS, POINTS, FULL_SCORE = 5, 60, 100
WORST_MISS = 0.5
"""A guess that is this far from r scores nothing."""


@dataclass(frozen=True)
class Guessing:
    """The state of one game: the round on show, counted from 0, and the guesses so far."""

    seed: int
    round: int = 0
    guesses: tuple[float, ...] = ()

    @property
    def is_revealed(self) -> bool:
        return len(self.guesses) > self.round

    @property
    def is_over(self) -> bool:
        return len(self.guesses) == ROUNDS

    def points(self, number: int) -> Floats:
        """A round's x and y, as two rows. Every game has both weak and strong correlations."""
        strength = np.random.default_rng(self.seed).permutation(ROUNDS)[number]
        random = np.random.default_rng((self.seed, number + 1))
        rho = random.choice([-1, 1]) * 0.99 * (strength + random.random()) / ROUNDS
        x, noise = random.normal(size=(2, POINTS))
        return np.array([x, rho * x + np.sqrt(1 - rho**2) * noise])

    def r(self, number: int) -> float:
        """The correlation of a round's points, to the two decimals that are shown and scored."""
        return round(float(np.asarray(np.corrcoef(self.points(number)))[0, 1]), 2)

    def guessed(self, guess: float) -> Guessing:
        if not -1 <= guess <= 1:
            raise Refusal(_("A correlation lies between −1 and 1."))
        return replace(self, guesses=(*self.guesses, guess))

    def scores(self) -> list[int]:
        misses = (abs(guess - self.r(number)) for number, guess in enumerate(self.guesses))
        return [round(FULL_SCORE * max(1 - miss / WORST_MISS, 0)) for miss in misses]

    def listing(self) -> Listing:
        scores = self.scores()
        rows = [
            (str(number + 1), format_number(guess), format_number(self.r(number)), str(score))
            for number, (guess, score) in enumerate(zip(self.guesses, scores, strict=True))
        ]
        title = _("Score: {score} of {most}").format(score=sum(scores), most=FULL_SCORE * len(rows))
        return Listing(title, (_("Round"), _("Your guess"), "r", _("Points scored")), rows)
