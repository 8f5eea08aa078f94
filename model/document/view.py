"""The window's view settings: overlays, tab and axis ranges."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class View:
    """The view settings, which are saved with a project but are not undoable."""

    line: bool = True
    """Whether the fit is drawn at all, with its bands, residuals and answers."""
    residuals: bool = True
    confidence_band: bool = True
    prediction_band: bool = False
    fitted_columns: bool = False
    tab: str = "fit"
    x_range: tuple[float, float] | None = None
    y_range: tuple[float, float] | None = None
    group: str = ""
    """The name of the selected group, when each group has a separate fit."""
    panels: bool | None = None
    """Whether each group gets a small plot; None decides by the number of groups."""
