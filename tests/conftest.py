import os

import pytest

from model.support.decimal_mark import set_decimal_mark
from model.support.i18n import set_language

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(autouse=True)
def private_home_in_english(tmp_path, monkeypatch):
    monkeypatch.setenv("SLOPEWISE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("LANGUAGE", "en")
    yield
    set_language("en")
    set_decimal_mark(".")
