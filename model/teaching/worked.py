"""The steps of the textbook's least-squares calculation, for display only: no fit uses them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from model.analysis.analysis import Analysis
from model.kinds.linear.factors import Totals, factorise
from model.presentation.answers import held_notes, inverse_answer
from model.refusal import Refusal
from model.support.arrays import Floats, Ints
from model.support.formatting import format_in_full, format_number, weighted_sum
from model.support.i18n import _
from model.teaching.your_line import is_plain_line

MOST_SHOWN, MOST_TABULATED, MOST_QUESTIONS = 6, 10, 4
MOST_STAGES = 6 + MOST_QUESTIONS
"""The most stages that a calculation can have. A stage begins at each step with a title."""
Matrix = tuple[tuple[str, ...], ...]


class SummedTable(tuple[tuple[str, ...], ...]):
    """Rows of cells, of which the first is the header and the last holds the sums."""


class WorkedStep(NamedTuple):
    words: str
    formula: tuple[str | Matrix, ...] = ()
    """The texts and matrices to typeset side by side."""
    title: str = ""
    """The title of the stage that this step begins. Empty if it continues a stage."""


def _shown(count: int) -> list[int | None]:
    """Which of `count` rows or columns to print; None is the gap."""
    return [*range(count)] if count <= MOST_SHOWN else [*range(MOST_SHOWN - 2), None, count - 1]


def _matrix(values: Floats, rows: int | None = None, digits: int = 6) -> Matrix:
    """Format a matrix. If `rows` gives its height, `values` has only the first and last rows."""
    values = values[:, None] if values.ndim == 1 else values

    def cell(row: int | None, column: int | None) -> str:
        if row is None or column is None:
            return "⋱" if row == column else "⋮" if row is None else "⋯"
        return format_number(values[min(row, len(values) - 1), column], digits)

    columns = _shown(values.shape[1])
    return tuple(tuple(cell(r, c) for c in columns) for r in _shown(rows or len(values)))


def _without_rounding(values: Floats, sizes: Floats) -> Floats:
    return np.where(np.abs(values) <= 1e-12 * sizes, 0.0, values)


def _end_rows(analysis: Analysis, most: int = MOST_SHOWN) -> Ints:
    """The ids of the first few training rows and the last, without reading those between."""
    ids, reach = analysis.table.order.ids, 64
    while True:
        whole = 2 * reach >= len(ids)
        head = analysis.reader.training(ids if whole else ids[:reach]).ids
        tail = head[most - 1 :] if whole else analysis.reader.training(ids[-reach:]).ids
        if whole or (len(head) >= most and len(tail)):
            return np.concatenate((head[: most - 1], tail[-1:]))
        reach *= 16


@np.errstate(all="ignore")
def worked_steps(analysis: Analysis, deviations: bool = False) -> list[WorkedStep]:
    """The calculation with matrices or, if asked and possible, with a table of `deviations`."""
    by_table = deviations and has_deviations(analysis)
    return list(_deviation_steps(analysis) if by_table else _steps(analysis))


def has_deviations(analysis: Analysis) -> bool:
    """Whether the table of deviations applies: the fit is an unweighted straight line."""
    return analysis.problem is None and is_plain_line(analysis)


class Moments(NamedTuple):
    x_mean: float
    y_mean: float
    sxx: float
    syy: float
    sxy: float


def moments_of(analysis: Analysis) -> Moments:
    """The means, and the sums of squares and products about them, of a straight line's rows."""
    fit = analysis.least_squares
    raw = fit.basis.raw_factor(fit.factor)
    sums = raw[1:, 1:].T @ raw[1:, 1:]
    spreads = np.sqrt(np.diag(sums))
    x_mean, y_mean = _without_rounding(raw[0, 1:], spreads) / raw[0, 0]
    sxy = float(_without_rounding(sums[0, 1], spreads.prod()))
    return Moments(x_mean, y_mean, sums[0, 0], sums[1, 1], sxy)


