"""Drives the Linux bundle on a virtual screen, with an empty environment.

Run it after scripts/bundle.py, as `.venv/bin/python scripts/smoke_test.py`.
"""

import shutil
import tempfile
import time
from pathlib import Path

import numpy as np
import xlsxwriter
from environment import ROOT, install_system_packages
from numpy.typing import NDArray
from PIL import ImageGrab
from virtual_screen import Screen, running, virtual_screen, wait_for

BUNDLE = ROOT / "dist" / "slopewise"
POINT_COLOUR = 0x00, 0x72, 0xB2


def pixels_of(screen: Screen) -> NDArray[np.uint8]:
    return np.array(ImageGrab.grab(xdisplay=screen.display).convert("RGB"))


def lowest_point(screen: Screen) -> tuple[int, int] | None:
    rows, columns = np.nonzero((pixels_of(screen) == POINT_COLOUR).all(2))
    return (int(columns[-1]), int(rows[-1]) - 4) if len(rows) > 100 else None


def expect(screen: Screen, what: str, text: str, keys: str = "ctrl+shift+c") -> None:
    def copied() -> bool:
        screen.press(keys)
        return text in screen.clipboard()

    wait_for(what, copied)
    print("ok:", what)


def name_file(screen: Screen, keys: str, title: str, path: Path) -> None:
    screen.press(keys)
    screen.wait_for_title(title)
    screen.write(str(path))
    screen.press("Return")
    screen.wait_for_title("Slopewise$")


def use(screen: Screen, folder: Path, point: tuple[int, int]) -> None:
    expect(screen, "the example", "Potency = 106.2 − 11.4·Years")
    screen.drag(*point, 30, -90)
    expect(screen, "a drag", "2 values differ")
    screen.press("ctrl+z")

    with xlsxwriter.Workbook(folder / "doses.xlsx") as book:
        sheet = book.add_worksheet()
        for line, row in enumerate([("Dose", "Effect"), (1, 3), (2, 6), (3, 6), (4, 9)]):
            sheet.write_row(line, 0, row)
    name_file(screen, "ctrl+o", "^Open", folder / "doses.xlsx")
    expect(screen, "a workbook", "Effect = 1.5 + 1.8·Dose")

    screen.press("alt+l", "Down", "Down", "Return", "F6", "Tab", "Tab")
    before = pixels_of(screen)
    screen.press("space")
    wait_for("a table of both answers", lambda: (pixels_of(screen) != before).mean() > 0.01)
    screen.press("Tab")
    expect(screen, "the scikit-learn check", "Slopewise\tscikit-learn", "ctrl+c")

    screen.press("alt+v", "Up", "Right", "Down", "Return")
    expect(screen, "Vietnamese", "Mất mát")
    screen.press("ctrl+p")
    screen.wait_for_title("^Chọn báo cáo")
    name_file(screen, "Return", "^Báo cáo", folder / "report.pdf")
    wait_for(
        "the PDF", lambda: "Phương pháp" in screen.run("pdftotext", folder / "report.pdf", "-")
    )
    print("ok: the PDF report")
    name_file(screen, "ctrl+s", "^Dự án", folder / "work.slopewise")
    screen.wait_for_title("work.slopewise")


def main() -> None:
    install_system_packages({} if shutil.which("pdftotext") else {"pdftotext": "poppler-utils"})
    with tempfile.TemporaryDirectory() as home, virtual_screen() as screen:
        command = "env", "-i", f"DISPLAY={screen.display}", f"HOME={home}", BUNDLE / "slopewise"
        began = time.perf_counter()
        with running(*command) as app:
            point = wait_for("the plot", lambda: lowest_point(screen))
            start = time.perf_counter() - began
            use(screen, Path(home), point)
            screen.press("ctrl+q")
            assert app.wait(30) == 0
        with running(*command, Path(home, "work.slopewise")):
            screen.wait_for_title("work.slopewise")
            expect(screen, "a file passed to it", "Effect = 1.5 + 1.8·Dose")
        assert not list(Path(home).rglob("slopewise.log")), "an error was logged"
    size = sum(path.lstat().st_size for path in BUNDLE.rglob("*"))
    print(f"{size / 1e6:.0f} MB; the example was on screen after {start:.2f} s")


main()
