"""The options for a report's title block, and the choice of which report to write."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from model.document.document import Document
from model.files.reports import FIT, usual_report
from model.jobs import fit_options
from model.support.i18n import _

_FIELDS = "title", "product", "analyst", "notes"


def add_options(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--title", metavar="TEXT", help=_("the report’s title"))
    add("--product", metavar="TEXT", help=_("the product that the report is about"))
    add("--analyst", metavar="TEXT", help=_("who prepared the report"))
    add("--notes", metavar="TEXT", help=_("notes for the report"))


def with_report_fields(document: Document, options: Namespace) -> Document:
    typed = {name: text for name in _FIELDS if (text := getattr(options, name)) is not None}
    given = {name: text.encode(errors="replace").decode().strip() for name, text in typed.items()}
    return replace(document, report=replace(document.report, **given))


def report_of_fit(document: Document, options: Namespace) -> str:
    """The name of the report that `fit` writes: the plain fit's, or a job's such as calibration."""
    jobs, usual = fit_options(), usual_report(document)
    asked = (name for name, job in jobs.items() if job.is_asked_for(options))
    return str(options.report_kind or next(asked, usual if usual in jobs else FIT))
