"""The options that a calibration adds to the `fit` command, and the results that they ask for."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from model.analysis.analysis import Analysis
from model.calibration.criteria import PRESETS
from model.calibration.json_output import calibration_json, inverse_with_results
from model.calibration.read_back import require_calibration
from model.calibration.rejection import with_anchors, with_failing_rejected
from model.calibration.sample_columns import ListRole
from model.calibration.sample_lists import Choices, samples_from_file
from model.calibration.settings import (
    CalibrationSettings,
    criteria_of,
    samples_of,
    with_criteria,
    with_cv_limit,
    with_samples,
)
from model.calibration.wording import calibration_listings
from model.document.document import Document
from model.document.numbers import require_number
from model.meaning.questions import Unsettled
from model.presentation.json_output import Json
from model.presentation.listing import Listing
from model.refusal import Refusal
from model.support.i18n import _
from model.table import name_key

_LIMITS = {
    "within": "within",
    "lowest": "at_lowest",
    "highest": "at_highest",
    "share": "share",
    "levels": "levels",
    "rsd": "rsd",
}


def _with_criteria(document: Document, options: Namespace) -> Document:
    """Apply `--criteria`. Limits such as within=5 modify the preset named first; with no preset,
    the project's criteria; and with neither, the chromatography preset."""
    if not options.criteria:
        return document
    first, *words = options.criteria
    criteria = PRESETS.get(first) or criteria_of(document) or PRESETS["chromatography"]
    settings = [word.partition("=") for word in (words if first in PRESETS else options.criteria)]
    if not all(name in _LIMITS and text for name, _equals, text in settings):
        message = _("--criteria takes {presets}, or limits such as within=5: {limits}.")
        raise Refusal(message.format(presets=", ".join(PRESETS), limits=", ".join(_LIMITS)))
    for name, _equals, text in sorted(settings, key=lambda setting: setting[0] != "within"):
        try:
            number = require_number(text.removesuffix("%"), options.decimal)
            criteria = criteria.with_limit(_LIMITS[name], number)
        except Refusal as refusal:
            raise Refusal(f"--criteria {name}: {refusal}") from None
    return with_criteria(document, criteria)


def _with_standards_settled(document: Document, options: Namespace) -> Document:
    if options.anchors:
        levels = [require_number(text, options.decimal) for text in options.anchors]
        document = with_anchors(document, levels)
    return with_failing_rejected(document) if options.reject_failing else document


def _roles(settings: Sequence[str]) -> dict[str, ListRole]:
    roles = {}
    for setting in settings:
        column, _equals, role = setting.rpartition("=")
        if not column or role not in [known.value for known in ListRole]:
            message = _("--sample-column takes COLUMN=ROLE, where ROLE is one of: {roles}.")
            raise Refusal(message.format(roles=", ".join(known.value for known in ListRole)))
        roles[name_key(column)] = ListRole(role)
    return roles


def with_sample_file(
    document: Document,
    path: Path,
    columns: Sequence[str] = (),
    decimal: str | None = None,
    weight: float | None = None,
) -> tuple[Document, tuple[str, ...]]:
    """The document with its typed or pasted samples replaced by the file's, and notes on the
    file."""
    try:
        samples, notes = samples_from_file(path, document, Choices(_roles(columns), decimal))
    except Unsettled as unsettled:
        question = unsettled.question
        has_option = any(answer.setting for answer in question.answers)
        way_out = "" if has_option else " " + _("Give every row a name.")
        message = f"--samples: {question.message}{way_out}"
        raise Unsettled(replace(question, message=message)) from None
    except Refusal as refusal:
        raise Refusal(f"--samples: {refusal}") from None
    weighted = tuple(replace(sample, weight=sample.weight or weight) for sample in samples)
    document = CalibrationSettings.update(document, sample_changes=())
    return with_samples(document, weighted), notes


def add_options(fit: ArgumentParser) -> None:
    add = fit.add_argument
    add(
        "--samples",
        type=Path,
        metavar="FILE",
        help=_("a list of unknowns: name, dilution and readings"),
    )
    add(
        "--sample-column",
        action="append",
        default=[],
        metavar="COLUMN=ROLE",
        help=_("what a column of that list holds: readings, dilution, weight, name or ignore"),
    )
    add(
        "--cv-limit",
        metavar="PERCENT",
        help=_("flag a sample whose readings have a greater CV (default: 20)"),
    )
    add("--calibration", action="store_true", help=_("add recoveries and detection limits"))
    add(
        "--criteria",
        nargs="+",
        metavar="NAME",
        help=_("pass or fail the calibration: chromatography, ligand, or limits such as within=5"),
    )
    add("--anchors", nargs="+", metavar="X", help=_("levels that are fitted, but not judged"))
    add(
        "--reject-failing",
        action="store_true",
        help=_("reject the worst failing standard and refit, until none fails"),
    )


def is_asked_for(options: Namespace) -> bool:
    return bool(options.calibration or options.criteria or options.samples)


def requested(
    document: Document, options: Namespace, sample_weight: float | None
) -> tuple[Document, Sequence[str]]:
    """The document with the calibration options applied, and notes for the user.

    `--inverse` replaces a project's typed or pasted samples, as it does its inverse questions.
    """
    document = _with_standards_settled(_with_criteria(document, options), options)
    if options.cv_limit is not None:
        percent = require_number(options.cv_limit.removesuffix("%"), options.decimal)
        document = with_cv_limit(document, percent)
    if options.samples:
        columns, decimal = options.sample_column, options.decimal
        return with_sample_file(document, options.samples, columns, decimal, sample_weight)
    if options.sample_column:
        raise Refusal(_("--sample-column goes with --samples."))
    if options.inverse and samples_of(document):
        document = with_samples(document, ())
    return CalibrationSettings.start(document) if options.calibration else document, ()


def _wants_standards(analysis: Analysis, options: Namespace) -> bool:
    """Whether to read the standards back. Refuses a fit that cannot be a calibration."""
    if is_asked_for(options):
        require_calibration(analysis)
    has_criteria = criteria_of(analysis.document) and analysis.kind.family.has_noise
    return bool(options.calibration or has_criteria)


def json_results(analysis: Analysis, options: Namespace) -> Json:
    standards = calibration_json(analysis) if _wants_standards(analysis, options) else {}
    return {"inverse": inverse_with_results(analysis), **standards}


def text_results(analysis: Analysis, options: Namespace) -> list[Listing]:
    return calibration_listings(analysis) if _wants_standards(analysis, options) else []
