"""The sampling step of x and the dominant frequencies of y. All frequencies are angular."""

import numpy as np

from model.support.arrays import Floats

_PEAKS = 4


def spacing(x: Floats) -> float:
    """The usual step between different values of x. It is exact for a rounded, even series."""
    gaps = np.diff(np.unique(x))
    if not len(gaps):
        return 1.0
    return float(gaps.sum() / np.round(gaps / np.quantile(gaps, 0.5, method="lower")).sum())


def strongest_frequencies(x: Floats, y: Floats) -> Floats:
    """The highest peaks of y's periodogram, up to the Nyquist frequency of the usual step."""
    step = spacing(x)
    width = max(step / 2, np.ptp(x) / max(8 * len(x), 1 << 14))
    binned = np.bincount(np.round((x - x.min()) / width).astype(np.intp), y - y.mean())
    size = 1 << (4 * len(binned)).bit_length()
    frequencies = 2 * np.pi * np.fft.rfftfreq(size, width)
    power = np.abs(np.fft.rfft(binned, size))[frequencies < np.pi / step]
    peaks = 1 + np.flatnonzero((power[1:-1] > power[:-2]) & (power[1:-1] >= power[2:]))
    strongest: Floats = frequencies[peaks[np.argsort(-power[peaks], kind="stable")[:_PEAKS]]]
    return strongest