def _deviation_table(analysis: Analysis, moments: Moments) -> SummedTable:
    rows = analysis.reader.read(_end_rows(analysis, MOST_TABULATED))
    data = analysis.linear.design.observations(rows)
    (x,), y = data.variables, data.y
    dx = _without_rounding(x - moments.x_mean, np.abs(x).max() / 100)
    dy = _without_rounding(y - moments.y_mean, np.abs(y).max() / 100)
    header = "x", "y", "x − x̄", "y − ȳ", "(x − x̄)²", "(y − ȳ)²", "(x − x̄)(y − ȳ)"
    values = np.column_stack((x, y, dx, dy, dx * dx, dy * dy, dx * dy))
    body = [tuple(format_number(value, 6) for value in row) for row in values]
    if analysis.fit.n > MOST_TABULATED:
        body[-2] = ("⋮",) * len(header)
    sxx, syy, sxy = (format_number(value, 6) for value in moments[2:])
    sums = "Σ", "", "0", "0", f"Sxx = {sxx}", f"Syy = {syy}", f"Sxy = {sxy}"
    return SummedTable((header, *body, sums))


def _deviation_steps(analysis: Analysis) -> Iterator[WorkedStep]:
    moments, n = moments_of(analysis), analysis.fit.n
    digits = max(6, *analysis.fit.digits())

    def written(*values: float) -> list[str]:
        return [format_number(value, digits) for value in values]

    def factor(text: str) -> str:
        return f"({text})" if text.startswith("−") else text

    x_mean, y_mean, sxx, syy, sxy = written(*moments)
    x_sum, y_sum = written(n * moments.x_mean, n * moments.y_mean)
    a, b = written(*analysis.fit.coefficients)
    yield WorkedStep(
        _("Find the mean of x and the mean of y. The line passes through that point."),
        (f"x̄ = Σx / n = {x_sum} / {n} = {x_mean}", f"  ȳ = Σy / n = {y_sum} / {n} = {y_mean}"),
        _("The means"),
    )
    yield WorkedStep(
        _("Subtract the means, then square, multiply and add up."),
        (_deviation_table(analysis, moments),),
        _("The table of deviations"),
    )
    yield WorkedStep(
        _("The slope is the sum of the products over the sum of the squares of x."),
        ("b = Sxy / Sxx", f"= {sxy} / {sxx} = {b}"),
        _("The slope b"),
    )
    if not analysis.fit.is_exact or moments.sxy:  # A constant y has no correlation.
        roots = np.sqrt([moments.sxx, moments.syy])
        r, sx, sy = written(moments.sxy / roots.prod(), *roots / np.sqrt(n - 1))
        yield WorkedStep(
            _("The correlation and the standard deviations give the same slope."),
            ("r = Sxy / √(Sxx·Syy)", f"= {sxy} / √({sxx} · {syy}) = {r}"),
            _("The slope from r"),
        )
        yield WorkedStep("", (f"sx = √(Sxx / (n − 1)) = {sx}", f"  sy = √(Syy / (n − 1)) = {sy}"))
        yield WorkedStep("", ("b = r·sy / sx", f"= {r} · {sy} / {sx} = {b}"))
    yield WorkedStep(
        _("The intercept makes the line pass through the two means."),
        ("a = ȳ − b·x̄", f"= {y_mean} − {factor(b)} · {factor(x_mean)} = {a}"),
        _("The intercept a"),
    )
    yield WorkedStep("", (f"ŷ = a + b·x = {weighted_sum([a, b], ['', 'x'])}",))
    yield from _inverse_steps(analysis)


