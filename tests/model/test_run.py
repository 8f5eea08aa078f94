"""The verdict on a run whose standards, QCs and unknowns share one table."""

from dataclasses import replace

import numpy as np
import pytest

from model.analysis.analysis import Analysis
from model.calibration.acceptance import acceptance, verdict
from model.calibration.cautions import caution_texts
from model.calibration.criteria import PRESETS
from model.calibration.read_back import read_back
from model.calibration.rejection import rejected, with_anchors, with_failing_rejected
from model.calibration.wording import calibration_listings
from model.document.columns import with_role, with_sample_kinds
from model.document.open_questions import open_questions
from model.document.shaping import only_where
from model.files.project.format_2 import with_the_same_samples_fitted
from model.presentation.plotting.points import PointKind, Points
from model.refusal import Refusal
from model.stats.factor import BLOCK_ROWS
from model.table.reasons import reason_texts
from model.table.roles import Role
from tests.model.support import document_of, ids, stored

STANDARDS, QCS = [1, 2, 5, 20, 50, 200, 400, 500], [3, 3, 150, 150, 380, 380]
TYPE, NAME, CONC, AREA = range(4)


def run_of(errors=None, preset="chromatography", **columns):
    """Rows 0–7 are standards, 8–13 QCs and 14 an unknown. `errors` multiply rows' readings."""
    true = [*STANDARDS, *QCS, 40]
    data = {
        "Type": ["Standard"] * 8 + ["QC"] * 6 + ["Unknown"],
        "Name": [f"S{row}" for row in range(8)] + [f"Q{row}" for row in range(6)] + ["Serum"],
        "Conc": [*STANDARDS, *QCS, None],
        "Area": [1000.0 * x * (errors or {}).get(row, 1) for row, x in enumerate(true)],
    }
    data = {name: cells for name, cells in (data | columns).items() if cells}
    return document_of(data, "Area", ["Conc"], weights="1/x^2", criteria=PRESETS[preset])


def typed(document, key, rows, value):
    column = document.table.column(key).entered(ids(*rows), *stored([value] * len(rows)))
    return document.with_table(document.table.with_columns([column]))


def said(document):
    return "\n".join(each.as_text() for each in calibration_listings(Analysis(document)))


def passes(document):
    return verdict(Analysis(document)).passed


def test_qcs_and_unknowns_are_neither_fitted_nor_left_out():
    analysis = Analysis(run_of({8: 1.1, 13: 1.1}))
    assert analysis.fit.coefficients == pytest.approx([0, 1000], abs=1e-6)
    assert (analysis.fit.n, analysis.rows_left_out) == (8, 0)
    assert Points.of(analysis).kinds[:14].tolist() == [PointKind.FITTED] * 8 + [PointKind.QC] * 6


def test_unknowns_are_not_left_out_where_names_stand_for_types():
    analysis = Analysis(run_of(Type=["STD 1"] * 8 + ["LQC"] * 6 + ["Serum 2"]))
    assert (analysis.rows_left_out, analysis.reader.marks.other_samples(ids(14))) == (0, [True])


@pytest.mark.parametrize(("kept", "count"), [([], 10), (["Standard"], 8), (["Standard", "QC"], 12)])
def test_an_older_project_fits_the_samples_that_it_did(kept, count):
    types = ["Standard"] * 8 + ["Blank"] * 2 + ["QC"] * 4 + ["Unknown"]
    document = with_the_same_samples_fitted(only_where(run_of(Type=types), TYPE, kept))
    assert Analysis(document).fit.n == count


def test_editing_a_type_refits_a_long_table():
    x = np.arange(1.0, BLOCK_ROWS + 11)
    data = {"Type": ["QC"] + ["Standard"] * (len(x) - 1), "Conc": x, "Area": 2 * x}
    before = Analysis(document_of(data, "Area", ["Conc"])).solved()
    assert before.following(typed(before.document, TYPE, [5], "QC")).fit.n == len(x) - 2


def test_a_filter_that_asks_for_the_qcs_fits_them():
    assert Analysis(only_where(run_of(), TYPE, ["QC"])).fit.n == 6


HIDINGS = {
    "left out": lambda d, rows: d.with_table(d.table.leave_out(ids(*rows))),
    "deleted": lambda d, rows: d.with_table(d.table.delete_rows(ids(*rows))),
    "retyped": lambda d, rows: typed(d, TYPE, rows, "Unknown"),
    "no nominal": lambda d, rows: HIDINGS["left out"](typed(d, CONC, rows, None), rows),
    "no reading": lambda d, rows: typed(d, AREA, rows, None),
    "n.d.": lambda d, rows: typed(d, AREA, rows, "n.d."),
    "filtered by name": lambda d, rows: only_where(
        d, NAME, np.delete(d.table.column(NAME).labels(slice(0, 15)), rows).tolist()
    ),
}


