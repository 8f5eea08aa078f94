"""A fit for each group, from the table to the comparison, the report and the script."""

import json
import runpy
from dataclasses import replace
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

from model import cli
from model.analysis.analysis import Analysis
from model.analysis.group_comparison import compare_groups
from model.calibration.acceptance import verdict
from model.document.open_questions import evident_series
from model.files.export import export_csv
from model.files.opening import open_path
from model.files.reports import make_report
from model.files.script import export_script
from model.presentation.groups import comparison_sentence, groups_table
from model.reading import ReadOptions
from model.refusal import Refusal
from model.report.fit import fit_method
from model.teaching.homework.dealing import handed_out
from tests.model.kinds.test_grouped import LOTS, by
from tests.model.kinds_support import data_of, of_kind
from tests.model.support import document_of

S = np.tile([2.0, 5, 10, 20, 50, 100, 200], 2)
ENZYME = "t.csv --y v --x S --model michaelis-menten"


def enzyme(kms=(15, 35, 90), seed=0):
    s, km = np.tile(S, len(kms)), np.repeat(kms, len(S))
    v = 120 * s / (km + s) + np.random.default_rng(seed).normal(0, 2, len(s))
    return {"S": s, "lot": np.repeat([0.0, 5, 20][: len(kms)], len(S)), "v": v}


def with_flat_group(data):
    return pd.concat([pd.DataFrame(data), pd.DataFrame({"S": 5.0, "lot": 99, "v": [1.0] * 4})])


@pytest.fixture
def fit(tmp_path, monkeypatch, capsys):
    """The JSON of a command line on these data, or its refusal."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LANGUAGE", "en")

    def fit(data, line):
        pd.DataFrame(data).to_csv("t.csv", index=False)
        refused = cli.run(["fit", *line.split(), "--json"], None)
        out, err = capsys.readouterr()
        return err if refused else json.loads(out)

    return fit


def saved():
    return Analysis(open_path(Path("p.slopewise"), ReadOptions()).document).finished()


def scipy_fit(data, vmax_of, km_of):
    """The SSE, parameters and covariance, given each group's places among the parameters."""
    group = np.unique(data["lot"], return_inverse=True)[1]

    def curve(s, *w):
        return np.take(w, vmax_of)[group] * s / (np.take(w, km_of)[group] + s)

    w, covariance = optimize.curve_fit(curve, data["S"], data["v"], [50.0] * (max(km_of) + 1))
    return np.sum((data["v"] - curve(data["S"], *w)) ** 2), w, covariance


@pytest.mark.parametrize(
    ("share", "places", "extra"),
    [("", ([0, 0, 0], [1, 1, 1]), 4), ("--share vmax", ([0, 0, 0], [1, 2, 3]), 2)],
)
def test_the_comparison_is_the_extra_sum_of_squares_test(fit, share, places, extra):
    data = enzyme()
    separate, simpler = scipy_fit(data, [0, 1, 2], [3, 4, 5])[0], scipy_fit(data, *places)[0]
    f = (simpler - separate) / extra / (separate / 36)
    found = fit(with_flat_group(data), f"{ENZYME} --by lot {share}")["comparison"]
    assert found.pop("groups") == ["0", "5", "20"]
    expected = {"f": f, "extra_dof": extra, "error_dof": 36, "p": stats.f.sf(f, extra, 36)}
    assert found == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(
    ("shared", "kms", "tries"), [((), (30, 30, 30), 300), (("Vmax",), (15, 35, 90), 200)]
)
def test_the_f_test_holds_its_level(shared, kms, tries):
    def p_value(seed):
        document = by(of_kind(enzyme(kms, seed), "michaelis-menten", y="v", xs=["S"])).document
        analysis = Analysis(document.with_spec(replace(document.spec, shared=shared)))
        return compare_groups(analysis.fit).test.p

    p = np.array([p_value(seed) for seed in range(tries)])
    assert stats.binomtest(int((p < 0.05).sum()), tries, 0.05).pvalue > 0.01
    assert stats.kstest(p, "uniform").pvalue > 0.01


def test_classes_are_compared_by_likelihood_and_robust_fits_not_at_all():
    data = data_of(180) | {
        "lot": np.array(["a", "b", "c"])[np.unique(LOTS, return_inverse=True)[1]]
    }
    one, apart = (
        of_kind(data, "logistic", y="label", xs=xs).fit.solution.deviance
        for xs in (["x"], ["x", "lot", "x*lot"])
    )
    found = compare_groups(by(of_kind(data, "logistic", y="label")).fit)
    assert found.test == pytest.approx((one - apart, 4, None, stats.chi2.sf(one - apart, 4)))
    assert comparison_sentence(by(of_kind(data, "huber", y="line"))) == ""


