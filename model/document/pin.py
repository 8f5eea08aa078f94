"""The pinned fit: a snapshot of an earlier fit, kept to compare with the current one."""

from dataclasses import dataclass

from model.document.spec import ModelSpec


@dataclass(frozen=True)
class FitDigest:
    """What two fits must share for their errors to be comparable. The data are kept as hashes."""

    rows: str
    y: str
    weights: str
    likelihood: str | None
    """The name of the likelihood's family, such as “normal”; None if the fit has no likelihood."""


@dataclass(frozen=True)
class Pin:
    equation: str
    figures: tuple[tuple[str, float], ...]
    """The pinned fit's figures, as pairs of JSON name and value."""
    footing: FitDigest | None
    """The digest that tells whether another fit is comparable with this one; None if unknown."""
    axes: tuple[int, int] | None
    """The keys of the plot's x and y columns when the fit was pinned; None if there were none."""
    curve: tuple[tuple[float, float], ...]
    """The x and y of points along the pinned curve."""
    y_formula: str = ""
    """The formula on the y axis when the fit was pinned; empty for a plain column."""
    spec: ModelSpec | None = None
    """The pinned model. With `deviance`, it allows a test of nested models."""
    deviance: float | None = None
