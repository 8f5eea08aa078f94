"""What every page's controller is given."""

from typing import NamedTuple

from gui.controllers.classroom import Classroom
from gui.controllers.files.exports import Exports
from gui.controllers.plot.gestures import Gestures
from gui.controllers.plot.plot import PlotController
from gui.controllers.session import Session
from gui.controllers.table.table import TableController


class Context(NamedTuple):
    session: Session
    classroom: Classroom
    plot: PlotController
    gestures: Gestures
    exports: Exports
    table: TableController
