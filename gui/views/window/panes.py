"""Lays out everything inside the window. It is rebuilt when the language or the theme changes."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPalette, QShowEvent
from PySide6.QtWidgets import (
    QLabel,
    QMenuBar,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QSplitter,
    QToolBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from gui.support import theme
from gui.views.plot.fit_plot import FitPlot
from gui.views.table.view import TableView
from gui.views.widgets.basic import Notice, caption, column, label, row, tint, tip
from gui.views.widgets.fields import Entry
from gui.views.widgets.offer_bar import OfferBar
from gui.views.widgets.page import Hideable, Page
from gui.views.window.before_after import BeforeAfter
from gui.views.window.centre import Centre
from gui.views.window.lesson_bar import LessonBar
from gui.views.window.menus import Menus
from gui.views.window.model_bar import ModelBar
from gui.views.window.side_panel import SidePanel
from gui.views.window.slide import Slide
from gui.views.window.toss_up_bar import TossUpBar
from model.support.i18n import _

TABLE_WIDTH, PANEL_WIDTH = 205, 440
STEP_PANEL = 360
"""The side panel's width during a lesson's step, which shows only a part of a page."""
PRESENTING_PANEL = 490
"""The side panel's usual width in presentation mode."""
LEAST_CENTRE = 290
"""The width that the centre's pictures keep, however wide a page's tables are."""


