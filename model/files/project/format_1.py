"""`project.json` in format 1, as released, and its migration to format 2."""

from datetime import datetime
from typing import Literal

from msgspec.structs import asdict

from model.files.project import format_2
from model.files.project.format_2 import Range, Strict

_TRANSFORMS = {"none": "{}", "reciprocal": "1/{}"}


class Factor(Strict, frozen=True):
    column: int
    transform: Literal["none", "log", "log10", "sqrt", "exp", "reciprocal"]
    power: int


class Term(Strict, frozen=True):
    factors: tuple[Factor, ...]


class Spec(Strict, frozen=True):
    y: Term | None
    xs: tuple[Term, ...]
    degree: int
    intercept: bool
    weights: int | Literal["1/x", "1/x^2"] | None


class Question(Strict, frozen=True):
    readings: tuple[float, ...]
    mean_response: bool
    weight: float | None
    name: str


class Split(Strict, frozen=True):
    fraction: float
    seed: int


class ShelfLife(Strict, frozen=True):
    batch: int | None
    lower: float | None
    upper: float | None


class Pin(Strict, frozen=True):
    equation: str
    figures: tuple[float | None, ...]
    axes: tuple[int, int] | None
    curve: tuple[Range, ...]


class Source(Strict, frozen=True):
    name: str
    sha256: str
    summary: str
    decimal: str | None
    dates: str | None


class Settings(Strict, frozen=True):
    spec: Spec
    level: float
    questions: tuple[Question, ...]
    samples: tuple[Question, ...]
    predict_at: float | None
    shown: int | None
    held: tuple[tuple[int, float | str], ...]
    split: Split | None
    shelf_life: ShelfLife
    pin: Pin | None
    source: Source | None


class View(Strict, frozen=True):
    residuals: bool
    confidence_band: bool
    prediction_band: bool
    fitted_columns: bool
    tab: str
    x_range: Range | None
    y_range: Range | None


class Column(Strict, frozen=True):
    key: int
    name: str
    origin: datetime | None
    typed: bool
    loaded_origin: datetime | None


class Manifest(Strict, frozen=True):
    version: Literal[1]
    settings: Settings
    view: View
    home: str | None
    id_count: int
    columns: tuple[Column, ...]


def _term(term: Term) -> str:
    def written(factor: Factor) -> str:
        form = _TRANSFORMS.get(factor.transform, f"{factor.transform}({{}})")
        base = form.format(f"${factor.column}")
        return base if factor.power == 1 else f"{base}^{factor.power}"

    return "; ".join(map(written, term.factors))


def _questions(questions: tuple[Question, ...]) -> tuple[format_2.Question, ...]:
    return tuple(
        format_2.Question(**asdict(question), dilution=1.0, unread=(), parts=())
        for question in questions
    )


def _pin(old: Pin) -> format_2.Pin:
    names = ["n", "size", "mse", "leave_one_out_mse", "r2", "adjusted_r2"]
    figures = {name: v for name, v in zip(names, old.figures, strict=False) if v is not None}
    # Only the way in which R² was adjusted tells that the fit had no intercept.
    if figures.keys() >= {"n", "size", "r2", "adjusted_r2"} and figures["r2"] < 1:
        n, size, r2, adjusted = (figures[name] for name in ("n", "size", "r2", "adjusted_r2"))
        if (1 - adjusted) * (n - size) / (1 - r2) > n - 0.5:
            figures |= {f"{name}_uncentred": figures.pop(name) for name in ("r2", "adjusted_r2")}
    return format_2.Pin(old.equation, tuple(figures.items()), None, old.axes, old.curve, "")


def _source(old: Source) -> format_2.Source:
    return format_2.Source(**asdict(old), reading=(), recipe=None, left_out=(), written=())


def _settings(old: Settings) -> format_2.Settings:
    # Whoever set a limit had chosen y.
    limited = old.shelf_life.lower is not None or old.shelf_life.upper is not None
    y = tuple(factor.column for factor in old.spec.y.factors) if old.spec.y and limited else ()
    return format_2.Settings(
        level=old.level,
        questions=_questions(old.questions),
        samples=_questions(old.samples),
        criteria=None,
        predict_at=old.predict_at,
        shown=old.shown,
        held=old.held,
        split=format_2.Split(**asdict(old.split)) if old.split else None,
        shelf_life=format_2.ShelfLife(
            **asdict(old.shelf_life),
            settled=y,
            condition=None,
            storage_temperature=25.0,
            stored_at="",
        ),
        pin=_pin(old.pin) if old.pin else None,
        source=_source(old.source) if old.source else None,
        set_aside=(),
        figure=format_2.Figure("", (), means=False, size=format_2.PictureSize(160, 100, 300)),
        report=format_2.Report(None, "", "", "", ""),
        reasons=(),
    )


def migrated(old: Manifest) -> format_2.Manifest:
    spec, as_written = old.settings.spec, format_2.TextRule("omit", times=False, time_unit=None)
    return format_2.Manifest(
        version=2,
        spec=format_2.Spec(
            y=_term(spec.y) if spec.y else None,
            xs=tuple(map(_term, spec.xs)),
            degree=spec.degree,
            intercept=spec.intercept,
            weights=spec.weights,
            kind="linear",
            options=(),
        ),
        settings=_settings(old.settings),
        view=format_2.View(**asdict(old.view)),
        home=old.home,
        home_saved_at=None,
        id_count=old.id_count,
        columns=tuple(format_2.Column(**asdict(c), unit="", rule=as_written) for c in old.columns),
        filters=(),
        stacked_from=(),
    )
