"""Feeds the three-dimensional view."""

from PySide6.QtCore import QObject

from gui.controllers.feed import Feed
from gui.controllers.pages.context import Context
from gui.views.pages.space import SpacePage
from model.i18n import _
from model.sheets.fit import sample_notes
from model.teaching.space import Scene, scene


class SpaceController(QObject):
    def __init__(self, context: Context) -> None:
        self.page = SpacePage()
        super().__init__(self.page)
        self._session = context.session
        Feed(self._session, self.page.box, scene, self._display)

    def _display(self, shown: Scene) -> None:
        analysis, notes = self._session.analysis, [_("Drag, or use the arrow keys, to turn it.")]
        if len(analysis.section.held) > 2:
            notes.append(_("The other predictors are held still, as on the Fit page."))
        self.page.view.display(shown)
        self.page.note.say(" ".join((*notes, *sample_notes(len(shown.points), analysis.fit.n))))
