"""What a calibration adds to the JSON of a fit."""

from dataclasses import asdict
from typing import Any

import numpy as np

from model.analysis.analysis import Analysis
from model.calibration.acceptance import QcAcceptance, least_error, verdict, weightings
from model.calibration.assay import Assay
from model.calibration.cautions import caution_texts
from model.calibration.read_back import detection_limits, read_back
from model.calibration.rejection import rejected
from model.calibration.table_samples import TableSample, all_samples, blanks, problem_of
from model.calibration.wording import MOST_LISTED, evenly_listed, limits_method, reason_text
from model.meaning.labels import SampleKind
from model.presentation.json_output import Json, inverse_json
from model.support.arrays import Ints


def _records(**columns: Any) -> list[Json]:
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [dict(zip(columns, row, strict=True)) for row in rows]


def _standards(analysis: Analysis) -> list[Json]:
    back = read_back(analysis)
    used = back.used.nonzero()[0]
    places = used[evenly_listed(len(used))]
    return _records(
        row=analysis.table.order.positions(back.ids[places]) + 1,
        x=back.x[places],
        y=back.y[places],
        found=back.found[places],
        recovery=back.recovery[places],
    )


def _levels(analysis: Analysis) -> list[Json]:
    columns = read_back(analysis).levels._asdict()
    if result := verdict(analysis):
        columns |= {"passing": result.passing, "passed": result.level_passes}
    return _records(**columns)


def _row_numbers(analysis: Analysis, ids: Ints) -> list[int]:
    return [analysis.row_number(row) for row in ids]


def _qcs(analysis: Analysis, result: QcAcceptance) -> Json:
    qcs = read_back(analysis, SampleKind.QC)
    levels, listed = qcs.levels, np.flatnonzero(~qcs.is_lost)[:MOST_LISTED]
    return {
        "count": len(qcs.ids),
        "passing": int(result.passes.sum()),
        "passed": result.passed,
        "levels": _records(
            x=levels.x,
            count=levels.standards,
            passing=result.passing,
            accuracy=levels.recovery,
            rsd=levels.rsd,
            passed=result.level_passes,
        ),
        "samples": _records(
            row=np.array(_row_numbers(analysis, qcs.ids[listed])),
            x=qcs.x[listed],
            found=qcs.found[listed],
            accuracy=qcs.recovery[listed],
            passed=result.passes[listed],
        ),
    }


def _acceptance(analysis: Analysis) -> Json | None:
    if (result := verdict(analysis)) is None:
        return None
    back = read_back(analysis)
    return {
        "passed": result.passed,
        "reason": reason_text(analysis, result),
        "cautions": caution_texts(analysis, result),
        "standards": result.standards,
        "standards_passing": int(result.passing.sum()),
        "levels_passing": int(result.level_passes.sum()),
        "rejected": _row_numbers(analysis, back.ids[rejected(analysis)]),
        "anchors": np.unique(back.x[back.is_anchor]).tolist(),
        "range": result.range if result.curve_passed else None,
        "qc": _qcs(analysis, result.qc) if result.qc else None,
        "criteria": asdict(result.criteria),
    }


def _weightings(analysis: Analysis) -> list[Json]:
    compared = weightings(analysis)
    return [
        {
            "weights": each.weights,
            "total_error": each.total_error,
            "worst_error": each.worst_error,
            "unreadable": each.unreadable,
            "least_error": each is least_error(compared),
            "passed": each.acceptance.passed if each.acceptance else None,
        }
        for each in compared
    ]


def _limits(analysis: Analysis) -> Json | None:
    if (limits := detection_limits(analysis)) is None:
        return None
    return {
        "detection": limits.detection,
        "quantitation": limits.quantitation,
        "method": limits_method(limits),
    }


def calibration_json(analysis: Analysis) -> Json:
    return {
        "standards": _standards(analysis),
        "levels": _levels(analysis),
        "acceptance": _acceptance(analysis),
        "weightings": _weightings(analysis),
        "limits": _limits(analysis),
        "blanks": [
            {"name": blank.name, "row": blank.rows[0], "y": blank.y}
            for blank in blanks(analysis.document)
        ],
    }


def inverse_with_results(analysis: Analysis) -> list[Json]:
    """The JSON's `inverse` list: the inverse questions, then the unknown samples, each with its
    dilution, result and flag."""
    asked = analysis.document.questions + all_samples(analysis)
    if not asked:
        return []
    assay = Assay(analysis)
    results = zip(asked, map(assay.result, asked), strict=True)
    return [
        inverse_json(analysis, sample)
        | {
            "dilution": None if problem_of(sample) else sample.dilution,
            "unread": list(filter(None, sample.unread)),
            "result": result.value,
            "cv": result.cv,
            "flag": result.flag.side if result.flag else "scatter" if result.scatters else None,
            "problem": result.problem or None,
            "run_passed": assay.run_passed,
            "rows": sample.rows if isinstance(sample, TableSample) else (),
        }
        for sample, result in results
    ]
