"""Linear least squares in which some coefficients are given, not estimated."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from model.stats.basis import Basis
from model.stats.estimate import LinearEstimate, coefficients_of
from model.stats.factor import row_norms
from model.stats.rank import EPSILON, Undetermined, require_rows
from model.support.arrays import Floats
from model.support.i18n import _


@dataclass(frozen=True, eq=False, kw_only=True)
class FixedEstimate(LinearEstimate):
    dof: int
    directions: Floats
    """The changes of beta that keep the fixed coefficients, a column for each free one."""
    residual_norm: float
    """√SSE in the units of y."""
    root: Floats
    """The `covariance_root` that the fit would have if its residual SD were `y_scale`."""

    @property
    def sse(self) -> float:
        return self.residual_norm * self.residual_norm

    @property
    def residual_sd(self) -> float:
        return self.residual_norm / math.sqrt(self.dof) if self.dof else math.nan

    @property
    def unscaled_errors(self) -> Floats:
        return row_norms(self.basis.expansion @ self.root) * self.basis.units / self.y_scale


def betas_with(basis: Basis, fixed: Mapping[int, float]) -> tuple[Floats, Floats]:
    """The solutions in the basis that give the `fixed` coefficients, keyed by index, their values:
    one particular solution, and the null-space directions as columns."""
    places, values = list(fixed), np.array(list(fixed.values()))
    targets = values / basis.units[places] - np.where(places, 0, basis.offsets[-1])
    q, r = np.linalg.qr(basis.expansion[places].T, mode="complete")
    start = q[:, : len(fixed)] @ np.linalg.solve(r[: len(fixed)].T, targets)
    return start, q[:, len(fixed) :]


def solve_fixed(basis: Basis, factor: Floats, n: int, fixed: Mapping[int, float]) -> FixedEstimate:
    """Solves from the R factor of `n` rows, with the coefficients at these indices fixed."""
    size = len(basis)
    require_rows(n, size - len(fixed))
    (start, directions), design = betas_with(basis, fixed), factor[:, :size]
    gaps = factor[:, -1] - design @ start
    left, singular, right = np.linalg.svd(design @ directions, full_matrices=False)
    if not singular[-1] > 1e-11 * np.abs(design).max():
        raise Undetermined(_("These rows do not settle the coefficients that are not fixed."))
    root = directions @ right.T / singular
    beta = start + root @ (gaps @ left)
    norm = math.hypot(*(gaps - left @ (gaps @ left)))
    sizes = row_norms(factor.T) @ np.abs([*beta, 1 + abs(basis.offsets[-1])])
    norm = norm if norm > 8 * EPSILON * sizes else 0.0
    coefficients, dof = coefficients_of(basis, beta), n - len(singular)
    coefficients[list(fixed)] = list(fixed.values())
    return FixedEstimate(
        basis=basis,
        n=n,
        beta=beta,
        coefficients=coefficients,
        dof=dof,
        covariance_root=root * (norm / math.sqrt(dof) if dof else math.nan),
        directions=directions,
        root=root,
        residual_norm=norm * float(basis.scales[-1]),
    )
