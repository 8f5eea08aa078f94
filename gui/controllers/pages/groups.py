"""Shows a fit for each group on the Fit page: the tables of groups, and a small plot for each."""

from pathlib import Path

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication

from gui.controllers.pages.context import Context
from gui.controllers.refresher import Refresher
from gui.controllers.session import Session
from gui.support.clipboard import spreadsheet_mime_data
from gui.views.pages.fit import FitPage
from gui.views.pages.groups import GroupResults, GroupsPart
from gui.views.plot.panels import Panels
from gui.views.widgets.group_table import GroupTable
from gui.views.widgets.page import LiveBox, Placement
from model.analysis.analysis import Analysis
from model.analysis.group_comparison import compared_figure
from model.document.shaping import quoted
from model.kinds.penalty_options import PENALTIES
from model.presentation.answers import (
    asked_points,
    inverse_answer,
    level_text,
    prediction_row,
    readings_text,
    response_column,
)
from model.presentation.groups import comparison_sentence, groups_table, problem_of
from model.presentation.listing import Listing, Row, TextCell
from model.presentation.plotting.picking import (
    MOST_OVERLAID,
    group_names,
    shown_group,
    shows_panels,
)
from model.refusal import Refusal
from model.support.atomic import write_bytes
from model.support.i18n import _
from model.support.progress import checkpoint

MOST_SIDE_BY_SIDE = 4
"""The most parameters that are offered together in one table."""
MOST_PROBLEMS = 5
_Remarks = dict[str, list[str]]
"""The names of the groups that each remark applies to."""


def are_many(analysis: Analysis) -> bool:
    """Whether there are too many groups or rows for every group's results to follow a drag."""
    return analysis.is_grouped and (analysis.is_large or len(group_names(analysis)) > MOST_OVERLAID)


def follow_pick(session: Session, table: GroupTable) -> None:
    """Make a click on the table's row pick that group, and highlight the picked group's row."""
    table.group_chosen.connect(session.pick)
    session.picked.connect(table.mark)
    table.mark(session.current.view.group)


def _parts(analysis: Analysis, header: Row) -> dict[str, list[int]]:
    """The sets of columns that the page offers, by title.

    Each estimate comes with its interval, the compared estimate first. A few parameters also come
    together, without intervals.
    """
    interval = _("{level} interval").format(level=level_text(analysis.document.level))
    values = [at for at in range(2, len(header)) if header[at] not in (interval, _("Remark"))]
    parts = {
        header[at]: [0, 1, at, at + 1] if header[at + 1 : at + 2] == (interval,) else [0, 1, at]
        for at in values
    }
    first = analysis.of_group(next(iter(analysis.grouped.fits)))
    if len(own := values[: len(first.fit.coefficients)]) <= MOST_SIDE_BY_SIDE:
        parts = {_("All parameters"): [0, *own], **parts}
    if (compared := compared_figure(first)) and compared.label in parts:
        parts = {compared.label: parts[compared.label], **parts}
    return parts


def _results(analysis: Analysis) -> GroupResults:
    if not analysis.is_grouped:
        raise Refusal("")
    (table, numbers_of), groups, numbers = groups_table(analysis), analysis.each_group, []
    for index in range(len(groups)):
        checkpoint(index / len(groups))
        table.rows[index]  # Works the row out here, which may be on a worker.
        numbers.append(numbers_of(index))
    problems = [f"{group.name}: {text}" for group in groups if (text := problem_of(group))]
    if len(problems) > MOST_PROBLEMS:
        problems[MOST_PROBLEMS:] = [_("Pick another empty row to see why it has no fit.")]
    parts = _parts(analysis, table.header)
    return GroupResults(table, numbers, parts, comparison_sentence(analysis), tuple(problems))


def _notes(remarks: _Remarks) -> tuple[str, ...]:
    return tuple(
        f"{quoted([*dict.fromkeys(names)])}: {text}" for text, names in remarks.items() if text
    )


