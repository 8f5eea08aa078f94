"""The odds ratios or rate ratios of a fit, as a table and in words."""

from model.analysis.analysis import Analysis
from model.presentation.answers import level_text
from model.presentation.confusion import class_labels
from model.presentation.fit import ABOUT, interval_text
from model.presentation.listing import Listing, Row
from model.support.formatting import digits_to_resolve, format_number
from model.support.i18n import _


def _digits(ratio: float) -> int:
    """Enough digits to tell a ratio near 1, as for an x in small units, from 1."""
    return min(digits_to_resolve(ratio, abs(ratio - 1) / 10), 10)


def _sentences(analysis: Analysis, ratio: float) -> tuple[str, ...]:
    """A sentence that interprets the ratio, if the model has only an intercept and one term."""
    fit, spec = analysis.fit, analysis.document.spec
    if not (spec.intercept and len(fit.coefficients) == 2):
        return ()
    x, reference = spec.xs[0].label(analysis.table, typeset=True), ""
    if fit.levels:
        reference, x = next(iter(fit.levels.values()))
    if fit.family.link.multiplies == "odds":
        label = class_labels(analysis)[1]
        of_slope = _("Each rise of 1 in {x} multiplies the odds of “{label}” by {ratio}.")
        of_group = _("The odds of “{label}” in “{x}” are {ratio} times those in “{reference}”.")
    else:
        label = fit.reader.response.label(analysis.table, typeset=True)
        of_slope = _("Each rise of 1 in {x} multiplies the mean of “{label}” by {ratio}.")
        of_group = _("The mean of “{label}” in “{x}” is {ratio} times that in “{reference}”.")
    text, written = of_group if fit.levels else of_slope, format_number(ratio, _digits(ratio))
    return (text.format(x=x, reference=reference, label=label, ratio=written),)


def ratios_listing(analysis: Analysis) -> Listing:
    fit, level = analysis.fit, analysis.document.level
    if fit.objection or not fit.family.link.multiplies:
        return Listing("")
    if fit.family.link.multiplies == "odds":
        title, name = _("Odds ratios"), _("Odds ratio")
        tip = _("exp(w): what a rise of 1 in the term multiplies the odds P/(1 − P) by")
    else:
        title, name = _("Rate ratios"), _("Rate ratio")
        tip = _("exp(w): what a rise of 1 in the term multiplies the mean by")
    (ratios, intervals), about = fit.ratios(level).values(), ABOUT if fit.provisional else ""
    assert ratios is not None
    header: Row = "", name
    digits = list(map(_digits, ratios))
    columns = [fit.labels(), [about + text for text in map(format_number, ratios, digits)]]
    if intervals is not None:
        header += (_("{level} interval").format(level=level_text(level)),)
        columns.append([about + text for text in map(interval_text, *intervals.T, digits)])
    # The intercept's exponential is the odds or the mean where every term is 0, and no ratio.
    rows = list(zip(*columns, strict=True))[analysis.document.spec.intercept :]
    notes = _sentences(analysis, ratios[-1])
    return Listing(title, header, rows, notes, column_tips=("", tip, "")[: len(header)])
