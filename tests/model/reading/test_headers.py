"""Which line names the columns, whether it lines up, and where the table ends."""

import pytest

from model.reading import ReadOptions, read_text

CLEAN = {"x": [1, 2, 3], "y": [96, 84, 70]}
ROWS = "1,96\n2,84\n3,70\n"
ALIGNED = "   1    96\n   2    84\n   3    70\n"


@pytest.mark.parametrize(
    "text",
    [
        "Data:   x   y\n" + ALIGNED,
        "Data: x,y\n" + ROWS,
        "Data:,x,y\n" + ROWS,
        "#Fields: x y\n" + ALIGNED,
        "# Columns: x, y\n" + ALIGNED,
        "# From May 2001 to June 2005, by hand\n# in the store.\n#\n#  x     y\n" + ALIGNED,
        "% Usual values:\n%  low  high\n%  11.2  19.5\n%\n% x, y\n\n" + ALIGNED,
        "% x y\n" + ALIGNED,
        "% made by me\n% x,y\n" + ROWS,
        "% made by me\nx,y\n1,96\n% checked\n2,84\n3,70\n",
        "// x\ty\n1\t96\n2\t84\n3\t70\n",
        "# x  y\n# s  mV\n" + ALIGNED,
        "# x y\n# ----\n" + ALIGNED,
        '# a 5" disk, "new\nx,y\n' + ROWS,
        '"Run 4\nx,y\n' + ROWS,
        "x,y\n(1),(2)\n" + ROWS,
        "Model:  2 Parameters (b1 and b2)\n  b1 =  500   250   2.38E+02  2.70E+00\n"
        "  b2 =  0.1   0.5   5.50E-04  7.26E-06\n\nNumber of Observations:    3\n\n"
        "Data:   x   y\n" + ALIGNED,
        "".join(f"Setting {n},{n}\n" for n in range(250)) + "\nx,y\n" + ROWS,
        "".join(f"Setting {n},{n}\n" for n in range(2500)) + "\nx,y\n" + ROWS,
        "A line of the licence\n" * 700 + "x;y\n1;96\n2;84\n3;70\n",
    ],
    ids=lambda text: text[:24],
)
def test_the_header_is_found(text, contents):
    imported = read_text(text)
    assert (contents(imported), imported.questions) == (CLEAN, ())
    assert contents(read_text(text, imported.options)) == CLEAN


RESULTS = "B01,100.4,100.1,99.9\nB02,99.6,99.3,98.6\nB03,100.3,99.3,99.1\n"


@pytest.mark.parametrize(
    ("above", "header", "rows"),
    [
        ("", "Batch,0,3,6", RESULTS),
        ("", "Batch,Initial,3M,6M", RESULTS),
        ("", "Batch,3M,6M,1Y", RESULTS),
        ("", "Batch,T0,T3,T6", RESULTS),
        ("", "Batch,0,0.5,1.5", RESULTS),
        ("", "Batch,Jan-25,Feb-25,Mar-25", RESULTS),
        ("", "Tablet,5,10,15", "1,35,62,88\n2,33,60,85\n3,37,64,90\n"),
        ("", "Time,10 mg,20 mg", "1,2.5,3.5\n2,4.5,6.5\n"),
        ("Product,ABC\n\n", "Batch,0,3,6", RESULTS),
        (",Months,,\n", "Batch,0,3,6", RESULTS),
        ("Batch,Month,Month,Month\n", "Batch,0,3,6", RESULTS),
        ("Source,A survey\n\nUpdated,2020-03-15\n\n", "Land,Code,2000,2010", "A,a,1,2\nB,b,3,4\n"),
        ("", "% yield,Heat", ROWS),
        ("", "# of cells,Signal", ROWS),
        ("", "#,x,y", "1,1,96\n2,2,84\n"),
        ("", "Batch,Time,Impurity", "B1,Initial,<0.05\nB2,Initial,ND\nB1,3,0.06\nB1,6,0.08\n"),
        ("", "Batch,Time,Assay", "B1,T0,94.8 / 95.3\nB1,T3,95\nB1,T6,94\nB1,T9,93.8 / 93\n"),
        ("", "Time,Assay", "Initial,99\n6 months,98\n1 year,97\n18 months,\n2 years,pending\n"),
        ("", "Batch,Time,Assay", "B1,Initial,about 99\nB1,3M,95\nB1,6M,94\nB1,9M,93\n"),
        ("", "Well,y,z,w", "Blank,0,1,2\nS1,10.5,20.5,30.5\nS2,11.5,21.5,31.5\n"),
    ],
)
def test_names_and_rows_are_told_apart(above, header, rows, contents):
    imported = read_text(f"{above}{header}\n{rows}")
    assert (list(contents(imported)), imported.questions) == (header.split(","), ())
    assert len(imported.table) == rows.count("\n")


