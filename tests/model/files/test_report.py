import html
import re
from dataclasses import replace

from model import __version__
from model.analysis.analysis import Analysis
from model.document import edits
from model.document.document import Question, Source
from model.files.report import Report
from tests.model.support import HOSTILE_NAMES, document_of, ids


def page(document):
    return Report.of(Analysis(document)).html({"fit": b"png"})


def test_every_changed_or_left_out_row_is_listed():
    y = [1, 3, 2, "<0.5", 6, 5, 8, 7, 9, 12]
    document = document_of({"x": range(10), "y": y}, source=Source("lab.csv", "ab12"))
    document = edits.add_point(edits.move_points(document, ids(1), {1: [3.5]}), {0: 11.0, 1: 13.0})
    table = document.table.leave_out(ids(4, 5, 6)).delete_rows(ids(8)).sorted_by(0, True)
    report = page(document.with_table(table))
    text = re.sub(r"(<[^>]*>|\n)+", "|", report)
    for expected in (
        "|Changed: 2|Added: 11|Deleted: 9|",
        "as a total: 5–7|",
        "unusable value: 4|",
        "|2|y|3|3.5|",
        "|11|x|—|11|",
        "|1 value differs from the loaded data.|",
        "|Source: lab.csv|SHA-256: ab12|",
        __version__,
    ):
        assert expected in text
    assert re.findall(r'(?:src|href)="([^"]*)"', report) == ["data:image/png;base64,cG5n"]


def test_names_are_not_markup():
    columns = range(6), [1, 3, 2, 5, 4, 7], ["<b>one", "<b>two"] * 3
    data = dict(zip(HOSTILE_NAMES, columns, strict=True))
    document = document_of(data, HOSTILE_NAMES[1], HOSTILE_NAMES[::2], source=Source("<b>file"))
    report = page(replace(document, samples=(Question((3.0,), name="<b>sample"),)))
    assert "<b>" not in report
    assert all(name in html.unescape(report) for name in (*HOSTILE_NAMES, "<b>sample"))
