"""What the first screen does without."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

LAUNCH = """
import builtins, json, os, sys
import gui.launch, main
plain_import = builtins.__import__
gui.launch.prepare_imports()
from PySide6.QtWidgets import QApplication

def report(_application):
    QApplication.processEvents()
    loaded = list(sys.modules)
    import numpy as np
    np.testing.assert_equal(1, 1)  # What was put off still works.
    print(json.dumps({"modules": loaded, "hooked": builtins.__import__ is not plain_import}))
    sys.stdout.flush()
    os._exit(0)

QApplication.exec = report
main.main()
"""
HEAVY = (
    *("pandas", "sklearn", "pyarrow", "scipy.optimize", "scipy.stats", "scipy.sparse"),
    *("numpy.f2py.f2py2e", "numpy.testing._private"),
    *("model.cli", "model.files.reading", "model.files.report", "model.files.script"),
    "model.analysis.stability",
)


@pytest.fixture(scope="module")
def launched(tmp_path_factory):
    home = str(tmp_path_factory.mktemp("home"))
    done = subprocess.run(
        [sys.executable, "-c", LAUNCH],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"SLOPEWISE_HOME": home, "QT_QPA_PLATFORM": "offscreen"},
        capture_output=True,
        text=True,
        check=True,
    )
    return json.loads(done.stdout)


def test_the_first_screen_loads_nothing_heavy(launched):
    assert "gui.views.pages.fit" in launched["modules"]
    assert [name for name in HEAVY if name in launched["modules"]] == []


def test_qt_does_not_read_the_source_of_every_module(launched):
    assert not launched["hooked"]
