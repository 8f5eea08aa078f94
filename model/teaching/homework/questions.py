"""What homework or a lesson can ask about a fit: the wording, and the right answer."""

import math
import re
from typing import NamedTuple

from model.analysis.analysis import Analysis
from model.document import questions
from model.document.terms import MOST_DEGREE, Term
from model.kinds.linear.kind import Linear
from model.kinds.terms_fit import TermsFit
from model.presentation.answers import point_text, response_column
from model.refusal import Refusal
from model.support.decimal_mark import decimal_points, listed
from model.support.formatting import format_number
from model.support.i18n import _
from model.table import Column
from model.teaching.homework.assignment import HomeworkQuestion

FIT_SHARES = "r2", "adjusted_r2", "error_rate"
"""The keys of the fit's figures that are proportions."""
FIGURE_NAME = re.compile(r"(w|se|t|p|low|high)\d+|fit\.\w+")
"""The form of the keys of `askable_figures`."""
_ROUNDING_ERROR = 1e-12


class AnswerKey(NamedTuple):
    values: tuple[float, ...]
    """The right answers. There may be several, since a curve may reach one y at several x."""
    noise: float = 0
    """The difference that rounding error alone can cause, which matters where 0 is right."""
    is_share: bool = False
    """Whether the answer is a proportion, such as R², which may be typed in per cent."""
    column: Column | None = None
    """The column whose unit the answer has, if it is an x or a y."""
    units: tuple[str, ...] | None = None
    """The units that may follow the number: none for a pure number, and any if this is None."""
    digits: int = 0
    """The significant digits that the student is told to give, or 0 in format 1."""

    @property
    def is_date(self) -> bool:
        return self.column is not None and self.column.origin is not None

    @decimal_points()
    def __str__(self) -> str:
        show = self.column.show if self.column else format_number
        return "; ".join(show(value, 6) for value in self.values)


class AskableFigure(NamedTuple):
    label: str
    """The figure as a question names it, such as "the slope" or "R²"."""
    key: AnswerKey


def _units(column: Column | None) -> tuple[str, ...] | None:
    from model.reading.cells.units import unit_of_name  # slow to import

    unit = column and (column.unit or unit_of_name(column.name))
    return (unit,) if unit else None


def _coefficient_units(analysis: Analysis) -> list[tuple[str, ...] | None]:
    """The units of a straight line's intercept and slope. Those of other models are not known."""
    spec, fit, profile = analysis.document.spec, analysis.fit, analysis.profile
    if profile.column is not None and isinstance(analysis.kind, Linear) and spec.y is not None:
        x, y = analysis.table.column(profile.column), response_column(profile)
        if (
            fit.names()[1:] == [x.name]
            and spec.intercept
            and spec.y == Term.of(y.key)
            and (of_y := _units(y))
        ):
            of_x = _units(x)
            return [of_y, (f"{of_y[0]}/{of_x[0]}", *of_y) if of_x else None]
    return [None] * len(fit.coefficients)


def _coefficient_labels(analysis: Analysis) -> list[str]:
    """Each coefficient in words. A curve's parameters already have names, such as EC50."""
    fit, x = analysis.fit, analysis.profile.column
    if not isinstance(fit, TermsFit):
        return fit.labels()
    intercept = [_("the intercept")] if fit.solution.intercept else []
    terms = fit.names(typeset=True)[len(intercept) :]
    if fit.family.has_noise and x is not None and terms == [analysis.table.column(x).name]:
        return [*intercept, _("the slope")]
    return [*intercept, *(_("the coefficient of {term}").format(term=term) for term in terms)]


def _test_figures(analysis: Analysis, labels: list[str]) -> dict[str, AskableFigure]:
    level, found = analysis.document.level, {}
    if (tests := analysis.fit.tests(level)) is None:
        return {}
    for place, (name, units) in enumerate(zip(labels, _coefficient_units(analysis), strict=True)):
        for figure, label, values, own_units in (
            (
                "t",
                _("the t statistic of {name}")
                if math.isfinite(analysis.fit.dof)
                else _("the z statistic of {name}"),
                tests.t,
                (),
            ),
            ("p", _("the p value of {name}"), tests.p, ()),
            ("low", _("the lower {level} % confidence limit of {name}"), tests.low, units),
            ("high", _("the upper {level} % confidence limit of {name}"), tests.high, units),
        ):
            found[f"{figure}{place}"] = AskableFigure(
                label.format(name=name, level=format_number(100 * level)),
                AnswerKey((float(values[place]),), units=own_units),
            )
    return found


