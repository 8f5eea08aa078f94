"""What every page's controller is given."""

from typing import NamedTuple

from gui.controllers.classroom import Classroom
from gui.controllers.exports import Exports
from gui.controllers.gestures import Gestures
from gui.controllers.plot import PlotController
from gui.controllers.session import Session


class Context(NamedTuple):
    session: Session
    classroom: Classroom
    plot: PlotController
    gestures: Gestures
    exports: Exports
