"""Generated tables that suit a kind of model or a page."""

import numpy as np
from scipy import special

from model.support.arrays import Floats
from model.table import Cells, Column, Table
from tests.tables import table_of_numbers

FORMULA = "a*exp(k*x) + c"
_CURVES = {
    "exponential": lambda x: 2 * np.exp(0.2 * x),
    "decay": lambda x: 2 + 9 * np.exp(-0.5 * x),
    "formula": lambda x: 2 + 9 * np.exp(-0.5 * x),
    "power": lambda x: 0.5 * x**1.5,
    "michaelis-menten": lambda x: 12 * x / (2 + x),
    "4pl": lambda x: 12 - 11 / (1 + (x / 4) ** 3),
    "5pl": lambda x: 12 - 11 / (1 + (x / 3) ** 5) ** 0.5,
    "logistic-growth": lambda x: 11 / (1 + np.exp(5 - x)),
    "gaussian": lambda x: 2 + 9 * np.exp(-((x - 5) ** 2) / 3),
    "damped-wave": lambda x: 6 + 5 * np.exp(-0.1 * x) * np.cos(2 * x),
}


def for_kind(name: str, rows: int) -> dict[str, Floats]:
    random = np.random.default_rng(rows)
    x = random.uniform(0.5, 10, rows)
    if name == "logistic":
        return {"x": x, "y": (random.random(rows) < special.expit(x - 5)).astype(float)}
    if name == "poisson":
        return {"x": x, "y": random.poisson(np.exp(0.3 * x)).astype(float)}
    mean = _CURVES[name](x) if name in _CURVES else 1 + x
    return {"x": x, "y": mean + random.normal(0, 0.4, rows)}


def study(rows: int) -> dict[str, Floats]:
    random = np.random.default_rng(rows)
    months = np.resize([0.0, 3, 6, 9, 12, 18, 24], rows)
    return {"Month": months, "Assay": 100 - 0.25 * months + random.normal(0, 0.5, rows)}


def with_labels(columns: dict[str, Floats], name: str, count: int, run: int = 1) -> Table:
    """With a last column of so many labels, each on `run` rows in a row."""
    table = table_of_numbers(columns)
    names = np.array([f"L{number}" for number in range(count)], object)
    cells = Cells(np.full(len(table), np.nan), names[np.arange(len(table)) // run % count])
    return Table.loaded([*table.columns, Column.loaded(len(columns), name, cells)])
