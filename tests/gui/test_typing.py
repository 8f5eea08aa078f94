"""What is half typed, or still being composed in an input method, when a command comes."""

import pytest
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QApplication, QTableView, QTableWidget

from gui.views.widgets.fields import Counter, Entry
from model.files.project import load_project


def compose(pending, committed=""):
    event = QInputMethodEvent(pending, [])
    event.setCommitString(committed)
    QApplication.sendEvent(QApplication.focusWidget(), event)


def telex(words):
    """Each word is composed, and committed by the space after it. The last has none."""
    *finished, last = words.split()
    for word in finished:
        compose(word)
        compose("", word + " ")
    compose(last[0])
    compose(last)


@pytest.fixture
def saved(app, answers, tmp_path):
    def save():
        answers.destination = tmp_path / "work.slopewise"
        app.keys("Ctrl+S")
        return load_project(answers.destination).document

    return save


@pytest.mark.parametrize("words", ["Lô", "Lô mẫu"])
def test_a_cell_being_composed_is_saved(app, saved, words):
    app.click_cell(0, 1)
    telex(words)
    assert saved().table.columns[1].value(0) == words


def test_a_first_word_being_composed_stays_in_its_cell_after_a_click_elsewhere(app):
    app.click_cell(0, 1)
    telex("Lô")
    app.click_cell(2, 1)
    telex("mẫu")
    app.click_cell(3, 1)
    assert app.column(1) == ["Lô", "84", "mẫu", "58", "52"]


@pytest.mark.parametrize("words", ["Lô", "Lô mẫu"])
def test_a_column_name_being_composed_is_saved(app, saved, words):
    app.table.begin_renaming(1)
    telex(words)
    assert saved().table.columns[1].name == words


def focused(app, field):
    app.panes.status.layout().addWidget(field)
    field.show()
    field.setFocus()
    field.selectAll()
    return field


def test_a_field_being_composed_is_entered_once(app, saved):
    entered = []
    focused(app, Entry("Name")).entered.connect(entered.append)
    telex("Lô mẫu")
    saved()
    saved()
    assert entered == ["Lô mẫu"]


def test_a_half_typed_counter_is_entered(app, saved):
    entered = []
    focused(app, Counter(1, 20)).valueChanged.connect(entered.append)
    app.write("12")
    saved()
    assert entered == [12]


def test_closing_asks_about_a_word_being_composed(app, answers):
    app.click_cell(0, 1)
    telex("Lô")
    answers.save = "cancel"
    assert not app.window.view.close()
    assert app.cell(0, 1) == "Lô"


@pytest.mark.parametrize("key", ["F2", "Ctrl+U", "Meta+U"])
def test_a_cell_is_edited_in_place_without_the_platforms_own_key(app, key):
    """On macOS that key is Return, which moves down here."""
    app.table.setEditTriggers(app.table.editTriggers() & ~QTableView.EditTrigger.EditKeyPressed)
    app.click_cell(0, 1)
    app.keys(key)
    app.keys("End")
    app.keys("Left")
    app.write(".\n")
    assert app.cell(0, 1) == "9.6"


def test_a_cell_of_any_other_grid_is_saved_too(app, saved):
    grid = focused(app, QTableWidget(1, 1))
    grid.setCurrentCell(0, 0)
    telex("Lô mẫu")
    saved()
    assert grid.model().index(0, 0).data() == "Lô mẫu"
