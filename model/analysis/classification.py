"""How well a classifier separates the classes, on the training rows and on the test rows."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from model.analysis.analysis import Analysis
from model.document.document import Document
from model.kinds.registry import kind_called
from model.refusal import Refusal
from model.stats.classification import Ranking, RocCurve
from model.stats.factor import blocks
from model.support.arrays import Floats
from model.support.i18n import _


class Performance(NamedTuple):
    """A classifier's ranked scores, AUC (`area`) and ROC curve, on the training or the test
    rows."""

    is_test: bool
    ranking: Ranking
    area: float
    curve: RocCurve | None
    """None if the rows are all of one class."""


def classifies(analysis: Analysis) -> bool:
    return analysis.kind.takes_labels and not analysis.fit.objection


def with_threshold(document: Document, threshold: float | None) -> Document:
    """The document with this probability threshold for classifying; unchanged if it is None."""
    if threshold is None:
        return document
    if not kind_called(document.spec.kind).takes_labels:
        raise Refusal(_("A threshold goes with the model “logistic”."))
    return replace(document, threshold=threshold)


def performances(analysis: Analysis) -> list[Performance]:
    """How well the fit classifies the training rows, then any test rows; empty for a regression."""
    if not classifies(analysis):
        return []
    parts: dict[bool, list[Floats]] = {False: [], True: []}
    for block in blocks(analysis.table.id_count, 1 << 15):
        rows, fitted = analysis.results(block)[:2]
        for is_test, among in (False, rows.training), (True, rows.test):
            own = rows.where(among & np.isfinite(fitted))
            if count := len(own.y):
                cases = np.ones(count) if own.weights is None else own.weights
                parts[is_test].append(
                    np.array([analysis.fit.mean(own.values, count), own.y, cases])
                )
    rankings = {is_test: Ranking.of(*np.hstack(own)) for is_test, own in parts.items() if own}
    return [
        Performance(is_test, each, each.area(), each.curve() if each.has_both_classes else None)
        for is_test, each in rankings.items()
    ]
