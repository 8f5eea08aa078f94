"""Asks which report to write, then prepares, draws and writes it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from gui.controllers.files.exports import Exports
from gui.controllers.session import Session
from gui.controllers.tasks import Queue
from gui.views.report import dialogs, printing
from model.files.reports import FIT, make_report, report_obstacle, report_titles, usual_report
from model.jobs import JOBS_BY_PAGE
from model.refusal import Refusal
from model.report import Report
from model.support.i18n import N_, _


class Reports:
    def __init__(self, session: Session, window: QWidget, exports: Exports) -> None:
        self._session, self._window, self._exports = session, window, exports

    def export(self, suffix: str) -> None:
        if self._session.settle() and (job := self._choose()):
            self._export(job, suffix)

    def _obstacles(self, titles: Mapping[str, str]) -> dict[str, str]:
        """The reason for each report that cannot be written; empty while the fit is pending."""
        analysis, judged = self._session.analysis, () if self._session.pending else titles
        found = {name: text for name in judged if (text := report_obstacle(analysis, name))}
        if len(found) == len(titles):
            raise Refusal(found[FIT])
        return found

    def _choose(self) -> str | None:
        session, titles = self._session, report_titles(self._session.document)
        current, saved, obstacles = (
            session.current,
            session.document.report,
            self._obstacles(titles),
        )
        of_page = [job.name] if (job := JOBS_BY_PAGE.get(current.view.tab)) else []
        preferred = *of_page, usual_report(session.document), *titles
        first = next(name for name in preferred if name in titles and name not in obstacles)
        offered = replace(saved, job=first)
        chosen = dialogs.ask_for_report(self._window, offered, titles, obstacles)
        if chosen is None or session.current is not current:
            return None
        # A plain report of a fit leaves nothing to save.
        if not (first == FIT and chosen == offered):
            session.update(N_("Report"), report=chosen)
        return chosen.job

    def _export(self, job: str, suffix: str) -> None:
        if path := self._exports.destination(_("Report"), suffix):
            prepare = partial(make_report, self._session.analysis, job)
            draw = partial(self._draw, path, job)
            self._session.tasks.start(
                _("Preparing the report…"), prepare, draw, queue=Queue.EXPORTS
            )

    def _draw(self, path: Path, job: str, report: Report) -> None:
        remaining, pictures = printing.report_pictures(report), list[printing.Picture]()

        def draw_next(_nothing: None = None) -> None:
            if (picture := next(remaining, None)) is None:
                write = partial(printing.write_report, path, report, pictures)
                self._exports.write(path, write, partial(self._export, job, path.suffix))
            else:
                pictures.append(picture)
                title = _("Preparing the report…")
                self._session.tasks.start(title, lambda: None, draw_next, queue=Queue.EXPORTS)

        draw_next()
