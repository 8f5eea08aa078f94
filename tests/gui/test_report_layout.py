from types import SimpleNamespace

from PySide6.QtCore import QBuffer

from gui.views.report import pdf
from model.presentation.listing import Listing
from model.report import Report
from model.report.parts import HALF, Part, Plot


def test_a_crowded_table_keeps_its_numbers_whole_and_fits_the_page(qapp):
    numbers = ("−0.0000997912", "2498765.25", "1.2345678901e−05") * 3
    part = Part(Listing("Data", ("Sample", *"abcdefghi"), [("Subject_0001_" * 6, *numbers)]))
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = pdf._writer(buffer, "")
    text, scale = pdf._typeset(Report("", "", (part,)), {}, writer, part)
    blocks = map(text.findBlockByNumber, range(text.blockCount()))
    lines = [block.layout().lineCount() for block in blocks if block.text() in numbers]
    assert lines == [1] * 9
    assert scale > 0.5
    assert scale * text.size().width() <= writer.width() + 0.01


def test_plots_run_on_over_pages_and_the_signed_page_holds_more():
    def typeset(part):
        height = 200 * len(part.plot_rows) + 100 * len(part.listing.notes)
        return SimpleNamespace(height=height, part=part)

    plots = Part(Listing("Plots"), plots=tuple(Plot(None, "", HALF) for _ in range(12)))
    first, *closing = (Part(Listing(title, notes=("",))) for title in "ABCD")
    report = Report("", "", (first, plots, *closing))
    pages = list(pdf._pages(report, 750, typeset))
    pdf._fill_last_page(pages, 750)
    shown = [[(p.part.listing.title, len(p.part.plots)) for _top, p in page] for page in pages]
    assert shown == [
        [("A", 0), ("Plots", 6)],
        [("Plots (continued)", 6)],
        [("B", 0), ("C", 0), ("D", 0)],
    ]
