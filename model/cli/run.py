"""Running a command: results to standard output, notes and refusals to standard error."""

import atexit
import dataclasses
import errno
import gc
import io
import locale
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from model import report
from model.analysis.analysis import Analysis
from model.analysis.diagnostics import Diagnostics
from model.cli import new_data, request
from model.cli.arguments import build_parser
from model.cli.mark import mark
from model.cli.questions import refusal_text
from model.cli.report import report_of_fit, with_report_fields
from model.cli.shaping import with_shaping_options
from model.document.document import Document
from model.document.open_questions import reading_questions, require_settled
from model.files.opening import Opened, open_path
from model.files.origins import Origin, refuse_to_replace, refuse_to_replace_inputs
from model.files.project import SUFFIX, Project, save_project
from model.files.reports import make_report
from model.jobs import JOBS, fit_options, job_commands, job_listings
from model.meaning.questions import Unsettled
from model.presentation import groups, json_output
from model.presentation.answers import asked_points, held_notes, prediction_listing
from model.presentation.equation import conventions, equation
from model.presentation.fit import change_notes, row_notes
from model.presentation.listing import Listing, listings_text
from model.presentation.overview import inference_listings, main_listings
from model.presentation.predictions import new_rows_listing
from model.presentation.shape import shape_notes
from model.reading import ReadOptions
from model.refusal import Refusal
from model.stats.factor import one_blas_thread
from model.support.decimal_mark import set_decimal_mark, usual_mark
from model.support.i18n import _, language, set_language

_FILE_AND_OUTPUTS = "file", "report", "save"
ReportWriter = Callable[[Path, report.Report], None]
"""Draws a report's pictures and writes its file. That needs Qt, so the caller supplies it."""


def is_command(arguments: Sequence[str]) -> bool:
    """Whether the arguments ask for the command line, and not for the window."""
    names = "fit", "mark", *(command.NAME for command in job_commands().values())
    return bool(arguments) and (arguments[0] in names or arguments[0][:1] == "-")


def _language(arguments: Sequence[str]) -> str:
    """The language, found before the options are parsed so that errors in them are translated."""
    words = [word for argument in arguments for word in argument.split("=", 1)]
    chosen = words[words.index("--language") + 1 :] if "--language" in words else []
    system = map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    return next(filter(None, (*chosen, *system)), None) or locale.getlocale()[0] or "en"


def _tell(notes: Iterable[str]) -> None:
    for note in notes:
        print(note, file=sys.stderr)


class _Outcome(NamedTuple):
    document: Document
    text: str
    notes: list[str]


def _toss_up_notes(document: Document) -> list[str]:
    if not (document.toss_up and document.spec.y):
        return []
    options = " ".join(f"--{axis} COLUMN" for axis in document.guessed)
    message = _("Other columns could serve as y and x. To choose them, use {options}.")
    return [message.format(options=options)]


class _Results(NamedTuple):
    """What the options ask of one fit."""

    json: json_output.Json
    listings: list[Listing]
    predictions: list[Listing]
    notes: list[str]


def _results(analysis: Analysis, options: Namespace, weight: float | None) -> _Results:
    document, profile, jobs = analysis.document, analysis.profile, fit_options().values()
    points = request.prediction_points(analysis, options) or asked_points(analysis)
    diagnostics = Diagnostics(analysis) if options.diagnostics or document.pin else None
    if options.inverse:
        profile.require_column()
    predicted, notes = None, list[str]()
    if options.predict_file:
        predicted, notes = new_data.predicted_file(analysis, options, weight)
        points = points if options.predict else []
    of_file = [new_rows_listing(analysis, predicted)] if predicted else []
    results, listings = {}, []
    if options.json:
        results = json_output.fit_json(analysis, points, weight)
        results |= json_output.diagnostics_json(diagnostics) if diagnostics else {}
        for job in jobs:
            results |= job.json_results(analysis, options)
        results["predictions"] += new_data.predictions_json(predicted) if predicted else []
        notes += [*conventions(analysis), *(held_notes(profile) if results["inverse"] else ())]
    else:
        of_jobs = [listing for job in jobs for listing in job.text_results(analysis, options)]
        listings = [
            *main_listings(analysis, points, weight),
            *job_listings(analysis),
            *inference_listings(analysis, diagnostics),
            *of_jobs,
            *of_file,
        ]
    if points and document.spec.needs_sample_weight and weight is None:
        notes.append(
            _("A prediction interval needs the new reading’s weight: --sample-weight.")
            if document.spec.sigma is None
            else _("A prediction interval needs the new reading’s error: --sample-sigma.")
        )
    asked = [prediction_listing(profile, points, weight), *of_file] if options.report else []
    return _Results(results, listings, asked, notes)


