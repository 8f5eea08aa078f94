import html
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm

from model import __version__, cli
from model.analysis.analysis import Analysis
from model.document import edits, shaping
from model.document.questions import Question
from model.document.replacement import without_data
from model.document.report_setup import ReportSetup
from model.document.source import Source
from model.document.view import View
from model.files.project import Project, load_project, save_project
from model.files.reports import make_report, report_obstacle
from model.kinds import fitted
from model.presentation import answers, comparison
from model.stability.settings import StabilitySettings
from model.table.reasons import reason_texts, with_reason
from tests.model.kinds_support import CASES, case_analysis
from tests.model.support import HOSTILE_NAMES, document_of, drug, ids, set_up

LINE = "Conc,Area\n1,10.2\n2,19.7\n5,51\n10,99\n20,203*\n50,497\n100,1004\n"
STUDY = "Batch,Condition,Months,Assay\n" + "".join(
    f"{batch},{condition},{t},{100 - rate * speed * t + 0.05 * (-1) ** place:.2f}\n"
    for batch, rate in (("A", 0.1), ("B", 0.3))
    for condition, speed in (("25°C/60%RH", 1), ("40°C/75%RH", 3))
    for place, t in enumerate((0, 3, 6, 9, 12))
)


def text_of(report):
    page = report.html({}).partition("<body>")[2]
    return html.unescape(re.sub(r"(<[^>]*>|\n)+", "|", page))


def text(document, job="fit"):
    return text_of(make_report(Analysis(document), job))


def before_the_figure(report):
    first = next(place for place, part in enumerate(report.parts) if part.plots)
    return text_of(replace(report, parts=report.parts[:first]))


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """The report that a command line makes of a table, or its refusal."""
    monkeypatch.chdir(tmp_path)

    def command(name, table, *options):
        (tmp_path / "in.csv").write_text(table, "utf-8")
        reports, words = [], [name, "in.csv", "--language", "en", "--report", "r.pdf", *options]
        cli.run(words, lambda _path, report: reports.append(report))
        return reports[0] if reports else capsys.readouterr().err

    return command


def test_every_changed_or_left_out_row_is_listed_with_its_reason():
    y = [1, 3, 2, "<0.5", 6, 5, 8, 7, 9, 12]
    document = document_of({"x": range(10), "y": y}, source=Source("lab.csv", "ab12"))
    document = edits.add_point(edits.move_points(document, ids(1), {1: [3.5]}), {0: 11.0, 1: 13.0})
    table = document.table.leave_out(ids(4, 5)).delete_rows(ids(8)).sorted_by(0, True)
    found = text(document.with_table(table).with_reason(ids(4), "Vial broke"))
    for expected in (
        "|11|11|13|Added|none given|",
        "|6|5|5|Left out|none given|",
        "|5|4|6|Left out|Vial broke|",
        "|4|3|<0.5|Left out|“<0.5” is below a limit|",
        "|2|1|3.5|y changed from 3 to 3.5|",
        "|9|8|9|Deleted|",
        "|Rows 4, 5, 6 are left out of the fit.|1 value differs from the loaded data.|",
        "in the order of loading",
        "|lab.csv|SHA-256: ab12|",
        "|Reviewed by|",
        __version__,
    ):
        assert expected in found


def test_what_the_reader_set_right_is_shown_as_written_after_stacking(command):
    table = "x,A,B\n1,2,2.1\n2,4.2,3.9*\n3,<7,6.1\n4,8.1,8.3†\nTotal,14.3,20.4\n"
    found = text_of(command("fit", table, "--stack", "A", "B", "--below-limit", "half"))
    for expected in (
        "|3|3|A|<7|“<7” counts as 3.5|",
        "|7|2|B|3.9*|value is written “3.9*”",
        "|9|4|B|8.3†|value is written “8.3†”",
        "|10|Total|B|20.4|Left out|It is a total or an average|",
        "Rows 7, 9 are used although a value has a footnote mark.",
        "Stacked from the columns “A”, “B”.",
    ):
        assert expected in found


def test_rows_that_a_filter_sets_aside_are_listed_apart():
    document = document_of({"g": ["a", "b"] * 4, "x": range(8), "y": [1, 9, 2, 9, 4, 9, 5, 9]})
    data, _title, aside = text(shaping.only_where(document, 0, ["a"])).partition("Rows set aside")
    assert "Only rows where g is “a”." in data
    assert "|2|b|1|9|" in aside
    assert "|b|" not in data


