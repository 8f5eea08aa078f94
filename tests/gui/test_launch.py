"""What the first screen does without."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

from model.files.examples import example
from model.meaning.proposal import with_proposed_roles
from model.table import Table

LAUNCH = """
import json, os, sys
import gui.launch, main
gui.launch.prepare_imports()
before_qt = list(sys.modules)
from PySide6.QtWidgets import QApplication

def report(_application):
    QApplication.processEvents()
    print(json.dumps({"modules": list(sys.modules), "before_qt": before_qt}))
    sys.stdout.flush()
    os._exit(0)

QApplication.exec = report
main.main()
"""
HEAVY = (
    *("pandas", "sklearn", "pyarrow", "scipy.optimize", "scipy.stats", "scipy.sparse"),
    *("model.cli", "model.reading", "model.report"),
    *("model.stability.conditions", "model.calibration.table_samples"),
    *("model.files.script", "model.analysis.group_comparison"),
    *("model.teaching.homework.marking", "gui.views.homework.gradebook"),
    *("gui.controllers.homework.editing", "gui.views.window.lesson_editor"),
    *("model.kinds.curves.fit", "model.kinds.glm", "model.kinds.penalised", "model.kinds.robust"),
    *("model.teaching.lessons", "model.teaching.homework.assignment", "model.teaching.descent"),
    *("model.teaching.sampling", "gui.controllers.pages.classifier", "model.stats.checks"),
)


def launch(home, *arguments):
    done = subprocess.run(
        [sys.executable, "-c", LAUNCH, *arguments],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"SLOPEWISE_HOME": str(home), "QT_QPA_PLATFORM": "offscreen"},
        capture_output=True,
        text=True,
        check=True,
    )
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def launched(tmp_path_factory):
    return launch(tmp_path_factory.mktemp("home"))


def test_opening_a_file_does_not_load_the_command_line(tmp_path):
    (path := tmp_path / "line.csv").write_text("x,y\n1,2\n2,4\n3,7\n")
    modules = launch(tmp_path, path)["modules"]
    assert "model.reading" in modules
    assert "model.cli" not in modules


def test_the_first_screen_loads_nothing_heavy(launched):
    assert "gui.views.pages.fit" in launched["modules"]
    assert [name for name in HEAVY if name in launched["modules"]] == []


@pytest.mark.parametrize("language", ["en", "vi"])
def test_the_first_example_states_the_roles_that_would_be_proposed(language):
    stated = example("drug").columns
    bare = [replace(column, role=None).loaded(key, language) for key, column in enumerate(stated)]
    proposed = with_proposed_roles(Table.loaded(bare)).columns
    assert [column.role for column in stated] == [column.role for column in proposed]


def test_the_solvers_load_before_qt_can_read_their_source(launched):
    assert {"scipy.special", "model.kinds.registry"} <= set(launched["before_qt"])
    assert "PySide6" not in launched["before_qt"]
