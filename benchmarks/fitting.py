"""`model.fit` against scikit-learn and statsmodels."""

import numpy as np
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression

import model
from benchmarks import data
from benchmarks.timing import faster, median, median_pair, ratio_table


def _compare(rows: int, predictors: int, runs: int, targets: tuple[float, float]) -> None:
    *xs, y = data.columns(rows, predictors).values()
    X = np.column_stack(xs)
    peers = {
        "scikit-learn": lambda: LinearRegression().fit(X, y),
        "statsmodels": lambda: sm.OLS(y, sm.add_constant(X)).fit().bse,
    }

    def fit() -> object:
        return model.fit(X, y).standard_errors

    # Big fits do not take turns: each library's idle BLAS threads would slow the next.
    alone = median(fit, runs) if rows > 1_000 else None
    for (name, peer), target in zip(peers.items(), targets, strict=True):
        ours, theirs = (alone, median(peer, runs)) if alone else median_pair(fit, peer, runs)
        faster(f"`model.fit`, {rows:,} × {predictors}", ours, name, theirs, target)


def run() -> None:
    ratio_table()
    _compare(1_000_000, 10, 9, (3, 8))
    _compare(100_000, 50, 9, (1, 1))
    _compare(100, 10, 2001, (1, 1))
    _compare(100, 1, 2001, (1, 1))
