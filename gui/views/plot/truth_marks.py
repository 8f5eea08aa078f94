"""The marks of the true function behind made-up data, shared by every chart that draws it."""

from gui.support import theme
from gui.views.plot.marks import Key, Legend, Mark, Polyline
from model.support.arrays import Floats
from model.support.i18n import _


def truth_marks(x: Floats, y: Floats) -> list[Mark]:
    colours = theme.current()
    line = Polyline(x, y, colours.pen(colours.ink, 2.2, dashed=True))
    return [line, Legend([Key(_("The truth, f*"), colours.ink, "╍")], order=1)]
