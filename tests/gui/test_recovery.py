"""Unsaved work comes back, however the app ended."""

import os
import signal
import subprocess
import sys

import pytest

from gui.support import preferences
from model.files.project import load_project
from tests.gui.driver import Driver
from tests.gui.test_files import ROOT, edit


def crash(app, answers):
    """Leaves the copy as a kill would, and returns its path."""
    app.window.autosave()
    app.settle()
    (copy,) = preferences.home().glob("recovery/*.slopewise")
    content = copy.read_bytes()
    assert app.window.view.close()
    copy.write_bytes(content)
    answers.asked.clear()
    return copy


def restart(application, *paths):
    application.start(paths)
    (window,) = application.windows
    return Driver(window)


@pytest.mark.parametrize("lock", ["", "4242\npython\nlab-pc-2\nanother-machine\nanother-boot\n"])
def test_a_lock_that_nobody_holds_hides_no_work(app, application, answers, lock):
    edit(app)
    crash(app, answers).with_suffix(".lock").write_text(lock)
    recovered = restart(application)
    assert recovered.cell(0, 1) == "99"
    assert recovered.window.view.close()
    assert not list(preferences.home().glob("recovery/*"))


def test_what_a_kill_left_half_written_is_cleared_away(application):
    (folder := preferences.home() / "recovery").mkdir()
    for name in ".0123.part", "0123.lock":
        (folder / name).touch()
    application.start([])
    assert not list(folder.iterdir())


@pytest.mark.parametrize("name", ["work", "Lô mẫu 100%25", os.fsdecode(b"caf\xc3\xa9") + "\udce9"])
def test_a_recovered_project_saves_to_its_file_unasked(app, application, answers, tmp_path, name):
    if not name.isprintable() and sys.platform != "linux":
        pytest.skip("names are always Unicode here")
    path = answers.destination = tmp_path / f"{name}.slopewise"
    app.do("save")
    assert preferences.recent_files() == [path]
    edit(app)
    crash(app, answers)
    answers.destination = None
    restart(application, path).do("save")
    assert not answers.asked
    assert load_project(path).document.table.columns[1].value(0) == 99


def test_a_recovered_project_whose_file_did_change_says_so(app, application, answers, tmp_path):
    path = answers.destination = tmp_path / "work.slopewise"
    app.do("save")
    edit(app)
    crash(app, answers)
    os.utime(path, (1, 1))
    answers.destination = None
    restart(application).do("save")
    assert "changed on disk" in answers.asked[0]


TYPING = """
import signal
import sys
from PySide6.QtCore import QTimer
from gui import application
from gui.controllers.files import recovery
from tests.gui.driver import Driver

def type_and_wait():
    app = Driver(qt.findChild(application.Application).windows[0])
    app.click_cell(0, 1)
    app.write("11\\n22")
    QTimer.singleShot(0, lambda: print("ready", flush=True))
    if sys.argv[1] == "question":
        app.window.view.close()

signal.signal(signal.SIGHUP, signal.SIG_DFL)  # Tests run under nohup inherit it ignored.
recovery.DELAY_MS = 600_000
qt = application.QApplication([])
QTimer.singleShot(0, type_and_wait)
application.run([])
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without a signal")
@pytest.mark.parametrize(("name", "during"), [("SIGTERM", "typing"), ("SIGHUP", "question")])
def test_a_signal_to_end_keeps_the_last_keystroke(application, name, during):
    command = [sys.executable, "-c", TYPING, during]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline() == "ready\n"
            process.send_signal(signal.Signals[name])
            assert process.wait(60) == -signal.Signals[name]
        finally:
            process.kill()
    assert restart(application).column(1)[:2] == ["11", "22"]
