import shutil
import subprocess
import sys

import pytest

from gui.support import desktop_entry


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("gio"), reason="needs GLib")
@pytest.mark.parametrize("folder", ["plain", "100% pure", '%f a=b $HOME "\\ `x`'])
def test_glib_launches_the_entry_from_any_folder(tmp_path, monkeypatch, folder):
    (program := tmp_path / folder / "slopewise").parent.mkdir()
    program.write_text('#!/bin/sh\nprintf "%s" "$1"\n')
    program.chmod(0o755)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr(desktop_entry, "_launcher", lambda: [str(program)])
    desktop_entry.install()
    table = str(tmp_path / "my data.csv")
    command = ["gio", "launch", tmp_path / "applications/slopewise.desktop", table]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == table
