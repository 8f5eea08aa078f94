"""Colours and sizes. Each colour means one thing everywhere, and is safe for the colour-blind."""

import functools
from dataclasses import dataclass, replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette, QPen
from PySide6.QtWidgets import QApplication, QToolTip


@dataclass(frozen=True)
class Theme:
    """The colours, by use. `paper` is the background, `ink` the text and `rule` dividing lines.

    `yours` is for the student's own line, and `test` for the rows of the test set.
    """

    paper: str
    panel: str
    rule: str
    ink: str
    muted: str
    accent: str
    data: str
    fit: str
    yours: str
    test: str
    left_out: str
    selected: str
    warning: str
    warning_paper: str
    groups: tuple[str, ...]
    scale: float = 1.0
    """The factor by which text, lines and points are enlarged."""

    @property
    def presenting(self) -> bool:
        return self.scale > 1

    def group(self, index: int) -> str:
        """The colour of the group with this index. The colours repeat."""
        return self.groups[index % len(self.groups)]

    @functools.lru_cache(maxsize=256)  # noqa: B019 - there are only four themes
    def pen(self, colour: str, width: float = 1, dashed: bool = False, opacity: float = 1) -> QPen:
        pen = QPen(faded(colour, opacity), width * self.scale)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        pen.setStyle(Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
        return pen


LIGHT = Theme(
    paper="#ffffff",
    panel="#eff2f6",
    rule="#d9dee5",
    ink="#1c2430",
    muted="#5a6675",
    accent="#0b66b2",
    data="#0072b2",
    fit="#d55e00",
    yours="#a23f97",
    test="#008a64",
    left_out="#8b949e",
    selected="#e6a800",
    warning="#7a4100",
    warning_paper="#fff1d6",
    groups=("#332288", "#2f9c8b", "#cc6677", "#8c8c1f", "#4ea3d1", "#882255", "#117733"),
)
DARK = Theme(
    paper="#171b22",
    panel="#222832",
    rule="#3a4351",
    ink="#e8ecf2",
    muted="#a3aebd",
    accent="#3b82d0",
    data="#56b4e9",
    fit="#ff9240",
    yours="#e58fd6",
    test="#35c99a",
    left_out="#808a97",
    selected="#f0e442",
    warning="#ffd58a",
    warning_paper="#43341a",
    groups=("#9a8cf0", "#55c7b4", "#ee8899", "#cccc55", "#99ddff", "#d470a8", "#66bb77"),
)
PRESENTATION_SCALE = 1.32
PATIENCE_MS = 350
"""Greying a view for a shorter wait than this would only make it flicker."""
_current = LIGHT


def current() -> Theme:
    return _current


@functools.lru_cache(maxsize=256)
def faded(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def font(size: float = 1, bold: bool = False) -> QFont:
    """The application's font, `size` times as large."""
    result = QApplication.font()
    result.setPointSizeF(result.pointSizeF() * size)
    result.setBold(bold)
    return result


def apply(dark: bool, presenting: bool) -> None:
    """Sets the app's palette and font.

    Views read the theme when made, so rebuild them afterwards.
    """
    global _current
    theme = _current = replace(
        DARK if dark else LIGHT, scale=PRESENTATION_SCALE if presenting else 1
    )
    roles = QPalette.ColorRole
    palette = QPalette(QColor(theme.panel))
    for colour, meanings in {
        theme.ink: (roles.WindowText, roles.Text, roles.ButtonText, roles.ToolTipText),
        theme.paper: (roles.Base, roles.ToolTipBase),
        theme.panel: (roles.Window, roles.Button, roles.AlternateBase),
        theme.accent: (roles.Highlight, roles.Accent),
        theme.data: (roles.Link,),
        theme.muted: (roles.PlaceholderText,),
        "#ffffff": (roles.HighlightedText,),
    }.items():
        for role in meanings:
            palette.setColor(role, QColor(colour))
    for role in roles.WindowText, roles.Text, roles.ButtonText:
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(theme.left_out))
    QApplication.setPalette(palette)
    QToolTip.setPalette(palette)
    if dark:  # The style's outlines vanish on a dark page, so fields stand out by their fill.
        palette.setColor(roles.Base, QColor(theme.rule))
    for field in "QLineEdit", "QCheckBox", "QRadioButton", "QSpinBox":
        QApplication.setPalette(palette, field)  # type: ignore[arg-type]
    base = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
    base.setPointSizeF(max(base.pointSizeF(), 10) * theme.scale)
    QApplication.setFont(base)
