import openpyxl
import pytest

from model.reading import ReadOptions, read_table, read_text
from model.refusal import Refusal
from tests.model.reading.test_workbooks import save_xlsx

ROWS = ReadOptions(variables_in="rows")
X, Y = [1, 2, 3, 4], [2.1, 3.9, 6.2, 8.1]


def asked(imported):
    return [question.answers[0].option for question in imported.questions]


@pytest.mark.parametrize(
    "text",
    [
        "x 1 2 3 4\ny 2.1 3.9 6.2 8.1",
        "x;1;2;3;4\r\ny;2,1;3,9;6,2;8,1\r\n",
        "x\t1\t2\t3\t4\ny\t$2.10\t$3.90\t$6.20\t$8.10",
        "x: 1, 2, 3, 4\ny: 2.1, 3.9, 6.2, 8.1",
        "x = 1 2 3 4\ny = 2.1 3.9 6.2 8.1",
        "x 1 g 2 g 3 g 4 g\ny 2.1 cm 3.9 cm 6.2 cm 8.1 cm",
        "x,g,1,2,3,4\ny,cm,2.1,3.9,6.2,8.1",
        "x,1,2,3,4,Total\ny,2.1,3.9,6.2,8.1,20.3",
        "| x | 1 | 2 | 3 | 4 |\n|---|---|---|---|---|\n| y | 2.1 | 3.9 | 6.2 | 8.1 |",
        "Table 3.1 Spring data\n\nx  1    2    3    4\ny  2.1  3.9  6.2  8.1\nSource: the lab book",
    ],
)
def test_a_table_typed_across_is_asked_about(text, contents):
    imported = read_text(text)
    assert (contents(imported), asked(imported)) == ({"x": X, "y": Y}, ["variables_in"])
    across, down = (answer.apply(ReadOptions()) for answer in imported.questions[0].answers)
    answered = read_text(text, across)
    assert (contents(answered), asked(answered)) == ({"x": X, "y": Y}, [])
    assert contents(read_text(text, answered.options)) == {"x": X, "y": Y}
    kept = read_text(text, down)
    assert "variables_in" not in asked(kept)
    assert len(kept.table.columns) > 3


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Year,2018,2019,2020,2021\nSales,12,14,15,17\nTax,1,2,2,3", ["Year", "Sales", "Tax"]),
        ("Mass,10,20,30,40\nLength,1.2,2.1,3.3,4\nWidth,5,6,7,9", ["Mass", "Length", "Width"]),
        ("Time (s) 0 1 2\nDistance fallen (m) 0 4.9 19.6", ["Time (s)", "Distance fallen (m)"]),
        ("Cao,160,172,155,181\nNặng,55,70,,82\nTuổi,20,31,25,40", ["Cao", "Nặng", "Tuổi"]),
    ],
)
def test_each_row_gives_a_column(text, names, contents):
    imported = read_text(text)
    assert (list(contents(imported)), asked(imported)) == (names, ["variables_in"])


@pytest.mark.parametrize(
    "text",
    [
        "Batch,0,3,6,9\nB1,100.1,99.2,98.5,97.7",
        "Month,0,3,6,9\nAssay,100.1,99.2,98.5,97.7\nWater,0.5,0.6,0.8,0.9",
        "Time,0,3,6,9\nLot A,100,99,98,97\nLot B,100,99,97,96",
        "Conc,0,2,4,6\nRep 1,0.01,0.15,0.3,0.45\nRep 2,0.02,0.16,0.31,0.44",
        "Country,2020,2021,2022\nVietnam,1.2,3.4,5.5\nLaos,1.1,2.2,3.1",
        "Name,a,b,c,d\nA,1,2,3,4\nB,2,3,4,6",
        "mpg cyl disp hp\nMazda 21 6 160 110\nDatsun 22 4 108 93",
        "A,1,2,3\nB,2,4,5\nC,3,6,8\nD,4,8,9",
    ],
)
def test_a_wide_table_stays_as_it_is(text):
    assert "variables_in" not in asked(read_text(text))


def test_any_table_can_be_read_across(contents):
    text = "Marks,of,the,class\nStudent,An,Bo,Cy\nHours,2,5\nScore,60,75,66\n"
    imported = read_text(text, ReadOptions(variables_in="rows", header_row=2))
    expected = {"Student": ["An", "Bo", "Cy"], "Hours": [2, 5, None], "Score": [60, 75, 66]}
    assert contents(imported) == expected
    assert "rows read as columns" in imported.summary
    assert contents(read_text("1,2,3\n4,5,7", ROWS)) == {"Column 1": X[:3], "Column 2": [4, 5, 7]}
    long = "\n".join(",".join([name, *map(str, range(3000))]) for name in "xy")
    assert contents(read_text(long))["y"] == list(range(3000))


def test_a_gap_between_spaces_shifts_no_pair():
    with pytest.raises(Refusal, match="differ in length"):
        read_text("x 1 2 3 4\ny 2.1 6.2 8.1", ROWS)


def test_a_sheet_is_read_across_as_it_is_seen(tmp_path, contents):
    rows = [["Spring"], [], [None, "x", *X, 5], [None, "y", *Y, 1.234], [None, "old", *X, 5]]
    path = save_xlsx(tmp_path / "book.xlsx", Data=rows)
    book = openpyxl.load_workbook(path)
    book.active.row_dimensions[5].hidden = book.active.column_dimensions["C"].hidden = True
    book.save(path)
    assert asked(read_table(path)) == ["variables_in"]
    imported = read_table(path, ReadOptions(variables_in="rows", decimal=","))
    assert contents(imported) == {"x": [2, 3, 4, 5], "y": [*Y[1:], 1.234]}
    assert "These hidden rows of the sheet are not read: 5." in imported.notes