class _ElidedLabel(QLabel):
    """A line of plain text that ends in “…” if it lacks room."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


class StatusLine(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.text, self.task, self.progress = (
            _ElidedLabel(),
            label(""),
            QProgressBar(textVisible=False),
        )
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        tint(self.text, QPalette.ColorRole.WindowText, theme.current().muted)
        self.reread, self.cancel = QPushButton(_("Change…"), flat=True), QPushButton(_("Cancel"))
        self.reread.setToolTip(tip(_("Change how the file is read…")))
        self.steps = QPushButton(flat=True)
        for button in (
            self.steps,
            self.reread,
            self.cancel,
        ):  # They would come before the page when tabbing.
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.progress.setFixedSize(120, 10)
        self.setLayout(
            layout := row(self.text, self.steps, self.reread, self.task, self.progress, self.cancel)
        )
        layout.setStretch(0, 1)
        layout.setContentsMargins(10, 0, 6, 0)
        self.setFixedHeight(self.cancel.sizeHint().height() + 2)
        self.display_task(None)

    def say(self, text: str) -> None:
        self.text.setText(text)
        self.text.setToolTip(tip(text))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.steps.isVisible():
            self.steps.click()

    def display_task(self, title: str | None, share: float = 0, cancellable: bool = False) -> None:
        self.task.setText(title or "")
        self.progress.setMaximum(100 if share else 0)
        self.progress.setValue(round(100 * share))
        self.progress.setVisible(title is not None)
        self.cancel.setVisible(cancellable)


def _first_control(region: QWidget) -> QWidget | None:
    for widget in region, *region.findChildren(QWidget):
        takes_tab = widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        if takes_tab and widget.isVisible() and widget.isEnabled():
            return widget
    return None


class Panes(QWidget):
    """The data table, the centre and the side panel, under the tool bar and the message bars."""

    table_toggled = Signal(bool)

    def __init__(self) -> None:
        super().__init__()
        self.menu_bar = QMenuBar()
        self.menus, self.model_bar = Menus(self.menu_bar), ModelBar()
        self.notice, self.lesson_bar, self.status = Notice(closable=True), LessonBar(), StatusLine()
        self.offer, self.reading_question = OfferBar(wide=True), OfferBar(wide=True)
        self.toss_up = TossUpBar()
        self.table, self.plot, self.panel = TableView(), FitPlot(), SidePanel()
        self._presenting, self._hidden = theme.current().presenting, frozenset[str]()
        self._hint = caption(_("Drag a point to refit. Double-click to add one."))
        self.centre, self._tools = Centre(self.plot, self._plot_footer()), self._tool_bar()
        self._pages: set[Page] = set()
        self.panel.page_shown.connect(self._follow_page)
        self.plot.drag_started.connect(lambda: self.centre.hold_still(True))
        for ended in self.plot.drag_finished, self.plot.drag_cancelled:
            ended.connect(lambda: self.centre.hold_still(False))
            ended.connect(self._refit_panel)
        self.panel.wanted.connect(self._reveal_panel)
        self.splitter = QSplitter(childrenCollapsible=True, handleWidth=3)
        self.before_after = BeforeAfter(self.centre)
        for pane in self.table, self.before_after, self.panel:
            self.splitter.addWidget(pane)
        self.splitter.setCollapsible(1, False)
        self.splitter.setStretchFactor(1, 1)
        self.panes_chosen, self._panel_width = False, PANEL_WIDTH
        self.splitter.splitterMoved.connect(self._note_choice)
        self.table.width_wanted.connect(self._make_room_for_table)
        self.splitter.setSizes([TABLE_WIDTH, 600, PANEL_WIDTH])
        self.table.setHidden(self._presenting)
        self._above = column()
        # The first click on a chip closes the notice, which must not move the chips.
        messages = self.toss_up, self.notice, self.reading_question, self.offer
        bars = self._tools, self.lesson_bar, *messages
        layout = column(*bars, self._above, self.splitter, on=self)
        layout.setSpacing(0)
        layout.setStretchFactor(self.splitter, 1)
        # A projector's pictures need the whole height.
        (self.panel.parts if self._presenting else layout).addWidget(self.status)

    @property
    def shows_table(self) -> bool:
        return not self.table.isHidden() and self.splitter.sizes()[0] > 0

    def show_table(self, shown: bool) -> None:
        if self.table.isAncestorOf(self.focusWidget() or self) and not shown:
            self.plot.setFocus()
        self.table.setVisible(shown)
        if shown and self.isVisible():
            self._give_width(0, self.splitter.sizes()[0] or TABLE_WIDTH)
            self.table.fit_columns()
        self.table_toggled.emit(shown)

    def invite_edits(self, inviting: bool) -> None:
        """Show or hide the hint that points can be dragged."""
        self._hint.label.setVisible(inviting)

    def hide_parts(self, names: frozenset[str]) -> None:
        """Hide the named parts and show all others. A name is a `Hideable`'s, or "table", "panel"
        or "toolbar"."""
        if names != self._hidden:
            if self.panel.isVisible() and ("tabs" not in self._hidden or self.panes_chosen):
                self._panel_width = self.splitter.sizes()[2] or self._panel_width
            self._hidden = names
            self._show_panel("panel" not in names)
            self.show_table("table" not in names if names else not self._presenting)
            self._house_header(self._above if names & {"panel", "tabs"} else self.panel.parts)
            self._tools.setHidden("toolbar" in names)
            self._hide_named_parts()
            self._make_room_for_panel(self.panel.page)

    def _show_panel(self, shown: bool) -> None:
        """Show or hide the panel. It comes back as wide as it was, and opens if it was
        collapsed."""
        self.panel.setVisible(shown)
        if shown and self.isVisible():
            self._give_width(2, self._panel_width)

    def _house_header(self, layout: QVBoxLayout) -> None:
        """Put the equation in the panel, or above the plot if the whole panel is not shown."""
        header = self.panel.header
        if layout.indexOf(header) < 0:
            layout.insertWidget(0, header)
        header.setHidden({"equation", "changes"} <= self._hidden)

    def _hide_named_parts(self) -> None:
        for part in self.findChildren(Hideable):
            part.setHidden(part.name in self._hidden)

    def slide(self) -> Slide:
        """What is on show, as the content of a slide to export."""
        panel, headline = self.panel, self.panel.header.headline
        shown = "equation" not in self._hidden
        return Slide(
            panel.title, headline if shown else None, panel.page.slide_caption(), self.centre
        )

    def _follow_page(self, page: Page) -> None:
        self.centre.follow(page)
        if page not in self._pages:
            self._pages.add(page)
            page.least_width_changed.connect(self._refit_panel)
        self._hide_named_parts()
        self._make_room_for_panel(page)

    def _make_room_for_panel(self, page: Page) -> None:
        """Makes the panel wide enough for the page's numbers, unless the user has sized it."""
        if not self.panel.isVisible() or self.panes_chosen:
            return
        usual = max(self.panel.tabs_width, PRESENTING_PANEL) if self._presenting else PANEL_WIDTH
        usual = STEP_PANEL if "tabs" in self._hidden else usual
        width = max(min(page.least_width, self.splitter.width() - LEAST_CENTRE), usual)
        if width != self.splitter.sizes()[2]:
            spare = max(self.splitter.width() - LEAST_CENTRE - width, 0)
            if self.table.isVisible() and self.splitter.sizes()[0] > spare:
                self._give_width(0, spare)
            self._give_width(2, width)
            self.table.fit_columns()
            self.table.reveal_axes()

    def _refit_panel(self) -> None:
        """Resize the panel for results that have just arrived, but not during a drag."""
        if not self.centre.is_still and self.splitter.sizes()[2]:
            self._make_room_for_panel(self.panel.page)

    def _give_width(self, pane: int, width: int) -> None:
        """Set a side pane's width, taking the room from the centre."""
        sizes = self.splitter.sizes()
        sizes[pane] = width
        handles = sum(side.isVisibleTo(self) for side in (self.table, self.panel))
        sizes[1] = (
            self.splitter.width() - handles * self.splitter.handleWidth() - sizes[0] - sizes[2]
        )
        if self.panel.isHidden():  # A width of 0 would be remembered as the user's choice.
            sizes[2] = self._panel_width
        self.splitter.setSizes(sizes)

    def focus_next_pane(self) -> None:
        """Move the focus to the first control of the next visible pane."""
        picture, focused = self.centre.picture, self.focusWidget()
        regions = self.table, self.plot, picture, self.panel, self.model_bar, self.toss_up
        entrances = [
            (region, first) for region in regions if region and (first := _first_control(region))
        ]
        inside = (
            n for n, (r, _first) in enumerate(entrances) if focused and r.isAncestorOf(focused)
        )
        entrances[(next(inside, -1) + 1) % len(entrances)][1].setFocus()

    def finish_typing(self) -> None:
        """Commit any half-typed text, which a shortcut would miss since it takes no focus."""
        self.table.finish_editing()
        if isinstance(focused := self.focusWidget(), Entry):
            focused.finish()

    def _make_room_for_table(self, wanted: int) -> None:
        """Fit the table to its columns, keeping the plot larger, unless the user has sized it."""
        if self.table.isVisible() and not self.panes_chosen:
            room = sum(self.splitter.sizes()[:2])
            self._give_width(0, max(min(wanted, round(0.42 * room), room - LEAST_CENTRE), 0))

    def _reveal_panel(self) -> None:
        if not (self.panel.isHidden() or self.splitter.sizes()[2]):
            self._give_width(2, PANEL_WIDTH)
            self._make_room_for_panel(self.panel.page)

    def _note_choice(self) -> None:
        self.panes_chosen = True
        self.table_toggled.emit(self.shows_table)

    def showEvent(self, event: QShowEvent) -> None:
        self.table.fit_columns()
        self.table.reveal_axes()
        self._make_room_for_panel(self.panel.page)

    def _plot_footer(self) -> QWidget:
        fit = QToolButton(autoRaise=True)
        fit.setDefaultAction(self.menus.actions["fit_to_data"])
        policy = fit.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        fit.setSizePolicy(policy)
        fit.hide()
        self.plot.framed.connect(fit.setHidden)
        for moved in self.plot.navigated, self.plot.drag_finished:
            moved.connect(fit.show)
        footer = row(self._hint, fit)
        footer.setStretch(0, 1)
        footer.setContentsMargins(12, 0, 6, 2)
        holder = QWidget()
        holder.setLayout(footer)
        if self._presenting:
            holder.hide()
        return holder

    def _tool_bar(self) -> QWidget:
        bar, actions = QToolBar(), self.menus.actions
        bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
        files, history = ("open", "save"), ("undo", "redo")
        # A projector has no room to spare, and a teacher has the menus.
        for names in [history] if self._presenting else [files, history]:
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
        # In a narrow window the buttons give way, since the menus have them too.
        holder, both = QWidget(), row(bar, self.model_bar)
        both.setSpacing(0)
        both.setStretch(1, 1)
        holder.setLayout(both)
        holder.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        return holder