@pytest.mark.parametrize(
    "text",
    [
        "A,1,2,3\nB,40,50,60\nC,41,51,61\n",
        "1,2,3\n4,5.5,6.5\n7,8,9\n",
        "Blank,0,1,2\nStd,9.5,20.5,31.5\n",
    ],
)
def test_rising_numbers_alone_make_no_header(text):
    imported = read_text(text)
    assert (imported.options.header_row, imported.questions) == (0, ())


def test_a_first_line_that_could_be_either_is_asked_about():
    text = "Plant,0,3,6\nRose,1,4,9\nLily,2,2,5\nIris,0,5,7\n"
    (question,) = read_text(text).questions
    assert [answer.pair for answer in question.answers] == [("header_row", 1), ("header_row", 0)]
    assert [len(read_text(text, ReadOptions(header_row=n)).table) for n in (1, 0)] == [3, 4]


@pytest.mark.parametrize(
    "text",
    [
        "x y\n7 1 96\n5 2 84\n9 3 70\n",
        "x;y\n7;1;96\n5;2;84\n9;3;70\n",
        "# x y\n7 1 96\n5 2 84\n9 3 70\n",
    ],
)
def test_a_header_that_does_not_line_up_is_asked_about(text, contents):
    (question,) = read_text(text).questions
    assert "header" in question.message
    last, first = (read_text(text, ReadOptions(align=way)) for way in ("last", "first"))
    assert (contents(last), last.questions) == ({"Column 1": [7, 5, 9], **CLEAN}, ())
    assert contents(first)["x"] == [7, 5, 9]


def test_row_numbers_have_no_name(contents):
    imported = read_text("x,y\n1,0,96\n2,3,84\n3,6,70\n", ReadOptions(decimal="."))
    assert contents(imported) == {"Column 1": [1, 2, 3], "x": [0, 3, 6], "y": [96, 84, 70]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "#         mean   days\n#         level  in use\n"
            " 2001  6    96     28\n 2002  7    84     30\n",
            {"Column 1": [2001, 2002], "Column 2": [6, 7], "level": [96, 84], "in use": [28, 30]},
        ),
        (
            "x     a     b\n1    10    20\n2          21\n3    12\n4    13    23\n",
            {"x": [1, 2, 3, 4], "a": [10, None, 12, 13], "b": [20, 21, None, 23]},
        ),
        (
            "x    a   b\n1  -14****\n2  -10-100\n3   -5  -4\n4   12  13\n",
            {"x": [1, 2, 3, 4], "a": [-14, -10, -5, 12], "b": ["****", -100, -4, 13]},
        ),
        (
            "City         x   y\nNew York     1  96\nLos Angeles  2  84\nHue          3  70\n",
            {"City": ["New York", "Los Angeles", "Hue"], **CLEAN},
        ),
        (
            "When                 y\n2025-01-01 12:00    96\n2025-01-02 00:00    84\n",
            {"When": [0, 0.5], "y": [96, 84]},
        ),
    ],
)
def test_aligned_cells_belong_to_the_column_they_stand_in(text, expected, contents):
    imported = read_text(text)
    assert (contents(imported), imported.questions) == (expected, ())


@pytest.mark.parametrize(
    "text",
    [
        "x y z\n1 96 5\n2 84\n3 70 6\n4 58 7\n",
        "x y z\n1 96 5\n2 8 4 5\n3 70 6\n4 58 7\n",
        "Name,x,y\nAnn,1,96\nSmith, J,2,84\nBob,3,70\nCy,4,58\n",
    ],
)
def test_a_row_whose_fields_cannot_be_placed_is_left_out(text):
    imported = read_text(text)
    assert (imported.table.left_out.ids().tolist(), imported.questions) == ([1], ())
    assert "Row 2 has more or fewer fields" in imported.notes[-1]


