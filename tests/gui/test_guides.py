"""The guides' worked examples: each label and number must be in the guide and in the window."""

from functools import partial

import pytest

import resources
from gui.support import preferences
from gui.views.homework.editor import Editor
from gui.views.window import dialogs
from tests.gui.reader import Reader

EXAMPLES = "File ▸ Examples ▸ "
OTHER_KINDS = EXAMPLES + "Other kinds of model ▸ "
FOUR_PL = "Four-parameter logistic (4PL)"


@pytest.fixture
def user(app):
    return partial(Reader, app, "user-guide.md")


@pytest.fixture
def analyst(app):
    return partial(Reader, app, "lab-guide.md")


@pytest.fixture
def teacher(app):
    return partial(Reader, app, "teachers-guide.md")


def pick_file(monkeypatch, path):
    monkeypatch.setattr(dialogs, "choose_file", lambda *_arguments: path)


def set_degree(app, degree):
    app.enter(app.panes.model_bar.degree, str(degree))


def test_the_drug(user):
    reader = user("Find when the drug falls to 80 %")
    reader.menu(EXAMPLES + "Drug potency")
    reader.sees("Potency = 106.2 − 11.4·Years", "0.9845", "2.298", "1.883", "2.634")
    reader.choose("reading")
    reader.type("2", into="x")
    reader.sees("1.422", "3.096", "83.4")
    reader = user("Judge how precise the line is")
    reader.press("Details")
    reader.sees("−11.4", "0.8246", "−0.9922", "2.608", "4.08", "6.8")


def test_an_outlier(app, user):
    reader = user("See how one point affects the fit")
    reader.menu(EXAMPLES + "Anscombe’s quartet III")
    reader.sees("0.49973", "3 lies far from the others")
    app.click(app.plot.viewport(), app.point(2))
    reader.menu("Data ▸ Leave out rows")
    reader.sees("0.3453896")


def test_a_half_life(app, user):
    reader = user("Fit a curve and find a half-life")
    reader.menu(OTHER_KINDS + "A drug that decays to a plateau")
    reader.sees("3.588", "3.234", "4.001")
    reader.press("Fix or derive…")
    reader.choose("Fixed")
    app.write("100\n")
    reader.press("Derive a quantity…")
    app.write("Drop = start - plateau\n")
    reader.sees("3.763", "Drop = start - plateau", "38.26")


def test_several_predictors(app, user):
    reader = user("Fit several predictors")
    reader.menu(EXAMPLES + "Job satisfaction: salary, overtime, team events")
    reader.sees("0.9909", "Other predictors")
    app.tick(app.panes.model_bar.x_button, "Team events")
    reader.sees("0.9166")


def test_error_bars(user):
    reader = user("Weight the points by their error bars")
    reader.open("spring.csv")
    reader.sees("3.88")
    reader.press("Use them as known errors")
    reader.sees("3.9801", "0.1138", "4.296", "0.367")


def test_an_ld50(user):
    reader = user("Find an LD50, or separate two classes")
    reader.menu(OTHER_KINDS + "Dose and mortality (LD50)")
    reader.type("90%", into="0.5")
    reader.sees("4.425", "3.949", "4.905", "6.726")


def test_two_methods(user):
    reader = user("Compare two measuring methods")
    reader.menu(OTHER_KINDS + "Comparing two methods")
    reader.sees("1.1006", "does not differ significantly from 1", "0.9278", "−1.918", "3.773")


def test_two_models(user):
    reader = user("Check a fit against another model")
    reader.menu(EXAMPLES + "Anscombe’s quartet II")
    reader.sees("The residuals bend")
    reader.press("Pin this fit")
    reader.press("Use degree 2")
    reader.sees("43.1", "−98.3")


def test_three_curves(user):
    reader = user("Compare three dose–response curves")
    reader.open("dose-response.csv")
    user("Open a file").sees("48 rows · 3 columns · separated by commas")
    reader.press("A fit for each")
    reader.model(FOUR_PL)
    reader.sees("12.71", "59.06", "390", "groups differ")
    reader.choose("EC50 ratio to A")
    reader.sees("4.646", "3.348", "6.445")
    reader.press("Fix or share…")
    reader.choose("Shared", place=3)
    reader.sees("is justified", "p = 0.564")


def test_replicates(analyst):
    reader = analyst("Stack replicates that stand side by side")
    reader.open("replicates.csv")
    reader.press("Stack them")
    reader.sees("15", "199.817")


