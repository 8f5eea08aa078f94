"""How well two methods agree, in words and as a table."""

import math

from model.analysis.analysis import Analysis
from model.presentation.answers import level_text
from model.presentation.listing import Listing
from model.stats.agreement import IDENTITY
from model.support.formatting import digits_to_resolve, format_number
from model.support.i18n import _

_ROUNDING = 1e-12


def identity_notes(analysis: Analysis) -> list[str]:
    """Sentences that say whether the slope differs from 1, and the intercept from 0."""
    fit = analysis.fit
    if not fit.compares_methods or fit.provisional:
        return []
    tests, level = analysis.tests, level_text(analysis.document.level)
    if tests is None or math.isnan(tests.low[1]):
        text = _(
            "There are too few distinct rows, or too weak a relation, for a {level} interval. "
            "The slope cannot be compared with 1, nor the intercept with 0."
        )
        return [text.format(level=level)]
    wordings = (
        (
            _("The intercept does not differ significantly from 0 ({interval})."),
            _("The intercept differs from 0 ({interval}): a constant bias."),
        ),
        (
            _("The slope does not differ significantly from 1 ({interval})."),
            _("The slope differs from 1 ({interval}): a proportional bias."),
        ),
    )
    notes = []
    for index, slack in (1, _ROUNDING), (0, _ROUNDING * fit.y_scale):
        low, high = tests.low[index], tests.high[index]
        # An end must not be rounded onto the value that it is compared with.
        gaps = ((end, abs(end - IDENTITY[index]) / 10) for end in (low, high))
        digits = min(max(digits_to_resolve(*gap) for gap in gaps), fit.digits()[index])
        differs = not low - slack <= IDENTITY[index] <= high + slack
        ends = f"{format_number(low, digits)} … {format_number(high, digits)}"
        notes.append(wordings[index][differs].format(interval=f"{level}: {ends}"))
    return notes


def agreement_listing(analysis: Analysis) -> Listing:
    """The Bland–Altman bias and limits of agreement; empty unless methods are compared."""
    agreement = analysis.agreement
    if agreement is None:
        return Listing("")
    rows = [
        (_("Bias: the mean of y − x"), format_number(agreement.bias)),
        (_("Limits: bias ± 1.96 SD"), " … ".join(map(format_number, agreement.limits))),
    ]
    return Listing(_("Agreement"), rows=rows)
