"""Pinning a fit (keeping a snapshot of it), and comparing the present fit with the pinned one."""

import hashlib
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from model.analysis.analysis import Analysis
from model.analysis.diagnostics import Diagnostics
from model.analysis.nested import PinnedTest, nested_test
from model.document.pin import FitDigest, Pin
from model.presentation.answers import level_text
from model.presentation.equation import equation
from model.presentation.fit import figure_number
from model.presentation.listing import Listing
from model.refusal import Refusal
from model.support.decimal_mark import with_mark
from model.support.formatting import format_number
from model.support.i18n import N_, _

LEAST_AICC_GAP = 2
"""A difference in AICc below this favours neither fit."""
_NAMES = {
    "n": N_("Rows"),
    "size": N_("Coefficients"),
    "effective_size": N_("Effective coefficients"),
    "lambda": "λ",
    "mse": N_("MSE"),
    "leave_one_out_mse": N_("Leave-one-out MSE"),
    "r2": "R²",
    "adjusted_r2": N_("Adjusted R²"),
    "r2_uncentred": N_("R² (uncentred)"),
    "adjusted_r2_uncentred": N_("Adjusted R² (uncentred)"),
    "error_rate": N_("Error rate"),
    "deviance": N_("Deviance"),
    "leave_one_out_log_loss": N_("Leave-one-out log loss"),
    "aicc": "AICc",
}
"""The labels of the figures that are compared, by JSON key, in the order of the table."""


def _figures(diagnostics: Diagnostics) -> dict[str, float]:
    fit, likelihood = diagnostics.analysis.fit, diagnostics.likelihood
    figures = {figure.key: figure.value for figure in (*fit.figures(), *fit.further_figures())}
    figures |= {"n": fit.n, "size": len(fit.coefficients), **diagnostics.leave_one_out}
    figures["aicc"] = likelihood.aicc if likelihood else math.nan
    if not fit.reader.spec.intercept:
        figures |= {f"{key}_uncentred": figures.pop(key, math.nan) for key in ("r2", "adjusted_r2")}
    return {key: float(figures[key]) for key in _NAMES if math.isfinite(figures.get(key, math.nan))}


def _digest(values: NDArray[Any] | None) -> str:
    if values is None:
        return ""
    return hashlib.sha256(np.ascontiguousarray(values, "<f8").data).hexdigest()[:16]


def _fit_digest(diagnostics: Diagnostics) -> FitDigest:
    rows, likelihood = diagnostics.rows, diagnostics.likelihood
    family = likelihood.family if likelihood else None
    return FitDigest(_digest(rows.ids), _digest(rows.y), _digest(rows.weights), family)


def pin(analysis: Analysis) -> Pin:
    """A snapshot of the fit: its equation, figures, sampled curve and model."""
    if objection := analysis.fit.objection:
        raise Refusal(objection)
    curve: tuple[tuple[float, float], ...] = ()
    if analysis.axes is not None:
        low, high = analysis.profile.ranges[analysis.axes[0]]
        x = np.linspace(low - (high - low) / 10, high + (high - low) / 10, 241)
        if low > 0 and high > 100 * low:  # It may be drawn on a logarithmic axis.
            x = np.union1d(x, np.geomspace(low, high, 120))
        points = zip(x.tolist(), analysis.profile.measured(x).tolist(), strict=True)
        curve = tuple(point for point in points if math.isfinite(point[1]))
    diagnostics = Diagnostics(analysis)
    figures = tuple(_figures(diagnostics).items())
    y_formula = analysis.plot_axes[1].formula if analysis.axes else ""
    deviance = analysis.fit.deviance
    return Pin(
        equation(analysis),
        figures,
        _fit_digest(diagnostics),
        analysis.axes,
        curve,
        y_formula,
        analysis.document.spec,
        deviance if deviance is not None and math.isfinite(deviance) else None,
    )