def test_a_run_its_unknowns_and_the_next_run(app, analyst, monkeypatch):
    reader = analyst("Decide whether a run passes")
    reader.open("calibration-run.csv")
    reader.tab("Calibration")
    reader.tab("Weighting")
    reader.sees("160.8 %", "43.8 %")
    reader.press("1/x²")
    reader.choose("ICH M10, chromatography")
    reader.tab("Standards")
    reader.sees("Fail", "121.9 %")
    reader.press("Reject and refit")
    reader.sees("Pass", "7 of 8 standards", "6 of 6")

    reader = analyst("Read the concentrations of your samples")
    reader.tab("Unknowns")
    reader.sees("12.07", "640.9", "< 1")

    grid = app.page.samples.grid
    grid.setFocus()
    grid.setCurrentIndex(grid.model().index(3, 0))
    app.write("P-06\t1\t45000\n")
    analyst("Add samples that are not in the table").sees("P-06", "29.53")

    reader = analyst("Repeat the analysis on a new run")
    pick_file(monkeypatch, reader.table("calibration-next-run.csv"))
    reader.menu("File ▸ Replace data…")
    reader.sees("8 of 8 standards", "25.6")


def test_a_plate(analyst, monkeypatch):
    reader = analyst("Read an ELISA plate")
    reader.open("plate.csv")
    pick_file(monkeypatch, reader.table("plate-map.csv"))
    reader.press("Add plate map…")
    reader.press("Use the 4PL")
    reader.choose("ICH M10, ligand binding")
    reader.sees("Pass", "14 of 14 standards", "309", "140.8")


def test_a_shelf_life(analyst):
    reader = analyst("Find a shelf life")
    reader.menu(EXAMPLES + "Shelf life of three batches")
    reader.sees("Can the batches be pooled?", "0.0542", "Shelf life: 21.97 months", "23.47")


def test_the_shuttle(app, teacher):
    reader = teacher("Ask whether a slope could be chance")
    reader.menu(EXAMPLES + "The space shuttle’s O-rings")
    reader.menu("Learn ▸ Is the slope real?")
    reader.press("Shuffle 1000")
    reader.sees("−0.09786", "0.00104")
    app.click(app.plot.viewport(), app.point(0))
    app.keys("Ctrl+L")
    reader.sees("−0.03574", "0.0216")


def test_many_samples(teacher):
    reader = teacher("Show what a 95 % interval means")
    reader.menu("Learn ▸ Make data")
    for label in "Many samples", "Draw 100":
        reader.press(label)
    reader.sees("1 + 2·x")
    reader.choose("Bias and variance")
    reader.press("Back to my work")


def test_overfitting(app, teacher):
    reader = teacher("Show overfitting")
    reader.menu(EXAMPLES + "Overfitting")
    for degree, *errors in (1, "1.136", "1.659"), (3, "0.1318", "0.4026"), (9, "0.07751", "5.967"):
        set_degree(app, degree)
        reader.sees(*errors)


def test_the_first_lesson(teacher):
    reader = teacher("Give a built-in lesson")
    reader.menu("Learn ▸ Lessons ▸ 1. Your first line")
    reader.type("-45.6", into="Your answer")
    reader.sees("That is the change from year 1 to year 5.")
    reader.type("-11.4", into="Your answer")
    reader.press("Continue")


def test_setting_homework(app, answers, tmp_path):
    reader = Reader(app, "homework.md", "Set homework for a class")
    reader.menu(EXAMPLES + "Galton’s fathers and sons")
    reader.menu("Learn ▸ For teachers ▸ Set homework…")
    app.window.view.findChild(Editor).title.setText("Week 3")
    app.tick(reader.button("Add a question"), "A figure of the fit")
    reader.choose("the slope")
    reader.sees("0.447748", "233", "of the 465 rows")
    Reader(app, "homework.md", "Make answers hard to copy").sees("0.5 %")
    answers.destination = tmp_path / "Week 3.slopewise-teacher"
    reader.press("Save both copies…")
    assert "Week 3 (for students).slopewise-homework" in app.notice


def test_the_guides_tables_open_from_a_copy_outside_the_installation(app, monkeypatch):
    monkeypatch.setattr(dialogs, "choose_file", lambda _window, folder, *_: folder / "spring.csv")
    menu = app.panes.menus.menus["examples"]
    menu.aboutToShow.emit()
    menu.actions()[-1].trigger()
    app.settle()
    opened = app.session.current.table_path
    assert opened.is_relative_to(preferences.home())
    assert opened.read_bytes() == (resources.DOCS / "data" / "spring.csv").read_bytes()
