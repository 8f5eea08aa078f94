import hashlib
import json

import numpy as np
import pytest
import statsmodels.api as sm
import xlsxwriter

from model.calibration.settings import criteria_of
from model.cli.run import run
from model.document.questions import Question
from model.files.project import Project, load_project, save_project
from tests.model.support import set_up

DAY_1 = "Conc,Area,IS,Drug\n1,11,2,A\n2,19,2,A\n3,32,2,A\n4,39,2,A\n1,5,2,B\n2,9,2,B\n"
X, Y = [1, 2, 3, 5], [20, 41, 59, 102]
LINE = pytest.approx(np.polyfit(X, Y, 1)[::-1])


def day_2(header="Area,Conc,Drug", drug="A"):
    return "\n".join([header, *(f"{y},{x},{drug}" for x, y in zip(X, Y, strict=True)), "7,1,C"])


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Writes the files that are named, then gives the JSON, or the refusal as text."""
    monkeypatch.chdir(tmp_path)

    def command(line, *more, **files):
        for name, text in files.items():
            (tmp_path / f"{name}.csv").write_text(text, encoding="utf-8")
        status = run([*line.split(), *more, "--json", "--language", "en"], None)
        out, err = capsys.readouterr()
        return err if status else json.loads(out)

    return command


@pytest.fixture
def repeat(command):
    command("fit a.csv --y Area --x Conc --where Drug=A --save p.slopewise", a=DAY_1)
    return lambda text, *more: command("fit p.slopewise --data b.csv", *more, b=text)


def test_the_set_up_stays_and_the_data_go(command, tmp_path):
    command(
        "fit a.csv --y Area/IS --x Conc --where Drug=A --leave-out 2 --weights 1/x --level 0.9 "
        "--criteria ligand within=10 --inverse 9 --test-fraction 0.3 --save p.slopewise",
        a=DAY_1,
    )
    old = load_project(tmp_path / "p.slopewise").document
    save_project(tmp_path / "p.slopewise", Project(set_up(old, samples=(Question((9.0,)),))))
    text = "Extra,Drug,is,Conc,AREA\n" + "".join(
        f"0,a,4,{x},{4 * y}\n" for x, y in zip(X, Y, strict=True)
    )
    result = command("fit p.slopewise --data b.csv --save q.slopewise", b=text)
    assert result["W"] == pytest.approx(np.polyfit(X, Y, 1, w=np.array(X) ** -0.5)[::-1])
    assert (result["n"], result["inverse"], result["test"], result["level"]) == (4, [], None, 0.9)
    new = load_project(tmp_path / "q.slopewise").document
    assert (criteria_of(new).within, criteria_of(new).at_lowest) == (0.1, 0.25)
    digest = hashlib.sha256((tmp_path / "b.csv").read_bytes()).hexdigest()
    assert (new.source.name, new.source.sha256) == ("b.csv", digest)


def test_a_typed_formula_follows_its_column(command):
    command("fit a.csv --y Area --formula a+b*Conc --where Drug=A --save p.slopewise", a=DAY_1)
    assert command("fit p.slopewise --data b.csv", b=day_2())["W"] == LINE


def test_a_missing_column_is_refused_by_name(repeat):
    assert "--match Area=Height" in repeat(day_2("Height,Conc,Drug"))
    assert repeat(day_2("Height,Conc,Drug"), "--match", "area=Height")["W"] == LINE
    assert "cannot take the place of two" in repeat(
        day_2("Height,Conc,Drug"), "--match", "Area=Conc"
    )


def test_a_filter_never_empties_or_lapses_silently(repeat):
    assert "No row of the new file has “A” in “Drug”" in repeat(day_2(drug="D"))
    assert repeat(day_2(drug="D"), "--where", "Drug=D")["W"] == LINE
    assert "“Drug”" in repeat(day_2("Area,Conc,Analyte"))
    assert repeat(day_2("Area,Conc,Analyte"), "--match", "Drug=")["n"] == 5


def test_a_change_of_unit_is_asked_about(command):
    command("fit a.csv --save p.slopewise", a="Conc,Area\n1 mg,2\n2 mg,4\n3 mg,7\n")
    refusal = command("fit p.slopewise --data b.csv", b="Conc,Area\n1 µg,2\n2 µg,4\n3 µg,7\n")
    assert "“Conc” was in mg" in refusal


def test_stacking_and_results_below_a_limit(command, tmp_path):
    first = "Conc,Area 1,Area 2\n1,2,2.1\n2,4,4.1\n3,6,6.1\n"
    command("fit a.csv --below-limit half --save p.slopewise --stack", "Area 1", "Area 2", a=first)
    old = load_project(tmp_path / "p.slopewise").document
    renamed = old.with_table(old.table.rename_column(old.spec.y.columns[0], "Peak"))
    save_project(tmp_path / "p.slopewise", Project(renamed))
    second = "Area 2,Conc,Area 1,Area 3\n<4,1,3,3\n6,2,6.2,6\n9,3,9.1,9\n12,4,12,12\n"
    assert "“Area 3”" in command("fit p.slopewise --data b.csv", b=second)
    line = np.polyfit([1, 2, 3, 4] * 2, [2, 6, 9, 12, 3, 6.2, 9.1, 12], 1)[::-1]
    assert command("fit p.slopewise --data b.csv --stack-new no")["W"] == pytest.approx(line)
    assert command("fit p.slopewise --data b.csv --stack-new yes")["n"] == 12


def test_labels_are_filled_down_again(command):
    text = "Drug,Conc,Area\nA,1,2\n,2,4\n,3,7\nB,1,1\n,2,2\n"
    command("fit a.csv --fill-down Drug --where Drug=A --save p.slopewise", a=text)
    assert command("fit p.slopewise --data b.csv", b=text.replace("B,1", ",4"))["n"] == 5


def test_shelf_life_keeps_its_limit_and_times(command):
    def study(loss):
        times = {"Initial": 0, "3M": 3, "6M": 6, "9M": 9, "1Y": 12}
        rows = (
            f"{b},{t},{100 - loss * m + m % 2 / 9}" for b in ("B1", "B2") for t, m in times.items()
        )
        return "\n".join(["Batch,Time,Assay", *rows])

    command("shelf-life a.csv --lower 95 --save p.slopewise", a=study(0.1))
    direct = command("shelf-life b.csv --lower 95", b=study(0.3))
    assert command("shelf-life p.slopewise --data b.csv") == direct


def test_the_last_answer_settles_a_doubt_but_never_overrides_the_file(command):
    doubtful = "x\ty\n1\t1,200\n2\t2,400\n3\t3,600\n"
    command("fit a.csv --decimal , --save p.slopewise", a=doubtful)
    assert command("fit p.slopewise --data b.csv", b=doubtful)["W"][1] == pytest.approx(1.2)
    clear = "x\ty\n1\t1.5\n2\t3.000\n3\t4.5\n"
    assert command("fit p.slopewise --data b.csv", b=clear)["W"][1] == pytest.approx(1.5)


def test_the_same_sheet_is_read_wherever_its_header_is(command, tmp_path):
    for name, top, slope in ("a", 0, 2), ("b", 3, 5):
        with xlsxwriter.Workbook(tmp_path / f"{name}.xlsx") as book:
            for title, factor in ("First", 1), ("Second", slope):
                sheet = book.add_worksheet(title)
                sheet.write_column(top, 0, ["x", 1, 2, 3])
                sheet.write_column(top, 1, ["y", factor, 2 * factor, 3 * factor])
    command("fit a.xlsx --sheet Second --save p.slopewise")
    assert command("fit p.slopewise --data b.xlsx")["W"][1] == pytest.approx(5)


@pytest.mark.parametrize("option", ["--data", "--samples", "--predict-file"])
def test_no_input_is_written_over(repeat, command, tmp_path, option):
    (tmp_path / "in.html").write_text(day_2())
    assert "not replaced" in command(f"fit p.slopewise {option} in.html --report in.html")
    assert (tmp_path / "in.html").read_text() == day_2()


def test_yesterdays_project_is_not_written_over(repeat):
    assert "another name" in repeat(day_2(), "--save", "p.slopewise")


def test_predictions_for_a_file_agree_with_statsmodels(command):
    new = "Note,drug,CONC\nfirst,b,1.5\nfar,A,9\nunknown,Z,2\nblank,A,\n"
    line = "fit a.csv --y Area --x Conc Drug --weights 1/x --predict-file n.csv"
    first, far, *lost = command(line, a=DAY_1, n=new)["predictions"]
    x = np.array([1, 2, 3, 4, 1, 2.0])
    design = np.column_stack((np.ones(6), x, [0, 0, 0, 0, 1, 1]))
    peer = sm.WLS([11, 19, 32, 39, 5, 9], design, 1 / x).fit()
    expected = peer.get_prediction([[1, 1.5, 1], [1, 9, 0]], weights=1 / np.array([1.5, 9]))
    for key, obs in ("confidence", False), ("prediction", True):
        assert np.array([first[key], far[key]]) == pytest.approx(expected.conf_int(obs))
    assert (first["extrapolated"], far["extrapolated"]) == (False, True)
    assert [row["y"] for row in lost] == [None, None]
    assert "“Drug”" in command(line, n="Conc\n1\n2\n")


def test_dates_to_predict_count_from_the_fitted_ones(command):
    fitted = "Day,y\n2024-01-01,0\n2024-01-02,1\n2024-01-03,2\n"
    result = command("fit a.csv --predict-file n.csv", a=fitted, n="Day\n2024-01-11\n2024-01-21\n")
    assert [row["y"] for row in result["predictions"]] == pytest.approx([10, 20])


def test_new_rows_bring_their_own_weights(command):
    fitted = "x,y,w\n1,1.1,1\n2,1.9,2\n3,3.2,1\n4,3.9,3\n"
    line = "fit a.csv --y y --weights w --predict-file n.csv"
    weighed, bare = command(line, a=fitted, n="x,w\n2.5,4\n3.5,\n")["predictions"]
    peer = sm.WLS([1.1, 1.9, 3.2, 3.9], sm.add_constant([1, 2, 3, 4]), [1, 2, 1, 3]).fit()
    expected = peer.get_prediction([[1, 2.5]], weights=[4]).conf_int(obs=True)[0]
    assert (weighed["prediction"], bare["prediction"]) == (pytest.approx(expected), [None, None])


def test_rows_are_read_as_columns_in_the_next_file_too(command):
    asked = command("fit one.csv --x Dose --y Area", one="Dose,1,2,3,4\nArea,11,19,32,39\n")
    assert "Read rows as columns: --variables-in rows" in asked
    first = command("fit one.csv --variables-in rows --save one.slopewise")
    assert first["W"] == pytest.approx(np.polyfit([1, 2, 3, 4], [11, 19, 32, 39], 1)[::-1])
    across = "Dose,1,2,3,5\nArea,20,41,59,102\n"
    down = "Dose,Area\n1,20\n2,41\n3,59\n5,102\n"
    for text in across, f"Vial,a,b,c,d\n{across}", down:
        assert command("fit one.slopewise --data two.csv", two=text)["W"] == LINE