def test_known_errors_are_compared_by_chi_squared(fit):
    data = enzyme()
    drop = scipy_fit(data, [0, 0, 0], [1, 2, 3])[0] - scipy_fit(data, [0, 1, 2], [3, 4, 5])[0]
    found = fit(data | {"sd": 2.0}, f"{ENZYME} --by lot --share Vmax --sigma sd")["comparison"]
    assert (found["chi2"], found["extra_dof"]) == pytest.approx((drop / 4, 2), rel=1e-4)


@pytest.mark.parametrize("errors", ["", "--sigma sd"])
def test_a_ratio_uses_the_joint_covariance_and_the_chosen_reference(fit, errors):
    sse, w, covariance = scipy_fit(data := enzyme() | {"sd": 3.0}, [0, 0, 0], [1, 2, 3])
    t = stats.norm.ppf(0.975) * 3 / np.sqrt(sse / 38) if errors else stats.t.ppf(0.975, 38)
    gradient = np.array([0, 0, -1 / w[2], 1 / w[3]])
    half = t * np.sqrt(gradient @ covariance @ gradient)
    groups = fit(data, f"{ENZYME} --by lot --share Vmax --groups lot=5 {errors}")["groups"]
    assert groups[1]["ratio"] is None
    expected = w[3] / w[2] * np.exp([-half, half])
    assert groups[2]["ratio"]["interval"] == pytest.approx(expected, rel=1e-4)


def test_a_symmetric_5pl_has_the_ratio_of_a_4pl_and_a_shared_midpoint_has_none(fit):
    data, line = enzyme(), "t.csv --y v --x S --by lot"
    four, five = (
        fit(data, f"{line} --model {model} --share b d")["groups"][2]["ratio"]
        for model in ("4pl --fix a=0", "5pl --fix a=0 g=1")
    )
    assert five["interval"] == pytest.approx(four["interval"], rel=1e-5)
    assert fit(data, f"{line} --model 4pl --fix a=0 --share c")["groups"][2]["ratio"] is None


def test_a_curve_through_several_series_is_a_question_and_a_line_a_finding(fit):
    assert "A fit for each: --by lot" in fit(enzyme(), ENZYME)
    assert fit(enzyme(), f"{ENZYME} --ignore lot")["n"] == 42
    assert fit(enzyme(), "t.csv --y v --x S --diagnostics")["findings"][0]["kind"] == "series"


@pytest.mark.parametrize("noise", [0, 0.01, 0.3])
def test_groups_on_one_curve_raise_no_question(noise):
    for seed in range(100):
        random = np.random.default_rng(seed)
        count, plates = random.integers(4, 12), random.integers(2, 5)
        x = np.tile(np.arange(count * 1.0), plates)
        x = random.uniform(0, count, len(x)) if seed % 2 else x
        y = np.tanh(random.uniform(0.2, 3) * (x - count / 2)) + random.normal(0, noise, len(x))
        data = {"x": x, "y": y, "tray": np.repeat([3.0, 5, 8, 9][:plates], count)}
        assert evident_series(document_of(data)) is None, seed


@pytest.mark.parametrize("vehicle", [[3, 3, 3, 3, 3, 3], [4, 1, 5, 2, 3, 6]])
def test_a_drug_beside_its_flat_vehicle_is_two_series(vehicle):
    data = {"x": [1, 3, 10, 30, 100, 300] * 2, "y": [5, 12, 40, 75, 93, 98, *vehicle]}
    assert (
        "“tray” divides" in evident_series(document_of(data | {"tray": [3] * 6 + [8] * 6})).message
    )


def test_a_label_that_restates_y_is_no_series():
    y = np.array([0, 9, 0, 12, 14, 0, 19, 0, 22, 25, 0, 28.0])
    data = {"x": np.arange(12.0) ** 2, "y": y, "seen": 3 + 5.0 * (y > 0)}
    assert evident_series(document_of(data)) is None


def test_groups_are_saved_and_reach_the_table_the_report_and_the_export(fit):
    line = f"{ENZYME} --role lot=by --inverse 40 --save p.slopewise"
    groups = fit(with_flat_group(enzyme()), line)["groups"]
    assert set(groups[3]) == {"name", "refusal"}
    assert [len(group["inverse"]) for group in groups[:3]] == [1, 1, 1]
    listing, numbers = groups_table(analysis := saved())
    assert numbers(1)[2:6:2] == pytest.approx(groups[1]["W"])
    assert listing.rows[3][-1] == groups[3]["refusal"]
    parts = {part.listing.title: part.listing for part in make_report(analysis).parts}
    assert [row[0] for row in parts["Find x from y"].rows] == ["0", "5", "20"]
    assert f"99: {groups[3]['refusal']}" in parts["Cautions"].notes
    assert "Its group has no fit" in str(parts["Rows changed or left out"])
    export_csv(Path("out.csv"), analysis)
    assert pd.read_csv("out.csv")["Use"].value_counts().to_dict() == {"fitted": 42, "left out": 4}
    with pytest.raises(Refusal, match="single fit"):
        handed_out(analysis.document)


