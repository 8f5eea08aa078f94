"""Runs the Your line page, on which the student places a line and sees its loss."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject

from gui.controllers.pages.context import Context
from gui.controllers.plot.plot import Overlay
from gui.controllers.refresher import Refresher
from gui.views.pages.your_line import CROWD, MOST_SQUARES, YourLinePage, line_marks
from model.analysis.analysis import Analysis
from model.document.numbers import require_number
from model.document.spec import ModelSpec
from model.document.terms import Term
from model.refusal import Refusal
from model.support.arrays import Floats
from model.support.i18n import N_, _
from model.teaching import your_line
from model.teaching.descent import Status
from model.teaching.surface import LossSurface


def handles_of(analysis: Analysis, coefficients: Floats) -> Floats:
    """The two drag handles on the student's line, as a row of x and a row of y."""
    curve = analysis.profile.curve
    x = curve.low + (curve.high - curve.low) * np.array([0.12, 0.88])
    return np.array([x, your_line.curve_of(analysis, coefficients, x)])


def follow_handle(context: Context, number: int, y: float) -> None:
    """Move the student's line so that the handle with this index is at height `y`."""
    analysis, classroom = context.session.single, context.classroom
    handles = handles_of(analysis, classroom.descent(analysis).coefficients)
    handles[1, number] = y
    classroom.place_line(your_line.through(*handles))


class YourLineController(QObject):
    def __init__(self, context: Context) -> None:
        self.page = page = YourLinePage()
        super().__init__(page)
        self._session, self._classroom = context.session, context.classroom
        self._plot = context.plot
        refresher = Refresher(
            self._session, page.box, self._judge, self._display, clear=self._clear
        )
        self._classroom.changed.connect(refresher.refresh)
        page.reveal.clicked.connect(lambda on: self._classroom.set(reveal_best=on))
        page.absolute.clicked.connect(lambda on: self._classroom.set(show_absolute=on))
        page.squares.clicked.connect(lambda on: self._classroom.set(squares=on))
        page.reset.clicked.connect(lambda: self._classroom.set(descent=None, reveal_best=False))
        page.simplify.clicked.connect(self._simplify)
        for index, entry in enumerate(page.typed):
            entry.entered.connect(partial(self._type_coefficient, index))

    def _judge(self, analysis: Analysis) -> your_line.Judgement:
        your_line.require_plain_line(analysis)
        board, descent = self._classroom.board, self._classroom.descent(analysis)
        if descent.steps and descent.status(LossSurface(analysis.least_squares)) is Status.DIVERGED:
            self._classroom.place_line(descent.path[0])  # Its handles would be out of reach.
        coefficients = self._classroom.descent(analysis).coefficients
        return your_line.judge(analysis, coefficients, board.reveal_best, board.show_absolute)

    def _display(self, judgement: your_line.Judgement) -> None:
        analysis, board = self._session.single, self._classroom.board
        coefficients, notes = self._classroom.descent(analysis).coefficients, []
        if analysis.fit.n > MOST_SQUARES:
            text = _(
                "At most {squares} squares are drawn, and absolute errors use {rows:,} rows. The "
                "loss covers all {count:,}."
            )
            notes.append(
                text.format(squares=MOST_SQUARES, rows=len(judgement.x), count=analysis.fit.n)
            )
        texts = (
            your_line.coefficient_texts(analysis, coefficients),
            your_line.line_equation(analysis, coefficients),
        )
        self.page.display(*texts, judgement, board.reveal_best, board.show_absolute, notes)
        handles = handles_of(analysis, coefficients)
        squares = analysis.fit.n <= CROWD if board.squares is None else board.squares
        self.page.squares.setChecked(squares)
        marks = line_marks(coefficients, judgement, handles, board.show_absolute, squares)
        self._plot.set_overlay(
            Overlay(lambda _frame: marks, not board.reveal_best, handles.T.tolist(), bare=True)
        )

    def _clear(self) -> None:
        analysis = self._session.single
        self.page.simplify.setVisible(
            analysis.axes is not None and not your_line.is_plain_line(analysis)
        )
        self._plot.set_overlay()

    def _type_coefficient(self, index: int, text: str) -> None:
        coefficients = self._classroom.descent(self._session.single).coefficients.copy()
        try:
            coefficients[index] = require_number(text, ",")
        except Refusal as refusal:
            self._session.refused.emit(str(refusal))
        self._classroom.place_line(coefficients)

    def _simplify(self) -> None:
        x, y = map(Term.of, self._session.single.axes or ())
        self._session.apply(
            N_("Change model"), lambda document: document.with_spec(ModelSpec(y, (x,)))
        )
