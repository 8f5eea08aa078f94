"""Packs a bundle into what people download: `python -m scripts.downloads PLATFORM FOLDER`."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from PIL import Image
from PySide6.QtGui import QImage

import resources
from gui.support.desktop_entry import FILE_TYPES
from model import __version__

DIST = resources.ROOT.parent / "dist"


def drawn_icon(path: Path) -> Path:
    picture = path.with_suffix(".png")
    picture.parent.mkdir(parents=True, exist_ok=True)
    assert QImage(str(resources.ICON)).save(str(picture))
    with Image.open(picture) as image:
        image.copy().save(path)
    return path


def file_type_macro() -> Iterator[str]:
    """For the installer. The types have the same names as on Linux."""
    known = ElementTree.parse(resources.ROOT / "desktop" / "slopewise.xml")
    yield "!macro EachFileType action"
    for suffix, kind in FILE_TYPES.items():
        english, vietnamese = known.findall(f".//{{*}}glob[@pattern='*{suffix}']/../{{*}}comment")
        yield f'!insertmacro ${{action}} {suffix} {kind} "{english.text}" "{vietnamese.text}"'
    yield "!macroend"


def _installer(bundle: Path) -> Path:
    if not (compiler := shutil.which("makensis")):
        sys.exit("The installer needs NSIS: put makensis on the path.")
    setup = DIST / "Slopewise-Setup.exe"
    with tempfile.TemporaryDirectory() as scratch:
        types = Path(scratch, "types.nsh")
        types.write_text("\n".join(file_type_macro()), "utf-8")
        icon = drawn_icon(Path(scratch, "slopewise.ico"))
        values = {
            "VERSION": __version__,
            "BUNDLE": bundle,
            "SETUP": setup,
            "TYPES": types,
            "ICON": icon,
        }
        defined = [f"-D{name}={value}" for name, value in values.items()]
        script = Path(__file__).with_name("installer.nsi")
        subprocess.run([compiler, "-V2", "-INPUTCHARSET", "UTF8", *defined, script], check=True)
    return setup


def _archive(bundle: Path, name: str, kind: str) -> Path:
    return Path(shutil.make_archive(str(DIST / name), kind, bundle.parent, bundle.name))


def pack(platform: str, folder: Path) -> list[Path]:
    bundle = folder / "slopewise"
    if platform == "win32":
        return [_installer(bundle), _archive(bundle, "Slopewise-windows", "zip")]
    if platform == "darwin":
        archive = DIST / "Slopewise-macos.zip"
        command = "ditto", "-c", "-k", "--keepParent"  # It keeps the links that the app needs.
        subprocess.run([*command, folder / "Slopewise.app", archive], check=True)
        return [archive]
    return [_archive(bundle, "Slopewise-linux", "xztar")]


if __name__ == "__main__":
    for download in pack(sys.argv[1], Path(sys.argv[2]).resolve()):
        print(f"{download}: {download.stat().st_size / 1e6:.0f} MB")