@pytest.mark.parametrize("how", HIDINGS)
@pytest.mark.parametrize("errors", [{1: 1.6, 3: 0.5, 5: 1.6}, {8: 1.3, 9: 1.3}])
def test_hiding_what_fails_gives_no_pass(how, errors):
    assert passes(run_of())
    assert "Fail." in said(HIDINGS[how](run_of(errors), list(errors)))


def test_a_filter_on_the_type_hides_no_qc():
    assert not passes(only_where(run_of({8: 1.3, 9: 1.3}), TYPE, ["Standard"]))


@pytest.mark.parametrize("errors", [{1: 1.6, 3: 0.5, 5: 1.6}, {8: 1.3, 9: 1.3}])
def test_a_filter_on_an_unrelated_column_hides_nothing_from_the_verdict(errors):
    vials = ["b" if row in errors else "a" for row in range(15)]
    result = verdict(Analysis(only_where(run_of(errors, Vial=vials), 4, ["a"])))
    assert (result.standards, len(result.qc.passes), result.passed) == (8, 6, False)


def test_a_filter_that_chooses_the_run_says_what_it_hides():
    x = np.array([*STANDARDS, *QCS] * 2, float)
    data = {"Type": (["Standard"] * 8 + ["QC"] * 6) * 2, "Tray": ["a"] * 14 + ["b"] * 14}
    data |= {"Conc": x, "Area": x * np.repeat([1000, 1300], [22, 6])}
    document = document_of(data, "Area", ["Conc"], criteria=PRESETS["chromatography"])
    assert [passes(only_where(document, 1, [tray])) for tray in "ab"] == [True, False]
    assert "on “Tray” hides 14 standards or QCs" in said(only_where(document, 1, ["a"]))


def test_a_pass_that_rests_on_a_role_taken_away_says_so():
    document = run_of(Dilution=[1] * 8 + [2] * 7)
    assert not passes(document)
    text = said(with_role(document, 4, Role.NOTE))
    assert "“Dilution” seems to give the dilutions, but that role was taken from it." in text
    assert "The run passes only with the roles and types set by hand." in text


def test_a_label_that_is_declared_an_unknown_is_named():
    types = ["Standard"] * 8 + ["Spike"] * 2 + ["QC"] * 4 + ["Unknown"]
    document = with_sample_kinds(run_of(Type=types), TYPE, {"Spike": "unknown"})
    assert "“Spike” in “Type” was declared to be an unknown" in said(document)


def test_unknowns_without_a_type_are_left_out_only_of_a_plain_fit():
    data = {"Conc": [1, 2, 3, None, None], "Area": [2, 4, 6.1, 5, 3]}
    started = document_of(data, "Area", ["Conc"], criteria=PRESETS["ligand"])
    assert Analysis(started).rows_left_out == 0
    assert Analysis(started.without_job("calibration")).rows_left_out == 2


def test_an_unweighted_fit_that_fails_its_lowest_standard_points_to_the_weighting():
    weighted = run_of({3: 1.45})
    unweighted = weighted.with_spec(replace(weighted.spec, weights=None))
    assert ["Check the weighting" in said(each) for each in (weighted, unweighted)] == [False, True]


def test_a_changed_qc_is_named():
    assert "since loading: row 9." in said(typed(run_of({8: 1.3}), CONC, [8], 3.9))


def test_a_rejection_is_recorded_and_narrows_the_range_for_the_qcs():
    document = with_failing_rejected(run_of({7: 1.5}))
    assert reason_texts(document.reasons, ids(7))[0].startswith("Rejected: read back at 13")
    assert (verdict(Analysis(document)).range, passes(document)) == ((1, 400), True)
    document = document.with_table(document.table.leave_out(ids(6)))
    assert "QCs outside the accepted range fail: rows 13, 14." in said(document)
    assert not passes(document)


def test_a_diluted_qc_is_judged_after_its_dilution():
    document = run_of(Conc=[*STANDARDS, *QCS[:4], 3800, 3800, None], Dilution=[1] * 12 + [10] * 3)
    assert verdict(Analysis(document)).qc.passes.all()


@pytest.mark.parametrize("label", ["Control", "Spike", "Cal Check", "S1", None])
def test_an_unclear_type_is_asked_about_and_then_judged(label):
    types = ["Standard"] * 8 + [label] * 2 + ["QC"] * 4 + ["Unknown"]
    document = run_of({8: 1.3, 9: 1.3}, Type=types)
    assert verdict(Analysis(only_where(document, TYPE, ["Standard"]))) is None
    (question,) = open_questions(document)
    result = verdict(Analysis(question.answers[1].apply(document)))
    assert (result.curve_passed, len(result.qc.passes), result.passed) == (True, 6, False)


