"""The Train and test page: applies the split, and shows the training and test errors."""

from dataclasses import replace

from PySide6.QtCore import QObject, QPointF

from gui.controllers.pages.context import Context
from gui.controllers.plot.plot import Overlay
from gui.controllers.refresher import Refresher, needs_every_row
from gui.views.pages.train_test import TrainTestPage, decision_marks, mistake_marks
from gui.views.plot.marks import Dots, Frame, Mark
from gui.views.widgets.page import Placement
from model.analysis.analysis import Analysis
from model.analysis.holdout import DegreeCurve, Loss, degree_curve, usual_loss
from model.document.document import Split
from model.document.terms import MOST_DEGREE
from model.presentation.fit import subset_notes
from model.presentation.holdout import errors_listing
from model.presentation.listing import Listing
from model.presentation.plotting.points import PointKind
from model.support.budget import Cost, misses_frame
from model.support.i18n import N_, _
from model.teaching.mistakes import Highlights, highlights

FEWEST_ROWS = 10
"""The fewest training rows for the curve of error against degree. With fewer, chance decides."""


def _curve_is_slow(analysis: Analysis) -> bool:
    cells = len(analysis.table) * len(analysis.document.spec.xs) ** 2
    cost = cells * Cost.DEGREE_CURVE_CELL
    return analysis.kind.takes_terms and (misses_frame(cost) or not analysis.is_linear)


class TrainTestController(QObject):
    def __init__(self, context: Context) -> None:
        self.page = page = TrainTestPage()
        super().__init__(page)
        session, classroom = context.session, context.classroom
        self._session, self._classroom, self._plot = session, classroom, context.plot
        self._too_few = False
        for refresher in (
            Refresher(session, page.errors_box, self._errors, page.errors.display, needs_every_row),
            Refresher(
                session,
                page.marks_box,
                self._marked,
                self._mark,
                needs_every_row,
                self._plot.set_overlay,
            ),
            Refresher(session, page.curve_box, self._curve, self._display_curve, _curve_is_slow),
        ):
            classroom.changed.connect(refresher.refresh)
        session.committed.connect(self._show_setup)
        classroom.changed.connect(self._show_setup)
        for signal in page.split.clicked, page.percent.valueChanged, page.seed.valueChanged:
            signal.connect(self._set_split)
        page.loss.chosen.connect(lambda loss: classroom.set(loss=loss))
        page.folds.valueChanged.connect(lambda folds: classroom.set(folds=folds))
        page.example.clicked.connect(lambda: classroom.lend_example("overfitting"))
        page.chart.pressed.connect(self._set_degree)
        self._show_setup()

    def _show_setup(self) -> None:
        analysis, folds = self._session.single, self._classroom.board.folds
        self.page.display_setup(self._session.document.split, self._loss(analysis), folds)
        self.page.loss.setEnabled(analysis.kind.family.has_noise)
        self._place_curve()

    def _place_curve(self) -> None:
        wanted = not (self._too_few or "degree_curve" in self._classroom.board.hidden)
        self.page.place_picture(Placement.BESIDE if wanted else None)

    def _loss(self, analysis: Analysis) -> Loss:
        return usual_loss(analysis, self._classroom.board.loss)

    def _errors(self, analysis: Analysis) -> Listing:
        listing = errors_listing(analysis, self._loss(analysis))
        if "split" not in self._classroom.board.hidden:
            return listing
        # The interval is about the size of the test set, which such a step leaves aside.
        return replace(listing, header=listing.header[:3], rows=[row[:3] for row in listing.rows])

    def _curve(self, analysis: Analysis) -> DegreeCurve:
        return degree_curve(analysis, self._loss(analysis), self._classroom.board.folds)

    def _marked(self, analysis: Analysis) -> Highlights | None:
        return highlights(analysis, as_rule=self._loss(analysis) is Loss.ZERO_ONE)

    def _mark(self, found: Highlights | None) -> None:
        if found is None:
            self._plot.set_overlay()
            return
        analysis, cloud = self._session.single, self._plot.plot.cloud

        def marks(frame: Frame) -> list[Mark]:
            """The threshold, the mistakes, and the test points again, lest others cover them."""
            on_top: list[Mark] = [
                Dots(*places, cloud.symbol(kind, frame.theme))
                for kind, places in found.test.items()
            ]
            if found.threshold is None:
                return on_top
            rule = decision_marks(analysis.profile, found.threshold, frame)
            size = cloud.symbol(PointKind.TEST, frame.theme).size
            return [*rule, *on_top, *mistake_marks(*found.mistakes, size)]

        as_rule = found.threshold is not None or analysis.reader.classes is not None
        self._plot.set_overlay(Overlay(marks, hides_residuals=as_rule, bare=as_rule))

    def _display_curve(self, curve: DegreeCurve) -> None:
        analysis, notes = self._session.single, []
        self._too_few = analysis.fit.n < FEWEST_ROWS and self._classroom.board.play is None
        self.page.example.setVisible(self._too_few)
        self._place_curve()
        if self._too_few:
            text = _("Choosing a degree takes {fewest} training rows, and this fit has {count}.")
            notes.append(text.format(count=analysis.fit.n, fewest=FEWEST_ROWS))
        elif curve.best_degree and "best_degree" not in self._classroom.board.hidden:
            text = _("Cross-validation on the training rows is lowest at degree {degree}.")
            notes.append(text.format(degree=curve.best_degree))
        notes += subset_notes(curve.rows, analysis.fit.n + analysis.fit.extent.test_rows)
        self.page.display_curve(curve, self._loss(analysis), analysis.document.spec.degree, notes)

    def _set_split(self) -> None:
        page, rows = self.page, len(self._session.document.table)
        split = (
            Split(page.percent.value() / 100, page.seed.value()) if page.split.isChecked() else None
        )
        self._session.apply(
            N_("Change test set"), lambda document: document.with_split(split), rows
        )

    def _set_degree(self, point: QPointF) -> None:
        degree = min(max(round(self.page.chart.frame().data_at(point)[0]), 1), MOST_DEGREE)
        self._session.apply(
            N_("Change model"), lambda d: d.with_spec(replace(d.spec, degree=degree))
        )
