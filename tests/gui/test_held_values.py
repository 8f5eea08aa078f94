from tests.gui.test_drawing_kinds import show
from tests.model.kinds_support import data_of


def test_a_predictor_along_an_axis_has_no_slider_but_is_still_held_for_the_questions(app):
    data = {name: data_of(40)[name] for name in ("x", "z", "line", "label")}
    show(app, "logistic", data, "label", ["x", "z"])
    slider, entry = app.page.held.sliders[1]
    assert (slider.isVisible(), entry.isVisible()) == (False, True)
    app.enter(entry, "3")
    assert app.session.analysis.profile.held[1] == 3
    show(app, "linear", data, "line", ["x", "z"])
    assert app.page.held.sliders[1][0].isVisible()
