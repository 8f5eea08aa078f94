"""The extra-sum-of-squares test of a model against a larger one that contains it."""

import math
from typing import NamedTuple, Self

from model.stats.distributions import chi2_p_value, f_test
from model.support.formatting import format_number, p_statement


class NestedTest(NamedTuple):
    statistic: float
    """F; or χ², where the variance is not estimated."""
    extra_dof: int
    error_dof: int | None
    """None for χ²."""
    p: float

    @classmethod
    def of(cls, smaller: float, larger: float, extra_dof: int, error_dof: float) -> Self | None:
        """The test from the two models' deviances; None if there is none. `error_dof` is the larger
        model's, and is infinite where the variance is known."""
        extra = max(smaller - larger, 0.0)
        if math.isinf(error_dof):
            test = cls(extra, extra_dof, None, chi2_p_value(extra, extra_dof))
        else:
            f, p = f_test(extra, extra_dof, larger, int(error_dof))
            test = cls(f, extra_dof, int(error_dof), p)
        return None if math.isnan(test.p) else test

    def text(self) -> str:
        """The result as it is quoted, such as “F(2, 9) = 5.31; p = 0.03”."""
        name = f"χ²({self.extra_dof})"
        if self.error_dof is not None:
            name = f"F({self.extra_dof}, {self.error_dof})"
        return f"{name} = {format_number(self.statistic)}; {p_statement(self.p)}"
