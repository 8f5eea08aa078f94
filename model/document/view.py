"""What is on show."""

from dataclasses import dataclass


@dataclass(frozen=True)
class View:
    """Saved with a project, but outside undo."""

    residuals: bool = True
    confidence_band: bool = True
    prediction_band: bool = False
    fitted_columns: bool = False
    tab: str = "fit"
    x_range: tuple[float, float] | None = None
    y_range: tuple[float, float] | None = None
