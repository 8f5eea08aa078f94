"""Studies laid out side by side, under a title block, or with one start for all conditions."""

import json

import numpy as np
import pytest

from model import cli

MONTHS_A, ASSAYS_A = (0, 3, 6, 9, 12), (100.0, 99.5, 99.1, 98.4, 98.0)
MONTHS_B, ASSAYS_B = (0, 1, 2, 4, 7), (100.2, 99.6, 99.0, 98.1, 96.3)
A, B = [*zip(MONTHS_A, ASSAYS_A, strict=True)], [*zip(MONTHS_B, ASSAYS_B, strict=True)]
SIDE_BY_SIDE = [(*a, *b) for a, b in zip(A, B, strict=True)]


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(header, rows, *options, command="shelf-life", project=None):
        lines = [header, *(",".join(map(str, row)) for row in rows)]
        (tmp_path / "t.csv").write_text("\n".join(lines) + "\n", "utf-8")
        limit = () if command == "fit" else ("--lower", "95")
        source = (project, "--data", "t.csv") if project else ("t.csv",)
        code = cli.run([command, *source, "--json", *limit, *options], None)
        out, errors = capsys.readouterr()
        return errors if code else json.loads(out)

    return run


def life(result):
    return pytest.approx(result["shelf_life"])


@pytest.mark.parametrize(
    ("header", "stacked"),
    [
        ("Batch A,,Batch B,\nMonth,Assay,Month,Assay", ["Batch A Assay", "Batch B Assay"]),
        ("Month,Lot 1,Month,Lot 2", ["Lot 1", "Lot 2"]),
        ("Months,Lot 1,Time (months),Lot 2", ["Lot 1", "Lot 2"]),
    ],
)
def test_stacked_batches_keep_their_own_times(run, header, stacked):
    tidy = run("Batch,Month,Assay", [("A", *a) for a in A] + [("B", *b) for b in B])
    found = run(header, SIDE_BY_SIDE, "--stack", *stacked, "--save", "p.slopewise")
    assert found["shelf_life"] == life(tidy)
    assert run(header, SIDE_BY_SIDE, project="p.slopewise")["shelf_life"] == life(tidy)
    assert run(header, SIDE_BY_SIDE, "--y", stacked[1])["shelf_life"] == life(run("Month,y", B))


def test_stacked_batches_keep_their_own_dates(run):
    def dated(start, rows):
        return [(np.datetime64(start) + 30 * month, y) for month, y in rows]

    a, b = dated("2024-01-15", A), dated("2024-06-20", B)
    tidy = run("Batch,Date,Assay", [("A", *row) for row in a] + [("B", *row) for row in b])
    rows = [(*one, *other) for one, other in zip(a, b, strict=True)]
    found = run("Date,Lot 1,Date,Lot 2", rows, "--stack", "Lot 1", "Lot 2")
    assert found["shelf_life"] == life(tidy)


def test_own_times_in_different_units_are_not_stacked(run):
    refusal = run("Months,Lot 1,Weeks,Lot 2", SIDE_BY_SIDE, "--stack", "Lot 1", "Lot 2")
    assert "different units" in refusal


def test_stacked_runs_keep_their_own_concentrations(run):
    header, stack = "Conc 1,Area 1,Conc 2,Area 2", ("--stack", "Area 1", "Area 2")
    line = np.polyfit(MONTHS_A + MONTHS_B, ASSAYS_A + ASSAYS_B, 1)[::-1]
    assert run(header, SIDE_BY_SIDE, *stack, command="fit")["W"] == pytest.approx(line)


def test_columns_that_are_not_stacked_stay_as_they_are(run):
    rows = [(m, 1, y, 2 + m, y) for m, y in A]
    options = "--stack", "Lot 2", "Lot 4", "--y", "Lot 3", "--x", "Month"
    found = run("Month,Lot 1,Lot 2,Lot 3,Lot 4", rows, *options, command="fit")
    assert found["W"] == pytest.approx([2, 1])


