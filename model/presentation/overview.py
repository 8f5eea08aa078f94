"""All the results of a fit, in the order in which commands and reports give them."""

from collections.abc import Sequence

from model.analysis.analysis import Analysis
from model.analysis.diagnostics import Diagnostics
from model.analysis.holdout import usual_loss
from model.analysis.profile import Point
from model.presentation.agreement import agreement_listing
from model.presentation.answers import asked_points, inverse_listing, prediction_listing
from model.presentation.comparison import comparison_listing
from model.presentation.confusion import confusion_listings
from model.presentation.fit import figures_listing
from model.presentation.holdout import errors_listing
from model.presentation.inference import coefficients_table, diagnostic_listings, findings_listing
from model.presentation.listing import Listing
from model.presentation.ratios import ratios_listing
from model.support.i18n import _


def answer_listings(analysis: Analysis, predictions: Sequence[Listing] | None) -> list[Listing]:
    """The tables that apply the fit: odds or rate ratios, confusion matrices, y from x, x from y
    and test errors. `predictions`, if given, replace the document's table of y from x."""
    document, profile = analysis.document, analysis.profile
    if predictions is None:
        predictions = [prediction_listing(profile, asked_points(analysis))]
    listings = [
        ratios_listing(analysis),
        *confusion_listings(analysis),
        *predictions,
        inverse_listing(_("Find x from y"), profile, document.questions),
    ]
    if document.split and not analysis.fit.objection:
        listings.append(errors_listing(analysis, usual_loss(analysis)))
    return [listing for listing in listings if listing]


def main_listings(
    analysis: Analysis, points: Sequence[Point] = (), weight: float | None = None
) -> list[Listing]:
    """The tables of coefficients, summary figures and agreement, then the `answer_listings`."""
    predicted = prediction_listing(analysis.profile, points or asked_points(analysis), weight)
    listings = [
        coefficients_table(analysis),
        figures_listing(analysis, analysis.mae),
        agreement_listing(analysis),
        *answer_listings(analysis, [predicted]),
    ]
    return [listing for listing in listings if listing]


def inference_listings(analysis: Analysis, diagnostics: Diagnostics | None) -> list[Listing]:
    """The tables of diagnostics, findings and comparison with the pinned fit."""
    if analysis.fit.objection or not analysis.fit.dof:
        return []
    listings = diagnostic_listings(analysis, diagnostics)
    if diagnostics:
        listings += [findings_listing(diagnostics), comparison_listing(diagnostics)]
    return [listing for listing in listings if listing]
