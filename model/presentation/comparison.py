"""Pinning a fit, to compare it with the next."""

import math

import numpy as np

from model.analysis.analysis import Analysis
from model.analysis.diagnostics import Diagnostics
from model.document.document import Pin
from model.presentation.equation import equation
from model.presentation.fit import r2_names
from model.presentation.listing import Listing
from model.stats.inference import adjusted_r2
from model.support.formatting import format_number
from model.support.i18n import _


def _figures(diagnostics: Diagnostics) -> tuple[float | None, ...]:
    fit, left_out_error = (
        diagnostics.analysis.least_squares,
        diagnostics.influence.leave_one_out_mse,
    )
    figures = fit.n, len(fit.beta), fit.mse, left_out_error, fit.r2, adjusted_r2(fit)
    return tuple(float(figure) if math.isfinite(figure) else None for figure in figures)


def pin(analysis: Analysis) -> Pin:
    curve: tuple[tuple[float, float], ...] = ()
    if analysis.axes is not None:
        low, high = analysis.profile.ranges[analysis.axes[0]]
        x = np.linspace(low - (high - low) / 10, high + (high - low) / 10, 241)
        points = zip(x.tolist(), analysis.profile.measured(x).tolist(), strict=True)
        curve = tuple(point for point in points if math.isfinite(point[1]))
    return Pin(equation(analysis), _figures(Diagnostics(analysis)), analysis.axes, curve)


def comparison_listing(diagnostics: Diagnostics) -> Listing:
    title, pinned = _("Compared with the pinned fit"), diagnostics.analysis.document.pin
    if pinned is None:
        return Listing(title)
    names = (
        _("Rows"),
        _("Weights"),
        _("MSE"),
        _("Leave-one-out MSE"),
        *r2_names(diagnostics.analysis.document.spec.intercept),
    )
    figures = zip(names, pinned.figures, _figures(diagnostics), strict=False)
    return Listing(
        title,
        ("", _("Pinned"), _("Now")),
        [(name, format_number(was), format_number(now)) for name, was, now in figures],
        notes=(
            _("Pinned: {equation}").format(equation=pinned.equation),
            _("Errors compare only if y, its transform, the weights and the rows are the same."),
        ),
    )
