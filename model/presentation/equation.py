"""The fitted equation, with as many digits as it takes to reproduce the predictions."""

import math
from collections.abc import Sequence

import numpy as np

from model.analysis.analysis import Analysis
from model.formula import Expression
from model.support.arrays import Floats
from model.support.formatting import digits_to_resolve, format_number, superscript
from model.support.i18n import _


def weighted_sum(weights: Sequence[str], names: Sequence[str]) -> str:
    """Such as “3 − 2·x”, from formatted weights; the intercept's name is ""."""
    text = ""
    for weight, name in zip(weights, names, strict=True):
        size, negative = weight.removeprefix("−"), weight.startswith("−")
        text += (" − " if negative else " + ") if text else "−" * negative
        text += size + (name[1:] if name.startswith("1/") else f"·{name}" if name else "")
    return text


def _variable_ends(analysis: Analysis) -> Floats:
    """The least and the greatest value of each variable."""
    design = analysis.design
    if any(isinstance(variable.transform, Expression) for variable in design.variables):
        # A formula need not be greatest, nor even finite, where its columns are.
        rows = analysis.sample(1000)
        values = design.evaluate(rows.values, len(rows.y))
        if values.size:
            return np.column_stack((values.min(1), values.max(1)))
    ranges = {key: np.array(ends) for key, ends in analysis.profile.ranges.items()}
    return np.array(
        [
            variable.of(ranges) if variable.level is None else (0, 1)
            for variable in design.variables
        ],
        np.float64,
    )


@np.errstate(all="ignore")
def _digits(analysis: Analysis, weights: Floats, largest_terms: Floats) -> list[int]:
    fit = analysis.fit
    allowed = min(5e-4 * fit.y_scale, 1e-2 * (fit.rmse or math.inf)) / len(weights)
    return list(map(digits_to_resolve, weights.tolist(), (allowed / largest_terms).tolist()))


@np.errstate(all="ignore")
def coefficient_digits(analysis: Analysis) -> list[int]:
    largest = np.abs(_variable_ends(analysis)).max(1) ** analysis.fit.basis.layout.degrees
    return _digits(analysis, analysis.fit.coefficients, largest.prod(1))


def _centred_sum(analysis: Analysis) -> str:
    fit, basis, table = analysis.fit, analysis.fit.basis, analysis.table
    weights = fit.beta * basis.units
    weights[0] += basis.centres[-1]
    largest = np.abs(basis.evaluate(_variable_ends(analysis))).max(1) * fit.y_scale / basis.units

    def name(place: int, power: int, centred: bool) -> str:
        variable, centre = analysis.design.variables[place], float(basis.centres[place])
        text = variable.label(table, typeset=True)
        if centred and centre:
            text = f"({text} {'−' if centre > 0 else '+'} {format_number(abs(centre), 17)})"
            return text + (superscript(power) if power > 1 else "")
        return variable.label(table, power, typeset=True)

    names = [
        "·".join([name(*f, False) for f in raw] + [name(*f, True) for f in centred])
        for raw, centred in basis.layout.parts
    ]
    digits = _digits(analysis, weights, largest)
    return weighted_sum(list(map(format_number, weights, digits)), names)


def equation(analysis: Analysis) -> str:
    """Where not even 15 digits would do, as for a cubic in timestamps, x is written centred."""
    fit, digits = analysis.fit, coefficient_digits(analysis)
    names = [""] * fit.intercept + analysis.term_names(typeset=True)[fit.intercept :]
    if max(digits) > 15:
        right = _centred_sum(analysis)
    else:
        right = weighted_sum(list(map(format_number, fit.coefficients, digits)), names)
    return f"{analysis.reader.response.label(analysis.table, typeset=True)} = {right}"


def conventions(analysis: Analysis) -> list[str]:
    """What a reader must know to use the equation."""
    notes = [
        _("{name} counts days since {date}.").format(name=column.name, date=column.exact(0))
        for column in analysis.reader.columns.values()
        if column.origin is not None
    ]
    weights = analysis.document.spec.weights
    if weights is not None:
        name = analysis.table.column(weights).name if isinstance(weights, int) else weights
        notes.append(_("Rows are weighted by {weights}.").format(weights=name.replace("^2", "²")))
    if analysis.profile.response.transformed:
        name = analysis.reader.response.label(analysis.table, typeset=True)
        notes.append(_("W, errors and R² are on the scale of {name}.").format(name=name))
    return notes