@pytest.mark.parametrize("types", [None, ["Standard"] * 8 + ["Unknown"] * 7])
def test_qcs_that_only_their_names_show_are_judged(types):
    names = [f"L{row}" for row in range(8)] + ["Low QC", "MQC-1", "QC high"] * 2 + ["Serum"]
    document = run_of({8: 1.3, 9: 1.3}, Type=types, Name=names)
    while question := next(open_questions(document), None):
        document = question.answers[0].apply(document)
    result = verdict(Analysis(document))
    assert (result.standards, len(result.qc.passes), result.passed) == (8, 6, False)


@pytest.mark.parametrize("level", [{}, {"Level": [1, 1, 2, 2, 3, 3]}])
def test_separate_weighings_are_one_level(level):
    x = np.array([10.02, 9.97, 50.1, 49.8, 100.3, 99.6])
    document = document_of({**level, "Conc": x, "Area": 7 * x}, "Area", ["Conc"])
    assert read_back(Analysis(document)).levels.x == pytest.approx([9.995, 49.95, 99.95])


def test_a_level_column_tells_close_levels_apart():
    data = {"Level": [1, 2, 3], "Conc": [98, 100, 102], "Area": [9.8, 10, 10.2]}
    assert len(read_back(Analysis(document_of(data, "Area", ["Conc"]))).levels.x) == 3


@pytest.mark.parametrize(("preset", "standards"), [("ligand", 7), ("chromatography", 8)])
def test_anchors_are_fitted_and_only_chromatography_judges_them(preset, standards):
    analysis = Analysis(with_anchors(run_of(preset=preset), [500]))
    result = acceptance(analysis)
    assert (analysis.fit.n, result.standards) == (8, standards)
    assert "nchor points" in caution_texts(analysis, result)[0]


@pytest.mark.parametrize("levels", [[20], [7], [0], STANDARDS])
def test_only_an_end_level_can_be_an_anchor(levels):
    with pytest.raises(Refusal, match="anchor point"):
        with_anchors(run_of(preset="ligand"), levels)


def by_the_rules(x, y, used, qc_x, qc_y, limits, reject):
    """Whether the run passes, and the standards that are out of the fit."""
    within, lowest, highest = limits
    limit = np.where(x == x.min(), lowest, np.where(x == x.max(), highest, within))
    used = used.copy()
    while True:
        slope, start = np.polyfit(x[used], y[used], 1, w=1 / x[used])
        excess = np.where(used, np.abs((y - start) / slope / x - 1) / limit, 0)
        if not reject or excess.max() <= 1:
            break
        used[excess.argmax()] = False
    good = used & (excess <= 1)
    levels = [level for level in set(x) if good[x == level].mean() >= 0.5]
    passed = good.mean() >= 0.75 and len(levels) >= 6 and excess.max() <= 1
    if passed and len(qc_x):
        fine = np.abs((qc_y - start) / slope / qc_x - 1) <= within
        fine &= (min(levels) <= qc_x) & (qc_x <= max(levels))
        halves = all(fine[qc_x == level].mean() >= 0.5 for level in qc_x)
        passed = 3 * fine.sum() >= 2 * len(fine) and halves
    return passed, np.flatnonzero(~used).tolist()


def test_random_runs_agree_with_the_rules_written_plainly():
    random, outcomes = np.random.default_rng(10), []
    for _ in range(150):
        x = np.repeat(np.array(STANDARDS, float), random.integers(1, 3))
        qc_x = np.repeat([1.5, 150, 450], random.integers(0, 4))
        y = (30 + 900 * x) * random.normal(1, np.where(random.random(len(x)) < 0.12, 0.3, 0.04))
        qc_y = (30 + 900 * qc_x) * random.normal(1, 0.11, len(qc_x))
        qc_y[random.random(len(qc_x)) < 0.05] = np.nan
        used, reject = random.random(len(x)) > 0.05, random.random() < 0.7
        preset = random.choice(["chromatography", "ligand"])
        limits = (0.2, 0.25, 0.25) if preset == "ligand" else (0.15, 0.2, 0.15)
        data = {
            "Type": ["Standard"] * len(x) + ["QC"] * len(qc_x),
            "Conc": [*x, *qc_x],
            "Area": [*y, *("n.d." if np.isnan(area) else area for area in qc_y)],
            "Use": ["Yes" if use else "No" for use in used] + ["Yes"] * len(qc_x),
        }
        document = document_of(data, "Area", ["Conc"], weights="1/x^2", criteria=PRESETS[preset])
        analysis = Analysis(with_failing_rejected(document) if reject else document)
        expected = by_the_rules(x, y, used, qc_x, qc_y, limits, reject)
        assert (verdict(analysis).passed, rejected(analysis).tolist()) == expected
        outcomes.append(expected[0])
    assert 40 < sum(outcomes) < 110
