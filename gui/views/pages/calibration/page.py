"""The Calibration page: the verdict, above tabs for unknowns, standards, weighting, QCs, plate."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import (
    QApplication,
    QButtonGroup,
    QGridLayout,
    QPushButton,
    QRadioButton,
    QTabBar,
    QWidget,
)

from gui.support import theme
from gui.views.pages.calibration.plate_panel import PlatePanel
from gui.views.pages.calibration.read_back_chart import ReadBackChart
from gui.views.pages.calibration.sample_table import SamplesView
from gui.views.widgets.basic import (
    Notice,
    Strip,
    Text,
    caption,
    column,
    label,
    labelled,
    row,
    tint,
    tip,
)
from gui.views.widgets.fields import Dropdown, Entry
from gui.views.widgets.group_table import GroupTable
from gui.views.widgets.listing_view import ListingView
from gui.views.widgets.offer_bar import OfferBar
from gui.views.widgets.page import LiveBox, Page, Placement
from model.calibration.acceptance import WEIGHTINGS
from model.calibration.criteria import OWN, TITLES, Criteria
from model.calibration.wording import criteria_text, weighting_name
from model.document.spec import RowWeights
from model.support.formatting import format_number
from model.support.i18n import N_, _

ADVISED: RowWeights = "1/x^2"
"""The weighting that is offered when low standards fail."""
_SIGNS = {True: "✓", False: "✗", None: "?"}
_LIMITS = {
    "within": N_("Within ± %"),
    "share": N_("Standards to pass, %"),
    "at_lowest": N_("At the lowest ± %"),
    "levels": N_("Levels to pass"),
    "at_highest": N_("At the highest ± %"),
    "rsd": N_("RSD at most, %"),
}


class CriteriaForm(QWidget):
    """The choice of acceptance criteria, with boxes for the limits if they are the lab's own."""

    def __init__(self) -> None:
        super().__init__()
        titles = ((name, _(title)) for name, title in TITLES.items())
        self.choice = Dropdown(_("Acceptance"), [(None, _("No criteria")), *titles])
        self.entries = {field: Entry(_(title), 4) for field, title in _LIMITS.items()}
        self._own = QWidget()
        grid = QGridLayout(self._own)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(3)
        for index, (field, entry) in enumerate(self.entries.items()):
            name = label(_(_LIMITS[field]))
            name.setWordWrap(True)
            grid.addWidget(name, index // 2, index % 2 * 2)
            grid.addWidget(entry, index // 2, index % 2 * 2 + 1)
        line = row(label(_("Acceptance")), self.choice)
        line.setStretch(1, 1)
        column(line, self._own, on=self)

    def display(self, criteria: Criteria | None) -> None:
        self.choice.show_value(criteria and criteria.name)
        self.choice.setToolTip(tip(criteria_text(criteria)) if criteria else "")
        self._own.setVisible(criteria is not None and criteria.name == OWN)
        for field, entry in self.entries.items():
            value = getattr(criteria, field) if criteria else None
            scale = 1 if field == "levels" else 100
            entry.show_value("" if value is None else format_number(scale * value, 6))


class CalibrationPage(Page):
    def __init__(self) -> None:
        self.notice, self.question = Notice(closable=True), OfferBar(wide=False)
        self.criteria, self.chart = CriteriaForm(), ReadBackChart()
        self.verdict, self.cautions, self.sign = Text(bold=True), caption(), label("")
        self.misfit, self.bend = Notice(), Notice()
        self.tabs = QTabBar(expanding=False, documentMode=True)
        self.tabs.setAccessibleName(_("Calibration"))
        self.reject = QPushButton(_("Reject and refit"))
        self.reject.setToolTip(
            tip(_("Leave out the worst failing standard and refit, until none in the fit fails"))
        )
        self.weigh = QPushButton(_("Use {weighting}").format(weighting=weighting_name(ADVISED)))
        self.reject.hide()
        self.weigh.hide()
        self.box = LiveBox(
            self.criteria,
            self._verdict_strip(),
            self.misfit,
            self.bend,
            self.cautions,
            row(self.weigh, self.reject, None),
        )
        self.plate = PlatePanel()
        self._parts: dict[QWidget, str] = {
            self._samples_part(): _("Unknowns"),
            self._standards_part(): _("Standards"),
            self._weighting_part(): _("Weighting"),
            self._qc_part(): _("QCs"),
            self.plate: _("Plate"),
        }
        for title in self._parts.values():
            self.tabs.addTab(title)
        self._absent: set[QWidget] = {self.qc_box, self.plate}
        self._is_fitted = False
        self.verdicts = GroupTable(titled=False)
        self.verdicts_box = LiveBox(self.verdicts)
        parts = column(self.tabs, self.question, *self._parts)
        super().__init__(self.verdicts_box, self.box, self.notice, parts)
        self.set_picture(self.chart, Placement.BELOW, self.box)
        self._show_parts()
        self.tabs.currentChanged.connect(self._show_parts)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            QTimer.singleShot(0, self, self._fill_with_samples)
        return super().viewportEvent(event)

    def _fill_with_samples(self) -> None:
        """Give the list of unknowns the height that is left, so that the page need not scroll."""
        if self.samples.isVisible() and (content := self.widget()):
            for part in self.samples, self.samples_box.body, self.samples_box, content:
                # The list's last change of height may not have reached the page yet.
                QApplication.sendPostedEvents(part, QEvent.Type.LayoutRequest)
            needed = content.heightForWidth(content.width())
            self.samples.grid.grow_by(self.viewport().height() - needed)

    def _verdict_strip(self) -> Strip:
        self._strip, font = Strip(), self.sign.font()
        font.setPointSizeF(2 * font.pointSizeF())
        self.sign.setFont(font)
        self._strip.setLayout(line := row(self.sign, self.verdict))
        line.setStretch(1, 1)
        line.setContentsMargins(8, 4, 6, 4)
        self._strip.hide()
        return self._strip

    def _samples_part(self) -> LiveBox:
        self.paste, self.export = QPushButton(_("Paste list")), QPushButton(_("Export…"))
        self.paste.setToolTip(tip(_("One sample a row: its name, any dilution, then its readings")))
        self.remove, self.clear = QPushButton(_("Remove")), QPushButton(_("Clear"))
        self.samples = SamplesView(titled=False)
        self.invitation = caption(
            _("The table holds the standards. Type or paste the unknowns here.")
        )
        self.blanks, self.cv_limit = ListingView(), Entry(_("Flag a CV above, %"), 4)
        buttons = row(self.paste, self.clear, self.remove, None, self.export)
        self.cv_row = labelled(self.cv_limit, _("Flag a CV above, %"))
        self.samples_box = LiveBox(buttons, self.samples, self.invitation, self.cv_row, self.blanks)
        return self.samples_box

    def _standards_part(self) -> LiveBox:
        self.levels, self.limits, self.standards = (
            ListingView(titled=False),
            ListingView(),
            ListingView(),
        )
        self.anchors = Entry(_("Anchor points"), 14)
        self.anchors.setToolTip(
            tip(_("Levels beyond the range that are fitted, but not judged. Put spaces between."))
        )
        self.anchors_row = labelled(self.anchors, _("Anchor points"))
        self.standards_box = LiveBox(self.levels, self.standards, self.anchors_row, self.limits)
        return self.standards_box

    def _qc_part(self) -> LiveBox:
        self.qc_levels, self.qcs = ListingView(titled=False), ListingView(titled=False)
        self.qc_box = LiveBox(self.qc_levels, self.qcs)
        return self.qc_box

    def _weighting_part(self) -> LiveBox:
        self.weightings, self.adopt = ListingView(titled=False), QButtonGroup(exclusive=False)
        for index, weights in enumerate(WEIGHTINGS):
            self.adopt.addButton(QRadioButton(weighting_name(weights)), index)
        self.weighting_box = LiveBox(
            row(label(_("Fit with")), None, *self.adopt.buttons()), self.weightings
        )
        return self.weighting_box

    def _show_parts(self) -> None:
        """Show the chosen tab's part. Without a fit there is only the plate, to add its map to."""
        for index, part in enumerate(self._parts):
            # Qt forgets that the bar needs laying out if a later call changes nothing.
            if self.tabs.isTabVisible(index) == (part in self._absent):
                self.tabs.setTabVisible(index, part not in self._absent)
        self.tabs.setVisible(self._is_fitted)
        self.plate.hint.setVisible(not self._is_fitted)
        chosen = [*self._parts][self.tabs.currentIndex()] if self._is_fitted else self.plate
        for part in self._parts:
            part.setVisible(part is chosen and part not in self._absent)

    def offer_part(self, part: QWidget, applies: bool) -> None:
        """Show or hide the tab of `part`."""
        if applies == (part in self._absent):
            self._absent ^= {part}
            if not applies and [*self._parts][self.tabs.currentIndex()] is part:
                self.tabs.setCurrentIndex(0)
            self._show_parts()

    def set_fitted(self, is_fitted: bool) -> None:
        if is_fitted != self._is_fitted:
            self._is_fitted = is_fitted
            self._show_parts()

    def show_verdict(self, passed: bool | None, verdict: str, cautions: Sequence[str]) -> None:
        """Show pass or fail. `passed` is None while an open question withholds the verdict."""
        if (sign := _SIGNS[passed]) != self.sign.text():
            colours = theme.current()
            ink = colours.ink if passed else colours.warning
            ground = colours.panel if passed else colours.warning_paper
            self.sign.setText(sign)
            self.verdict.restyle(ink, 1, bold=True)
            tint(self.sign, QPalette.ColorRole.WindowText, colours.accent if passed else ink)
            tint(self._strip, QPalette.ColorRole.Window, ground)
        self._strip.setVisible(bool(verdict))
        self.verdict.say(verdict)
        self.cautions.say("\n".join(cautions))

    def say(self, text: str) -> None:
        """Show a message at the top of the page. An empty text hides it."""
        self.question.display("")
        self.notice.say(text)
        if text:
            self.verticalScrollBar().setValue(0)

    def ask(self, question: str, answers: Sequence[str]) -> None:
        """Show an open question about a pasted list, with a button for each answer."""
        self.notice.say("")
        self.question.display(question, answers)
        self.question.buttons[0].setAccessibleDescription(question)
        self.question.buttons[0].setFocus()
        self.verticalScrollBar().setValue(0)
