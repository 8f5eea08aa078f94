"""A dragged row that crosses the edge of what the model can use."""

import numpy as np
import pytest

from model.analysis.analysis import Analysis
from model.document import edits
from tests.model.kinds_support import data_of, of_kind


@pytest.mark.parametrize(("start", "end"), [(7.0, -1.0), (-1.0, 7.0)])
@pytest.mark.parametrize(
    ("kind", "count", "x"), [("power", 12, "x"), ("huber", 1500, "log(x)"), ("ridge", 12, "log(x)")]
)
def test_the_fit_follows_a_row_out_of_the_domain_and_into_it(kind, count, x, start, end):
    data = data_of(count)
    data["x"][0], data["rise"][0] = start, 14
    analysis = of_kind(data, kind, y="rise", xs=[x])
    drag = analysis.drag(0)
    for place in end, end, start:
        document = edits.move_points(analysis.document, np.array([0]), {0: np.array([place])})
        fit, fresh = drag.at(document).fit, Analysis(document).fit
        assert fit.n == fresh.n
        assert fit.coefficients == pytest.approx(fresh.coefficients, rel=1e-4)