def _steps(analysis: Analysis) -> Iterator[WorkedStep]:
    analysis.require_linear()
    # A singular model has no fit, and its matrices are worth seeing all the same.
    factors = factorise(analysis.reader) if analysis.problem else analysis.linear.factors
    factor = (
        Totals.merged(factors.block_totals).factor
        if analysis.problem
        else analysis.least_squares.factor
    )
    design, n = factors.design, sum(totals.extent.n for totals in factors.block_totals)
    data = design.observations(analysis.reader.read(_end_rows(analysis)))
    roots = np.ones(len(data.y)) if data.weights is None else np.sqrt(data.weights)
    x_bar, y = design.matrix(data.variables) * roots[:, None], data.y * roots
    words = _("Put each row’s x values in X̄, and its y in Y.")
    words += " " + _("The bar marks X̄ as the design matrix, not a mean.")
    if analysis.document.spec.intercept:
        words += " " + _("The column of ones carries the intercept.")
    if data.weights is not None:
        words += " " + _("Each row is multiplied by the square root of its weight.")
    yield WorkedStep(
        words, ("X̄ =", _matrix(x_bar, n), "  Y =", _matrix(y, n)), _("The matrices X̄ and Y")
    )

    raw = factors.basis.raw_factor(factor)
    lengths = np.sqrt((raw * raw).sum(0))
    products = _without_rounding(raw.T @ raw, np.outer(lengths, lengths))
    gram, moments = products[:-1, :-1], products[:-1, -1]
    words = _("The loss is lowest where X̄ᵀX̄·W = X̄ᵀY, so form both products.")
    yield WorkedStep(
        words, ("X̄ᵀX̄ =", _matrix(gram), "  X̄ᵀY =", _matrix(moments)), _("The products")
    )
    if analysis.problem:
        words = _(
            "X̄ᵀX̄ is singular: its determinant is 0 and it has no inverse. One column of X̄ is a "
            "combination of the others, so many different W give the same loss."
        )
        yield WorkedStep(f"{words} {analysis.problem}", ("det(X̄ᵀX̄) = 0",))
        return

    fit = analysis.least_squares
    spread = fit.sensitivity * (fit.basis.units / fit.y_scale)[:, None]
    inverse = _matrix(_without_rounding(spread @ spread.T, np.abs(spread) @ np.abs(spread).T))
    coefficients = _matrix(fit.coefficients, digits=max(6, *analysis.fit.digits()))
    yield WorkedStep(_("Invert X̄ᵀX̄."), ("(X̄ᵀX̄)⁻¹ =", inverse), _("The inverse"))
    yield WorkedStep(
        _("Multiply to get the coefficients."),
        ("W = (X̄ᵀX̄)⁻¹X̄ᵀY =", inverse, _matrix(moments), "=", coefficients),
        _("The coefficients W"),
    )
    fitted = fit.predict(data.variables) * roots
    residuals = _without_rounding(y - fitted, np.abs(y) + fit.y_scale)
    yield WorkedStep(
        _("The residuals are what the fit misses."),
        ("Y − X̄W =", _matrix(y, n), "−", _matrix(fitted, n), "=", _matrix(residuals, n)),
        _("The residuals"),
    )
    sse, loss = format_number(fit.sse, 6), format_number(fit.loss, 6)
    yield WorkedStep(
        _("Square them, add them up and divide by 2n to get the loss."),
        ("L(W) = ‖Y − X̄W‖² / 2n =", f"{sse} / {2 * n} =", loss),
        _("The loss and its gradient"),
    )
    sizes = lengths[:-1] * (lengths[:-1] @ np.abs(fit.coefficients) + lengths[-1])
    gradient = _without_rounding(gram @ fit.coefficients - moments, sizes) / n
    yield WorkedStep(
        _("The gradient is zero, so no small change of W can lower the loss."),
        ("∇L(W) = X̄ᵀ(X̄W − Y) / n =", _matrix(gradient)),
    )
    yield from _inverse_steps(analysis)


def _inverse_steps(analysis: Analysis) -> Iterator[WorkedStep]:
    profile = analysis.profile
    try:
        curve = profile.curve
    except Refusal:
        return
    assert profile.column is not None
    name = analysis.table.column(profile.column).name
    digits = max(6, *analysis.fit.digits())
    for question in analysis.document.questions[:MOST_QUESTIONS]:
        y = float(np.mean(profile.response.fitted(np.array(question.readings))))
        answer, target = inverse_answer(profile, question), format_number(y, digits)
        words = _("To find where y is {y}, set the equation equal to it and solve for {name}.")
        words = words.format(y=format_in_full(question.y), name=name)
        words = " ".join((words, *held_notes(profile)))
        title = _("Where y is {y}").format(y=format_in_full(question.y))
        if curve.is_line and profile.answer(question).solutions:
            start = curve.trace.mean(np.zeros(1)).item()
            slope = curve.trace.slopes(np.zeros(1)).item()
            a, b = format_number(start, digits), format_number(slope, digits)
            yield WorkedStep(words, (f"{target} = {weighted_sum([a, b], ['', name])}",), title)
            moved = weighted_sum([target, format_number(-start, digits)], ["", ""])
            yield WorkedStep("", (f"{name} = ({moved}) / ({b})", f"= {answer.value}"))
        else:
            yield WorkedStep(words, (f"ŷ({name}) = {target}", f"⇒ {name} = {answer.value}"), title)
            if answer.remark:
                yield WorkedStep(f"({answer.remark})")
