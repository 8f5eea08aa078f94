"""The uncertainty of a least-squares line or curve: from its scatter, or from known errors of y."""

import math
from typing import Protocol

from model.document.rows import RowReader
from model.kinds.fitted import Figure, loss_figure, residual_sd_figure
from model.stats.distributions import chi2_p_value
from model.support.arrays import Floats
from model.support.i18n import _


class SquaresSolution(Protocol):
    @property
    def dof(self) -> int: ...
    @property
    def sse(self) -> float: ...
    @property
    def residual_sd(self) -> float: ...
    @property
    def standard_errors(self) -> Floats | None: ...
    @property
    def unscaled_errors(self) -> Floats: ...


class SquaresFit:
    """Mixed into a `Fitted`. With weights of 1/σ², a reading of weight 1 is known to have a
    deviation of 1, so nothing is estimated from the scatter, and t becomes normal."""

    reader: RowReader
    solution: SquaresSolution

    @property
    def has_known_errors(self) -> bool:
        return self.reader.spec.sigma is not None

    @property
    def dof(self) -> float:
        return math.inf if self.has_known_errors else self.solution.dof

    @property
    def noise_sd(self) -> float:
        return 1.0 if self.has_known_errors else self.solution.residual_sd

    @property
    def standard_errors(self) -> Floats:
        solution = self.solution
        errors = solution.unscaled_errors if self.has_known_errors else solution.standard_errors
        assert errors is not None
        return errors

    def squares_figures(self, mse: Figure, rmse: Figure, *goodness: Figure) -> list[Figure]:
        """The figures of a least-squares fit, in the order shown. `goodness` is R², and any r."""
        sd = residual_sd_figure(self.solution.residual_sd)
        return [mse, loss_figure(mse.value), rmse, sd, *goodness, *self._chi2_figures()]

    def _chi2_figures(self) -> list[Figure]:
        if not self.has_known_errors:
            return []
        chi2, dof = self.solution.sse, self.solution.dof
        chance = _("The chance of a χ² this large, if the model and the errors are right")
        return [
            Figure("chi2", "χ²", chi2, "χ² = Σ((y − ŷ)/σ)²"),
            Figure("chi2_dof", _("df"), dof, _("Degrees of freedom")),
            Figure("chi2_p", "p(χ²)", chi2_p_value(chi2, dof), chance),
        ]
