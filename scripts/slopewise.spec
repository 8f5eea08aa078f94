# The PyInstaller recipe for Linux, Windows and macOS. Run it with scripts/bundle.py.
import re
import shutil
import sys
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_data_files

ROOT = Path(SPECPATH).parent
sys.path[:0] = [SPECPATH, str(ROOT)]
import resources
from gui.support.desktop_entry import FILE_TYPES
from licences import write_licences
from model import __version__
from scripts.downloads import drawn_icon

UNUSED_MODULES = [
    *("matplotlib", "statsmodels", "openpyxl", "odf", "xlwt", "PIL", "rich", "pygments"),
    *("pytest", "hypothesis", "mypy", "setuptools", "pkg_resources", "tkinter", "readline"),
    *("pyqtgraph.opengl", "pyqtgraph.examples", "PySide6.QtNetwork", "PySide6.QtDBus"),
    *("ssl", "sqlite3", "curses", "pydoc_data", "lib2to3", "xmlrpc", "defusedxml", "click"),
    *("numpy.distutils", "numpy._core._multiarray_tests", "pyqtgraph.console"),
    *(f"scipy.{name}" for name in ("cluster", "datasets", "io", "odr", "signal")),
    *(f"sklearn.{name}" for name in ("cluster", "datasets", "decomposition", "ensemble")),
    *(f"sklearn.{name}" for name in ("feature_extraction", "manifold", "neighbors", "tree")),
]
UNUSED_FILES = re.compile(
    r"Qt6?(Network|Qml|Quick|Pdf|VirtualKeyboard|EglFS|EglFs|WlShell)"
    r"|PySide6/(Qt/)?(translations|plugins/(tls|generic|egl|networkinformation|xcbgl|wayland-graphics))"
    r"|platforms/(lib)?q(eglfs|linuxfb|minimal|vnc|vkkhr|direct2d)|virtualkeyboard|qgtk3|opengl32sw"
    r"|imageformats/(lib)?q(?!svg)|sklearn/datasets/|babel/locale-data/(?!(root|en|en_US|vi)\.dat)"
    r"|plugins/styles/|pyqtgraph/(colors/maps|icons/peegee)/|\.(pyx|pxd|pxi|pyi|tp|lib|h|cpp)$"
    r"|api-ms-win-|ucrtbase"  # Windows 10 and later use their own.
)

icon = drawn_icon(Path(workpath, "slopewise.png"))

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

modules = PYZ(found.pure)


def program(name, console):
    return EXE(
        modules,
        found.scripts,
        exclude_binaries=True,
        append_pkg=sys.platform != "win32",  # There, two programs share one slopewise.pkg.
        name=name,
        console=console,
        icon=None if sys.platform == "linux" else str(icon),
    )


folder = COLLECT(program("slopewise", console=False), files, name="slopewise")
top = Path(DISTPATH, "slopewise")
if sys.platform == "win32":  # A prompt prefers .com to .exe, so `slopewise` there has a console.
    shutil.copy(program("console", console=True).name, top / "slopewise.com")
write_licences(top / "licences", [entry[1] for entry in found.pure + files])
shutil.copy(ROOT / "LICENSE", top)
if sys.platform == "linux":
    for path in resources.ICON, *(resources.ROOT / "desktop").iterdir():
        shutil.copy(path, top)
if sys.platform == "darwin":
    types = {suffix[1:]: f"org.{kind.lower()}" for suffix, kind in FILE_TYPES.items()}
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
                    "UTTypeIdentifier": identifier,
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": [suffix]},
                }
                for suffix, identifier in types.items()
            ],
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "Slopewise file",
                    "CFBundleTypeRole": "Editor",
                    "LSItemContentTypes": list(types.values()),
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
