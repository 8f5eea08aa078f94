import numpy as np
import pytest
from numpy.testing import assert_allclose

from model.teaching.descent import Descent
from model.teaching.descent_method import Method
from model.teaching.surface import LossSurface
from model.teaching.terrain import Terrain
from tests.model.teaching.test_descent import DATA, X, Y, Z, analyse


def standardised(*columns):
    return np.column_stack([X**0, *((c - c.mean()) / c.std() for c in columns)])


@pytest.mark.parametrize("scaled", [True, False])
def test_the_map_is_of_the_surface_that_is_descended(scaled):
    analysis = analyse(DATA)
    matrix = standardised(X) if scaled else np.column_stack((X**0, X))
    terrain = Terrain(LossSurface(analysis.least_squares), scaled)
    path = Descent.starting_at(np.array([1.0, -2])).advanced(analysis, Method(0.01, scaled=scaled))
    before, after = terrain.places(path.path)
    assert_allclose(after, before - 0.01 * matrix.T @ (matrix @ before - Y) / len(Y))
    assert_allclose(terrain.coefficients_at(after), path.coefficients)
    for ring in terrain.rings(5.0):
        losses = np.square(Y - ring @ matrix.T).mean(1)
        assert_allclose(losses, losses[0])


def test_with_more_weights_the_rings_are_still_of_equal_loss():
    terrain = Terrain(LossSurface(analyse(DATA, xs=["x", "z"]).least_squares), scaled=False)
    ring = terrain.rings(5.0)[-1]
    weights = np.array([terrain.coefficients_at(place) for place in ring])
    losses = np.square(Y - weights @ np.column_stack((X**0, X, Z)).T).mean(1)
    assert_allclose(losses, losses[0])
    assert_allclose(terrain.places(weights), ring, atol=1e-9)
