"""The points and axis titles of a stability study's plot."""

from typing import NamedTuple

import numpy as np

from model.document.axes import Axis
from model.presentation.plotting.points import PointKind, PointKinds, group_kinds
from model.stability.columns import batch_key, measured_term
from model.stability.shelf_life import ShelfLife
from model.support.arrays import Floats, Ints
from model.table.column import label_key


class StudyCloud(NamedTuple):
    """The plotted points: the fitted rows, then the unused rows that have a time and a result."""

    ids: Ints
    times: Floats
    results: Floats
    kinds: PointKinds


def _times(result: ShelfLife, ids: Ints) -> Floats:
    """The times of the rows `ids`, in the unit and from the origin of the fitted rows. With dates,
    a batch that has no fitted row has no origin, and gets NaN."""
    study = result.study
    column, used = study.table.column(study.time.key), result.rows.ids
    written = column.numbers(used)
    if not study.own_clocks:
        latest = np.abs(written).argmax()
        return column.numbers(ids) * float(result.row_times[latest] / written[latest])
    if (batch := batch_key(result.document)) is None:
        return column.numbers(ids) - float(written[0] - result.row_times[0])
    first_rows = np.unique(result.numbers, return_index=True)[1]
    names = map(label_key, result.batches)
    starts = dict(zip(names, (written - result.row_times)[first_rows], strict=True))
    own = [starts.get(label_key(label), np.nan) for label in study.table.column(batch).labels(ids)]
    return column.numbers(ids) - np.array(own, np.float64)


def _y_axis(result: ShelfLife) -> Axis:
    return Axis(result.study.table, measured_term(result.study.reader.response))


@np.errstate(all="ignore")
def study_cloud(result: ShelfLife) -> StudyCloud:
    ids, kinds = result.study.unused, batch_kinds(result)
    times, results = _times(result, ids), _y_axis(result).read(ids)
    placed = np.isfinite(times) & np.isfinite(results)
    return StudyCloud(
        np.append(result.rows.ids, ids[placed]),
        np.append(result.row_times, times[placed]),
        np.append(result.measured, results[placed]),
        np.append(
            np.zeros(len(result.measured), np.uint8) if kinds is None else kinds,
            np.full(placed.sum(), PointKind.LEFT_OUT, np.uint8),
        ),
    )


def study_axis_titles(result: ShelfLife) -> tuple[str, str]:
    figure, y = result.document.figure, _y_axis(result)
    return (
        figure.axis(result.time.name).title or result.time.name,
        figure.axis(y.name).title or y.name_with_unit,
    )


def batch_kinds(result: ShelfLife) -> PointKinds | None:
    """The kind of point (colour and shape) of each fitted row, by batch; None without batches."""
    batch = batch_key(result.document)
    return None if batch is None else group_kinds(result.rows.values[batch], result.batches)
