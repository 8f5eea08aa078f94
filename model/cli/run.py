"""Running a command: results to standard output, notes and refusals to standard error."""

import dataclasses
import io
import locale
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from model.analysis.analysis import Analysis
from model.analysis.diagnostics import Diagnostics
from model.analysis.shelf_life import evident_batch, shelf_life
from model.cli import json_output, request
from model.cli.arguments import build_parser
from model.document.document import Document
from model.files import report
from model.files.atomic import same_file
from model.files.opening import Opened, open_path
from model.files.reading import ReadOptions
from model.presentation.answers import asked_points, held_notes
from model.presentation.equation import conventions, equation
from model.presentation.fit import change_notes, left_out_notes, row_notes
from model.presentation.overview import calibration_listings, inference_listings, main_listings
from model.presentation.shelf_life import shelf_life_listings, warnings
from model.refusal import Refusal
from model.support.i18n import _, set_language

ReportWriter = Callable[[Path, report.Report], None]
"""Draws the pictures and writes the file; that needs Qt, so the caller supplies it."""


def is_command(arguments: Sequence[str]) -> bool:
    return bool(arguments) and (arguments[0] in ("fit", "shelf-life") or arguments[0][:1] == "-")


def _language(arguments: Sequence[str]) -> str:
    """Wanted before the options are parsed, since complaints about them are translated."""
    words = [word for argument in arguments for word in argument.split("=", 1)]
    chosen = words[words.index("--language") + 1 :] if "--language" in words else []
    system = map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    return next(filter(None, (*chosen, *system)), None) or locale.getlocale()[0] or "en"


def _tell(notes: Iterable[str]) -> None:
    for note in notes:
        print(note, file=sys.stderr)


def _require_settled(opened: Opened, document: Document) -> None:
    used = {*document.spec.columns, document.shelf_life.batch}
    for doubt in opened.imported.doubts if opened.imported else ():
        if doubt.column_keys & used:
            raise Refusal(doubt.for_command_line)


def _fit(opened: Opened, options: Namespace, write_report: ReportWriter) -> tuple[str, list[str]]:
    document = request.fit_document(opened.document, options)
    _require_settled(opened, document)
    analysis = Analysis(document).finished()
    profile, weight = analysis.profile, request.sample_weight(document, options)
    points = request.prediction_points(analysis, options) or asked_points(analysis)
    diagnostics = Diagnostics(analysis) if options.diagnostics or document.pin else None
    notes = row_notes(analysis)
    if options.inverse or options.calibration:
        profile.curve  # noqa: B018 - refuses a model that has no numeric x
    if options.json:
        results = json_output.fit_json(analysis, points, weight)
        results |= json_output.diagnostics_json(diagnostics) if diagnostics else {}
        results |= json_output.calibration_json(analysis) if options.calibration else {}
        notes += [*conventions(analysis), *(held_notes(profile) if results["inverse"] else ())]
        text = json_output.encode(results)
    else:
        listings = main_listings(analysis, points, weight) + inference_listings(
            analysis, diagnostics
        )
        listings += calibration_listings(analysis) if options.calibration else []
        heading = "\n".join([equation(analysis), *conventions(analysis)])
        text = "\n\n".join([heading, *(listing.as_text() for listing in listings)])
    if points and isinstance(document.spec.weights, int) and weight is None:
        notes.append(_("A prediction interval needs the new reading’s weight: --sample-weight."))
    if options.report:
        write_report(
            options.report, report.Report.of(analysis, points, weight, options.calibration)
        )
    return text, notes


def _shelf_life(
    opened: Opened, options: Namespace, write_report: ReportWriter
) -> tuple[str, list[str]]:
    document = request.shelf_life_document(opened.document, options)
    _require_settled(opened, document)
    result = shelf_life(document)
    notes = left_out_notes(len(document.table) - len(result.rows.y))
    if document.shelf_life.batch is None and (key := evident_batch(document)) is not None:
        note = _("All rows are taken as one batch. If “{name}” names batches, give it to --batch.")
        notes.append(note.format(name=document.table.column(key).name))
    if options.report:
        write_report(options.report, report.Report.of(Analysis(result.as_one_line())))
    if options.json:
        return json_output.encode(json_output.shelf_life_json(result)), notes + warnings(result)
    return "\n\n".join(listing.as_text() for listing in shelf_life_listings(result)), notes


def run(arguments: Sequence[str], write_report: ReportWriter) -> int:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    set_language(_language(arguments))
    try:
        options = build_parser().parse_args(arguments)
        if options.report and options.report.suffix.lower() not in report.SUFFIXES:
            raise Refusal(_("The name of a report ends in .html or .pdf."))
        if options.report and same_file(options.report, options.file):
            raise Refusal(_("The report would overwrite the data. Give it another name."))
        reading = {f.name: getattr(options, f.name) for f in dataclasses.fields(ReadOptions)}
        opened = open_path(options.file, ReadOptions(**reading))
        with np.errstate(all="ignore"):
            text, notes = (_fit if options.command == "fit" else _shelf_life)(
                opened, options, write_report
            )
    except Refusal as refusal:
        _tell([str(refusal)])
        return 2
    _tell(
        [
            *(opened.imported.notes if opened.imported else ()),
            *change_notes(opened.document.table),
            *notes,
        ]
    )
    print(text)
    return 0