def askable_figures(analysis: Analysis) -> dict[str, AskableFigure]:
    """The fit's figures that homework or a lesson can ask for, by name."""
    fit, found = analysis.fit, {}
    errors, noise = fit.standard_errors, _ROUNDING_ERROR * fit.y_scale
    labels, units = _coefficient_labels(analysis), _coefficient_units(analysis)
    for place, (label, value) in enumerate(zip(labels, fit.coefficients.tolist(), strict=True)):
        own = 1e-9 * errors[place] if errors is not None and errors[place] > noise else 0
        found[f"w{place}"] = AskableFigure(
            label, AnswerKey((value,), noise if fit.is_exact else float(own), units=units[place])
        )
    for figure in *fit.derived(), *fit.figures(), *fit.further_figures():
        key = AnswerKey(
            (float(figure.value),), noise if fit.is_exact else 0, figure.key in FIT_SHARES
        )
        if figure.key in (*FIT_SHARES, "r"):
            key = key._replace(units=())
        found[f"fit.{figure.key}"] = AskableFigure(figure.label, key)
    if fit.family.has_noise:
        found["fit.mae"] = AskableFigure(_("MAE"), AnswerKey((analysis.mae,)))
    for place, error in enumerate([] if errors is None else errors.tolist()):
        label = _("the standard error of {name}").format(name=labels[place])
        found[f"se{place}"] = AskableFigure(
            label, AnswerKey((error,), noise if fit.is_exact else 0, units=units[place])
        )
    found |= _test_figures(analysis, labels)
    return {name: item for name, item in found.items() if math.isfinite(item.key.values[0])}


def columns_of(question: HomeworkQuestion, analysis: Analysis) -> tuple[Column, Column]:
    """The column of the value that a question gives, and the column of the value to find."""
    profile = analysis.profile
    x, y = analysis.table.column(profile.require_column()), response_column(profile)
    return (y, x) if question.kind == "x_from_y" else (x, y)


def _residual_key(row: float, analysis: Analysis) -> AnswerKey:
    residuals = analysis.all_results.measured_residuals
    if row not in range(1, len(residuals) + 1) or math.isnan(residuals[int(row) - 1]):
        raise Refusal(_("Type the number of a row that has a residual."))
    noise, units = _ROUNDING_ERROR * analysis.fit.y_scale, _units(response_column(analysis.profile))
    return AnswerKey((float(residuals[int(row) - 1]),), noise, units=units)


def key_of(question: HomeworkQuestion, analysis: Analysis) -> AnswerKey:
    """The right answer to a numeric question. Refuses one that this fit cannot answer."""
    key = _key(question, analysis)
    return key._replace(digits=question.digits, units=key.units if question.digits else None)


def _key(question: HomeworkQuestion, analysis: Analysis) -> AnswerKey:
    fit, profile = analysis.fit, analysis.profile
    if fit.objection:
        raise Refusal(fit.objection)
    if question.kind == "figure":
        if figure := askable_figures(analysis).get(question.figure):
            return figure.key
        raise Refusal(_("Choose a figure that this fit has."))
    if question.given is None:
        raise Refusal(_("Type a number."))
    if question.kind == "residual":
        return _residual_key(question.given, analysis)
    x, wanted = profile.require_column(), columns_of(question, analysis)[1]
    if question.kind == "x_from_y":
        solutions = profile.answer(questions.Question((question.given,))).solutions
        if len(solutions) > MOST_DEGREE:  # Far from the data, any number is near a wave's crossing.
            solutions = tuple(s for s in solutions if not s.extrapolated) or solutions
        values = tuple(float(solution.x) for solution in solutions)
        span = profile.ranges[x][1] - profile.ranges[x][0]
    else:
        values, span = (profile.predict({x: question.given}).y,), fit.y_scale
    if not (values and all(map(math.isfinite, values))):
        raise Refusal(_("The fit has no answer at this value."))
    return AnswerKey(values, _ROUNDING_ERROR * span, column=wanted, units=_units(wanted))


def wording(question: HomeworkQuestion, analysis: Analysis) -> str:
    """A question's text: the teacher's own words, then what to find, in the current language."""
    asked = ""
    if question.kind == "figure":
        figure = askable_figures(analysis).get(question.figure)
        asked = _("What is {figure}?").format(figure=figure.label if figure else question.figure)
    elif question.kind == "degree":
        asked = _("Choose the degree that suits the data.")
    elif question.kind == "outlier":
        asked = _("Leave out the one row whose y lies furthest from the fit.")
    elif question.kind == "residual" and question.given is not None:
        asked = _("What is the residual (observed − fitted) of row {row}?").format(
            row=format_number(question.given, 9)
        )
    elif question.is_numeric and question.given is not None:
        profile, (given, wanted) = analysis.profile, columns_of(question, analysis)
        others = {key: value for key, value in profile.held.items() if key != profile.column}
        known = f"{given.name} = {given.in_full(question.given)}", point_text(profile, others)
        asked = _("By the fit, what is {unknown} when {known}?").format(
            unknown=wanted.name, known=listed(filter(None, known))
        )
    return "\n".join(filter(None, (question.text, asked)))
