"""Fits a model to each group of rows in numpy arrays.

Named curves are fitted in batches where possible, with no table or fit object for each group.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from model.analysis.analysis import Analysis
from model.analysis.from_arrays import Arrays, analyse_arrays, document_of, require_usable
from model.document.document import Document
from model.kinds.curves.named import Named
from model.kinds.fitted import Fitted
from model.kinds.group_outcomes import Outcome
from model.kinds.group_rows import split_by_group
from model.kinds.parameters import parameter_called
from model.refusal import Refusal
from model.support.arrays import Floats, Ints
from model.table import Cells, Column, Table
from model.table.roles import ColumnType
from model.table.table import unique_name


class GroupFits(NamedTuple):
    """Every group's fit. The arrays have a row for each group, which is NaN if it has no fit."""

    coefficients: Floats
    standard_errors: Floats
    refusals: dict[int, str]
    fitted: Callable[[int], Fitted]
    """Gives the fit of the group with this index, or raises the group's `Refusal`."""
    alone: Callable[[int], Analysis]
    """Gives the analysis of the group with this index, fitted with no parameter shared."""


def _grouped(document: Document, labels: Cells, name: str, share: Sequence[str]) -> Analysis:
    columns = document.table.columns
    key, name = len(columns), unique_name(name, [column.name for column in columns])
    by = replace(Column.loaded(key, name, labels), chosen_type=ColumnType.GROUPS)
    spec, table = replace(document.spec, by=key), Table.loaded([*columns, by])
    separate = Analysis(replace(document, spec=spec, table=table))
    known = separate.kind.parameters(separate.reader)
    shared = dict.fromkeys(parameter_called(name, known) if known else name for name in share)
    return Analysis(replace(separate.document, spec=replace(spec, shared=tuple(shared))))


def _through_tables(document: Document, groups: Ints, share: Sequence[str]) -> Sequence[Outcome]:
    analysis = _grouped(document, Cells(groups.astype(np.float64)), "by", share)
    readers = [group.reader for group in split_by_group(analysis.reader)]
    return analysis.kind.fit_groups(readers, analysis.document.spec.shared).each


def analyse_array_groups(
    arrays: Arrays, groups: Ints, share: Sequence[str], labels: Sequence[Hashable], name: str
) -> Analysis:
    """The grouped analysis of the arrays, as the `fit` command would make it. `labels` name the
    groups, and `name` their column."""
    texts = [str(label).strip() for label in labels]
    if len(set(filter(None, texts))) < len(texts):  # Such as 1 and "1", which are two groups.
        texts = list(map(repr, labels))
    cells = Cells(np.full(len(groups), np.nan), np.array(texts, object)[groups])
    return _grouped(document_of(arrays), cells, name, share).finished()


@np.errstate(all="ignore")
def fit_array_groups(arrays: Arrays, groups: Ints, share: Sequence[str]) -> GroupFits:
    """Fit each group. `groups` holds each row's group index, in order of first appearance."""
    analysis = Analysis(document_of(arrays))
    kind, rows = analysis.kind, analysis.reader.read(slice(0, len(groups)))
    require_usable(rows.usable)
    order, sizes = groups.argsort(kind="stable"), np.bincount(groups)
    batches, left = [], np.ones(len(sizes), bool)
    if isinstance(kind, Named) and not share:
        batches = kind.fit_stacked(analysis.reader, rows.at(order), sizes).batches
    for batch in batches:
        left[batch.groups] = False

    fits: dict[int, Fitted] = {}
    refusals: dict[int, str] = {}
    if left.any():
        kept = np.flatnonzero(left[groups])
        outcomes = _through_tables(document_of(arrays.at(kept)), groups[kept], share)
        for group, outcome in zip(np.flatnonzero(left).tolist(), outcomes, strict=True):
            if isinstance(outcome, Refusal) or outcome.objection:
                refusals[group] = str(
                    outcome if isinstance(outcome, Refusal) else outcome.objection
                )
            else:
                fits[group] = outcome.finished().at_threshold(analysis.document.threshold)
    if len(refusals) == len(sizes):
        raise Refusal(refusals[0])

    # numpy stores None, for a kind that has no standard errors, as NaN.
    parts: list[tuple[int | Ints, Floats, Floats | None]]
    parts = [(group, fit.coefficients, fit.standard_errors) for group, fit in fits.items()]
    for batch in batches:
        scale = 1 if arrays.sigma is None else batch.residual_sds[:, None]
        parts.append((batch.groups, batch.parameters, batch.standard_errors / scale))
    coefficients, errors = np.full((2, len(sizes), parts[0][1].shape[-1]), np.nan)
    for at, own, own_errors in parts:
        coefficients[at], errors[at] = own, own_errors
    ends = sizes.cumsum()

    @cache
    def alone(group: int) -> Analysis:
        return analyse_arrays(arrays.at(order[ends[group] - sizes[group] : ends[group]]))

    def fitted(group: int) -> Fitted:
        if group in refusals:
            raise Refusal(refusals[group])
        return fits[group] if group in fits else alone(group).fit

    return GroupFits(coefficients, errors, refusals, fitted, alone)
