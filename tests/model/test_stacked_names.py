from model.analysis.analysis import Analysis
from model.document import shaping
from model.kinds.registry import with_model
from model.presentation.plotting.figure import axis_titles
from tests.model.support import document_of


def test_the_equation_and_the_axis_name_the_stacked_quantity():
    data = {"x": [1, 2, 3, 4], "Area 1": [2, 4.1, 6, 8.3], "Area 2": [2.1, 3.9, 6.2, 8]}
    document = shaping.stacked(document_of(data, "Area 1"), [1, 2])
    assert axis_titles(Analysis(document)) == ("x", "Area")
    for kind in "linear", "power":
        spec = with_model(document.spec, document.table, kind, {})
        assert Analysis(document.with_spec(spec)).fit.equation().startswith("Area = ")
