"""A thumbnail of each kind of model: the real fit of its example."""

import functools
from typing import NamedTuple

import numpy as np

from model.analysis.analysis import Analysis
from model.files.examples import example_of
from model.kinds.registry import KINDS
from model.support.arrays import Floats


class Sketch(NamedTuple):
    """A thumbnail's points and curve, each as a row of x and a row of y.

    They are scaled so that the points run from 0 to 1.
    """

    points: Floats
    curve: Floats


def _sketch(analysis: Analysis) -> Sketch:
    profile, rows = analysis.profile, analysis.reader.sample(60)
    points = np.array([rows.values[profile.require_column()], rows.y])
    x = np.linspace(points[0].min(), points[0].max(), 80)
    low, span = points.min(1, keepdims=True), np.ptp(points, 1, keepdims=True)
    return Sketch((points - low) / span, (np.array([x, profile.measured(x)]) - low) / span)


@functools.cache
def sketches() -> dict[str, Sketch]:
    return {name: _sketch(Analysis(example_of(kind).document())) for name, kind in KINDS.items()}
