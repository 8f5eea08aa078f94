import numpy as np
from numpy.testing import assert_array_equal

from model.presentation.plotting.raster import Raster

RANGES, SIZE = ((0, 4), (-1, 2)), (41, 30)


def test_counts_agree_with_a_histogram():
    x, y = np.random.default_rng(0).normal(1, 2, (2, 70_000))
    x[:4], y[4:7] = [np.nan, np.inf, -1e300, 1e300], [np.nan, -np.inf, 1e300]
    x[40_000] = y[40_000] = 1
    raster = Raster.of(x, y, RANGES, SIZE, skip=40_000)
    others = np.delete([x, y], [*range(7), 40_000], axis=1)
    assert_array_equal(raster.counts, np.histogram2d(*others, SIZE, RANGES)[0].T[::-1])
    assert_array_equal(raster.last >= 0, raster.counts > 0)


def test_a_lone_outlier_can_be_seen_and_picked():
    x, y = np.random.default_rng(0).uniform(0, 0.75, (2, 5_000))
    x[17], y[17] = 3.95, 1.95
    raster = Raster.of(x, y - (np.arange(5_000) != 17), RANGES, SIZE, skip=None)
    assert raster.lone_points().tolist() == [17]
    assert raster.near(39, 1, 2).tolist() == [17]
    assert not len(raster.near(20, 5, 2))