def test_users_text_is_not_markup_and_nothing_is_fetched():
    columns = range(6), [1, 3, 2, 5, 4, 7], ["<b>one", "<b>two"] * 3
    data = dict(zip(HOSTILE_NAMES, columns, strict=True))
    document = document_of(data, HOSTILE_NAMES[1], HOSTILE_NAMES[::2], source=Source("<b>file"))
    typed = [f"<b>{{{name}}}" for name in ("title", "product", "analyst", "notes", "why", "sample")]
    document = document.with_table(document.table.leave_out(ids(0))).with_reason(ids(0), typed[4])
    samples = (Question((3.0,), name=typed[5]),)
    document = set_up(document, samples=samples, report=ReportSetup(None, *typed[:4]))
    report = make_report(Analysis(document), "calibration")
    page = report.html({report.plots[0]: b"png"})
    assert "<b>" not in page
    assert all(name in html.unescape(page) for name in (*HOSTILE_NAMES, *typed))
    assert re.findall(r'(?:src|href)="([^"]*)"', page) == ["data:image/png;base64,cG5n"]


@pytest.mark.parametrize("case", CASES)
def test_every_kind_is_reported_in_the_words_of_a_lab(case):
    analysis = case_analysis(case)
    assert bool(report_obstacle(analysis, "calibration")) != analysis.kind.family.has_noise
    for job in "fit", "calibration":
        if not report_obstacle(analysis, job):
            found = text_of(make_report(analysis, job))
            assert analysis.fit.equation() in found
            assert not re.search(r"Weights|Loss|\bW\b|w₀  |\bnan\b", found)


def test_a_calibration_leads_with_its_verdict_line_and_cautions(command):
    options = "--criteria", "chromatography", "--leave-out", "1", "2", "--reason", "Bubble"
    report = command("fit", LINE, *options, "--analyst", "Lan")
    x, y = [5, 10, 20, 50, 100], [51, 99, 203, 497, 1004]
    lead = before_the_figure(report)
    figures = dict(re.findall(r"(Slope|Intercept|\br) = ([−\d.]+)", lead))
    slope, intercept, r = (float(value.replace("−", "-")) for value in figures.values())
    assert (slope, intercept) == pytest.approx(np.polyfit(x, y, 1), 1e-3)
    assert r == pytest.approx(np.corrcoef(x, y)[0, 1], abs=5e-6)
    for expected in (
        "|Calibration report|",
        "|Fail. ",
        "failing: rows 1, 2.",
        "Row 5 is used",
        "|Lan|",
    ):
        assert expected in lead
    assert "|2|2|19.7|Left out|Bubble|" in text_of(report)
    assert "|5|20|203*|" in text_of(report)


def test_the_options_choose_the_report(command):
    assert command("fit", LINE).title == "Regression report"
    assert command("fit", LINE, "--calibration").title == "Calibration report"
    assert command("fit", LINE, "--calibration", "--report-kind", "fit").title[:3] == "Reg"
    assert command("shelf-life", STUDY, "--lower", "95", "--each-condition").title[:3] == "Sta"
    assert "--leave-out" in command("fit", LINE, "--reason", "Bubble")
    assert "at most" in command("fit", LINE, "--title", "x" * 201)


def test_a_study_leads_with_its_long_term_condition_and_never_with_a_pooled_line(command):
    command("shelf-life", STUDY, "--lower", "95", "--each-condition", "--save", "s.slopewise")
    document = load_project(Path("s.slopewise")).document
    document = StabilitySettings.update(document, condition="40°C/75%RH")
    report = make_report(Analysis(document), "stability")
    lead = before_the_figure(report)
    assert "|Storage condition|25°C/60%RH; 40°C/75%RH|" in lead
    assert re.findall("Shelf life at (.*?):", text_of(report)) == ["25°C/60%RH"]
    assert "each batch has its own line" in lead
    assert "40°C/75%RH: The results in rows 18, 19, 20 are outside the limits." in lead
    assert "Assay =" not in text_of(report)


def test_a_study_under_stress_alone_has_no_shelf_life_but_a_prediction(command):
    table = "Temperature (°C),Months,Assay\n" + "".join(
        f"{celsius},{t},{100 - rate * t + 0.05 * (-1) ** t:.2f}\n"
        for celsius, rate in ((60, 2), (50, 0.8), (40, 0.3))
        for t in range(5)
    )
    lead = before_the_figure(command("shelf-life", table, "--lower", "90", "--each-condition"))
    assert "|No shelf life: Assay has no long-term answer|" in lead
    assert "at 25 °C (298.15 K). Time to 90 (months): " in lead
    assert "not an ICH Q1E shelf life" in lead


def test_a_study_with_no_condition_says_so(command):
    table = "Months,Assay\n0,100\n3,99.2\n6,98.1\n9,97.3\n"
    assert "|Storage condition|not stated|" in text_of(
        command("shelf-life", table, "--lower", "95")
    )


