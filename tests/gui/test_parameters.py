from dataclasses import replace

import numpy as np
import pytest

DOSES = np.repeat(np.geomspace(0.1, 1000, 8), 2)
RESPONSE = 5 + 95 / (1 + DOSES / 10) + np.random.default_rng(0).normal(0, 2, 16)


def remodel(app, **settings):
    app.session.apply("", lambda d: d.with_spec(replace(d.spec, **settings)))
    app.settle()


def test_a_parameter_is_fixed_and_a_quantity_derived_and_both_undo(app):
    app.load(x=DOSES, y=RESPONSE)
    panel = app.page.parameters
    assert not app.page.constrain.isVisible()
    remodel(app, kind="4pl")
    assert not panel.isVisible()
    app.click(app.page.constrain)
    app.choose(panel.controls["d"].state, "Fixed")
    app.enter(panel.controls["d"].value, "0")
    assert app.page.coefficients.listing.rows[3] == ("Bottom", "0", "fixed")
    app.click(panel.derive)
    app.enter(panel.formula, "span = Top - Botom")
    assert "Botom" in panel.complaint.text()
    app.enter(panel.formula, "span = Top - Bottom")
    top, *_others, span = app.page.coefficients.listing.rows
    assert (span[0], float(span[1])) == ("span", pytest.approx(float(top[1]), rel=1e-3))
    for _step in range(3):
        app.do("undo")
    assert panel.controls["d"].state.currentText() == "Free"
    assert not panel.removers


def test_groups_share_a_parameter(app):
    app.load(x=DOSES, y=RESPONSE, g=[1, 2] * 8)
    remodel(app, kind="4pl", by=app.session.document.table.find("g").key)
    app.click(app.page.constrain)
    app.choose(app.page.parameters.controls["c"].state, "Shared")
    first, second = app.session.analysis.grouped.fits.values()
    assert first.coefficients[2] == second.coefficients[2]


def test_a_line_shows_its_parameters_when_asked(app):
    app.load(x=[1, 2, 3], y=[2, 5, 6])
    app.page.coefficients.actions()[-1].trigger()
    control = app.page.parameters.controls["intercept"]
    app.choose(control.state, "Fixed")
    app.enter(control.value, "0")
    assert app.coefficients == pytest.approx([0, 30 / 14])
