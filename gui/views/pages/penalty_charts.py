"""The regularisation path and the cross-validation error, against λ on a logarithmic axis."""

import math

import numpy as np
from PySide6.QtWidgets import QWidget

from gui.support import theme
from gui.views.plot.chart import Chart
from gui.views.plot.marks import Area, Dot, Key, Legend, Mark, Polyline, Rule
from gui.views.plot.symbols import Symbol
from gui.views.widgets.basic import caption, column, row
from model.analysis.penalty_paths import PenaltyPaths
from model.presentation.plotting.ranges import padded
from model.stats.families import Family
from model.stats.penalty import Path
from model.stats.penalty_choice import PenaltyChoice
from model.support.formatting import superscript
from model.support.i18n import _

MOST_PATHS = 60


class PenaltyCharts(QWidget):
    def __init__(self) -> None:
        super().__init__()
        layers = "marks", "strength"
        self.paths = Chart(_("The coefficients at every λ"), layers, height=100)
        self.validation = Chart(_("The error of cross-validation"), layers, height=100)
        self.note = caption()
        self._path: Path | None = None
        column(row(self.paths, self.validation), self.note, on=self).setSpacing(0)
        for chart in self.paths, self.validation:
            chart.axes[0].least_step = 1
            chart.axes[0].name("λ", lambda power: f"10{superscript(round(power))}")
        self.paths.axes[1].name(_("Scaled coefficients"))

    def display_paths(self, paths: PenaltyPaths) -> None:
        """Draw each coefficient against λ, naming and colouring those that stay large longest."""
        colours, names, coefficients = theme.current(), paths.names(), paths.path.standardised
        x = np.log10(paths.path.strengths)
        shares = np.abs(coefficients) / np.maximum(
            np.abs(coefficients).max(1, keepdims=True), 1e-300
        )
        order = np.argsort(-shares.sum(0), kind="stable")[:MOST_PATHS].tolist()
        named = dict(zip(order, colours.groups, strict=False))
        marks: list[Mark] = [
            Polyline(x, coefficients[:, term], colours.pen(named.get(term, colours.left_out), 1.6))
            for term in reversed(order)
        ]
        title = Key(_("Term") + ":", self.paths.colours.ink, "")
        marks.append(Legend([title, *((names[term], named[term]) for term in sorted(named))]))
        self._path = paths.path
        self.paths.draw(marks)

    def _frame_paths(self, path: Path, strength: float) -> None:
        """Scale the y axis to the coefficients from a little below the present λ upwards, since
        those at the weakest λ may be huge."""
        near = path.strengths >= min(strength / 30, float(np.median(path.strengths)))
        coefficients, x = path.standardised[near], np.log10(path.strengths)
        low, high = padded((min(coefficients.min(), 0), max(coefficients.max(), 0)))
        self.paths.set_ranges((x[-1], x[0]), (low, high + (high - low) / 4))

    def display_validation(self, choice: PenaltyChoice, family: Family) -> None:
        colours, chart = theme.current(), self.validation
        x, errors, margin = np.log10(choice.strengths), choice.errors, choice.standard_errors
        best = math.log10(choice.best), float(errors.min())
        chart.axes[1].name(
            _("Cross-validated MSE") if family.has_noise else _("Cross-validated log loss")
        )
        # Cap the axis: the huge errors of overfitted models would hide the minimum.
        top = min(float((errors + margin).max()), 3 * float(errors[0]))
        chart.set_ranges((x[-1], x[0]), (0, 1.1 * top or 1.0))
        chart.draw(
            [
                Area(x, errors - margin, errors + margin, theme.faded(colours.data, 0.15)),
                Polyline(x, errors, colours.pen(colours.data, 2)),
                Dot(*best, Symbol("dot", colours.data, 9 * colours.scale)),
            ]
        )
        chart.show_stale(False)
        chart.show()
        self.note.say("")

    def hide_validation(self, reason: str) -> None:
        """Hide the cross-validation chart, and show the `reason` for that."""
        self.validation.hide()
        self.note.say(reason)

    def mark(self, strength: float | None) -> None:
        """Draw a vertical line at λ = `strength` on both charts."""
        colours = theme.current()
        rule: list[Mark] = []
        if self._path:
            self._frame_paths(self._path, strength or 0)
        if strength:
            at = math.log10(strength)
            rule = [Rule(at, -math.inf, at, math.inf, colours.pen(colours.fit, 2))]
        self.paths.draw(rule, "strength")
        self.validation.draw(rule, "strength")
