"""Other files on the command line: `--data`, `--plate-map` and `--predict-file`."""

from argparse import Namespace
from dataclasses import replace
from typing import Any

from model.analysis.analysis import Analysis
from model.analysis.predictions import Predictions, predict_table
from model.cli.questions import refusal_text
from model.cli.shaping import split_after_name
from model.document.document import Document
from model.document.replacement import Matches, match_columns
from model.files.new_data import on_new_data, read_like
from model.files.opening import Opened
from model.files.plate_maps import with_imported_map
from model.files.predictions import read_new_rows
from model.meaning.questions import Unsettled
from model.meaning.read_options import LAYOUT_OPTIONS
from model.presentation.predictions import prediction_notes
from model.reading import read_table
from model.refusal import Refusal
from model.support.atomic import same_file
from model.support.i18n import _
from model.table import name_key

_OWN_LAYOUT: dict[str, Any] = dict.fromkeys(LAYOUT_OPTIONS)
"""The reading options that describe only the main table's file."""


def _matches(document: Document, options: Namespace) -> Matches:
    table = document.table
    matches = Matches(stack_more={"yes": True, "no": False}.get(options.stack_new))
    names = [*(c.name for c in table.columns), *(n for names in table.stacked_from for n in names)]
    for text in options.match or ():
        pair = split_after_name(text, lambda name: name_key(name) in map(name_key, names))
        if pair is None:
            message = _("--match takes OLD=NEW, where OLD is one of: {names}.")
            raise Refusal(message.format(names=", ".join(names)))
        matches = matches.with_column(pair[0], pair[1].strip() or None)
    return matches


def with_new_data(opened: Opened, options: Namespace) -> Opened:
    """The project's set-up applied to the `--data` file. `--where` replaces its column's filter."""
    if options.data is None:
        if options.stack_new or (options.match and not getattr(options, "predict_file", None)):
            raise Refusal(_("--match and --stack-new go with --data."))
        return opened
    if opened.imported:
        raise Refusal(_("--data goes with a saved project. Make one with --save."))
    if options.save and same_file(options.save, options.file):
        message = _("“{name}” holds the earlier data. With --data, save under another name.")
        raise Refusal(message.format(name=options.file.name))
    document = opened.document
    matches, chosen = _matches(document, options), list(map(name_key, options.where or ()))
    for wanted in document.table.filters:
        name = name_key(document.table.column(wanted.key).name)
        name = name_key(matches.columns.get(name) or name)
        if any(text.removeprefix(name).lstrip().startswith("=") for text in chosen):
            matches = matches.with_filter(wanted.key, ())
    try:
        new = on_new_data(document, read_like(document, options.data, options.reading), matches)
    except Refusal as refusal:
        raise Refusal(f"--data: {refusal_text(refusal)}") from None
    return new._replace(view=replace(opened.view, x_range=None, y_range=None))


def with_plate_map(opened: Opened, options: Namespace) -> Opened:
    if (path := options.plate_map) is None:
        return opened
    asked = replace(options.reading, **_OWN_LAYOUT, as_written=False)
    try:
        imported = read_table(path, asked, is_map=True)
        document = with_imported_map(opened.document, path.name, imported)
    except Refusal as refusal:
        raise Refusal(f"--plate-map: {refusal_text(refusal)}") from None
    return opened._replace(document=document)


def predicted_file(
    analysis: Analysis, options: Namespace, weight: float | None
) -> tuple[Predictions, list[str]]:
    """The predictions for the rows of `--predict-file`, and notes on that file and its rows."""
    document, keys = analysis.document, analysis.document.spec.predictors
    matches = Matches() if options.data else _matches(document, options)
    try:
        asked = replace(options.reading, **_OWN_LAYOUT)
        new = read_new_rows(document, options.predict_file, asked)
        assert new.imported is not None
        table = new.document.table
        used = match_columns(list(map(document.table.column, keys)), table, matches, keys)
        for question in new.imported.questions:
            if question.bears_on([column.key for column in used.values()]):
                raise Unsettled(question)
        found = predict_table(analysis, table, matches, weight)
    except Refusal as refusal:
        raise Refusal(f"--predict-file: {refusal_text(refusal)}") from None
    return found, [*new.imported.notes, *prediction_notes(found)]


def predictions_json(found: Predictions) -> list[dict[str, Any]]:
    y, confidence, prediction = found.band
    columns = (y, *confidence, *prediction, found.extrapolated)
    return [
        {"y": y, "confidence": (a, b), "prediction": (c, d), "extrapolated": beyond}
        for y, a, b, c, d, beyond in zip(*(column.tolist() for column in columns), strict=True)
    ]