def _obstacle(was: FitDigest | None, now: FitDigest) -> str | None:
    """Why AICc cannot compare the pinned fit with the present one; None if it can."""
    if was is None:
        return _("Errors compare only if y, its transform, the weights and the rows are the same.")
    if was.rows != now.rows:
        return _("The two fits use different rows, so their errors do not compare.")
    if was.y != now.y:
        return _("The values of y or its transform differ, so the errors do not compare.")
    if was.weights != now.weights:
        return _("The rows are weighted differently, so the errors do not compare.")
    if was.likelihood is None or was.likelihood != now.likelihood:
        return _(
            "AICc compares two least-squares, two logistic or two Poisson fits, with no penalty."
        )
    return None


def _verdict(was: float | None, now: float | None) -> str:
    if was is None or now is None:
        return _("AICc needs some scatter, and a few more rows than coefficients.")
    if abs(now - was) < LEAST_AICC_GAP:
        text = _("AICc differs by only {gap}: the data support both fits alike.")
    elif now < was:
        text = _("AICc favours the present fit, by {gap}.")
    else:
        text = _("AICc favours the pinned fit, by {gap}.")
    return text.format(gap=with_mark(f"{abs(now - was):.1f}"))


def pinned_test(diagnostics: Diagnostics) -> PinnedTest | None:
    """The F or χ² test between the pinned and present fits; None unless they are comparable and one
    is nested in the other."""
    pinned = diagnostics.analysis.document.pin
    if pinned is None or _obstacle(pinned.footing, _fit_digest(diagnostics)):
        return None
    return nested_test(diagnostics)


def _test_sentence(found: PinnedTest, level: float) -> str:
    if found.pinned_is_smaller:
        text = _("The pinned fit is a special case of the present one: {test}.")
    else:
        text = _("The present fit is a special case of the pinned one: {test}.")
    if found.test.p < 1 - level:
        verdict = _("The larger model fits significantly better, at the {alpha} level.")
    else:
        verdict = _("The larger model does not fit significantly better, at the {alpha} level.")
    return f"{text.format(test=found.test.text())} {verdict.format(alpha=level_text(1 - level))}"


def _test_notes(diagnostics: Diagnostics, pinned: Pin) -> list[str]:
    """A sentence on the test of nested fits, or advice if missing values prevent that test."""
    document = diagnostics.analysis.document
    if test := pinned_test(diagnostics):
        return [_test_sentence(test, document.level)]
    has_other_xs = pinned.spec and set(pinned.spec.predictors) != set(document.spec.predictors)
    if has_other_xs and dict(pinned.figures).get("n") != diagnostics.analysis.fit.n:
        text = _(
            "A test needs the same rows in both fits. If a column of only one has missing values, "
            "leave those rows out and pin again."
        )
        return [text]
    return []


def comparison_listing(diagnostics: Diagnostics) -> Listing:
    title, pinned = _("Compared with the pinned fit"), diagnostics.analysis.document.pin
    if pinned is None:
        return Listing(title)
    was, now = dict(pinned.figures), _figures(diagnostics)
    obstacle = _obstacle(pinned.footing, _fit_digest(diagnostics))
    keys = [key for key in _NAMES if key in was | now and not (key == "aicc" and obstacle)]

    def text(key: str, figures: dict[str, float]) -> str:
        """Format a figure. AICc keeps a decimal however large it is, since only differences
        matter."""
        if key == "aicc" and key in figures:
            return format_number(round(figures[key], 1), 12)
        return figure_number(key, figures.get(key, math.nan))

    return Listing(
        title,
        ("", _("Pinned"), _("Now")),
        [(_(_NAMES[key]), text(key, was), text(key, now)) for key in keys],
        notes=(
            _("Pinned: {equation}").format(equation=pinned.equation),
            *_test_notes(diagnostics, pinned),
            obstacle or _verdict(was.get("aicc"), now.get("aicc")),
        ),
        row_keys=tuple(keys),
    )
