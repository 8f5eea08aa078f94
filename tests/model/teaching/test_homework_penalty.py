from dataclasses import replace

import numpy as np
import pytest

from model.analysis.analysis import Analysis
from model.stats import penalty_choice
from model.teaching.homework.dealing import deal, handed_out
from tests.homework import X, Y, assignment_on
from tests.model.support import document_of


@pytest.mark.parametrize(
    ("kind", "options"),
    [("ridge", ()), ("lasso", (("lasso", "cv"),)), ("logistic", (("ridge", "cv"),))],
)
def test_no_mark_depends_on_how_folds_are_dealt(kind, options, monkeypatch):
    y = (np.sin(np.arange(60) ** 2) * 6 + X > 7).astype(float) if kind == "logistic" else Y
    document = document_of({"x": X, "y": y})
    document = replace(document, spec=replace(document.spec, kind=kind, options=options))
    chosen = Analysis(document).fit.coefficients
    assignment = assignment_on(document, [("figure", {"figure": "w1"})], 30)
    monkeypatch.delattr(penalty_choice, "deal_folds")
    whole = handed_out(assignment.document)
    assert whole.fit.coefficients == pytest.approx(chosen, 1e-3)
    assert deal(assignment.paper, whole, "SV1")[1].fit.n == 30
