from PySide6.QtCore import QPoint, QUrl

from gui.views.window.manual import Manual


def test_a_link_brings_its_heading_to_the_top(app):
    app.do("manual")
    manual = app.window.view.findChild(Manual)
    for link, heading in (
        ("methods.md#shelf-life", "Shelf life"),
        ("#x-from-y", "x from y"),
    ):
        manual.browser.anchorClicked.emit(QUrl(link))
        app.settle()
        assert manual.contents.value == "methods.md"
        assert manual.browser.cursorForPosition(QPoint(30, 8)).block().text() == heading
