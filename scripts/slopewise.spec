# The PyInstaller recipe for Linux, Windows and macOS. Run it with scripts/bundle.py.
import re
import shutil
import sys
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_data_files
from PySide6.QtGui import QImage

ROOT = Path(SPECPATH).parent
sys.path[:0] = [SPECPATH, str(ROOT)]
import resources
from licences import write_licences
from model import __version__

UNUSED_MODULES = [
    *("matplotlib", "statsmodels", "openpyxl", "odf", "xlwt", "PIL", "rich", "pygments"),
    *("pytest", "hypothesis", "mypy", "setuptools", "pkg_resources", "tkinter", "readline"),
    *("pyqtgraph.opengl", "pyqtgraph.examples", "PySide6.QtNetwork", "PySide6.QtDBus"),
]
UNUSED_FILES = re.compile(
    r"Qt6?(Network|Qml|Quick|Pdf|VirtualKeyboard|EglFS|EglFs|WlShell)"
    r"|PySide6/(Qt/)?(translations|plugins/(tls|generic|egl|networkinformation|xcbgl|wayland-graphics))"
    r"|platforms/(lib)?q(eglfs|linuxfb|minimal|vnc|vkkhr)|virtualkeyboard|qgtk3|opengl32sw"
    r"|imageformats/(lib)?q(?!svg)|sklearn/datasets/|babel/locale-data/(?!(root|en|en_US|vi)\.dat)"
)

icon = Path(workpath, "slopewise.png")
icon.parent.mkdir(parents=True, exist_ok=True)
assert QImage(str(resources.ICON)).save(str(icon))

found = Analysis(
    [str(ROOT / "main.py")],
    pathex=[str(ROOT)],
    datas=[*collect_data_files("resources"), (str(ROOT / "docs"), "resources/docs")],
    hiddenimports=["python_calamine"],
    excludes=UNUSED_MODULES,
)
files = [
    entry
    for entry in found.binaries + found.datas
    if not any(UNUSED_FILES.search(Path(name).as_posix()) for name in entry[:2])
]
if sys.platform == "linux":  # Drop the system libraries that only the unused parts asked for.
    binaries = [source for _name, source, kind in files if kind in ("BINARY", "EXTENSION")]
    system = {s for s in binaries if s.startswith(("/lib", "/usr/lib/")) and "python" not in s}
    needed = {name for s in binaries if s not in system for name, _path in get_imports(s)}
    files = [entry for entry in files if entry[1] not in system or entry[0] in needed]

program = EXE(
    PYZ(found.pure),
    found.scripts,
    exclude_binaries=True,
    name="slopewise",
    console=False,
    icon=None if sys.platform == "linux" else str(icon),
)
folder = COLLECT(program, files, name="slopewise")

top = Path(DISTPATH, "slopewise")
write_licences(top / "licences", [entry[1] for entry in found.pure + files])
shutil.copy(ROOT / "LICENSE", top)
if sys.platform == "linux":
    for path in resources.ICON, *(resources.ROOT / "desktop").iterdir():
        shutil.copy(path, top)
if sys.platform == "darwin":
    project_type = "org.slopewise.project"
    BUNDLE(
        folder,
        Tree(str(top / "licences"), prefix="licences"),
        name="Slopewise.app",
        icon=str(icon),
        bundle_identifier="org.slopewise.app",
        version=__version__,
        info_plist={
            "NSHighResolutionCapable": True,
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": project_type,
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["slopewise"]},
                }
            ],
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "Slopewise project",
                    "CFBundleTypeRole": "Editor",
                    "LSItemContentTypes": [project_type],
                },
                {
                    "CFBundleTypeName": "Table",
                    "CFBundleTypeRole": "Viewer",
                    "LSHandlerRank": "Alternate",
                    "LSItemContentTypes": ["public.delimited-values-text", "public.spreadsheet"],
                },
            ],
        },
    )
