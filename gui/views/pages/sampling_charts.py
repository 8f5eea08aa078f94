"""The charts of many simulated samples: their curves, estimates, intervals, bias and variance."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from gui.support import theme
from gui.views.plot.chart import Chart
from gui.views.plot.marks import (
    Area,
    Dots,
    FilledPolygon,
    Frame,
    Key,
    Label,
    Legend,
    Mark,
    Polyline,
    Rule,
    Segments,
)
from gui.views.plot.symbols import Symbol
from gui.views.plot.truth_marks import truth_marks
from model.presentation.listing import Listing
from model.presentation.plotting.ranges import extent, padded
from model.stats.inverse import Interval
from model.support.arrays import Mask
from model.support.formatting import format_number
from model.support.i18n import _, ngettext
from model.teaching.sampling import Estimates, Samples
from model.teaching.sampling_settings import Picture
from model.teaching.sampling_words import ModelComparison, coverage_title

MOST_SAMPLES_DRAWN, BINS = 100, 31
"""The number of bins is odd, which puts the true value in the middle of one."""


def bias_colour() -> str:
    return theme.current().group(0)


def miss_colour() -> str:
    """The colour of intervals that miss the true value, and of a histogram's tails."""
    return theme.current().group(5)


def in_one_line(figures: Listing) -> str:
    """A table of names and values as one line, for the caption of a slide."""
    return "   ".join(f"{name}: {value}" for name, value in figures.rows)


def bar_mark(
    left: float, right: float, bottom: float, top: float, colour: str, opacity: float
) -> Mark:
    x, y = np.array([left, right, right, left]), np.array([bottom, bottom, top, top])
    colours = theme.current()
    return FilledPolygon(
        x, y, theme.faded(colour, opacity), colours.pen(colours.paper, 1 / colours.scale)
    )


def _truth_rule(truth: float) -> Mark:
    colours = theme.current()
    return Rule(truth, -math.inf, truth, math.inf, colours.pen(colours.ink, 2.2, dashed=True))


class FanChart(Chart):
    def __init__(self) -> None:
        super().__init__(_("The curves fitted to many samples"), height=100, type_size=0.9)

    def display(self, samples: Samples, with_mean: bool) -> None:
        """Draw the samples' fits. The axes depend only on the true function, not on the model."""
        experiment, colours, count = samples.experiment, self.colours, len(samples.trials)
        recipe, x, (low, high) = experiment.recipe, experiment.grid, extent(experiment.truth)
        margin = 0.02 * (recipe.high - recipe.low)
        y_range = padded((low - 2.5 * recipe.noise, high + 2.5 * recipe.noise))
        self.set_ranges((recipe.low - margin, recipe.high + margin), y_range)
        self.name_axes(*experiment.names)
        self.set_title(ngettext("{count} sample", "{count} samples", count).format(count=count))
        # Lines of one pixel are many times quicker to draw than any wider.
        faint = colours.pen(colours.fit, 1 / colours.scale, opacity=0.7 if count < 20 else 0.3)
        marks: list[Mark] = [
            Polyline(x, curve, faint) for curve in samples.curves[-MOST_SAMPLES_DRAWN:]
        ]
        keys = [Key(_("Fits"), colours.fit, "━")]
        if count and not (with_mean and count > 1):
            latest = samples.trials[-1]
            size = (9 if recipe.count <= 100 else 5) * colours.scale
            marks.append(Polyline(x, latest.curve, colours.pen(colours.fit, 3)))
            marks.append(Dots(latest.x, latest.y, Symbol("dot", colours.data, size, colours.paper)))
            keys.append(Key(_("Last sample"), colours.data))
        elif count:
            mean = samples.curves.mean(0)
            marks.append(Area(x, mean, experiment.truth, theme.faded(bias_colour(), 0.22)))
            marks.append(Polyline(x, mean, colours.pen(bias_colour(), 3)))
            keys.append(Key(_("Mean fit"), bias_colour(), "━"))
        self.draw([*marks, *truth_marks(x, experiment.truth), Legend(keys)])


