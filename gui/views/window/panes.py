"""Everything inside the window. It is made anew when the language or the theme changes."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette, QShowEvent
from PySide6.QtWidgets import (
    QMenuBar,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QSplitter,
    QToolBar,
    QToolButton,
    QWidget,
)

from gui.support import theme
from gui.views.plot.fit_plot import FitPlot
from gui.views.table.view import TableView
from gui.views.widgets.basic import Entry, Notice, caption, column, label, row, tint, tip
from gui.views.widgets.offer_bar import OfferBar
from gui.views.window.centre import Centre
from gui.views.window.lesson_bar import LessonBar
from gui.views.window.menus import Menus
from gui.views.window.model_bar import ModelBar
from gui.views.window.side_panel import SidePanel
from model.support.i18n import _


class StatusLine(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.text, self.task, self.progress = label(""), label(""), QProgressBar(textVisible=False)
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        tint(self.text, QPalette.ColorRole.WindowText, theme.current().muted)
        self.reread, self.cancel = QPushButton(_("Change…"), flat=True), QPushButton(_("Cancel"))
        self.reread.setToolTip(tip(_("Change how the file is read…")))
        for button in self.reread, self.cancel:  # They would come before the page when tabbing.
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.progress.setFixedSize(120, 10)
        self.setLayout(layout := row(self.text, self.reread, self.task, self.progress, self.cancel))
        layout.setStretch(0, 1)
        layout.setContentsMargins(10, 0, 6, 0)
        self.setFixedHeight(self.cancel.sizeHint().height() + 2)
        self.display_task(None)

    def say(self, text: str) -> None:
        self.text.setText(text)
        self.text.setToolTip(tip(text))

    def display_task(self, title: str | None, share: float = 0, cancellable: bool = False) -> None:
        self.task.setText(title or "")
        self.progress.setMaximum(100 if share else 0)
        self.progress.setValue(round(100 * share))
        self.progress.setVisible(title is not None)
        self.cancel.setVisible(cancellable)


class Panes(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.menu_bar = QMenuBar()
        self.menus, self.model_bar = Menus(self.menu_bar), ModelBar()
        self.notice, self.lesson_bar, self.status = Notice(closable=True), LessonBar(), StatusLine()
        self.offer = OfferBar(wide=True)
        self.table, self.plot, self.panel = TableView(), FitPlot(), SidePanel()
        self.centre = Centre(self._plot_pane())
        self.panel.page_shown.connect(self.centre.follow)
        self.panel.wanted.connect(self._reveal_panel)
        self.splitter = QSplitter(childrenCollapsible=True, handleWidth=3)
        for pane in self.table, self.centre, self.panel:
            self.splitter.addWidget(pane)
        self.splitter.setCollapsible(1, False)
        self.splitter.setStretchFactor(1, 1)
        self.panes_chosen = False
        self.splitter.splitterMoved.connect(self._note_choice)
        self.table.width_wanted.connect(self._make_room_for_table)
        scale = theme.current().scale
        self.splitter.setSizes([round(205 * scale**0.6), 600, round(440 * scale**0.8)])
        layout = column(
            self._tool_bar(),
            self.lesson_bar,
            self.notice,
            self.offer,
            self.splitter,
            self.status,
            on=self,
        )
        layout.setSpacing(0)
        layout.setStretchFactor(self.splitter, 1)

    def pictures(self) -> list[QWidget]:
        """What the centre shows."""
        plot, own = self.plot, self.centre.picture
        return [plot] if own is None else [plot, own] if plot.isVisible() else [own]

    def finish_typing(self) -> None:
        """A shortcut takes no focus, so what is half typed would otherwise be missed."""
        self.table.finish_editing()
        if isinstance(focused := self.focusWidget(), Entry):
            focused.finish()

    def _make_room_for_table(self, wanted: int) -> None:
        """Unless the user has chosen, the table fits its columns while the plot stays larger."""
        table, plot, panel = self.splitter.sizes()
        wanted = min(wanted, round(0.42 * (table + plot)))
        if self.isVisible() and not self.panes_chosen:
            self.splitter.setSizes([wanted, table + plot - wanted, panel])

    def _reveal_panel(self) -> None:
        table, centre, panel = self.splitter.sizes()
        if not panel:
            width = round(440 * theme.current().scale ** 0.8)
            self.splitter.setSizes([table, centre - width, width])

    def _note_choice(self) -> None:
        self.panes_chosen = True

    def showEvent(self, event: QShowEvent) -> None:
        self.table.fit_columns()

    def _plot_pane(self) -> QWidget:
        pane = QWidget(autoFillBackground=True)
        pane.setBackgroundRole(QPalette.ColorRole.Base)
        hint = caption(_("Drag a point to refit. Double-click to add one."))
        hint.restyle(theme.current().muted, 1 / theme.current().scale, bold=False)
        fit = QToolButton(autoRaise=True)
        fit.setDefaultAction(self.menus.actions["fit_to_data"])
        self.menus.actions["fit_to_data"].setIconText(_("Show all"))
        footer = row(hint, fit)
        footer.setStretch(0, 1)
        footer.setContentsMargins(12, 0, 6, 2)
        layout = column(self.plot, footer, on=pane)
        layout.setSpacing(0)
        layout.setStretch(0, 1)
        return pane

    def _tool_bar(self) -> QToolBar:
        bar, actions = QToolBar(), self.menus.actions
        bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
        # A projector has no room to spare, and a teacher has the menus.
        for names in (("open", "save"), ("undo", "redo"))[theme.current().scale > 1 :]:
            for name in names:
                actions[name].setIconText(actions[name].text().removesuffix("…"))
                bar.addAction(actions[name])
            bar.addSeparator()
        for name in "examples", "lessons":
            menu = self.menus.menus[name]
            button = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
            button.setText(f"{menu.title()} ▾")
            button.setStyleSheet("QToolButton::menu-indicator { image: none; }")
            button.setFont(theme.font())
            button.setMenu(menu)
            bar.addWidget(button)
        bar.addSeparator()
        bar.addWidget(self.model_bar)
        return bar
