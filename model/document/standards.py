"""Which columns of an instrument's table hold a calibration's concentration and its signal."""

import re
from collections.abc import Sequence

import numpy as np

from model.support.arrays import Ints
from model.table import Column, name_key

_CONCENTRATION = re.compile(r"\b(conc\w*|amount|nominal|nồng độ)\b")
_FOUND = re.compile(r"\b(calc\w*|back|found|measured|observed|stock|tìm lại)\b")
_SIGNALS = [
    re.compile(rf"\b({words})\b")
    for words in (
        "(area|response|height) ratio|tỷ lệ diện tích",
        "areas?|diện tích",
        r"abs(orbance)?|od\d*|độ hấp thụ|mật độ quang",
        "response|signal|intensity|r[fl]u",
        "height",
    )
]
"""The likeliest first."""
_NO_SIGNAL = re.compile(r"\b(is|istd|internal|factor|rel\w*|nội)\b|%")
_LEAST_CORRELATION = 0.7


def _name(column: Column) -> str:
    return name_key(column.name).replace("_", " ")


def is_concentration(column: Column) -> bool:
    """Whether it is the known one, and not what was read back."""
    return bool(_CONCENTRATION.search(_name(column))) and not _FOUND.search(_name(column))


def _follows(signal: Column, concentration: Column, ids: Ints) -> bool:
    """By rank, since a curve may level off. Unknowns are often given a concentration of 0."""
    x, y = concentration.numbers(ids), signal.numbers(ids)
    known = (x > 0) & np.isfinite(y)
    if len(np.unique(x[known])) < 3 or not np.ptp(y[known]):
        return False
    ranks = [np.unique(values[known], return_inverse=True)[1] for values in (x, y)]
    return bool(abs(np.ravel(np.corrcoef(ranks))[1]) > _LEAST_CORRELATION)


def calibration_axes(columns: Sequence[Column], ids: Ints) -> tuple[Column, Column] | None:
    """The signal and the concentration. Of alike signals, it is the last."""
    x = next(filter(is_concentration, columns), None)
    others = [c for c in reversed(columns) if c is not x and not _NO_SIGNAL.search(_name(c))]
    signals = (column for words in _SIGNALS for column in others if words.search(_name(column)))
    return next(((y, x) for y in signals if _follows(y, x, ids)), None) if x else None
