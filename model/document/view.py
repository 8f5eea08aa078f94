"""The window's view settings: overlays, tab and axis ranges."""

from dataclasses import dataclass
from typing import Self

FEW_RESIDUALS = 50
"""With more rows than this, a line for each residual hides the points."""
MOST_RESIDUALS = 500
"""With more rows than this, only the point under the mouse shows its residual."""


@dataclass(frozen=True, kw_only=True)
class View:
    """The view settings, which are saved with a project but are not undoable."""

    line: bool = True
    """Whether the fit is drawn at all, with its bands, residuals and answers."""
    residuals: bool = True
    confidence_band: bool = True
    prediction_band: bool = False
    fitted_columns: bool = False
    """Whether the table shows the fitted values and residuals as extra columns."""
    tab: str = "fit"
    x_range: tuple[float, float] | None = None
    y_range: tuple[float, float] | None = None
    group: str = ""
    """The name of the selected group, when each group has a separate fit."""
    panels: bool | None = None
    """Whether each group gets a small plot; None decides by the number of groups."""

    @classmethod
    def for_rows(cls, count: int, tab: str = "fit") -> Self:
        """The view in which a table of `count` rows is first shown."""
        return cls(residuals=not FEW_RESIDUALS < count <= MOST_RESIDUALS, tab=tab)
