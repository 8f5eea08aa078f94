import pytest


@pytest.mark.parametrize("language", ["en", "vi"])
@pytest.mark.parametrize("width", [960, 910], ids=["1920 at 200 %", "1366 at 150 %"])
def test_the_model_can_be_chosen_on_a_scaled_screen(app, qtbot, language, width):
    app.do(f"language.{language}")
    window = app.window.view
    window.resize(width, 480)
    qtbot.wait(20)
    bar = app.panes.model_bar
    assert window.width() == width
    for control in bar.model_button, bar.y_button, bar.x_button, bar.degree, bar.options:
        assert control.visibleRegion().boundingRect() == control.rect()
        assert control.width() >= control.minimumSizeHint().width()


def test_the_hint_stays_under_a_plot_that_shares_a_low_window(app, qtbot):
    app.window.view.resize(910, 480)
    app.do("page.diagnostics")
    qtbot.wait(20)
    pane = app.plot.parentWidget()
    footer = pane.layout().itemAt(1).widget()
    assert app.plot.geometry().bottom() < footer.geometry().top()
    assert footer.geometry().bottom() < pane.height()
