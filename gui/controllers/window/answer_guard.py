"""Keeps the menus from giving away the answers of a lesson or of homework."""

from PySide6.QtGui import QAction

from gui.controllers.classroom import Classroom
from model.teaching.homework.hiding import WITHHELD

REVEALING_ACTIONS = (
    "copy_results",
    "report.",
    "table.",
    "script",
    "predict_file",
    "fitted_",
    "set_homework",
)
"""The prefixes of the names of actions that would reveal a figure that a lesson hides."""


def guard_answers(classroom: Classroom, actions: dict[str, QAction]) -> None:
    """Disable the actions that would reveal a hidden answer, and enable them again afterwards."""
    play, hidden = classroom.board.play, classroom.board.hidden
    step = play.step if play and not play.solved else None
    asks = bool(hidden) and step is not None and step.wants_number
    withheld = WITHHELD in hidden
    for name, action in actions.items():
        if name.startswith("page."):
            action.setEnabled(not withheld and (step is None or "tabs" not in hidden))
        elif name.startswith(REVEALING_ACTIONS):
            action.setEnabled(not (asks or withheld))
        elif name == "pairs" and withheld:  # It shows each pair's r.
            action.setEnabled(False)
        elif name in ("add_step", "edit_lesson"):  # The lesson editor shows the equation.
            action.setEnabled(not withheld)
