"""The problems that the diagnostics find, as sentences, and the diagnostic plots' captions."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from model.support.formatting import format_number, format_percent
from model.support.i18n import N_, _

if TYPE_CHECKING:
    from model.analysis.diagnostics import Diagnostics, Remedies
    from model.stats.checks.base import Finding


class Caption(NamedTuple):
    """The words on one diagnostic plot, not yet translated."""

    title: str
    x: str
    y: str
    explanation: str


CAPTIONS = {
    "residuals": Caption(
        N_("Residuals"),
        N_("Fitted"),
        N_("Residual"),
        N_("Residuals against fitted values. A good fit leaves a level, even band."),
    ),
    "quantiles": Caption(
        N_("Normal Q–Q"),
        N_("Normal quantile"),
        N_("Std. residual"),
        N_("Normal Q–Q plot. Normally distributed errors lie along the line."),
    ),
    "leverage": Caption(
        N_("Influence"),
        N_("Leverage"),
        N_("Cook’s distance"),
        N_(
            "Rows to the right can pull the fit; rows above the line do. A row of leverage 1 has "
            "no Cook’s distance, and is drawn at the top."
        ),
    ),
    "predicted": Caption(
        N_("Predicted against observed"),
        N_("Observed"),
        N_("Predicted"),
        N_("Predicted against observed values. A perfect fit lies on the line."),
    ),
    "deviance": Caption(
        N_("Deviance residuals"),
        N_("Fitted probability"),
        N_("Deviance residual"),
        N_("Each class makes one arc. Rows far from 0 are those that the fit finds unlikely."),
    ),
    "deviance by mean": Caption(
        N_("Deviance residuals"),
        N_("Fitted"),
        N_("Deviance residual"),
        N_("Deviance residuals against fitted values. A good fit leaves a level, even band."),
    ),
    "calibration": Caption(
        N_("Calibration of the probabilities"),
        N_("Fitted probability"),
        N_("Observed share"),
        N_("Rows in groups of like probability. Sound probabilities lie near the line."),
    ),
    "say": Caption(
        N_("What each row counts for"),
        N_("Fitted"),
        N_("Counts for"),
        N_("What each row counts for in the fit. Rows below the line are down-weighted."),
    ),
}
"""The caption of each diagnostic plot, by `Scatter.kind`."""


def _lever(finding: Finding, _remedies: Remedies) -> str:
    text = _(
        "Row {row} decides part of the fit almost alone: no other row is near it in x, "
        "so nothing checks it. Measure more points in between."
    )
    return text.format(row=finding.rows[0])


def _outlier(finding: Finding, _remedies: Remedies) -> str:
    *others, last = finding.rows
    change = finding.slope_change or 0
    moves = 0.01 < change < 10
    if others and moves:
        text = _("Rows {rows} and {row} lie far from the others, and move the slope by {change}.")
    elif others:
        text = _("Rows {rows} and {row} lie far from the fit of the others. Check their values.")
    elif moves:
        text = _("Row {row} lies far from the others, and moves the slope by {change}.")
    else:
        text = _("Row {row} lies far from the fit of the other rows. Check its values.")
    return text.format(rows=", ".join(map(str, others)), row=last, change=format_percent(change, 2))


def _curve(_finding: Finding, remedies: Remedies) -> str:
    if remedies.groups:
        text = _("The residuals bend, and differ by “{name}”: first try a fit for each group.")
        return text.format(name=remedies.groups.name)
    if remedies.next_degree is None and remedies.takes_terms:
        return _("The residuals bend: try another term, such as a power or a transform of an x.")
    if remedies.next_degree is None:
        return _("The residuals bend: try another model.")
    if remedies.family.is_probability:
        text = _("The log odds bend: try degree {degree}, or a transform of x.")
    elif remedies.family.has_noise:
        text = _("The residuals bend: try degree {degree}, or a transform.")
    else:
        text = _("The residuals bend: try degree {degree}, or a transform of x.")
    return text.format(degree=remedies.next_degree)


def _spread(finding: Finding, remedies: Remedies) -> str:
    if not (remedies.takes_weights and remedies.weights):
        return _("The scatter changes along the fit, so the intervals are only rough.")
    if finding.grows and not remedies.is_weighted:
        if remedies.takes_log_y:
            text = _("The scatter grows with y: try weights, such as {weights}, or the log of y.")
        else:
            text = _("The scatter grows with y: try weights, such as {weights}.")
        return text.format(weights=remedies.weights)
    if remedies.takes_log_y:
        return _("The scatter changes along the fit: try other weights, or the log of y.")
    return _("The scatter changes along the fit: try other weights.")


def _naming_rows(finding: Finding, one: str, several: str) -> str:
    *others, last = finding.rows
    return (several if others else one).format(rows=", ".join(map(str, others)), row=last)


def _downweighted_rows(finding: Finding, _remedies: Remedies) -> str:
    return _naming_rows(
        finding,
        _("Row {row} lies far from the fit, which gives it little say. Check it."),
        _("Rows {rows} and {row} lie far from the fit, which gives them little say. Check them."),
    )


def _unlikely_labels(finding: Finding, _remedies: Remedies) -> str:
    return _naming_rows(
        finding,
        _("Row {row} lies deep among the other class. Check its label."),
        _("Rows {rows} and {row} lie deep among the other class. Check their labels."),
    )


def _rare_class(finding: Finding, _remedies: Remedies) -> str:
    text = _(
        "The rarer class has too few rows ({count}) for this many terms, so the coefficients "
        "and their intervals are rough. Add rows, use fewer terms, or add a ridge penalty."
    )
    return text.format(count=finding.total)


def _overdispersed(finding: Finding, _remedies: Remedies) -> str:
    text = _(
        "The counts scatter more than this model allows (dispersion {dispersion}), so its "
        "intervals should be about {factor} times as wide, and its p values are too small. "
        "Look for a missing predictor."
    )
    dispersion, factor = (format_number(finding.inflation**power, 3) for power in (1, 0.5))
    return text.format(dispersion=dispersion, factor=factor)


def _shrunk(_finding: Finding, _remedies: Remedies) -> str:
    return _("The penalty holds the predictions too near the mean: try a smaller λ.")


def _collinear(finding: Finding, _remedies: Remedies) -> str:
    text = _(
        "“{name}” largely follows from the other predictors (VIF {vif}), "
        "so its coefficient is poorly determined."
    )
    return text.format(name=finding.term, vif=format_number(finding.inflation, 3))


def _series(finding: Finding, _remedies: Remedies) -> str:
    return finding.term + " " + _("They differ far beyond their scatter: try a fit for each.")


def doubt_text(finding: Finding, _remedies: Remedies | None = None) -> str:
    """The warning for a curve whose parameters the rows leave undetermined."""
    text = {
        "flat": _(
            "The rows show no evident response: a level line fits them about as well, "
            "so do not rely on this curve’s parameters."
        ),
        "plateau": _(
            "The rows do not reach a plateau, so the interval is open-ended for: {names}. "
            "Measure over a wider range, or fix the plateau at its known value."
        ),
        "open": _(
            "The interval is open-ended for: {names}. Values without limit fit these rows "
            "about as well. Add rows where y changes, or fix a parameter."
        ),
    }[finding.kind]
    return text.format(names=finding.term)


_SENTENCES = {
    **dict.fromkeys(("flat", "plateau", "open"), doubt_text),
    "series": _series,
    "lever": _lever,
    "outlier": _outlier,
    "curve": _curve,
    "spread": _spread,
    "collinear": _collinear,
    "resisted": _downweighted_rows,
    "unlikely": _unlikely_labels,
    "rare": _rare_class,
    "overdispersed": _overdispersed,
    "shrunk": _shrunk,
}


def _finding_text(finding: Finding, remedies: Remedies) -> str:
    text = _SENTENCES[finding.kind](finding, remedies)
    if finding.total > len(finding.rows) > 0:
        text += " " + _("These are the worst of {count:,} such rows.").format(count=finding.total)
    return text


def finding_texts(diagnostics: Diagnostics) -> list[str]:
    return [_finding_text(finding, diagnostics.remedies) for finding in diagnostics.findings]
