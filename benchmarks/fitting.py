"""`model.fit` against scikit-learn and statsmodels."""

import numpy as np
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression

import model
from benchmarks import data
from benchmarks.timing import faster, median, ratio_table


def _compare(rows: int, predictors: int, runs: int, targets: tuple[float, float]) -> None:
    *xs, y = data.columns(rows, predictors).values()
    X = np.column_stack(xs)
    # One after the other: each library's idle BLAS threads would slow the next.
    ours, sklearn, statsmodels = (
        median(work, runs)
        for work in (
            lambda: model.fit(X, y).standard_errors,
            lambda: LinearRegression().fit(X, y),
            lambda: sm.OLS(y, sm.add_constant(X)).fit().bse,
        )
    )
    work = f"`model.fit`, {rows:,} × {predictors}"
    faster(work, ours, "scikit-learn", sklearn, targets[0])
    faster(work, ours, "statsmodels", statsmodels, targets[1])


def run() -> None:
    ratio_table()
    _compare(1_000_000, 10, 9, (3, 8))
    _compare(100_000, 50, 9, (1, 1))
    _compare(100, 10, 1000, (1, 1))
    _compare(100, 1, 1000, (1, 1))
