"""Gathers the licences of everything that went into a bundle."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

_LICENCE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def _copy_python_packages(folder: Path, sources: set[Path]) -> None:
    for package in metadata.distributions():
        files = [Path(str(file.locate())) for file in package.files or ()]
        if sources.isdisjoint(files) and package.name != "pyinstaller":  # its loader is in there
            continue
        texts = [f for f in files if ".dist-info" in str(f) and _LICENCE.search(str(f))]
        stated = package.metadata.get_all("License-Expression") or package.metadata.get_all(
            "License"
        )
        parts = [f"{package.name} {package.version}", *(stated or ())]
        parts += [text.read_text("utf-8", "replace") for text in texts]
        (folder / f"{package.name}.txt").write_text("\n\n".join(parts), "utf-8")


def _copy_debian_packages(folder: Path, sources: set[Path]) -> None:
    libraries = [f"*/{path.name}" for path in sources if path.parts[1] in ("lib", "usr")]
    owners = subprocess.run(["dpkg", "-S", *libraries], capture_output=True, text=True, check=False)
    for name in {line.partition(":")[0] for line in owners.stdout.splitlines()}:
        if (notice := Path("/usr/share/doc", name, "copyright")).exists():
            shutil.copy(notice, folder / f"{name}.txt")


def write_licences(folder: Path, bundled: Iterable[str]) -> None:
    sources = set(map(Path, bundled))
    shutil.copytree(Path(__file__).with_name("licence-texts"), folder)
    _copy_python_packages(folder, sources)
    if shutil.which("dpkg"):
        _copy_debian_packages(folder, {path for path in sources if path.is_absolute()})
    homes = sysconfig.get_path("stdlib"), sys.base_prefix
    for licence in (path for home in homes for path in Path(home).glob("LICENSE*.txt")):
        shutil.copy(licence, folder / "Python.txt")
