"""The F or χ² test between the present fit and the pinned fit, if one is nested in the other."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from model.analysis.analysis import Analysis
from model.analysis.diagnostics import Diagnostics
from model.analysis.extra_squares import NestedTest
from model.document.rows import RowValues
from model.document.spec import ModelSpec
from model.kinds.terms_fit import TermsFit

_ROUNDING = 1e-8


class PinnedTest(NamedTuple):
    test: NestedTest
    pinned_is_smaller: bool


def on_the_same_rows(diagnostics: Diagnostics, spec: ModelSpec) -> Analysis:
    """The analysis of the model `spec`, restricted to the rows that `diagnostics` covers."""
    document, table = diagnostics.analysis.document, diagnostics.analysis.table
    others = np.setdiff1d(np.arange(table.id_count), diagnostics.ids, assume_unique=True)
    return Analysis(replace(document, spec=spec, table=table.leave_out(others)))


def _spans(larger: TermsFit[Any], smaller: TermsFit[Any], rows: RowValues) -> bool:
    """Whether each of the smaller model's terms is a combination of the larger one's. The values
    decide, since names would miss that the term (a + b) is nested in the terms a and b."""
    outer, inner = (
        np.linalg.qr(fit.functions(fit.reader.read(rows.ids).values, len(rows.y)).T).Q
        for fit in (larger, smaller)
    )
    return bool(np.linalg.norm(inner - outer @ (outer.T @ inner)) < _ROUNDING)


def nested_test(diagnostics: Diagnostics) -> PinnedTest | None:
    """Test the current model against the pinned one; None unless they are nested. The caller checks
    that rows, y and weights agree."""
    analysis, pin = diagnostics.analysis, diagnostics.analysis.document.pin
    now, spec = analysis.fit, analysis.document.spec
    if not (pin and pin.spec and isinstance(now, TermsFit)) or pin.deviance is None:
        return None
    if (pin.spec.kind, pin.spec.sigma) != (spec.kind, spec.sigma) or pin.spec.fixed or spec.fixed:
        return None
    if not {column.key for column in analysis.table.columns}.issuperset(pin.spec.columns):
        return None
    again = on_the_same_rows(diagnostics, pin.spec)
    if again.problem or not isinstance(was := again.fit, TermsFit) or was.n != now.n:
        return None
    smaller, larger = sorted((was, now), key=lambda fit: len(fit.coefficients))
    if smaller.deviance is None or larger.deviance is None:
        return None
    # If the pinned model now fits otherwise, an x has been edited since.
    is_current = math.isclose(was.deviance or 0, pin.deviance, rel_tol=_ROUNDING)
    extra_dof = len(larger.coefficients) - len(smaller.coefficients)
    if not (is_current and extra_dof and _spans(larger, smaller, diagnostics.rows)):
        return None
    test = NestedTest.of(smaller.deviance, larger.deviance, extra_dof, larger.dof)
    return test and PinnedTest(test, smaller is was)
