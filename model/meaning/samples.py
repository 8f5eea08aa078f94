"""Tells the columns that identify a calibration's samples from those that describe a reading."""

import re

from model.meaning.vocabulary import is_just, says
from model.support.arrays import Ints
from model.table import Column
from model.table.roles import Role

_BOOKKEEPING = Role.NOTE, Role.ERROR, Role.MEAN, Role.USE, Role.EXCLUDE, Role.LIMIT
_WELL_POSITION = re.compile(r"(?:\w+[-:])?[A-P]\d\d?")


def describes_samples(column: Column, standards: Ints, samples: Ints) -> bool:
    """Whether rows that differ in this column are different samples, and not replicates.

    True for a time or a subject. False for a well, a replicate's number or a peak's height. True in
    doubt, since two samples must never be averaged. `standards` and `samples` are row ids.
    """
    if column.role in _BOOKKEEPING:
        return False
    if column.role not in (Role.NONE, Role.IDENTIFIER) and column.origin is None:
        return True
    if is_just(column.name, "sample_name"):
        return True
    if column.role is Role.IDENTIFIER and says(column.name, "container"):
        return is_just(column.name, "identifier") or says(column.name, "sample_name")
    of_standards = [label for label in column.labels(standards).tolist() if label]
    if column.is_text:
        labels = column.labels(samples).tolist()
        are_distinct = len(set(of_standards)) == len(standards) > 1
        return not (are_distinct and all(map(_WELL_POSITION.fullmatch, (*of_standards, *labels))))
    # What differs from one standard to the next was measured, or counts the injections.
    return 2 * len(set(of_standards)) <= max(len(standards), 2)
