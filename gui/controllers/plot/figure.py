"""The menu entries that set up the figure: log axes, means, titles and the size of pictures."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction

from gui.controllers.plot.plot import PlotController
from gui.controllers.session import Session
from gui.views.plot.figure_dialogs import SizeDialog, TitlesDialog
from model.document.figure import FigureSetup
from model.presentation.plotting.figure import default_titles, may_average, may_be_logarithmic
from model.support.i18n import N_, _

LOG_ACTIONS = "log_x", "log_y"
ON_THE_PLOT = ("line", *LOG_ACTIONS, "means", "titles", "copy_picture")
"""The actions in the plot's context menu."""


class FigureController(QObject):
    def __init__(
        self, session: Session, drawing: PlotController, actions: Mapping[str, QAction]
    ) -> None:
        super().__init__(drawing)
        self._session, self._drawing, self._actions = session, drawing, actions
        self._plot = plot = drawing.plot
        plot.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        plot.addActions([actions[name] for name in ON_THE_PLOT])
        plot.titles_requested.connect(actions["titles"].trigger)
        drawing.shown.connect(self._refresh)
        session.committed.connect(self._refresh)
        self._refresh()

    def commands(self) -> dict[str, Callable[[], object]]:
        return {
            **{name: partial(self._switch_scale, way) for way, name in enumerate(LOG_ACTIONS)},
            "means": self._switch_means,
            "titles": self._ask_titles,
            "picture_size": self._ask_size,
        }

    def _refresh(self) -> None:
        actions, axes, figure = self._actions, self._drawing.axes, self._session.document.figure
        for way, name in enumerate(LOG_ACTIONS):
            actions[name].setEnabled(bool(axes) and may_be_logarithmic(axes[way]))
            actions[name].setChecked(self._plot.scales[way].logarithmic)
        actions["means"].setEnabled(bool(axes) and may_average(self._session.analysis))
        actions["means"].setChecked(figure.means)
        actions["titles"].setEnabled(bool(axes))
        size, text = figure.size, _("Picture size: {width} × {height} mm, {dpi} dpi…")
        actions["picture_size"].setText(
            text.format(width=size.width, height=size.height, dpi=size.dpi)
        )

    def _change(self, text: str, change: Callable[[FigureSetup], FigureSetup]) -> None:
        self._session.apply(text, lambda d: replace(d, figure=change(d.figure)))

    def _switch_scale(self, way: int) -> None:
        if axes := self._drawing.axes:
            name, wanted = axes[way].name, not self._plot.scales[way].logarithmic
            self._change(
                N_("Change axis"), lambda f: f.with_axis(replace(f.axis(name), logarithmic=wanted))
            )

    def _switch_means(self) -> None:
        self._change(N_("Change figure"), lambda figure: replace(figure, means=not figure.means))

    def _ask_titles(self) -> None:
        if not (axes := self._drawing.axes):
            return
        figure, names = self._session.document.figure, [axis.name for axis in axes]
        titles = figure.title, *(figure.axis(name).title for name in names)
        dialog = TitlesDialog(
            self._plot.window(), titles, ("", *default_titles(self._session.analysis))
        )

        def titled(figure: FigureSetup) -> FigureSetup:
            title, *axis_titles = dialog.titles()
            for name, text in zip(names, axis_titles, strict=True):
                figure = figure.with_axis(replace(figure.axis(name), title=text))
            return replace(figure, title=title)

        dialog.accepted.connect(lambda: self._change(N_("Change titles"), titled))
        dialog.show()

    def _ask_size(self) -> None:
        dialog = SizeDialog(self._plot.window(), self._session.document.figure.size)
        dialog.accepted.connect(
            lambda: self._change(N_("Change figure"), lambda f: replace(f, size=dialog.chosen()))
        )
        dialog.show()
