"""What the diagnostics found, and their plots, in words."""

from typing import NamedTuple

from model.analysis.diagnostics import Finding
from model.support.formatting import format_number, format_percent
from model.support.i18n import N_, _


class Caption(NamedTuple):
    """To be translated when it is shown."""

    x: str
    y: str
    explanation: str


CAPTIONS = {
    "residuals": Caption(
        N_("Fitted"),
        N_("Residual"),
        N_("Residuals against fitted values. A good fit leaves a level, even band."),
    ),
    "quantiles": Caption(
        N_("Normal quantile"),
        N_("Std. residual"),
        N_("Normal Q–Q plot. Normally distributed errors lie along the line."),
    ),
    "leverage": Caption(
        N_("Leverage"),
        N_("Cook’s distance"),
        N_("Rows to the right can pull the fit; rows above the line do."),
    ),
    "predicted": Caption(
        N_("Observed"),
        N_("Predicted"),
        N_("Predicted against observed values. A perfect fit lies on the line."),
    ),
}
"""By the kind of scatter."""


def _lever(finding: Finding) -> str:
    text = _(
        "Row {row} decides part of the fit almost alone: no other row is near it in x, "
        "so nothing checks it. Measure more points in between."
    )
    return text.format(row=finding.rows[0])


def _outlier(finding: Finding) -> str:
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


def _curve(finding: Finding) -> str:
    if finding.next_degree is None:
        return _("The residuals curve: try another model.")
    text = _("The residuals curve: try degree {degree}, or a transform.")
    return text.format(degree=finding.next_degree)


def _spread(finding: Finding) -> str:
    if finding.needs_weights:
        return _("The scatter grows with y: try weights, such as 1/x², or the log of y.")
    return _("The scatter changes along the fit: try other weights, or the log of y.")


def _collinear(finding: Finding) -> str:
    text = _(
        "“{name}” largely follows from the other predictors (VIF {vif}), "
        "so its weight is poorly determined."
    )
    return text.format(name=finding.term, vif=format_number(finding.inflation, 3))


_SENTENCES = {
    "lever": _lever,
    "outlier": _outlier,
    "curve": _curve,
    "spread": _spread,
    "collinear": _collinear,
}


def finding_text(finding: Finding) -> str:
    return _SENTENCES[finding.kind](finding)
