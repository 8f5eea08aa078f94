"""Predictions of y from x, and inverse predictions of x from y, as text and tables.

A `Question` is an inverse question: a reading of y whose x is wanted. A `Profile` is the fit along
one predictor, with the other predictors held at fixed values.
"""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from model.analysis.analysis import Analysis
from model.analysis.profile import Point, Profile
from model.document.quantity import shown_label, with_quantity_names
from model.document.questions import Question
from model.presentation.listing import ExtrapolationRemark, LazyRows, Listing, Row, TextCell
from model.stats.inverse import Interval
from model.support.decimal_mark import listed
from model.support.formatting import (
    NO_VALUE,
    digits_to_resolve,
    format_in_full,
    format_number,
    format_percent,
)
from model.support.i18n import _
from model.table import Column


class InverseAnswer(NamedTuple):
    """The cells that answer an inverse question: x, its standard error, its interval, a remark."""

    value: str
    error: str
    interval: str
    remark: str


def write_value(column: Column, value: float, *spans: float) -> str:
    """Format a value with enough digits to resolve a twentieth of the narrowest of the `spans`."""
    span = min((span for span in spans if 0 < span < math.inf), default=0)
    return column.show(value, min(digits_to_resolve(value, span / 20), 15))


def write_interval(column: Column, interval: Interval, span: float) -> str:
    if math.isnan(interval[0]):
        return NO_VALUE
    return " … ".join(write_value(column, end, interval[1] - interval[0], span) for end in interval)


def response_column(profile: Profile) -> Column:
    """The column that the fit predicts: y, or a stand-in for a formula or a class's probability."""
    reader, key = profile.reader, profile.response.column
    if reader.classes:
        return Column(-1, f"P({reader.classes.event(reader.table)})")
    if key is None:
        return Column(-1, shown_label(reader.table, reader.response))
    return with_quantity_names(reader.table).column(key)


def has_intervals(profile: Profile) -> bool:
    return profile.fit.standard_errors is not None


def has_reading_error(profile: Profile) -> bool:
    """Whether the fit estimates the scatter of single readings, as prediction intervals need."""
    return has_intervals(profile) and profile.fit.family.has_noise


def readings_text(question: Question) -> str:
    return "  ".join([*map(format_in_full, question.readings), *question.unread])


def x_scale(profile: Profile) -> tuple[Column, float]:
    """The predictor's column, and a twentieth of its range, which a written x must resolve."""
    curve = profile.curve
    assert profile.column is not None
    return profile.reader.columns[profile.column], (curve.high - curve.low) / 20


def solution_texts(profile: Profile, question: Question) -> list[str]:
    """Each x that answers an inverse question, as text."""
    (solutions, intervals), (column, span) = profile.answer(question), x_scale(profile)
    narrowest = min((high - low for low, high in intervals or ()), default=0)
    return [write_value(column, found.x, narrowest, span) for found in solutions]


def inverse_answer(profile: Profile, question: Question) -> InverseAnswer:
    (solutions, intervals), (column, span) = profile.answer(question), x_scale(profile)
    values = solution_texts(profile, question)
    outside = [value for value, found in zip(values, solutions, strict=True) if found.extrapolated]
    remarks = []
    if profile.fit.family.is_probability and not all(
        0 < reading < 1 for reading in question.readings
    ):
        remarks.append(_("give a probability between 0 and 1, such as 0.5"))
    elif not solutions:
        flat = np.ptp(profile.measured(np.linspace(profile.curve.low, profile.curve.high, 7))) == 0
        if flat:
            remarks.append(_("the fit is flat"))
        elif intervals:
            remarks.append(
                _("the fit never reaches this y, but is within error of it in the interval")
            )
        else:
            remarks.append(_("the fit never reaches this y"))
    elif len(outside) == len(values):
        remarks.append(_("extrapolated"))
    elif outside:
        remarks.append(_("{x} is extrapolated").format(x=listed(outside)))
    if intervals is None:
        interval = NO_VALUE
        if profile.fit.dof and profile.fit.standard_errors is not None:
            remarks.append(
                _("an interval needs the sample’s weight")
                if profile.reader.spec.sigma is None
                else _("an interval needs the sample’s error")
            )
    elif intervals == ((-math.inf, math.inf),):
        interval = _("any x")
    else:
        parts = (write_interval(column, part, span) for part in intervals)
        interval = _(" or ").join(parts) or _("no x")
    errors = listed(format_number(found.se) for found in solutions)
    remark = (ExtrapolationRemark if outside else str)("; ".join(remarks))
    return InverseAnswer(listed(values) or NO_VALUE, errors or NO_VALUE, interval, remark)