def _results_by_group(analysis: Analysis, options: Namespace, weight: float | None) -> _Results:
    make = partial(_results, options=options, weight=weight)
    each, problems = groups.for_each_group(analysis.each_group, make)
    notes = groups.named_notes({name: own.notes for name, own in each.items()}, len(each))
    asked = groups.joined_listings(analysis, {name: own.predictions for name, own in each.items()})
    if options.json:
        results = {name: own.json for name, own in each.items()}
        return _Results(json_output.groups_json(analysis, results, problems), [], asked, notes)
    listings = {name: own.listings for name, own in each.items()}
    return _Results({}, groups.all_listings(analysis, listings, problems), asked, notes)


def _fit(opened: Opened, options: Namespace, write_report: ReportWriter) -> _Outcome:
    document = request.with_fit_options(with_shaping_options(opened.document, options), options)
    require_settled(document)
    notes = _toss_up_notes(document)
    weight = request.sample_weight(document, options)
    for job in fit_options().values():
        document, told = job.requested(document, options, weight)
        notes += told
    require_settled(document)  # A job has questions of its own.
    analysis = Analysis(document).finished()
    if objection := analysis.fit.objection:
        way_out = _("Add one with --ridge 0.01 or --ridge cv.")
        raise Refusal(f"{objection} {way_out}")
    if options.against:
        analysis = request.with_smaller_model(analysis, options.against)
        document = analysis.document
    results = (_results_by_group if analysis.is_grouped else _results)(analysis, options, weight)
    if options.json:
        text = json_output.encode(results.json)
    else:
        text = listings_text([equation(analysis), *conventions(analysis)], results.listings)
    if options.report:
        name = report_of_fit(document, options)
        write_report(options.report, make_report(analysis, name, results.predictions))
    return _Outcome(document, text, [*notes, *row_notes(analysis), *results.notes])


def _job(name: str, opened: Opened, options: Namespace, write_report: ReportWriter) -> _Outcome:
    command = job_commands()[name]
    document = command.requested(with_shaping_options(opened.document, options), options)
    for question in reading_questions(document):
        raise Unsettled(question)
    text, notes = command.answer(document, options)
    if options.report:
        write_report(options.report, make_report(Analysis(document), name))
    return _Outcome(document, text, notes)


def _check_destinations(options: Namespace) -> None:
    if options.report and options.report.suffix.lower() not in report.SUFFIXES:
        raise Refusal(_("The name of a report ends in .html or .pdf."))
    if options.save and options.save.suffix.lower() != SUFFIX:
        raise Refusal(_("The name of a project ends in .slopewise."))


def _carry_out(options: Namespace, write_report: ReportWriter) -> _Outcome:
    if options.command == "mark":
        return _Outcome(Document(), *mark(options))
    _check_destinations(options)
    reading = {f.name: getattr(options, f.name) for f in dataclasses.fields(ReadOptions)}
    reading |= {name: tuple(names) for name, names in reading.items() if isinstance(names, list)}
    opened = open_path(options.file, ReadOptions(**reading))
    place = {"table" if opened.imported else "project": options.file}
    others = (value for name, value in vars(options).items() if name not in _FILE_AND_OUTPUTS)
    inputs = [value for value in others if isinstance(value, Path)]
    for path in filter(None, (options.report, options.save)):
        origin = Origin(opened.document.source, **place)
        refuse_to_replace(path, [origin], saving=path is options.save)
        refuse_to_replace_inputs(path, inputs)
    options.reading = ReadOptions(**reading)
    opened = new_data.with_plate_map(new_data.with_new_data(opened, options), options)
    opened = opened._replace(document=with_report_fields(opened.document, options))
    options = request.with_conventions(options, opened.document)
    job = next((name for name, own in job_commands().items() if options.command == own.NAME), None)
    with np.errstate(all="ignore"), one_blas_thread():
        command = partial(_job, job) if job else _fit
        document, text, notes = command(opened, options, write_report)
    if options.save:
        tab = JOBS[job].page if job else opened.view.tab
        save_project(options.save, Project(document, dataclasses.replace(opened.view, tab=tab)))
    read = opened.imported.notes if opened.imported else ()
    read += tuple(n for m in (document.source.maps if document.source else ()) for n in m.notes)
    table = document.table
    return _Outcome(document, text, [*read, *change_notes(table), *shape_notes(table), *notes])


def run(arguments: Sequence[str], write_report: ReportWriter) -> int:
    """Runs a command and returns the exit status: 0, or 2 after a refusal."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    atexit.register(gc.freeze)  # Collecting what the libraries leave behind takes a tenth of a run.
    set_language(_language(arguments))
    try:
        options = build_parser().parse_args(arguments)
        set_decimal_mark("." if getattr(options, "json", False) else usual_mark(language()))
        outcome = _carry_out(options, write_report)
    except Refusal as refusal:
        _tell([refusal_text(refusal)])
        return 2
    try:
        _tell(outcome.notes)
        print(outcome.text, flush=True)
    except OSError as error:  # The reader, such as head, may have seen enough.
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # The second is how Windows says so.
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
