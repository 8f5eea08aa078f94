"""A user's steps that between them load every library and resource of a bundle."""

import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import xlsxwriter
import xlwt
from environment import ROOT
from virtual_screen import MAIN_WINDOW, Screen, require, wait_for

sys.path.insert(0, str(ROOT))
from gui.controllers.pages.registry import PAGES
from gui.views.window.menus import MENUS, Item, Menu
from gui.views.window.side_panel import Listed

POINT_COLOUR = 0x00, 0x72, 0xB2
DOSES = ("Dose", "Effect"), (1, 3), (2, 6), (3, 6), (4, 9)
DOSES_LINE = "Effect = 1.5 + 1.8·Dose"


def _entries(menu: Menu) -> list[Item | Menu]:
    pages = [Item(p.name, p.title) for p in PAGES.values() if p.listed is Listed.LEARN]
    return [*filter(None, menu.entries), *(pages if menu.name == "learn" else [])]


def _keys_within(menu: Menu, name: str, *rest: str) -> list[str]:
    """Counts up from the menu's end, since arrow keys skip the disabled entries near its top."""
    entries = _entries(menu)
    entry = next(entry for entry in entries if entry.name == name)
    keys = ["Up"] * (-entries.index(entry) % len(entries))
    if isinstance(entry, Menu):
        return [*keys, "Right", *_keys_within(entry, *rest)]
    return [*keys, "Return"]


def menu_keys(name: str, *path: str) -> list[str]:
    """The keys that choose an entry of the English menus, given the names that lead to it."""
    menu = next(menu for menu in MENUS if menu.name == name)
    return [f"alt+{menu.text.partition('&')[2][0].lower()}", *_keys_within(menu, *path)]


def expect_resources(bundle: Path) -> None:
    for path in (ROOT / "resources").rglob("*.*"):
        name = path.relative_to(ROOT)
        if path.suffix not in (".py", ".pyc") and not (bundle / "_internal" / name).exists():
            raise SystemExit(f"FAILED: the bundle lacks {name}")
    print("ok: the resources", flush=True)


class User:
    def __init__(self, screen: Screen, folder: Path, spell: Callable[[Path], str] = str) -> None:
        """`spell` gives a path as the program under test knows it."""
        require({"pdftotext": "poppler-utils"})
        self.screen, self.folder, self._spell = screen, folder, spell

    def lowest_point(self) -> tuple[int, int]:
        def find() -> tuple[int, int] | None:
            rows, columns = np.nonzero((self.screen.pixels() == POINT_COLOUR).all(2))
            return (int(columns[-1]), int(rows[-1]) - 4) if len(rows) > 100 else None

        return wait_for("the plot", find)

    def expect(self, what: str, text: str, *keys: str) -> None:
        def copied() -> bool:
            self.screen.press(*keys or ["ctrl+shift+c"])
            return text in self.screen.clipboard()

        wait_for(what, copied)
        print("ok:", what, flush=True)

    def expect_file(self, what: str, path: Path, text: str) -> None:
        reader = ("pdftotext", path, "-") if path.suffix == ".pdf" else ("cat", path)
        wait_for(what, lambda: text in self.screen.run(*reader))
        print("ok:", what, flush=True)

    def name_file(self, title: str, name: str) -> Path:
        self.screen.wait_for_title(title)
        self.screen.wait_until_still()
        self.screen.press(
            "Home", "shift+End"
        )  # Not every dialog selects the name that it suggests.
        self.screen.write(self._spell(self.folder / name))
        self.screen.press("Return")
        self.screen.wait_for_title(MAIN_WINDOW)
        return self.folder / name

    def drag(self) -> None:
        self.screen.wait_until_still()
        self.screen.drag(*self.lowest_point(), 30, -90)
        self.expect("a drag", "2 values differ")

    def fit_curve(self) -> None:
        self.screen.press("ctrl+k")
        self.screen.wait_until_still()
        self.screen.press("Down", "Return")
        self.expect("a curve", "exp(")

    def open_workbooks(self) -> None:
        old = xlwt.Workbook()
        old_sheet = old.add_sheet("Doses")
        with xlsxwriter.Workbook(self.folder / "doses.xlsx") as book:
            sheet = book.add_worksheet()
            for row, (dose, effect) in enumerate(DOSES):
                sheet.write_row(row, 0, (dose, effect))
                old_sheet.write(row, 0, effect)
                old_sheet.write(row, 1, dose)
        old.save(self.folder / "doses.xls")
        for name, line in ("doses.xls", "Dose = −0.5 + 0.5·Effect"), ("doses.xlsx", DOSES_LINE):
            self.screen.press("ctrl+o")
            self.name_file("^Open", name)
            self.expect(name, line)

    def export(self, name: str) -> Path:
        """`name` is both the entry of File ▸ Export and the file that it writes."""
        self.screen.press(*menu_keys("file", "export", name))
        return self.name_file(f"^(?!.*{MAIN_WINDOW}).", name)

    def export_plot_and_table(self) -> None:
        self.expect_file("the plot as SVG", self.export("picture.svg"), "</svg>")
        wait_for("the table as a workbook", self.export("table.xlsx").exists)
        print("ok: the table as a workbook")

    def read_manual(self) -> None:
        self.screen.press("F1")
        self.screen.wait_for_title("^Manual")
        heading = (ROOT / "docs" / "user-guide.md").read_text("utf-8").splitlines()[0]
        self.expect("the manual", heading.removeprefix("# "), "Tab", "ctrl+a", "ctrl+c")
        self.screen.press("Escape")
        self.screen.wait_for_title(MAIN_WINDOW)

    def ask_scikit_learn(self) -> None:
        self.screen.press(*menu_keys("learn", "work"))
        self.screen.wait_until_still()
        self.screen.press("F6", "F6", *["Tab"] * 4)
        before = self.screen.pixels()
        self.screen.press("space")
        wait_for("a table of both answers", lambda: (self.screen.pixels() != before).mean() > 0.002)
        self.screen.wait_until_still()
        self.screen.press("Tab")
        self.expect("the scikit-learn check", "Slopewise\tscikit-learn", "ctrl+c")

    def report_in_vietnamese(self) -> None:
        self.screen.press(*menu_keys("view", "language", "language.vi"))
        self.expect("Vietnamese", "Mất mát")
        self.screen.press("ctrl+p")
        self.screen.wait_for_title("^(Chọn|Thông tin) báo cáo")
        self.screen.wait_until_still()
        self.screen.press("Return")
        self.expect_file("the PDF report", self.name_file("^Báo cáo", "report.pdf"), "Phương pháp")

    def tour(self) -> None:
        """It starts with no unsaved work, and ends in Vietnamese."""
        self.open_workbooks()
        self.export_plot_and_table()
        self.read_manual()
        self.ask_scikit_learn()
        self.report_in_vietnamese()