def _around_truth(estimates: Estimates) -> Interval:
    """An axis range centred on the true value. It grows in steps, and may omit outliers."""
    ends = np.concatenate((estimates.values, estimates.low, estimates.high))
    gaps = np.abs(ends[np.isfinite(ends)] - estimates.truth)
    reach = float(np.quantile(gaps, 0.98, method="higher")) if len(gaps) else 0
    if reach <= 1e-9 * (abs(estimates.truth) or 1):
        reach = abs(estimates.truth) / 2 or 1
    reach = 1.5 ** math.ceil(math.log(1.05 * reach, 1.5))
    return estimates.truth - reach, estimates.truth + reach


class Histogram(Chart):
    def __init__(self) -> None:
        super().__init__(_("Estimates"), height=80, type_size=0.9)
        self.axes[1].least_step = 1
        self.set_title(_("Estimates"))

    def display(self, estimates: Estimates) -> None:
        """Draw the histogram of the estimates. The end bins also count values beyond the range."""
        ends = _around_truth(estimates)
        counts, edges = np.histogram(estimates.values.clip(*ends), BINS, ends)
        self.set_ranges(ends, (0, 1.1 * max(int(counts.max()), 5)))
        self.name_axes(estimates.label, _("Count"))
        boxes = (
            bar_mark(edges[index], edges[index + 1], 0, counts[index], self.colours.fit, 0.85)
            for index in np.flatnonzero(counts)
        )
        legend = Legend([Key(_("True value"), self.colours.ink, "╍")])
        self.draw([*boxes, _truth_rule(estimates.truth), legend])


class IntervalStack(Chart):
    """Each sample's confidence interval as a horizontal line, with the misses highlighted."""

    def __init__(self) -> None:
        super().__init__(_("Intervals"), height=80, type_size=0.9)
        self.axes[1].least_step = 1

    def display(self, estimates: Estimates) -> None:
        colours, count = self.colours, len(estimates.values)
        numbers, first = np.arange(1.0, count + 1), max(count - MOST_SAMPLES_DRAWN, 0)
        self.set_ranges(_around_truth(estimates), (first, max(count, 10) + 1))
        self.name_axes(estimates.label, _("Sample number"))
        self.set_title(coverage_title(estimates))
        shown, missed, few = numbers > first, estimates.missed, count <= 30

        def lines(which: Mask, colour: str, width: float) -> Mark:
            y = numbers[which]
            pen = colours.pen(colour, width)
            return Segments(estimates.low[which], y, estimates.high[which], y, pen)

        hits, misses = shown & ~missed, shown & missed
        dot = Symbol("dot", colours.fit, (7 if few else 3) * colours.scale)
        cross = Symbol("cross", miss_colour(), 12 * colours.scale)
        keys = Key(_("Catches"), colours.fit, "━"), Key(_("Misses"), miss_colour(), "×")
        self.draw(
            [
                lines(hits, colours.fit, 2 if few else 1 / colours.scale),
                Dots(estimates.values[hits], numbers[hits], dot),
                lines(misses, miss_colour(), 3),
                Dots(estimates.values[misses], numbers[misses], cross),
                _truth_rule(estimates.truth),
                Legend(keys if estimates.judged.any() else ()),
            ]
        )


class _Overflow(NamedTuple):
    """The label that gives the value of a bar that runs off the top of the chart."""

    bar: int
    error: float
    line: int

    def paint(self, painter: QPainter, frame: Frame) -> None:
        text, (across, up) = f"↑{format_number(self.error, 2)}", frame.pixel_size()
        left = self.bar - (frame.letters.width(text) / 2 + 4) * across
        left = min(left, frame.x_span[1] - (frame.letters.width(text) + 10) * across)
        bottom = frame.y_span[1] - (self.line + 1) * (frame.letters.height + 4) * up
        Label(left, bottom, text, frame.theme.test, 0).paint(painter, frame)


