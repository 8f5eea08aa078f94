"""A Python script that reproduces the fit. Users' text enters it only as string literals."""

import keyword
import sys
import textwrap
from functools import partial
from pathlib import Path

import numpy as np

from model.analysis.analysis import Analysis
from model.document.response import Response
from model.document.rows import RowReader, RowValues, error_slope
from model.document.terms import Term
from model.kinds.design import Variable
from model.kinds.fitted import Fitted
from model.kinds.grouped import GroupedFit
from model.kinds.terms_fit import TermsFit
from model.presentation.groups import for_each_group
from model.refusal import Refusal
from model.support.atomic import replacing, write_bytes
from model.support.decimal_mark import decimal_points
from model.support.templates import render
from model.table.table import unique_name

MOST_INLINE_ROWS = 200
_MODULES = {*sys.stdlib_module_names, "matplotlib", "numpy", "pandas", "scipy", "sklearn"}
Names = dict[int, str]
"""What the script calls each column, by key."""


def _expression(names: Names, variable: Variable, power: int) -> str:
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


def _terms(fit: Fitted, names: Names) -> list[str]:
    assert isinstance(fit, TermsFit)
    design = fit.design
    return [
        " * ".join(_expression(names, design.variables[index], power) for index, power in term)
        for term in design.terms[design.spec.intercept :]
    ]


def _parameter_names(fit: Fitted, names: Names) -> dict[str, str]:
    """The script's names for a curve's parameters: their own, where Python allows."""
    taken = {"np", "scipy", *names.values(), *keyword.kwlist}

    def is_free(name: str) -> bool:
        return name.isascii() and name.isidentifier() and name[0] != "_" and name not in taken

    return {name: name if is_free(name) else f"_{n}" for n, name in enumerate(fit.names(), 1)}


def _column_names(reader: RowReader) -> Names:
    predictors, y = reader.spec.predictors, reader.response
    names = {key: f"column{number}" for number, key in enumerate(reader.columns, 1)}
    names |= {key: f"x{number}" for number, key in enumerate(predictors, 1)}
    if reader.spec.by is not None:
        names[reader.spec.by] = "group"
    if reader.spec.trials is not None:
        names |= {y.columns[0]: "successes", reader.spec.trials: "trials"}
    if len(predictors) == 1:
        names[predictors[0]] = "x"
    if len(y.columns) == 1:
        names[y.columns[0]] = "y" if y == Term.of(y.columns[0]) else "measured"
    return names


def _column_title(reader: RowReader, key: int) -> str:
    name, classes = reader.columns[key].name, reader.classes
    holds_classes = classes and classes.key == key and not classes.comparison
    return classes.event(reader.table) if classes and holds_classes else name


def _weights_code(reader: RowReader, names: Names) -> str | None:
    spec, y = reader.spec, reader.response
    if spec.trials is not None:
        return names[spec.trials]
    if spec.sigma is not None:
        sigma = names[spec.sigma]
        if slope := error_slope(y):
            sigma = f"({sigma} * ({slope.python(names)}))"
        return f"1 / {sigma}**2"
    if spec.weight_formula is None:
        return None
    measured = Response.of(y).column
    chosen = {"y": "y" if measured is None else names[measured]}
    chosen["x"] = names[reader.numeric[0]] if reader.numeric else ""
    return spec.weight_formula.python({**names, **chosen})


def _saved_beside(path: Path, reader: RowReader, rows: RowValues, names: Names) -> str:
    name = unique_name(path.stem, (p.stem for p in path.parent.glob("*.npz"))) + ".npz"
    arrays = {names[k]: v.astype(str) if v.dtype == object else v for k, v in rows.values.items()}
    with replacing(path.with_name(name)) as file:
        np.savez(file, allow_pickle=False, **arrays)
    return name


