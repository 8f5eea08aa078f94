from PySide6.QtWidgets import QMenu

from tests.gui.test_drawing_kinds import show


def test_no_menu_is_long_or_names_two_entries_alike(app):
    for menu in app.panes.menu_bar.findChildren(QMenu):
        texts = [action.text() for action in menu.actions() if not action.isSeparator()]
        assert len(set(texts)) == len(texts)
        assert len(texts) <= 15, menu.title()


def test_keys_reach_entries_of_submenus(app):
    app.keys("Ctrl+2")
    assert app.session.current.view.tab == "diagnostics"
    before = app.plot.viewRange()[0]
    app.keys("Ctrl+-")
    assert app.plot.viewRange()[0][1] > before[1]


def test_only_the_bands_that_a_kind_has_are_offered(app):
    actions = app.panes.menus.actions
    columns = {"x": [1, 2, 3, 4, 5, 6], "y": [0, 0, 1, 0, 1, 1]}
    for kind, offered in (
        ("logistic", [True, False]),
        ("absolute", [False, False]),
        ("linear", [True, True]),
    ):
        show(app, kind, columns)
        bands = actions["confidence_band"], actions["prediction_band"]
        assert [band.isEnabled() for band in bands] == offered
