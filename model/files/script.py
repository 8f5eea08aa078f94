"""A Python script that reproduces the fit. Users' text enters it only as string literals."""

import textwrap
from pathlib import Path

import numpy as np

from model.analysis.analysis import Analysis
from model.files.atomic import replacing, write_bytes
from model.files.templates import render
from model.kinds.design import Variable
from model.table.table import unique_name

MOST_INLINE_ROWS = 200


def _expression(names: dict[int, str], variable: Variable, power: int) -> str:
    if variable.level is not None:
        return f"({names[variable.column]} == {variable.level!r})"
    formula = variable.factor(power).expression
    code = formula.python(names)
    return f"({code})" if formula.root.operation in ("+", "-", "/") else code


def _array_code(values: list[object]) -> str:
    if isinstance(values[0], str):  # Wrapping could split a label at a space.
        return f"np.array({values!r})"
    lines = textwrap.wrap(repr(values)[1:-1], 84)
    return (
        f"np.array([{lines[0]}])"
        if len(lines) == 1
        else "\n    ".join(["np.array([", *lines]) + "\n])"
    )


def export_script(path: Path, analysis: Analysis) -> None:
    """A long table goes into a new file beside the script."""
    reader, design, profile = analysis.reader, analysis.linear.design, analysis.profile
    rows, spec = reader.training(slice(0, analysis.table.id_count)), design.spec
    names = {key: f"column{number}" for number, key in enumerate(reader.columns, 1)}
    names |= {key: f"x{number}" for number, key in enumerate(spec.predictors, 1)}
    names |= {} if profile.response.column is None else {profile.response.column: "measured"}
    data_file = None
    if len(rows.y) > MOST_INLINE_ROWS:
        data_file = unique_name(path.stem, (p.stem for p in path.parent.glob("*.npz"))) + ".npz"
        arrays = {
            names[k]: v.astype(str) if k in design.levels else v for k, v in rows.values.items()
        }
        with replacing(path.with_name(data_file)) as file:
            np.savez(file, allow_pickle=False, **arrays)
    columns = [
        (
            names[key],
            f"data[{names[key]!r}]" if data_file else _array_code(values.tolist()),
            reader.columns[key].name,
        )
        for key, values in rows.values.items()
    ]
    weights = names.get(spec.weights) if isinstance(spec.weights, int) else None
    if isinstance(spec.weights, str):
        weights = f"1 / {names[reader.numeric[0]]}" + "**2" * (spec.weights == "1/x^2")
    text = render(
        "script.py.jinja",
        data_file=data_file,
        columns=columns,
        predictors=[names[key] for key in spec.predictors],
        terms=[
            " * ".join(_expression(names, design.variables[place], power) for place, power in term)
            for term in design.terms[spec.intercept :]
        ],
        response=reader.response.expression.python(names),
        response_name=reader.response.label(analysis.table),
        weights=weights,
        intercept=spec.intercept,
        shown=None if profile.column is None else names[profile.column],
        shown_name="" if profile.column is None else reader.columns[profile.column].name,
        expected=analysis.fit.coefficients.tolist(),
    )
    write_bytes(path, text.encode())
