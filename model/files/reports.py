"""Lists a document's reports and makes them. A report's name is `FIT` or the name of a job."""

from collections.abc import Sequence
from functools import partial

from model.analysis.analysis import Analysis
from model.document.document import Document
from model.document.open_questions import open_questions
from model.jobs import JOBS, job_listings, started_jobs
from model.presentation.listing import Listing
from model.report import Report
from model.report.fit import fit_content
from model.report.parts import unanswered
from model.support.i18n import N_, _

FIT = "fit"
_FIT_TITLE = N_("Regression report")


def report_titles(document: Document) -> dict[str, str]:
    """The translated titles of the fit's report and of each started job's, by name."""
    return {FIT: _(_FIT_TITLE)} | {job.name: _(job.report_title) for job in started_jobs(document)}


def usual_report(document: Document) -> str:
    """The name of the default report: the last chosen, else a set-up job's, else the fit's."""
    if document.report.job and document.report.job in report_titles(document):
        return document.report.job
    return next((j.name for j in started_jobs(document) if j.report().is_set_up(document)), FIT)


def report_obstacle(analysis: Analysis, name: str) -> str | None:
    """Why this report cannot be written, if that is known before trying."""
    if name == FIT:
        return analysis.problem or unanswered(open_questions(analysis.document))
    return JOBS[name].report().obstacle(analysis)


def make_report(
    analysis: Analysis, name: str = FIT, predictions: Sequence[Listing] | None = None
) -> Report:
    """The report of this name. `predictions` replace the one that the document asks for."""
    if name == FIT:
        content = partial(fit_content, predictions=predictions, job_listings=job_listings)
        return Report.of(analysis, _(_FIT_TITLE), content)
    job = JOBS[name]
    content = partial(job.report().content, predictions=predictions)
    return Report.of(analysis, _(job.report_title), content)
