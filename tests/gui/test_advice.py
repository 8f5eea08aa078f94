"""The buttons that come with advice, and what shows only when it applies."""

import numpy as np
from PySide6.QtGui import QTextLayout

from gui.support.theme import LIGHT
from gui.views.plot.fit_marks import fit_layers
from gui.views.plot.marks import Label, Polyline
from model.document.terms import Term
from tests.gui.test_parameters import remodel


def test_an_outlier_is_left_out_from_its_finding_in_a_sorted_table(app):
    app.load_example("anscombe3")
    app.session.apply("", lambda d: d.with_table(d.table.sorted_by(d.plotted, descending=False)))
    app.settle()
    app.click(app.page.findings[0].buttons[0])
    assert app.session.document.table.left_out.ids().tolist() == [2]
    app.do("undo")
    assert app.session.analysis.fit.n == 11


def test_a_refused_logistic_fit_keeps_its_points_and_offers_the_trials(app):
    app.load(Dose=[1, 2, 3, 4], Total=[20] * 4, Dead=[2, 7, 12, 19])
    remodel(app, kind="logistic")
    assert not app.plot.empty_text.isVisible()
    assert app.plot.frame().y_range[1] > 19
    assert "Total" in app.page.remedy.text()
    app.click(app.page.remedy)
    assert app.equation.startswith("P(Dead)")
    app.load_example("drug")
    remodel(app, kind="logistic")
    assert "trials" not in app.equation
    assert not app.page.remedy.isVisible()


def test_a_refused_5pl_offers_the_4pl(app):
    app.load_example("drug")
    remodel(app, kind="5pl")
    app.click(app.page.remedy)
    assert app.session.document.spec.kind == "4pl"


def test_details_close_with_each_new_table(app):
    app.click(app.page.more)
    app.load(x=[1, 2, 3], y=[2, 5, 6])
    assert len(app.page.coefficients.listing.header) == 3


def marks_of(app, of_type):
    layers = fit_layers(app.session.analysis, app.plot.frame(), app.session.current.view, 9)
    return [mark for marks in layers.values() for mark in marks if isinstance(mark, of_type)]


def test_each_groups_line_is_bold_over_its_own_rows_and_residuals_start_off(app):
    app.load_example("penguins")
    assert not app.session.current.view.residuals
    document = app.session.document
    remodel(app, xs=(*document.spec.xs, Term.of(document.table.find("Species").key)))
    bold = LIGHT.pen(LIGHT.fit, 2.8).widthF()
    ends = [(m.x.min(), m.x.max()) for m in marks_of(app, Polyline) if m.pen.widthF() == bold]
    assert np.array(sorted(ends)).tolist() == [[32.1, 46], [40.9, 58], [40.9, 59.6]]


def test_an_answer_beyond_a_corner_is_labelled_clear_of_the_last_point(app):
    app.load_example("drug")
    (label,) = (mark for mark in marks_of(app, Label) if mark.text == "0 at 9.316 ↘")
    assert 65 < label.y < 80


def test_an_empty_plot_invites_no_drag(app):
    hint = app.panes._hint.label
    assert hint.isVisible()
    app.do("new")
    assert not hint.isVisible()


def test_the_equation_does_not_wrap_inside_a_unit(app):
    app.load(**{"Concentration in plasma (ng/mL)": [1, 2, 3, 4], "Area": [28, 42.9, 57.7, 72.7]})
    label = app.panes.panel.header.equation.label
    layout = QTextLayout(label.text(), label.font())
    layout.beginLayout()
    starts = []
    while (line := layout.createLine()).isValid():
        line.setLineWidth(label.fontMetrics().horizontalAdvance("(ng/m"))
        starts.append(label.text()[line.textStart() :])
    layout.endLayout()
    assert "(ng/" in [start[:4] for start in starts]
    assert "mL)" not in starts