@pytest.mark.parametrize(
    "text",
    [
        "25 °C\nx,y\n" + ROWS + "\n40 °C\nx,y\n4,50\n5,40\n",
        "25 °C,\nx,y\n" + ROWS + "40 °C,\nx,y\n1,50\n2,40\n",
        "Temperature,25\nx,y\n" + ROWS + "Temperature,40\nx,y\n4,50\n5,40\n",
        "x,y\n" + ROWS + "\nx,y\n2,50\n5,40\n",
        "x,y\n" + ROWS + "x,y\n1,50\n2,40\n",
        "x,y\n" + ROWS + "x,z\n4,50\n5,40\n",
        "x,y\ns,mV\n" + ROWS + "\nRun 2\nx,y\ns,mV\n1,50\n2,40\n",
        "# run 1\n# x y\n" + ALIGNED + "\n\n# run 2\n# x y\n   1    50\n   2    40\n",
    ],
)
def test_a_second_block_is_asked_about(text, contents):
    (question,) = read_text(text).questions
    first = read_text(text, ReadOptions(blocks="first"))
    assert ("blocks", "first") in [answer.pair for answer in question.answers]
    assert (contents(first)["x"], contents(first)["y"], first.questions) == (*CLEAN.values(), ())


def test_a_second_block_under_times_is_asked_about(contents):
    block = "Batch,0,3,6\n" + RESULTS
    assert "“Water”" in read_text(f"Assay\n{block}\nWater\n{block}").questions[0].message
    conditions = contents(read_text(f"25 °C\n{block}\n40 °C\n{block}"))["Section"]
    assert conditions == ["25 °C"] * 3 + ["40 °C"] * 3


@pytest.mark.parametrize(
    "text",
    [
        "Study 7\nx,y\n1,96\n2,84\n\nPage 1 of 2\nStudy 7\nx,y\n3,70\n4,58\n",
        "x,y\n1,96\n2,84\n\nx,y\n3,70\n4,58\n",
        "Lot,x,y\nA,1,96\nA,2,84\n\nLot,x,y\nB,1,95\nB,2,83\n",
        "x,y\n1,96\n2,84\nlamp changed\n3,70\n4,58\n",
    ],
)
def test_a_table_that_goes_on_is_read_whole(text, contents):
    y = contents(read_text(text))["y"]
    assert len(list(filter(None, y))) == 4


@pytest.mark.parametrize("top", ["x,y\n25 °C,\n", "25 °C\nx,y\n"])
def test_headings_between_rows_become_a_column(top, contents):
    imported = read_text(top + ROWS + "40 °C,\n1,50\n2,40\n", ReadOptions(blocks="first"))
    assert contents(imported) == CLEAN | {"Section": ["25 °C"] * 3}
    assert imported.table.columns[2].value(4) == "40 °C"
    assert "Only the first block" in imported.notes[-1]


def test_the_first_of_two_lists_is_no_preamble(contents):
    imported = read_text("Well,Abs\na,0.1\nb,0.2\nc,0.3\n\nWell,Fluor\na,100\nb,200\n")
    assert contents(imported) == {"Well": ["a", "b", "c"], "Abs": [0.1, 0.2, 0.3]}


def test_a_plate_below_a_kinetic_run_is_not_pooled(contents):
    run = "Time,A1,A2\n0:00:00,0.09,0.1\n0:10:00,0.12,0.13\n0:20:00,0.2,OVRFLW\n"
    imported = read_text(f"Version,3.08\n\n{run}\nResults\n,1,2\nA,0.5,0.6\nB,0.5,0.7\n")
    assert contents(imported)["Time"] == [0, 10, 20]


def test_a_sentence_below_the_table_gives_it_no_number(contents):
    text = "a  b  c  d\n1  2  3  4\n2  3  4  6\n3  5  6  9\n\nDivide by 100 first\n"
    assert contents(read_text(text))["c"] == [3, 4, 6]


def test_numbered_blocks_under_headings_are_all_used(contents):
    imported = read_text("x,y\nLot A\n1,96\n2,84\nLot B\n1,95\n2,83\n")
    assert contents(imported)["Batch"] == ["Lot A", "Lot A", "Lot B", "Lot B"]


def test_the_last_row_heads_no_table():
    rows = "=;2;3.5;3.5;g;12;Time (s)", "g;7;9:45;4,5;7;2;7", "5 g;2;8;8;2;2024-01-02"
    table = read_text("\n".join((*rows, "=;4,5;x: 1;8;1;8;7")).replace(";", "\t")).table
    assert len(table) == 3
