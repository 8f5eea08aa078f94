"""Confusion matrices: each row's true class against the class that the fit predicts."""

import math

from model.analysis.analysis import Analysis
from model.analysis.classification import Performance, performances
from model.presentation.listing import Listing
from model.support.formatting import format_number, format_percent
from model.support.i18n import _


def class_labels(analysis: Analysis) -> tuple[str, ...]:
    """The labels of the negative class and the positive class, in that order."""
    classes = analysis.reader.classes
    return classes.labels(analysis.table) if classes else (_("failure"), _("success"))


def _rate_text(rate: float) -> str:
    return _("undefined") if math.isnan(rate) else format_percent(rate)


def confusion_listing(analysis: Analysis, performance: Performance, *notes: str) -> Listing:
    """One confusion matrix, of the training or the test rows, with precision, recall and AUC."""
    labels, confusion = (
        class_labels(analysis),
        performance.ranking.confusion(analysis.document.threshold),
    )
    title = _("Confusion table")
    if performance.is_test:
        title = _("Test rows: error rate {rate}")
    elif analysis.fit.extent.test_rows:
        title = _("Training rows: error rate {rate}")
    rates = _("Precision {precision}  ·  Recall {recall}  ·  AUC {area}").format(
        precision=_rate_text(confusion.precision),
        recall=_rate_text(confusion.recall),
        area=format_number(performance.area, 3) if performance.curve else _("undefined"),
    )
    return Listing(
        title.format(rate=format_percent(confusion.error_rate)),
        ("", *(_("Predicted {label}").format(label=label) for label in labels)),
        [
            (_("Observed {label}").format(label=label), *map(format_number, counts))
            for label, counts in zip(labels, (confusion[:2], confusion[2:]), strict=True)
        ],
        notes=(rates, *notes),
    )


def confusion_listings(analysis: Analysis) -> list[Listing]:
    """The confusion matrices of the training and any test rows, each stating the threshold; none
    unless the fit classifies."""
    text = _("The fit predicts “{label}” where the probability is at least {threshold}.")
    threshold = format_number(analysis.document.threshold, 15)
    note = text.format(label=class_labels(analysis)[1], threshold=threshold)
    return [confusion_listing(analysis, each, note) for each in performances(analysis)]