@pytest.mark.parametrize(
    "model",
    [
        "--model michaelis-menten",
        "--model michaelis-menten --share Vmax",
        "--model 4pl --share d b --fix a=0",
        "--model huber",
        "--degree 2 --share intercept",
    ],
)
def test_the_script_fits_the_groups_again(fit, monkeypatch, model):
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", lambda: None)
    line = f"t.csv --y v --x S --by lot {model} --save p.slopewise"
    groups = fit(with_flat_group(enzyme()), line)["groups"]
    export_script(Path("fit.py"), saved())
    found = runpy.run_path("fit.py")["W"]
    expected = np.concatenate([group.get("W", []) for group in groups])
    assert found == pytest.approx(expected[-len(found) :], rel=1e-4)
    assert len(plt.gca().get_legend().get_texts()) == sum("W" in group for group in groups)
    plt.close("all")


@pytest.mark.parametrize("replicates", [("_1", "_2"), ("",)])
def test_columns_of_compounds_stack_into_groups_also_on_new_data(fit, replicates):
    v = enzyme()["v"].reshape(3, 2, 7)
    wide = {
        f"Cpd_{name}{number}": v[group, replicate]
        for group, name in enumerate("ABC")
        for replicate, number in enumerate(replicates)
    }
    data, model = {"S": S[:7], **wide}, "t.csv --model michaelis-menten"
    groups = fit(data, f"{model} --stack {' '.join(wide)} --save p.slopewise")["groups"]
    assert [(g["name"], g["n"]) for g in groups] == [
        (f"Cpd_{n}", 7 * len(replicates)) for n in "ABC"
    ]
    assert fit(data, "p.slopewise --data t.csv")["groups"] == groups
    assert "Stack them" in fit({name.replace("_", " "): own for name, own in data.items()}, model)


def test_each_analyte_has_its_own_verdict_and_misses_a_deleted_standard(fit):
    x = np.tile([1.0, 2, 5, 10, 20, 50, 80, 100], 2)
    area = x * np.repeat([3.0, 7.0], 8)
    area[12] *= 1.4
    data = {"Analyte": np.repeat(["A", "B"], 8), "Conc": x, "Area": area}
    line = "t.csv --y Area --x Conc --weights 1/x^2 --by Analyte --criteria chromatography"
    assert [g["acceptance"]["passed"] for g in fit(data, line)["groups"]] == [True, False]
    groups = fit(data, f"{line} --reject-failing --save p.slopewise")["groups"]
    assert [g["acceptance"]["rejected"] for g in groups] == [[], [13]]
    answer = make_report(analysis := saved(), "calibration").parts[1].listing
    assert sum(note.startswith(("A: Pass", "B: Pass")) for note in answer.notes) == 2
    table = analysis.table.delete_rows(np.array([1, 2, 3]))
    after = Analysis(analysis.document.with_table(table))
    assert [verdict(group).passed for group in after.each_group] == [False, True]
    assert verdict(after.of_group("A")).standards == 8


@pytest.mark.parametrize(
    ("model", "title"), [("--model 4pl --fix a=0 --share d", "Top"), ("--share slope", "S")]
)
def test_a_shared_parameter_reads_the_same_in_each_group(fit, model, title):
    data = enzyme((2, 35, 900))
    fit(data, f"t.csv --y v --x S --by lot {model} --save p.slopewise")
    analysis = saved()
    place = analysis.grouped.first.names(typeset=True).index(title)
    fits = analysis.grouped.fits.values()
    most = max(replace(own, most_digits=None).digits()[place] for own in fits)
    assert {own.digits()[place] for own in fits} == {most}
    assert comparison_sentence(analysis).startswith(f"Sharing {title} is")


def test_no_other_columns_are_offered_once_both_axes_are_given(fit):
    data = enzyme() | {"w": enzyme(seed=1)["v"]}
    fit(data, "t.csv --by lot --save p.slopewise")
    assert saved().document.toss_up
    fit(data, "t.csv --by lot --y w --x S --save p.slopewise")
    assert not saved().document.toss_up


def test_the_scale_of_the_doses_belongs_to_its_x(fit):
    data = enzyme((15,))
    data["L"] = np.log10(data["S"])
    logs = fit(data, "t.csv --y v --x L --model 4pl --doses log10 --save p.slopewise")
    assert fit(data, "p.slopewise --x S --save p.slopewise")["W"] == pytest.approx(logs["W"], 1e-4)
    assert fit(data, "p.slopewise --x L --doses log10")["W"] == pytest.approx(logs["W"])


def test_a_flat_group_is_refused_and_the_report_defines_what_is_derived(fit):
    data = enzyme()
    data["v"][-14:] = 5
    line = "t.csv --y v --x S --by lot --model 4pl --derive EC90=EC50*9^(1/b) --save p.slopewise"
    assert "no curve to fit" in fit(data, line)["groups"][2]["refusal"]
    assert "EC90 = EC50*9^(1/b)" in fit_method(saved().of_group("0"), reads_samples=False)
