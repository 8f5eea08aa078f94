"""The contour map and cross-section of the loss, in the coordinates that gradient descent uses."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.linalg import solve_triangular

from model.support.arrays import Floats
from model.support.lazy import lazy
from model.teaching.surface import LogisticSurface, Surface

RINGS, RING_RATIO = 10, 1.5


class Section(NamedTuple):
    """A cut through the best fit, in the direction in which the loss rises most steeply."""

    steepness: float
    """The square root of the loss's second derivative along the cut, at the best fit."""
    offsets: Floats
    """The position along the cut of each step of a path."""
    surface: Surface
    direction: Floats
    """The change of the coefficients for a unit along the cut."""
    last: Floats
    """The coefficients at the end of the path."""

    def loss(self, offsets: Floats) -> Floats:
        return self.surface.loss(self.surface.best + np.outer(offsets, self.direction))

    def loss_through_last(self, offsets: Floats) -> Floats:
        """The loss along the parallel cut through the end of the path."""
        return self.surface.loss(self.last + np.outer(offsets - self.offsets[-1], self.direction))


@dataclass(frozen=True, eq=False)
class Terrain:
    """A map of the loss over the coefficients or, if `scaled`, over the standardised ones.

    With more than two coefficients, it shows the plane through the best fit that holds the
    steepest and the flattest direction, which between them set the pace of the descent.
    """

    surface: Surface
    scaled: bool

    @property
    def size(self) -> int:
        return len(self.surface.best)

    @lazy
    def _to_coefficients(self) -> Floats:
        return self.surface.standardiser if self.scaled else np.eye(self.size)

    def _coordinates(self, coefficients: Floats) -> Floats:
        found: Floats = solve_triangular(
            self._to_coefficients, coefficients.T, check_finite=False
        ).T
        return found

    @lazy
    def _principal(self) -> tuple[Floats, Floats]:
        """The square roots of the Hessian's extreme eigenvalues, and their eigenvectors as rows."""
        _left, slopes, directions = np.linalg.svd(self.surface.hessian_root @ self._to_coefficients)
        directions = directions[[0, -1]]
        leading = directions[[0, 1], np.abs(directions).argmax(1)]
        return slopes[[0, -1]], directions * np.sign(leading)[:, None]  # Lest a drag flip them.

    @property
    def _plane(self) -> Floats:
        return np.eye(2) if self.size == 2 else self._principal[1]

    @property
    def centre(self) -> Floats:
        """The best fit's coordinates on the map."""
        return self._coordinates(self.surface.best) if self.size == 2 else np.zeros(2)

    def places(self, coefficients: Floats) -> Floats:
        """The map coordinates of one vector of coefficients, or of each row of them."""
        return self.centre + self._coordinates(coefficients - self.surface.best) @ self._plane.T

    def coefficients_at(self, place: Floats) -> Floats:
        """The coefficients at these map coordinates."""
        return self.surface.best + self._to_coefficients @ ((place - self.centre) @ self._plane)

    def rings(self, reach: float) -> list[Floats]:
        """The contours of the loss, outermost first, out to `reach` from the centre."""
        if isinstance(self.surface, LogisticSurface):
            return self._traced_rings(reach)
        (steep, flat), directions = self._principal
        unit = self.surface.unit  # The levels hold still while the view changes.
        top = np.ceil(np.log(steep * reach / unit) / np.log(RING_RATIO))
        rings = []
        for level in unit * RING_RATIO ** (top - np.arange(RINGS)):
            end = np.arcsin(min(reach * flat / level, 1))
            angles = np.linspace(-end, end, 49)
            along = np.sin(angles) * level / flat
            half = np.column_stack((np.cos(angles) * level / steep, along))
            rings.append(self.centre + np.concatenate((half, -half)) @ directions @ self._plane.T)
        return rings

    def _traced_rings(self, reach: float) -> list[Floats]:
        """The contours of any convex loss, interpolated along rays from its lowest point."""
        slopes, directions = self._principal
        angles = np.linspace(0, 2 * np.pi, 73)
        rays = np.column_stack((np.cos(angles), np.sin(angles))) / slopes @ directions
        lengths = slopes[0] * reach * np.geomspace(1e-3, 10, 20)
        steps = rays @ self._to_coefficients.T
        losses = [self.surface.loss(self.surface.best + length * steps) for length in lengths]
        rises = np.log(np.maximum(np.transpose(losses) - self.surface.lowest, 1e-300))
        spacing = 1.5 * np.log(RING_RATIO)
        levels = spacing * (np.floor(rises[:, -3].min() / spacing) - np.arange(RINGS))
        radii = np.exp([np.interp(levels, rise, np.log(lengths)) for rise in rises])
        return [self.centre + radius[:, None] * rays @ self._plane.T for radius in radii.T]

    def section(self, path: Floats) -> Section:
        """The cross-section along the steepest direction or, in a round bowl, through the start."""
        (steep, flat), (direction, _flattest) = self._principal
        offsets = self._coordinates(path - self.surface.best)
        if flat > 0.999 * steep and (length := np.linalg.norm(offsets[0])) > 0:
            direction = -offsets[0] / length
        along = self._to_coefficients @ direction
        return Section(float(steep), offsets @ direction, self.surface, along, path[-1])
