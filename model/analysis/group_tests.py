"""Type II tests of a model's terms: what each adds to all the terms that do not contain it."""

import functools
import math
from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import solve_triangular

from model.analysis.analysis import Analysis
from model.document.terms import Factor, Term
from model.kinds.design import Design
from model.kinds.estimate_fit import EstimateFit
from model.kinds.fitted import Fitted
from model.kinds.linear.kind import LinearFit
from model.stats.distributions import chi2_p_value, f_test, known_variance_test


class TermTest(NamedTuple):
    """An F test, with `ss` and `f`, or else a likelihood-ratio test, with `chi2`."""

    name: str
    dof: int
    p: float
    ss: float = math.nan
    f: float = math.nan
    chi2: float | None = None


_Tester = Callable[[str, list[int], list[int]], TermTest]
"""Takes a term's name, its coefficients' indices, and those of the terms that contain it."""


def _f_tester(linear: LinearFit) -> _Tester:
    fit = linear.solution
    factor = fit.basis.raw_factor(fit.factor)[: len(fit.beta)] / fit.y_scale
    # Row j of R⁻¹ is orthogonal to every column of R but the jth, so it is what dropping j loses.
    inverse = solve_triangular(factor[:, :-1], np.eye(len(factor)), check_finite=False)

    def test(name: str, own: list[int], containing: list[int]) -> TermTest:
        dof = len(own)
        across = np.linalg.qr(inverse[containing + own].T).Q[:, -dof:]
        lost = float(np.linalg.norm(factor[:, -1] @ across))
        root, f, p = lost * fit.y_scale, math.nan, math.nan
        if linear.has_known_errors:
            f, p = known_variance_test(root * root, dof)
        elif fit.residual_norm:
            f, p = f_test(lost**2, dof, fit.residual_norm**2, fit.dof)
        return TermTest(name, dof, p, root * root, f)

    return test


def _likelihood_ratio_tester(fit: EstimateFit[Any]) -> _Tester:
    @functools.cache
    def deviance_without(dropped: frozenset[int]) -> float:
        terms = tuple(term for index, term in enumerate(fit.design.terms) if index not in dropped)
        if not terms:
            return math.nan
        used = sorted({variable for term in terms for variable, _power in term})
        renumbered = tuple(tuple((used.index(v), power) for v, power in term) for term in terms)
        data = fit.training.observations
        data = data._replace(variables=data.variables[used])
        if not used:  # A basis needs a variable, so the intercept alone is fitted as one.
            renumbered, data = (((0, 1),),), data._replace(variables=np.ones((1, len(data.y))))
        solution: Any = fit.refitted(renumbered, data) if dropped else fit.solution
        return float(solution.deviance)

    def test(name: str, own: list[int], containing: list[int]) -> TermTest:
        smaller, larger = frozenset(containing + own), frozenset(containing)
        chi2 = max(deviance_without(smaller) - deviance_without(larger), 0)
        return TermTest(name, len(own), chi2_p_value(chi2, len(own)), chi2=chi2)

    return test


def _indices_of_terms(design: Design) -> dict[frozenset[Factor], list[int]]:
    indices = defaultdict(list)
    for index, monomial in enumerate(design.terms):
        if factors := frozenset(design.variables[v].factor(power) for v, power in monomial):
            indices[factors].append(index)
    return indices


def _tests(fit: Fitted, is_wanted: Callable[[Term], bool], typeset: bool) -> list[TermTest]:
    if isinstance(fit, LinearFit):
        test = _f_tester(fit)
    elif isinstance(fit, EstimateFit) and fit.deviance is not None:
        test = _likelihood_ratio_tester(fit)
    else:
        return []
    indices, tests = _indices_of_terms(fit.design), []
    as_written = {frozenset(term.factors): term for term in fit.design.spec.xs}
    for factors, own in indices.items():
        if is_wanted(term := as_written.get(factors) or Term(tuple(factors))):
            containing = [index for other in indices if other > factors for index in indices[other]]
            tests.append(test(term.label(fit.reader.table, typeset), own, containing))
    return tests


def term_tests(analysis: Analysis) -> list[TermTest]:
    """The test of each term. Empty for a single numeric x, which the overall test covers, and for a
    fit without a valid deviance, such as a penalised fit."""
    if len(analysis.reader.numeric) == 1 and not analysis.reader.groups:
        return []
    return _tests(analysis.fit, lambda _term: True, typeset=True)


def group_tests(analysis: Analysis) -> list[TermTest]:
    """The tests of the terms that involve a categorical predictor."""
    if not (groups := set(analysis.reader.groups)):
        return []
    return _tests(analysis.fit, lambda term: not groups.isdisjoint(term.columns), typeset=False)
