"""Migrates `project.json` from format 2 to format 3."""

from collections import defaultdict
from typing import Any

import msgspec
import numpy as np

from model.document.columns import with_sample_kinds
from model.document.document import Document
from model.document.per_response import response_key
from model.document.row_marks import NOT_FITTED, RowMarks
from model.document.terms import term_from_stored
from model.meaning.evidence import distinct_labels
from model.meaning.labels import SampleKind, sample_kind
from model.meaning.steps import Step, StepKind
from model.support.i18n import _
from model.table import Table
from model.table.column import label_key

_RENAMED = -1
"""Stands for the key of a column that no longer has the name by which format 2 knew it."""
Json = dict[str, Any]
_UNUSED_STUDY = {"batch": None, "condition": None, "storage_temperature": 25, "stored_at": ""}
_MOVED_OUT = "lower", "upper", "batch", "settled"


def _chosen_role(key: int, settings: Json, spec: Json) -> Json:
    """The role fields of a column, from format 2's batch and its `settled` list.

    That list held every chosen y, the chosen time, and the columns that make no difference.
    """
    study = settings["shelf_life"]
    if key == study["batch"]:
        return {"role": "batch", "role_is_chosen": True}
    ys = {key for other in settings["set_aside"] for key in other["y"]}
    ys.update(term_from_stored(spec["y"]).columns if spec["y"] else ())
    if key in ys or key not in study["settled"] or not _limits(study):
        return {}
    is_x = any(key in term_from_stored(term).columns for term in spec["xs"])
    return {"role": "time" if is_x else "note", "role_is_chosen": True}


def _per_response(pairs: list[tuple[Any, Any]]) -> Json:
    return {"entries": list({tuple(y): value for y, value in pairs if value}.items())}


def _limits(asked: Json) -> Json:
    return {side: asked[side] for side in ("lower", "upper") if asked[side] is not None}


def _jobs(settings: Json, y: tuple[int, ...], tab: str) -> Json:
    """The settings of the jobs that are in use. Format 2 held both jobs' in every project."""
    others, study, criteria = settings["set_aside"], settings["shelf_life"], settings["criteria"]
    samples = _per_response([*((o["y"], o["samples"]) for o in others), (y, settings["samples"])])
    limits = _per_response([*((o["y"], _limits(o)) for o in others), (y, _limits(study))])
    report, jobs = settings.get("report", {}).get("job"), {}
    if samples["entries"] or criteria or "calibration" in (tab, report):
        jobs["calibration"] = {"samples": samples, "criteria": criteria}
    is_set_up = any(study.get(name, unused) != unused for name, unused in _UNUSED_STUDY.items())
    if limits["entries"] or is_set_up or tab == "shelf_life" or report == "stability":
        kept = {name: value for name, value in study.items() if name not in _MOVED_OUT}
        jobs["stability"] = kept | {"limits": limits}
    return jobs


def _source(old: Json, table: Json) -> Json:
    """The source, with its left-out rows, footnote marks and ± spreads as reading steps."""
    source, cells = dict(old), defaultdict[tuple[str, bool], dict[int, str]](dict)
    steps = [
        Step(StepKind.ROWS, _(why["text"]), tuple(why["edges"]), reason=why["text"])
        for why in source.pop("left_out", ())
    ]
    for cell in source.pop("written", ()):
        has_spread = any(sign in cell["text"] for sign in ("±", "+-", "+/-"))
        cells[cell["column"], has_spread][cell["row"]] = cell["text"]
    keys = {column["name"]: column["key"] for column in table["columns"]}
    stacked = {name: max(keys.values()) for names in table["stacked_from"] for name in names}
    for (name, has_spread), texts in cells.items():
        kind, ids = StepKind.SPREAD if has_spread else StepKind.FOOTNOTE, sorted(texts)
        message = _("In “{column}”, cells such as “{text}” are read as plain numbers.")
        message = message.format(column=name, text=texts[ids[0]])
        key = (keys | stacked).get(name, _RENAMED)
        steps.append(Step.of_cells(kind, message, key, np.array(ids), [texts[row] for row in ids]))
    return source | {"steps": msgspec.to_builtins(steps)}


def migrated(old: Json) -> Json:
    rest = dict(old)
    spec, settings = rest.pop("spec"), dict(rest.pop("settings"))
    y = None if spec["y"] is None else term_from_stored(spec["y"])
    table = {name: rest.pop(name) for name in ("id_count", "columns", "filters", "stacked_from")}
    study = settings["shelf_life"]
    table["columns"] = [c | _chosen_role(c["key"], settings, spec) for c in table["columns"]]
    y_is_chosen = y is None or y.columns[0] in study["settled"]
    asked = [(other["y"], other["questions"]) for other in settings["set_aside"]]
    document = settings | {
        "spec": spec | {"y": y, "xs": list(map(term_from_stored, spec["xs"]))},
        "questions_of_other_ys": _per_response(asked),
        "guessed": [] if y_is_chosen or not _limits(study) else ["y"],
        "jobs": _jobs(settings, response_key(y), old["view"]["tab"]),
        "table": table,
        "source": settings["source"] and _source(settings["source"], table),
    }
    for name in "samples", "criteria", "shelf_life", "set_aside":
        del document[name]
    return rest | {"document": document}


def with_every_spelling_filtered(table: Table) -> Table:
    """The table with every spelling listed in each filter. Format 2 ignored case and spaces."""
    for wanted in table.filters:
        keys = set(map(label_key, wanted.labels))
        labels = distinct_labels(table, table.column(wanted.key), len(table))
        spelt = [label for label in labels if label_key(label) in keys]
        table = table.with_filter(wanted.key, [*dict.fromkeys((*wanted.labels, *spelt))])
    return table


def with_the_same_samples_fitted(document: Document) -> Document:
    """The document with the types of sample that format 2 fitted marked as standards.

    Format 2 fitted blanks that had an x, and any type of sample that a filter asked for.
    """
    table, key = document.table, document.plotted
    if key is None or (types := RowMarks(table, document.spec).types) is None:
        return document
    ids = table.order.ids
    ids = ids[np.isfinite(table.column(key).numbers(ids)) & ~table.filtered_out(ids)]
    asked_for = any(wanted.key == types.key for wanted in table.filters)
    kinds = NOT_FITTED if asked_for else (SampleKind.BLANK,)
    fitted = (label for label in types.labels(ids).tolist() if sample_kind(label) in kinds)
    return with_sample_kinds(document, types.key, dict.fromkeys(fitted, SampleKind.STANDARD))
