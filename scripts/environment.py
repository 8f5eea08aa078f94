"""Makes the .venv that the other scripts run in, and provides Qt's system libraries.

Needs nothing but the standard library.
"""

import ctypes
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
DEBIAN_PACKAGES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def install_system_packages(missing: dict[str, str]) -> None:
    """`missing` gives the Debian package of each thing that is needed."""
    if not missing:
        return
    needed = f"Slopewise needs these from the system: {', '.join(missing)}."
    if not shutil.which("apt-get"):
        sys.exit(f"{needed}\nInstall them with your package manager, then run this again.")
    print(needed, "Installing them.", file=sys.stderr)
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get"]
    apt = apt if os.geteuid() == 0 else ["sudo", *apt]
    install = [*apt, "install", "-y", "--no-install-recommends", *missing.values()]
    try:
        subprocess.run([*apt, "update"], stdout=sys.stderr, check=False)
        subprocess.run(install, stdout=sys.stderr, check=True)
    except (OSError, subprocess.CalledProcessError):
        sys.exit(f"That failed. Ask an administrator to install: {' '.join(missing.values())}")


def _missing_for_qt() -> dict[str, str]:
    missing = {name: package for name, package in DEBIAN_PACKAGES.items() if not _loads(name)}
    if shutil.which("apt-get") and not any(Path("/usr/share/fonts").rglob("*.[to]tf")):
        missing["a font"] = "fonts-dejavu-core"
    return missing


def _make_venv() -> None:
    command = [sys.executable, "-m", "venv", "--clear", str(VENV)]
    if subprocess.run(command, capture_output=True, check=False).returncode:
        version = f"python{sys.version_info.major}.{sys.version_info.minor}"
        install_system_packages({"Python's venv module": f"{version}-venv"})
        subprocess.run(command, check=True)


def prepare(*extras: str) -> Path:
    """Returns the environment's Python. Uses the network only if a requirement is new."""
    if sys.version_info < (3, 11):  # noqa: UP036 - this is the check
        sys.exit("Slopewise needs Python 3.11 or newer.")
    import tomllib

    if sys.platform == "linux":
        install_system_packages(_missing_for_qt())
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    wanted = set(project["dependencies"]).union(*map(project["optional-dependencies"].get, extras))
    record = VENV / "installed.txt"
    if not (record.exists() and PYTHON.exists()):
        _make_venv()
        record.touch()
    installed = set(record.read_text("utf-8").splitlines())
    if not wanted <= installed:
        print("Installing Python packages into .venv; this happens once.", file=sys.stderr)
        pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        if subprocess.run([*pip, *sorted(wanted)], stdout=sys.stderr, check=False).returncode:
            sys.exit("The packages could not be installed. Check the connection and try again.")
        record.write_text("\n".join(sorted(wanted | installed)), "utf-8")
    return PYTHON