def _textbook_will_do(path: Path, analysis: Analysis, rows: RowValues) -> bool:
    """Whether to write the short textbook script.

    Its normal equations must give about eight digits, and no file in the folder may hide a module
    that it imports.
    """
    spec = analysis.document.spec
    if not (analysis.is_linear and spec.intercept and not spec.is_weighted):
        return False
    if len(rows.y) > MOST_INLINE_ROWS or analysis.reader.groups:
        return False
    if _MODULES.intersection(file.stem for file in (path, *path.parent.glob("*.py"))):
        return False
    design = analysis.linear.design
    matrix = design.matrix(design.evaluate(rows.values, len(rows.y)))
    if not 1e-100 < np.abs(matrix).max(0).min() <= np.abs(matrix).max() < 1e100:
        return False
    balanced, centred = matrix / np.linalg.norm(matrix, axis=0), (matrix - matrix.mean(0))[:, 1:]
    # scikit-learn drops any direction of the centred terms that is a millionth of another.
    return bool(np.linalg.cond(balanced) < 1e4 and np.linalg.cond(centred) < 1e5)


@decimal_points()
def export_script(path: Path, analysis: Analysis) -> None:
    """Write the script. The data of a long table go into a new .npz file beside it."""
    if analysis.is_grouped and not analysis.grouped.joint:
        names = list(for_each_group(analysis.each_group, lambda group: group)[0])
        text = "".join(
            _script(path, analysis.of_group(name), name, name == names[0], name == names[-1])
            for name in names
        )
    else:
        text = _script(path, analysis)
    if "scipy.special." in text:
        text = text.replace("import numpy as np\n", "import numpy as np\nimport scipy.special\n", 1)
    write_bytes(path, text.encode())


def _script(
    path: Path, analysis: Analysis, group: str = "", opens: bool = True, closes: bool = True
) -> str:
    """The code for one fit. Of several groups, the first `opens` the script, the last `closes`."""
    fit, reader, spec = analysis.fit, analysis.reader, analysis.document.spec
    if fit.objection:
        raise Refusal(fit.objection)
    rows, names = reader.training(slice(0, analysis.table.id_count)), _column_names(reader)
    model = fit
    if isinstance(fit, GroupedFit):
        rows, model = rows.where(fit.has_fit(rows)), fit.first
    is_long = len(rows.y) > MOST_INLINE_ROWS
    data_file = _saved_beside(path, reader, rows, names) if is_long else None
    columns = [
        (
            names[key],
            f"data[{names[key]!r}]" if data_file else _array_code(values.tolist()),
            _column_title(reader, key),
        )
        for key, values in rows.values.items()
    ]
    shown = reader.numeric[0] if len(spec.predictors) == 1 and reader.numeric else None
    y = reader.response
    template = (
        "textbook" if not group and _textbook_will_do(path, analysis, rows) else fit.script_template
    )
    return render(
        f"script/{template}.py.jinja",
        fit=fit,
        group=group,
        threshold=analysis.document.threshold,
        opens=opens,
        closes=closes,
        is_shared=[name in spec.shared for name in model.names()] if spec.shared else [],
        names=names,
        on_grid=dict.fromkeys(names, "grid"),
        terms=partial(_terms, model),
        parameter_names=partial(_parameter_names, model, names),
        code=lambda expression, parameters: expression.python(names | parameters),
        rounded=[
            float(f"{w:.{d}g}")
            for w, d, is_fixed in zip(fit.coefficients, fit.digits(), fit.is_fixed, strict=True)
            if not is_fixed
        ],
        data_file=data_file,
        columns=columns,
        predictors=[names[key] for key in spec.predictors],
        response=y.expression.python(names),
        response_name=reader.classes.event(reader.table)
        if reader.classes
        else y.label(reader.table),
        weights=_weights_code(reader, names),
        known_errors=spec.sigma is not None,
        intercept=spec.intercept,
        weighted_sum="W[0] + X @ W[1:]" if spec.intercept else "X @ W",
        peer_weights="np.append(peer.intercept_, peer.coef_)" if spec.intercept else "peer.coef_",
        shown=None if shown is None else names[shown],
        shown_name="" if shown is None else reader.columns[shown].name,
    )
