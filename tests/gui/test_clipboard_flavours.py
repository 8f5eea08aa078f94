import re

from gui.support import clipboard
from gui.support.clipboard import flavours_of

CELLS = 'v1.2\t-1.5e-07\t95.5 %\n"a\t1.5\n2.5\tb"\t<b>1.2\t2025-01-02\n\n1.2.3\t\t0.5'


def test_only_numbers_take_the_comma():
    assert flavours_of(CELLS, ".").text == CELLS
    assert flavours_of(CELLS, ",").text == (
        'v1.2\t-1,5e-07\t95,5 %\n"a\t1.5\n2.5\tb"\t<b>1.2\t2025-01-02\n\n1.2.3\t\t0,5'
    )


def test_html_states_values_with_points_and_keeps_text_as_text():
    page = flavours_of(CELLS, ",").html
    assert re.findall('sdval="(.*?)"', page) == ["-1.5e-07", "0.955", "45659.0", "0.5"]
    assert [row.count("<td") for row in page.split("<tr>")[1:]] == [3, 3, 1, 3]
    assert "&lt;b&gt;1.2" in page


def test_a_huge_copy_is_plain_text_alone(monkeypatch):
    monkeypatch.setattr(clipboard, "MOST_HTML_CHARACTERS", 3)
    assert flavours_of("1.5\n", ",") == ("1,5\n", "")
