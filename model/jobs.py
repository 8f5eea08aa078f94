"""The registry of the lab's jobs, which are calibration and shelf life.

A job is started while the document holds its settings. Its report and options are imported on first
use, by statements that PyInstaller can follow.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

from model.calibration import settings as calibration
from model.document.document import Document
from model.document.job_settings import JobSettings
from model.stability import settings as stability
from model.support.i18n import N_
from model.table import Table

if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from model.analysis.analysis import Analysis
    from model.presentation.listing import Listing
    from model.report.parts import Content


class JobReport(Protocol):
    """A module that writes a job's report."""

    def is_set_up(self, document: Document) -> bool:
        """Whether the job is set up far enough for its report to be the default report."""

    def obstacle(self, analysis: Analysis) -> str | None:
        """Why the report cannot be written, or None if a quick check finds no reason."""

    def content(self, analysis: Analysis, predictions: Sequence[Listing] | None) -> Content: ...


class FitOptions(Protocol):
    """A module that adds a job's options and results to the `fit` command."""

    def add_options(self, fit: ArgumentParser) -> None: ...

    def is_asked_for(self, options: Namespace) -> bool:
        """Whether the command line uses this job's options."""

    def requested(
        self, document: Document, options: Namespace, sample_weight: float | None
    ) -> tuple[Document, Sequence[str]]:
        """The document with the job's options applied, and notes for the user."""

    def json_results(self, analysis: Analysis, options: Namespace) -> dict[str, Any]:
        """The keys to add to the fit's JSON, or to replace in it."""

    def text_results(self, analysis: Analysis, options: Namespace) -> list[Listing]: ...


class JobCommand(Protocol):
    """A module that gives a job a command of its own."""

    NAME: str
    SUMMARY: str

    def add_options(self, command: ArgumentParser) -> None: ...

    def requested(self, document: Document, options: Namespace) -> Document:
        """The document with the command's options applied."""

    def answer(self, document: Document, options: Namespace) -> tuple[str, list[str]]:
        """The text for standard output, and notes for the user."""


@dataclass(frozen=True)
class Job:
    settings: type[JobSettings]
    title: str
    """The job's name in tabs and menus. Like `report_title`, it is not yet translated."""
    report_title: str
    page: str
    """The name of the job's page in the window, as saved in projects and lesson files."""
    is_evident: Callable[[Table], bool]
    """Whether a table's columns show that it is meant for this job."""
    report: Callable[[], JobReport]
    fit_listings: Callable[[Analysis], list[Listing]] = lambda _analysis: []
    """The job's answers that belong among the results of the fit itself."""
    fit_options: Callable[[], FitOptions] | None = None
    command: Callable[[], JobCommand] | None = None
    makes_own_fits: bool = False
    """Whether the job takes only y and the confidence level from the document's model."""

    @property
    def name(self) -> str:
        return self.settings.name


def _calibration_report() -> JobReport:
    from model.calibration import report

    return report


def _calibration_options() -> FitOptions:
    from model.calibration import options

    return options


def _unknown_samples(analysis: Analysis) -> list[Listing]:
    from model.calibration.sample_wording import blanks_listing, samples_listing

    return [samples_listing(analysis), blanks_listing(analysis)]


def _stability_report() -> JobReport:
    from model.stability import report

    return report


def _stability_command() -> JobCommand:
    from model.stability import command

    return command


_JOBS = (
    Job(
        calibration.CalibrationSettings,
        N_("Calibration"),
        N_("Calibration report"),
        "calibration",
        calibration.is_evident,
        _calibration_report,
        _unknown_samples,
        fit_options=_calibration_options,
    ),
    Job(
        stability.StabilitySettings,
        N_("Shelf life"),
        N_("Stability report"),
        "shelf_life",
        stability.is_evident,
        _stability_report,
        command=_stability_command,
        makes_own_fits=True,
    ),
)
JOBS = {job.name: job for job in _JOBS}
JOBS_BY_PAGE = {job.page: job for job in _JOBS}


def started_jobs(document: Document) -> list[Job]:
    return [job for job in _JOBS if job.settings.are_in(document)]


def with_evident_jobs(document: Document) -> Document:
    """The document with every job started that its table's columns call for."""
    for job in _JOBS:
        if job.is_evident(document.table):
            document = job.settings.start(document)
    return document


def with_job_of_page(document: Document, page: str | None) -> Document:
    """The document with this page's job started, if the page belongs to a job."""
    job = JOBS_BY_PAGE.get(page or "")
    return job.settings.start(document) if job else document


def job_listings(analysis: Analysis) -> list[Listing]:
    """What the started jobs add to the results of the fit, such as the unknown samples."""
    jobs = started_jobs(analysis.document)
    return [listing for job in jobs for listing in job.fit_listings(analysis) if listing]


def fit_options() -> dict[str, FitOptions]:
    """The options that jobs add to the `fit` command, by job name."""
    return {job.name: job.fit_options() for job in _JOBS if job.fit_options}


def job_commands() -> dict[str, JobCommand]:
    """The commands of the jobs that have their own, by job name."""
    return {job.name: job.command() for job in _JOBS if job.command}
