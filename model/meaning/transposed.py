"""Tells a table that is typed across from a wide table, whose header is a row of numbers."""

import re
from collections.abc import Sequence

from model.meaning import storage
from model.meaning.labels import are_batch_labels, are_repeats
from model.meaning.times import names_time, unit_in_name
from model.meaning.vocabulary import is_just, says
from model.parsing.times import TimeUnit

_LABEL_HEADINGS = "batch", "quantity", "article", "sample_name", "sample_type", "replicate"
_SYMBOL_OR_UNIT = re.compile(r"\w|.+[(\[].+[)\]]")
_STUDY_UNITS = TimeUnit.WEEKS, TimeUnit.MONTHS, TimeUnit.YEARS


def name_variables(labels: Sequence[str], first_row: Sequence[float] | None) -> bool:
    """Whether the `labels` that start rows of numbers name variables, as Year and Sales do.

    `first_row` has that row's numbers if it may instead be a header, whose label heads the other
    labels as Country heads Laos.
    """
    corner, *below = labels
    if first_row is None:
        return not is_just(corner, "first_row")
    is_stability_study = unit_in_name(corner) in _STUDY_UNITS and first_row[0] == 0
    if is_stability_study or is_just(corner, *_LABEL_HEADINGS) or _label_one_quantity(below):
        return False
    if names_time(corner) or says(corner, "predictor", "concentration"):
        return True
    return len(below) == 1 or bool(_SYMBOL_OR_UNIT.fullmatch(corner)) or not _may_head(first_row)


def _may_head(numbers: Sequence[float]) -> bool:
    """Whether the numbers are usual as column names: years, times from 0, or 1, 2, 3 …"""
    are_counted = list(numbers) == list(range(1, len(numbers) + 1))
    return are_counted or numbers[0] == 0 or not any(n < 1800 or n > 2100 for n in numbers)


def _label_one_quantity(labels: Sequence[str]) -> bool:
    """Whether the labels are replicates, batches or storage conditions of one quantity."""
    if all(map(storage.condition_in, labels)):
        return True
    return len(labels) > 1 and (are_batch_labels(labels) or are_repeats(labels))
