"""`project.json` in format 2. Once released, these structs never change."""

from datetime import datetime
from typing import Literal

import msgspec

VERSION = 2
Range = tuple[float, float]


class Strict(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Every field is required, and no other is allowed."""


class Spec(Strict, frozen=True):
    y: str | None
    xs: tuple[str, ...]
    degree: int
    intercept: bool
    weights: int | Literal["1/x", "1/x^2"] | None
    kind: str
    options: tuple[tuple[str, float | str], ...]


class Question(Strict, frozen=True):
    readings: tuple[float, ...]
    mean_response: bool
    weight: float | None
    name: str
    dilution: float
    unread: tuple[str, ...]
    parts: tuple[tuple[float, ...], ...]


class Criteria(Strict, frozen=True):
    name: str
    within: float
    at_lowest: float
    at_highest: float
    share: float
    levels: int
    rsd: float | None


class Split(Strict, frozen=True):
    fraction: float
    seed: int


class ShelfLife(Strict, frozen=True):
    batch: int | None
    lower: float | None
    upper: float | None
    settled: tuple[int, ...]
    condition: str | None
    storage_temperature: float
    stored_at: str


class SetAside(Strict, frozen=True):
    y: tuple[int, ...]
    questions: tuple[Question, ...]
    samples: tuple[Question, ...]
    lower: float | None
    upper: float | None


class Footing(Strict, frozen=True):
    rows: str
    y: str
    weights: str
    likelihood: str | None


class Pin(Strict, frozen=True):
    equation: str
    figures: tuple[tuple[str, float], ...]
    footing: Footing | None
    axes: tuple[int, int] | None
    curve: tuple[Range, ...]
    y_formula: str


class Recipe(Strict, frozen=True):
    formula: str
    low: float
    high: float
    count: int
    noise: float
    seed: int
    shape: Literal["function", "blobs", "ring", "chessboard"]


class Reason(Strict, frozen=True):
    text: str
    edges: tuple[int, ...]


class Written(Strict, frozen=True):
    row: int
    column: str
    text: str


class Report(Strict, frozen=True):
    job: Literal["fit", "calibration", "stability"] | None
    title: str
    product: str
    analyst: str
    notes: str


class Source(Strict, frozen=True):
    name: str
    sha256: str
    summary: str
    decimal: str | None
    dates: str | None
    reading: tuple[tuple[str, str | int], ...]
    recipe: Recipe | None
    left_out: tuple[Reason, ...]
    written: tuple[Written, ...]


class AxisSetup(Strict, frozen=True):
    name: str
    title: str
    logarithmic: bool | None


class PictureSize(Strict, frozen=True):
    width: int
    height: int
    dpi: int


class Figure(Strict, frozen=True):
    title: str
    axes: tuple[AxisSetup, ...]
    means: bool
    size: PictureSize


class Settings(Strict, frozen=True):
    level: float
    questions: tuple[Question, ...]
    samples: tuple[Question, ...]
    criteria: Criteria | None
    predict_at: float | None
    shown: int | None
    held: tuple[tuple[int, float | str], ...]
    split: Split | None
    shelf_life: ShelfLife
    pin: Pin | None
    source: Source | None
    set_aside: tuple[SetAside, ...]
    figure: Figure
    report: Report
    reasons: tuple[Reason, ...]


class View(Strict, frozen=True):
    residuals: bool
    confidence_band: bool
    prediction_band: bool
    fitted_columns: bool
    tab: str
    x_range: Range | None
    y_range: Range | None


class TextRule(Strict, frozen=True):
    below_limit: str
    times: bool
    time_unit: str | None


class Column(Strict, frozen=True):
    key: int
    name: str
    origin: datetime | None
    typed: bool
    loaded_origin: datetime | None
    unit: str
    rule: TextRule


class Filter(Strict, frozen=True):
    key: int
    labels: tuple[str, ...]


class Manifest(Strict, frozen=True):
    version: Literal[2]
    spec: Spec
    settings: Settings
    view: View
    home: str | None
    home_saved_at: int | None
    id_count: int
    columns: tuple[Column, ...]
    filters: tuple[Filter, ...]
    stacked_from: tuple[tuple[str, ...], ...]
