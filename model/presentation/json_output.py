"""A fit's results as JSON. The encoder writes null for whatever is undefined or unbounded."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
import numpy as np

from model.analysis.analysis import Analysis
from model.analysis.classification import classifies, performances
from model.analysis.diagnostics import Diagnostics
from model.analysis.extra_squares import NestedTest
from model.analysis.group_comparison import compare_groups, ratio_to_reference
from model.analysis.group_tests import group_tests
from model.analysis.holdout import Loss, errors, usual_loss
from model.analysis.profile import Point
from model.document.questions import Question
from model.kinds.fitted import DERIVED
from model.presentation.comparison import pinned_test
from model.presentation.equation import equation
from model.presentation.findings import finding_texts
from model.stats.inference import anova, variance_inflation

Json = dict[str, Any]
_TEST_KEYS = {Loss.SQUARED: "mse", Loss.ZERO_ONE: "error_rate", Loss.DEVIANCE: "mean_deviance"}


def encode(results: Json) -> str:
    return msgspec.json.encode(results, enc_hook=lambda array: array.tolist()).decode()


def inverse_json(analysis: Analysis, question: Question) -> Json:
    profile = analysis.profile
    found, intervals = profile.answer(question) if question.readings else ((), None)
    assert profile.column is not None
    x = analysis.table.column(profile.column)
    solutions = [s._asdict() | ({"date": x.exact(s.x)} if x.origin else {}) for s in found]
    asked = {"y": question.y, "readings": question.readings}
    named = {"name": question.name} if question.name else {}
    return named | asked | {"solutions": solutions, "intervals": intervals}


def _figures(analysis: Analysis) -> Json:
    fit = analysis.fit
    figures: Json = dict.fromkeys(
        ("mse", "loss", "rmse", "mae", "residual_sd", "r", "r2", "adjusted_r2")
    )
    figures |= {figure.key: figure.value for figure in (*fit.figures(), *fit.further_figures())}
    if fit.family.has_noise:
        figures["mae"] = analysis.mae
    for figure in fit.derived(analysis.document.level):
        entry = {"value": figure.value, "se": figure.se, "interval": figure.interval}
        if figure.key.startswith(DERIVED):
            figures.setdefault("derived", {})[figure.label] = entry
        else:
            figures[figure.key] = entry
    return figures


def _tests(analysis: Analysis) -> Json:
    results: Json = dict.fromkeys(("t", "p", "ci", "vif", "anova"))
    if tests := analysis.tests:
        results |= {"t": tests.t, "p": tests.p, "ci": np.column_stack((tests.low, tests.high))}
    if analysis.is_linear:
        fit, known = analysis.least_squares, analysis.linear.has_known_errors
        results |= {"vif": variance_inflation(fit), "anova": anova(fit, known)._asdict()}
    return results | {"group_tests": [test._asdict() for test in group_tests(analysis)]}


def _test_json(test: NestedTest) -> Json:
    statistic = {"chi2" if test.error_dof is None else "f": test.statistic}
    return statistic | {"extra_dof": test.extra_dof, "error_dof": test.error_dof, "p": test.p}


def fit_json(analysis: Analysis, points: Sequence[Point], weight: float | None) -> Json:
    fit, document, table = analysis.fit, analysis.document, analysis.table
    results = {
        "model": analysis.kind.name,
        "n": fit.n,
        "rows_left_out": analysis.rows_left_out,
        "equation": equation(analysis),
        "terms": fit.names(),
        "W": fit.coefficients,
        "se": fit.standard_errors,
        **_figures(analysis),
        "level": document.level,
        **_tests(analysis),
        "inverse": [inverse_json(analysis, question) for question in document.questions],
        "predictions": [analysis.profile.predict(point, weight)._asdict() for point in points],
        "test": None,
    }
    if agreement := analysis.agreement:
        results["agreement"] = {"bias": agreement.bias, "limits": agreement.limits}
    if document.split:
        held_out = analysis.reader.read(table.held_out.ids())
        rows = np.sort(table.order.positions(held_out.ids[held_out.usable])) + 1
        test = errors(analysis, loss := usual_loss(analysis))[1]
        mean = {_TEST_KEYS[loss]: test.mean}
        results["test"] = {"rows": rows, "mse": None, **mean, "interval": [test.low, test.high]}
    results |= fit.ratios(document.level)
    if classifies(analysis):
        results["threshold"] = document.threshold
        for each in performances(analysis):
            confusion = each.ranking.confusion(document.threshold)
            (results["test"] if each.is_test else results).update(
                error_rate=confusion.error_rate,
                auc=each.area,
                precision=confusion.precision,
                recall=confusion.recall,
                confusion=[confusion[:2], confusion[2:]],
            )
    return results


def groups_json(
    analysis: Analysis, results: Mapping[str, Json], problems: Mapping[str, str]
) -> Json:
    """The JSON of a grouped fit, from each group's JSON or the reason why that group has none."""
    fit, groups = analysis.grouped, []
    for group in analysis.each_group:
        own: Json = {"refusal": problems.get(group.name)}
        if group.name in results:
            r = ratio_to_reference(analysis, group)
            ratio = r and {"of": r.of.key, "value": r.value, "interval": r.interval}
            own = results[group.name] | {"ratio": ratio}
        groups.append({"name": group.name} | own)
    compared = compare_groups(fit)
    return {
        "model": analysis.kind.name,
        "n": fit.n,
        "rows_left_out": analysis.rows_left_out,
        "level": analysis.document.level,
        "by": analysis.table.column(fit.by).name,
        "shared": analysis.document.spec.shared,
        "reference": fit.reference,
        "groups": groups,
        "comparison": compared and _test_json(compared.test) | {"groups": compared.groups},
    }


def diagnostics_json(diagnostics: Diagnostics) -> Json:
    lack, (indices, weights) = diagnostics.lack_of_fit, diagnostics.checks.down_weighted()
    pinned = pinned_test(diagnostics)
    return {
        **diagnostics.leave_one_out,
        "aicc": diagnostics.likelihood and diagnostics.likelihood.aicc,
        "nested": pinned and _test_json(pinned.test),
        "lack_of_fit": lack and lack._asdict() | dict(zip("fp", lack.f_and_p, strict=True)),
        "findings": [
            {"kind": finding.kind, "rows": finding.rows, "text": text}
            for finding, text in zip(diagnostics.findings, finding_texts(diagnostics), strict=True)
        ],
        "down_weighted": [
            {"row": diagnostics.row_number(index), "weight": weight}
            for index, weight in zip(indices.tolist(), weights.tolist(), strict=True)
        ],
    }