def test_two_predictors_before_two_replicates_stay_two(run):
    rows = [(a, b, a + 2 * b, a + 2 * b) for a in (-1, 0, 1) for b in (-1, 1)]
    found = run("x1,x2,y1,y2", rows, "--stack", "y1", "y2", "--x", "x1", "x2", command="fit")
    assert found["W"] == pytest.approx([0, 1, 2], abs=1e-9)


@pytest.mark.parametrize("limits", ["95.0-105.0", "NLT 95", "95 – 105 %"])
def test_a_row_of_limits_is_no_result(run, limits):
    found = run("Month,Assay", [("Specification", limits), *A])
    assert found["shelf_life"] == life(run("Month,Assay", A))


@pytest.mark.parametrize("form", ["{} ± 0.3", "{}±0.3", "{} +/- 0.3 (n=3)", "{}% ± 0.3%"])
def test_a_mean_with_its_spread_is_its_mean(run, form):
    plain = life(run("Month,Assay", A))
    assert run("Month,Assay", [(m, form.format(y)) for m, y in A])["shelf_life"] == plain
    assert run("Month,Assay", [*A[:-1], (12, form.format(98.0))])["shelf_life"] == plain


@pytest.mark.parametrize(
    ("title", "celsius"),
    [
        ("Storage:,40 °C ± 2 °C / 75 % RH", 40),
        ("Stability of tablets at 30°C/65%RH", 30),
        ("Điều kiện bảo quản: 2-8 °C", 5),
        ("Column temperature:,30 °C", None),
        ("Storage: 25 °C and 40 °C", None),
        ("Accelerated stability study\nCondition:,40°C/75%RH", 40),
    ],
)
def test_the_title_block_gives_the_condition(run, title, celsius):
    assert run(f"{title}\n\nMonth,Assay", A)["celsius"] == celsius


def test_new_data_bring_their_own_condition(run):
    run("Storage: 25 °C\n\nMonth,Assay", A, "--save", "p.slopewise")
    assert run("Storage: 40 °C\n\nMonth,Assay", B, project="p.slopewise")["celsius"] == 40
    assert run("Month,Assay", B, project="p.slopewise")["celsius"] is None


def test_a_start_under_one_condition_serves_the_batch_at_the_other(run):
    cool = [(batch, "25C", *row) for batch, rows in (("A", A), ("B", B)) for row in rows]
    hot = [(batch, "40C", m, round(y - 0.4 * m, 1)) for batch, _c, m, y in cool]
    header, at_40 = "Batch,Condition,Month,Assay", ("--where", "Condition=40C")
    whole = run(header, cool + hot, *at_40)
    for kept in hot[1:], [row for row in hot if row[2]]:
        found = run(header, cool + kept, *at_40)
        assert found["shelf_life"] == life(whole)
        assert "another condition" in json.dumps(found)
    assert "another condition" not in json.dumps(whole)


def test_a_second_header_row_of_conditions_and_one_start_for_both(run):
    header = "Month,Batch A,Batch A,Batch B,Batch B\n,25°C,40°C,25°C,40°C"
    hot = [(m, round(y - 0.4 * m, 1)) for m, y in A]
    rows = [
        (m, y, h if m else "", y + 1, h + 1 if m else "")
        for (m, y), (_m, h) in zip(A, hot, strict=True)
    ]
    names = [f"Batch {batch} {celsius}°C" for batch in "AB" for celsius in (25, 40)]
    found = run(header, rows, "--stack", *names, "--each-condition")["conditions"]
    tidy = run("Batch,Month,y", [("A", *row) for row in hot] + [("B", m, y + 1) for m, y in hot])
    assert [at["celsius"] for at in found] == [25, 40]
    assert found[1]["shelf_life"] == life(tidy)


def test_a_lot_keeps_its_leading_zero(run):
    found = run("Lot,Month,Assay", [("010123", *a) for a in A] + [("110223", *b) for b in B])
    assert '"010123"' in json.dumps(found)
    assert '"110223"' in json.dumps(found)
