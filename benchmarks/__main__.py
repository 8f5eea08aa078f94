"""Prints Markdown tables of times and ratios. Name parts to run only those."""

import argparse
import importlib
import os
import subprocess
import sys
import tempfile
import traceback

from gui.launch import prepare_imports

WITHOUT_WINDOW = "targets", "fitting", "growth", "scaling", "processes"
PARTS = *WITHOUT_WINDOW, "drags", "window", "frames", "features", "jobs", "wide", "endurance"


def _crash(*error: object) -> None:
    traceback.print_exception(*error)
    os._exit(1)


def _run_in_window(part: str) -> None:
    prepare_imports()
    from PySide6.QtCore import QEvent
    from PySide6.QtWidgets import QApplication

    from gui.application import Application, tune_interpreter
    from gui.support import preferences
    from gui.views.window import dialogs
    from tests.gui.driver import Driver

    sys.excepthook, dialogs.ask_to_save = _crash, lambda *_question: "discard"
    qt = QApplication([])
    preferences.remember("language", "en")
    application = Application()
    window = application.new_window()
    window.view.resize(1280, 695)
    tune_interpreter(qt)
    importlib.import_module(f"benchmarks.{part}").run(Driver(window))
    window.view.close()
    qt.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS, help=", ".join(PARTS))
    parts = parser.parse_args().parts
    if unknown := set(parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    if len(parts) > 1:  # Each in a process of its own, so that none warms or clutters another.
        for part in parts:
            subprocess.run([sys.executable, "-m", "benchmarks", part], check=True)
        return
    with tempfile.TemporaryDirectory() as os.environ["SLOPEWISE_HOME"]:
        if parts[0] in WITHOUT_WINDOW:
            importlib.import_module(f"benchmarks.{parts[0]}").run()
        else:
            _run_in_window(parts[0])


main()