class ErrorParts(Chart):
    """Each model's expected test error, as a stacked bar of noise, bias² and variance."""

    def __init__(self) -> None:
        super().__init__(_("Bias and variance"), height=100, type_size=0.9)
        self.axes[0].least_step = 1
        self.set_title(_("What the test error is made of"))
        self._labels: Sequence[str] = ()

    def _label(self, x: float) -> str:
        return self._labels[round(x)] if 0 <= round(x) < len(self._labels) else ""

    def display(self, bars: ModelComparison | None) -> None:
        """Draw each model's stacked errors. A bar that would dwarf the rest is cut and labelled."""
        colours, errors = self.colours, bars.errors if bars else []
        parts = (
            (_("Noise σ²"), colours.left_out),
            (_("Bias²"), bias_colour()),
            (_("Variance"), colours.fit),
        )
        totals = [max(each.total, each.test_error) for each in errors] or [1]
        biased = (each.total for each in errors if each.bias_squared > each.variance)
        top = 1.15 * min(max(totals), max(4 * min(totals), max(biased, default=0))) or 1
        spare = max(4 - len(errors), 0) / 2
        self._labels = bars.labels if bars else ()
        self.axes[0].name(bars.varied if bars else "", self._label)
        self.axes[1].name(_("MSE"))
        self.set_ranges((-0.6 - spare, len(errors) - 0.4 + spare), (0, top))
        self.axes[0].setRange(*self.axes[0].range)  # The labels may be new where the range is not.
        marks: list[Mark] = []
        for index, each in enumerate(errors):
            levels = np.cumsum([0, each.noise, each.bias_squared, each.variance]).clip(0, 2 * top)
            opacity = 1 if bars and index == bars.current else 0.55
            for (_name, colour), low, high in zip(parts, levels, levels[1:], strict=False):
                marks.append(bar_mark(index - 0.38, index + 0.38, low, high, colour, opacity))
        tests = np.array([each.test_error for each in errors])
        triangle = Symbol("triangle", colours.test, 16 * colours.scale, colours.paper)
        marks.append(Dots(np.arange(len(tests), dtype=np.float64), tests, triangle))
        for rank, beyond in enumerate(np.flatnonzero(tests > top).tolist()):
            marks.append(_Overflow(beyond, tests[beyond], rank % 3))
        keys = [Key(name, colour, "■") for name, colour in parts]
        self.draw([*marks, Legend([*keys, Key(_("Test MSE"), colours.test, "▲")])])


class SamplingCharts(QWidget):
    """The chart of fitted curves, with the other charts beside it or, if narrow, under it."""

    def __init__(self) -> None:
        super().__init__()
        self.fan, self.histogram = FanChart(), Histogram()
        self.stack, self.parts = IntervalStack(), ErrorParts()
        self._all: tuple[Chart, ...] = self.fan, self.histogram, self.stack, self.parts
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(0)
        self._wide: bool | None = None
        self._arrange()

    def _arrange(self) -> None:
        if (wide := self.width() > 1.45 * self.height()) == self._wide:
            return
        self._wide = wide
        beside = (0, 0, 2, 1), (0, 1, 1, 1), (1, 1, 1, 1), (0, 1, 2, 1)
        under = (0, 0, 1, 2), (1, 0, 1, 1), (1, 1, 1, 1), (1, 0, 1, 2)
        for chart, cells in zip(self._all, beside if wide else under, strict=True):
            self._grid.removeWidget(chart)
            self._grid.addWidget(chart, *cells)
        for index, share in enumerate((2, 3) if wide else (4, 5)):
            self._grid.setRowStretch(index, share)
            self._grid.setColumnStretch(index, 1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def show_stale(self, stale: bool) -> None:
        for chart in self._all:
            chart.show_stale(stale)

    def display(
        self,
        samples: Samples,
        picture: Picture,
        estimates: Estimates | None,
        bars: ModelComparison | None,
    ) -> None:
        of_errors = picture is Picture.ERRORS
        self.show_stale(False)
        self.parts.setVisible(of_errors or estimates is None)
        self.fan.display(samples, of_errors)
        self.parts.display(bars)
        for chart in self.histogram, self.stack:
            chart.setVisible(self.parts.isHidden())
            if estimates and not of_errors:
                chart.display(estimates)