def _answers(analysis: Analysis) -> tuple[Listing, Listing]:
    """Two tables by group: x from y for each inverse question, and y for the asked x."""
    if not analysis.is_grouped or analysis.profile.column is None:
        raise Refusal("")
    inverse: list[Row] = []
    forward: list[Row] = []
    remarks: tuple[_Remarks, _Remarks] = {}, {}
    for group in analysis.each_group:
        if not problem_of(group):
            name, profile = TextCell.verbatim(group.name), group.profile
            for question in analysis.document.questions:
                answer = inverse_answer(profile, question)
                inverse.append((name, readings_text(question), answer.value, answer.interval))
                remarks[0].setdefault(answer.remark, []).append(name)
            for point in asked_points(group):
                value, confidence, _prediction, remark = prediction_row(profile, point)
                forward.append((name, value, confidence))
                remarks[1].setdefault(remark, []).append(name)
    by, x = (analysis.table.column(k).name for k in (analysis.grouped.by, analysis.profile.column))
    y, title = response_column(analysis.profile).name, _("{unknown} for each group")
    interval = _("{level} interval").format(level=level_text(analysis.document.level))
    return (
        Listing(title.format(unknown=x), (by, "y", "x", interval), inverse, _notes(remarks[0])),
        Listing(title.format(unknown=y), (by, "ŷ", interval), forward, _notes(remarks[1])),
    )


def _export(path: Path, analysis: Analysis) -> None:
    write_bytes(path, groups_table(analysis).listing.for_spreadsheet(",").encode("utf-8-sig"))


class GroupsController(QObject):
    def __init__(self, context: Context, page: FitPage) -> None:
        super().__init__(page)
        self._session, self._plot, self._page = context.session, context.plot, page
        session = context.session
        self.part, self.answers, self.panels = GroupsPart(), (GroupTable(), GroupTable()), Panels()
        self.panels.setParent(page)
        self.panels.hide()
        answers_box, self._panels_box = LiveBox(*self.answers), LiveBox()
        page.surround_results(self.part, answers_box, self._panels_box)
        Refresher(session, self.part, _results, self.part.display, are_many, whole=True).refresh()
        Refresher(
            session, answers_box, _answers, self._show_answers, are_many, whole=True
        ).refresh()
        for table in self.part.table, *self.answers:
            follow_pick(session, table)
        self.part.copy.clicked.connect(self._copy)
        self.part.export.clicked.connect(
            lambda: context.exports.export(_("Table"), ".csv", _("groups"), _export)
        )
        self.part.panels.clicked.connect(lambda wanted: session.set_view(panels=wanted))
        self.panels.group_chosen.connect(session.pick)
        self.panels.group_opened.connect(self._open)
        for signal in context.plot.shown, session.view_changed, session.picked:
            signal.connect(self._draw_panels)
        self._page.classifier.roc.toggled.connect(self._draw_panels)
        page.installEventFilter(self)
        self._draw_panels()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._draw_panels()
        return False

    def _show_answers(self, listings: tuple[Listing, Listing]) -> None:
        for view, listing in zip(self.answers, listings, strict=True):
            view.show_groups(listing)

    def _copy(self) -> None:
        if results := self.part.results:
            text = results.table.for_spreadsheet()
            QApplication.clipboard().setMimeData(spreadsheet_mime_data(text))

    def _open(self, name: str) -> None:
        self._session.pick(name)
        self._session.set_view(panels=False)

    def _draw_panels(self) -> None:
        session, points = self._session, self._plot.points
        if session.pending or self._plot.plot.stale or not self._page.isVisible():
            return
        analysis, view = session.analysis, session.current.view
        # The centre has room for one picture, which these kinds need for their own.
        compares = bool(group_names(analysis)) and analysis.grouped.first.compares_methods
        has_roc = analysis.kind.takes_labels and self._page.classifier.roc.isChecked()
        possible = not (compares or has_roc or analysis.kind.name in PENALTIES)
        wanted = possible and shows_panels(analysis, view)
        self.part.panels.setEnabled(possible)
        self.part.panels.setChecked(wanted)
        if wanted and points and (group := shown_group(analysis, view)):
            self._page.set_picture(self.panels, Placement.INSTEAD, self._panels_box)
            self._panels_box.show_problem(None)
            self.panels.display(analysis, points, view, group.name)
        else:
            self._panels_box.show_problem("")
