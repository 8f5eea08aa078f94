"""Turns a lesson step's scene into a document, the teaching pages' state and the hidden parts."""

from dataclasses import replace

import msgspec
import numpy as np

from model.analysis.analysis import Analysis
from model.document import edits
from model.document.document import Document
from model.document.questions import Question
from model.document.recipe import Recipe
from model.document.terms import parse_term
from model.document.view import View
from model.files.examples import example
from model.jobs import with_job_of_page
from model.kinds.registry import with_model
from model.teaching.descent import Descent
from model.teaching.descent_method import Method
from model.teaching.game import ROUNDS, Game
from model.teaching.lessons.quantities import Situation
from model.teaching.lessons.schema import Scene
from model.teaching.made_data import made
from model.teaching.your_line import first_guess

TABS = (
    *("fit", "diagnostics", "calibration", "shelf_life"),
    *("work", "your_line", "descent", "train_test", "game", "space"),
    *("make_data", "sample_again", "resample", "guess_r"),
)
MODEL_BAR = frozenset(
    f"model.{name}" for name in ("kind", "y", "x", "degree", "intercept", "options")
)
_IN_PANEL = {
    *("tabs", "coefficients", "figures", "held", "questions"),
    *("instructions", "reveal", "absolute", "your_loss", "stages", "scikit_learn", "stable_rate"),
    *("split", "formula", "errors", "degree_curve", "best_degree"),
    *("game.rounds", "game.reveal"),
    *("sampling.picture", "sampling.points", "sampling.figures"),
}
PARTS = frozenset({"table", "panel", "toolbar", "equation", "changes"} | MODEL_BAR | _IN_PANEL)
"""The parts of the window that a step can name. It hides those that it does not show."""
MARKS = frozenset(
    {"residuals", "band", "crossings", "best_line", "absolute_line", "intervals", "deviations"}
)
"""The marks in the plots that a step can switch on."""


def _source(scene: Scene, seed: int) -> tuple[Document, Game | None]:
    if scene.screen:
        return scene.screen.project.document, None
    if scene.made:
        return made(Recipe(**msgspec.structs.asdict(scene.made), seed=seed)), None
    if not scene.game_round:
        data = scene.data or example(scene.example or "drug")
        return msgspec.structs.replace(data, x=scene.x or data.x).document(), None
    game = Game.of_round(ROUNDS[scene.game_round - 1], seed)
    document = game.draw(game.start(), scene.draws) if scene.draws else game.start()
    xs = tuple(parse_term(document.table, term) for term in scene.x or ())
    return document.with_spec(replace(document.spec, xs=xs or document.spec.xs)), game


def _adjusted(document: Document, scene: Scene) -> Document:
    texts = {name: str(value) for name, value in (scene.options or {}).items()}
    spec = with_model(document.spec, document.table, scene.model, texts)
    document = document.with_spec(
        spec if scene.degree is None else replace(spec, degree=scene.degree)
    )
    if scene.find is not None:
        questions = tuple(Question((y,), mean_response=True) for y in scene.find)
        document = replace(document, questions=questions)
    assert spec.y is not None
    for move in scene.moved or ():
        document = edits.move_point(document, move.row - 1, {spec.y.columns[0]: move.y})
    if scene.left_out:
        document = document.with_table(document.table.leave_out(np.unique(scene.left_out) - 1))
    return document


def staged(scene: Scene, seed: int) -> Situation:
    """The fit and the teaching pages' state that a scene starts with."""
    document, game = _source(scene, seed)
    document = document if scene.screen else _adjusted(document, scene)
    descent = Descent.starting_at(np.array(scene.line)) if scene.line else None
    method = Method(scene.rate or Method.rate, scaled=scene.scaled is not False)
    analysis = Analysis(document)
    if scene.steps_taken:
        guess = first_guess(analysis)
        if descent is None or len(descent.coefficients) != len(guess):
            descent = Descent.starting_at(guess)
        descent = descent.advanced(analysis, method, scene.steps_taken)
    return Situation(analysis, descent, method, game=game)


def hidden_parts(scene: Scene) -> frozenset[str]:
    """The parts that a scene hides. Showing a part also shows the panel or toolbar around it."""
    if scene.screen:
        return scene.screen.hidden
    shown = set(scene.show or ())
    if shown & MODEL_BAR:
        shown.add("toolbar")
    if shown & _IN_PANEL or scene.tab not in (None, "fit"):
        shown.add("panel")
    return PARTS - shown


def view_of(scene: Scene) -> View:
    if scene.screen:
        return scene.screen.project.view
    shown = scene.show or ()
    view = View(
        residuals="residuals" in shown, confidence_band="band" in shown, tab=scene.tab or "fit"
    )
    if not scene.axes:
        return view
    left, right, bottom, top = scene.axes
    return replace(view, x_range=(left, right), y_range=(bottom, top))


def on_show(document: Document, scene: Scene) -> Document:
    """The document to open for a scene, with the job of its page started.

    Its inverse questions (x from y) reveal answers, so they stay only if the scene shows them.
    """
    asks = not {"crossings", "questions"}.isdisjoint(scene.show or ())
    document = with_job_of_page(document, scene.tab)
    return document if asks else replace(document, questions=())
