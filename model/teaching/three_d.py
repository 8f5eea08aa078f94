"""Two predictors and the response as points in 3D, and their projection onto the screen."""

import math
from typing import NamedTuple

import numpy as np

from model.analysis.analysis import Analysis
from model.presentation.answers import response_column
from model.refusal import Refusal
from model.support.arrays import Floats, Ints
from model.support.i18n import _

MOST_POINTS = 500
MESH = 13


class Scene3D(NamedTuple):
    """Points are rows of (first x, second x, y), each scaled to run from −1 to 1."""

    ids: Ints
    points: Floats
    feet: Floats
    """The fitted point straight above or below each observed one."""
    surface: Floats
    """The fitted surface, as a MESH × MESH grid of points."""
    names: tuple[str, ...]
    ends: tuple[tuple[str, str], ...]
    """The labels of each axis's low and high ends."""


@np.errstate(all="ignore")
def scene(analysis: Analysis) -> Scene3D:
    profile = analysis.profile
    others = [key for key in profile.ranges if key != profile.column]
    if profile.column is None or not others:
        raise Refusal(_("This view needs two numeric predictors. Tick a second one under x."))
    keys = profile.column, others[0]
    sample = analysis.reader.sample(MOST_POINTS)
    rows = sample.where(sample.training)

    def on_surface(first: Floats, second: Floats) -> Floats:
        values = {key: np.array([value]) for key, value in profile.held.items()}
        values |= {keys[0]: first, keys[1]: second}
        y = analysis.fit.scale.measured(analysis.fit.mean(values, len(first)))
        return np.column_stack((first, second, y))

    feet = on_surface(rows.values[keys[0]], rows.values[keys[1]])
    points = np.column_stack((feet[:, :2], profile.response.measured(rows.y)))
    first, second = np.meshgrid(*(np.linspace(*profile.ranges[key], MESH) for key in keys))
    surface = on_surface(first.ravel(), second.ravel())
    everything = np.concatenate((points, surface))
    everything = everything[np.isfinite(everything).all(1)]
    low, high = everything.min(0), everything.max(0)

    def scaled(places: Floats) -> Floats:
        shares: Floats = (2 * places - low - high) / (high - low)
        return np.nan_to_num(shares, posinf=1, neginf=-1)

    columns = *(analysis.table.column(key) for key in keys), response_column(profile)
    ends = tuple((c.show(a, 3), c.show(b, 3)) for c, a, b in zip(columns, low, high, strict=True))
    names = tuple(column.name for column in columns)
    mesh = scaled(surface).reshape(MESH, MESH, 3)
    return Scene3D(rows.ids, scaled(points), scaled(feet), mesh, names, ends)


def project(places: Floats, turn: float, tilt: float) -> Floats:
    """Each 3D point as (right, up, away from the viewer), with the angles in radians."""
    c, s, ct, st = math.cos(turn), math.sin(turn), math.cos(tilt), math.sin(tilt)
    seen: Floats = places @ np.array([[c, -s, 0], [s * st, c * st, ct], [s * ct, c * ct, -st]]).T
    return seen