def test_long_and_wide_tables_are_capped_and_say_so():
    random = np.random.default_rng(0)
    data = {f"c{place}": random.uniform(1, 9, 2000) for place in range(9)}
    document = document_of(data, "c8", ["c7"])
    document = document.with_table(document.table.leave_out(np.arange(700)))
    report = make_report(
        Analysis(set_up(document, samples=(Question((5.0,)),) * 5000)), "calibration"
    )
    assert max(len(part.listing.rows) for part in report.parts) == 500
    assert "only the first 500 of 5,000 unknown samples" in before_the_figure(report)
    for expected in "500 of 700 rows", "500 of 2,000 rows", "2 of 9 columns", "|c7|c8|Fitted|":
        assert expected in text_of(report)


def test_a_later_reason_replaces_an_earlier_one_row_by_row():
    random, reasons, expected = np.random.default_rng(0), (), np.full(30, "", object)
    for given in ("a", "b", "", "c") * 5:
        rows = random.choice(30, 8, replace=False)
        reasons, expected[rows] = with_reason(reasons, rows, given), given
        assert reason_texts(reasons, np.arange(30)).tolist() == expected.tolist()


def test_fields_and_reasons_are_saved_and_only_the_fields_outlive_the_data(tmp_path):
    setup = ReportSetup("calibration", "Run 4", "Tablets", "Lan", "Two\nlines")
    document = document_of({"x": range(4), "y": [1, 3, 2, 5]}).with_reason(ids(1, 3), "Bubble")
    save_project(tmp_path / "p.slopewise", Project(replace(document, report=setup), View()))
    opened = load_project(tmp_path / "p.slopewise").document
    assert (opened.report, opened.reasons) == (setup, document.reasons)
    assert (without_data(opened).report, without_data(opened).reasons) == (setup, ())


def test_a_wide_file_of_new_rows_keeps_its_predictions(command, tmp_path):
    names = ",".join(f"extra {letter}" for letter in "abcdefghij")
    (tmp_path / "new.csv").write_text(f"Conc,{names}\n3{',1' * 10}\n4{',2' * 10}\n")
    found = text_of(command("fit", LINE, "--predict-file", "new.csv"))
    assert "Only 10 of 16 columns" in found
    assert "|Predicted Area|" in found


def test_the_r_of_a_weighted_line_is_weighted():
    x, y = np.array([1.0, 2, 4, 8, 16, 32]), np.array([3.0, 1, 7, 6, 20, 33])
    r = np.sqrt(sm.WLS(y, sm.add_constant(x), weights=x**-2).fit().rsquared)
    assert abs(r - np.corrcoef(x, y)[0, 1]) > 0.1
    found = re.search(
        r"r \(weighted\) = ([\d.]+)", text(document_of({"x": x, "y": y}, weights="1/x^2"))
    )
    assert float(found[1]) == pytest.approx(r, abs=1e-4)


def test_a_report_does_not_depend_on_how_words_are_translated(monkeypatch):
    monkeypatch.setattr(fitted, "_", lambda words: words.replace("Loss", "LOSS"))
    monkeypatch.setattr(answers, "_", lambda words: words.replace("extrapolated", "beyond"))
    document = drug()
    found = text(replace(document, pin=comparison.pin(Analysis(document))))
    assert "an answer lies beyond the data and is extrapolated" in found
    assert "MSE" in found
    assert "LOSS" not in found


def test_the_summary_and_the_table_give_a_figure_alike(command):
    table = "x,y,s\n1,1,0.001\n2,1.4,0.001\n3,1.62,0.001\n4,1.95,0.001\n6,2.6,0.001\n"
    found = text_of(command("fit", table, "--x", "x", "--y", "y", "--sigma", "s"))
    r = np.corrcoef([1, 2, 3, 4, 6], [1, 1.4, 1.62, 1.95, 2.6])[0, 1]
    assert re.findall(r"r \(weighted\)(?: = |\|)([\d.]+)", found) == [f"{r:.4g}"] * 2
    assert "p(χ²) < 1e−15" in found


def test_a_report_of_groups_names_its_symbols_and_heads_its_plots(command):
    table = (Path(__file__).parents[3] / "docs/data/dose-response.csv").read_text("utf-8")
    report = command("fit", table, "--model", "4pl", "--by", "Compound")
    found = text_of(report).replace("\xa0", " ")
    assert "a = Bottom, b = Hill slope, c = EC50, d = Top" in found
    assert not re.search(r"A: EC50", found)
    assert [part.listing.title for part in report.parts if part.plots][1:] == ["Diagnostics"]