def level_text(level: float) -> str:
    """A confidence or significance level as a percentage."""
    return format_percent(level, 6)


def interval_title(profile: Profile) -> str:
    return _("{level} interval").format(level=level_text(profile.level))


def inverse_listing(title: str, profile: Profile, questions: Sequence[Question]) -> Listing:
    """The table of x from y, with a row for each inverse question."""
    if profile.column is None or profile.fit.objection:
        return Listing(title)
    named = any(question.name for question in questions)

    def row(index: int) -> Row:
        question = questions[index]
        asked, answer = readings_text(question), inverse_answer(profile, question)
        if question.mean_response and has_reading_error(profile):
            asked = TextCell.by(lambda: _("{y} (limit)").format(y=readings_text(question)))
        return (TextCell.verbatim(question.name), asked, *answer) if named else (asked, *answer)

    x, y = profile.reader.columns[profile.column].name, response_column(profile).name
    header: tuple[str, ...] = (y, x, _("SE"), interval_title(profile), "")
    notes = held_notes(profile)
    tips: tuple[str, ...] = (
        y,
        _("Every x at which the fit gives this y"),
        "√(Var ŷ + s²/(m·w₀)) / |dŷ/dx|",
        _("Every x with (y − ŷ(x))² ≤ t²·(Var ŷ(x) + s²/m) for m readings; a limit has no s²/m"),
    )
    if named:
        header, tips = (_("Sample"), *header), ("", *tips)
    return Listing(
        title, header, LazyRows(len(questions), row), notes if questions else (), column_tips=tips
    )


def value_text(column: Column, value: float | str) -> str:
    return value if isinstance(value, str) else column.show(value, 6)


def point_text(profile: Profile, point: Point) -> str:
    """The predictors' values at a point, such as “dose = 5”."""
    pairs = ((profile.reader.columns[key], value) for key, value in point.items())
    return listed(f"{column.name} = {value_text(column, value)}" for column, value in pairs)


def held_notes(profile: Profile) -> tuple[str, ...]:
    """A note of the values at which the other predictors are held; none if there are no others."""
    others = {key: value for key, value in profile.held.items() if key != profile.column}
    return (_("Held at {values}.").format(values=point_text(profile, others)),) if others else ()


def prediction_row(profile: Profile, point: Point, weight: float | None = None) -> Row:
    """The cells of one prediction: y, its confidence and prediction intervals, and a remark."""
    found, column = profile.predict(point, weight), response_column(profile)
    span = 0 if profile.fit.scale.transformed else profile.fit.y_scale / 20
    remark = ExtrapolationRemark(_("extrapolated")) if found.extrapolated else ""
    return (
        write_value(column, found.y, found.confidence[1] - found.confidence[0], span),
        write_interval(column, found.confidence, span),
        write_interval(column, found.prediction, span),
        _("outside the model’s domain") if math.isnan(found.y) else remark,
    )


def prediction_listing(
    profile: Profile, points: Sequence[Point], weight: float | None = None
) -> Listing:
    """The table of y from x, with a row for each point. `weight` is a new reading's weight."""
    if profile.fit.objection:
        return Listing(_("Find y from x"))
    level = level_text(profile.level)
    header = (
        _("At"),
        response_column(profile).name,
        _("{level} for the mean").format(level=level),
        _("{level} for a new reading").format(level=level),
        "",
    )
    rows = [
        (TextCell.by(partial(point_text, profile, p)), *prediction_row(profile, p, weight))
        for p in points
    ]
    return Listing(_("Find y from x"), header, rows)


def asked_points(analysis: Analysis) -> list[Point]:
    """The point at which the document asks for a prediction of y, in a list; empty if none."""
    profile, x = analysis.profile, analysis.document.predict_at
    return [] if x is None or profile.column is None else [{**profile.held, profile.column: x}]
