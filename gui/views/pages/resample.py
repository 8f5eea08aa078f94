"""The page “Is the slope real?”, which shows a permutation test and a bootstrap of the slope."""

import math

import numpy as np
from PySide6.QtWidgets import QPushButton

from gui.support import theme
from gui.views.pages.sampling_charts import bar_mark, bias_colour, in_one_line, miss_colour
from gui.views.plot.chart import Chart
from gui.views.plot.marks import Dot, Dots, Guide, Key, Label, Legend, Mark, Rule
from gui.views.plot.symbols import Symbol
from gui.views.widgets.basic import caption, row
from gui.views.widgets.listing_view import ListingView
from gui.views.widgets.page import LiveBox, Page, Placement
from model.presentation.plotting.ranges import extent, padded
from model.stats.resampling import Scheme
from model.support.i18n import _, ngettext
from model.teaching.slope_evidence import Evidence

MANY, BINS, MOST_POINTS, MOST_LABELLED = 1000, 45, 500, 40
MOVED, DROPS = 0.55, 0.7
"""The fractions of an animation at which the points arrive, and their slope starts to fall."""


def resample_marks(evidence: Evidence, scheme: Scheme, played: float) -> list[Mark]:
    """The last resample and its line. `played` moves them from the data (0) into place (1)."""
    slopes, colours = evidence.resamples(scheme).slopes, theme.current()
    if not len(slopes):
        return []
    share = (1 - math.cos(math.pi * min(played / MOVED, 1))) / 2
    x, y = (
        (1 - share) * start + share * end
        for start, end in zip((evidence.x, evidence.y), evidence.last_points(scheme), strict=True)
    )
    step, colour = -(-len(x) // MOST_POINTS), bias_colour()
    symbol = Symbol("triangle", colour, (12 if len(x) <= 100 else 7) * colours.scale, colours.paper)
    name = _("Last shuffle") if scheme is Scheme.SHUFFLE else _("Last resample")
    marks: list[Mark] = [Dots(x[::step], y[::step], symbol), Legend([Key(name, colour, "▲")])]
    if math.isfinite(slope := (1 - share) * evidence.slope + share * slopes[-1]):
        marks.append(Guide(y.mean() - slope * x.mean(), slope, colours.pen(colour, 2.5)))
    if share == 1 and len(x) <= MOST_LABELLED:
        times = np.bincount(evidence.resamples(scheme).last_rows)
        for at in np.flatnonzero(times > 1):
            marks.append(Label(evidence.x[at], evidence.y[at], f"×{times[at]}", colour))
    return marks


class SlopeHistogram(Chart):
    """The histogram of resampled slopes, with its tails in another colour."""

    def __init__(self) -> None:
        super().__init__(_("The slopes of the resamples"), ("marks", "falling"), 130, 0.9)
        self.axes[1].least_step = 1

    def display(self, evidence: Evidence, scheme: Scheme, played: float) -> None:
        """Draw the slopes. The last one falls into its bin as `played` goes from 0 to 1."""
        colours, shuffled, observed = self.colours, scheme is Scheme.SHUFFLE, evidence.slope
        slopes, tails = evidence.slopes(scheme), evidence.in_tails(scheme)
        centre, sd = (0, evidence.shuffled_sd) if shuffled else (observed, evidence.standard_error)
        reach = max(3.5 * sd, 1e-3 * abs(centre)) or 1
        edges = np.linspace(*extent(np.r_[slopes, centre - reach, centre + reach]), BINS + 1)
        top = 1.3 * max(int(np.histogram(slopes, edges)[0].max()), 5)
        falling: list[Mark] = []
        if played < 1 and np.isfinite(evidence.resamples(scheme).slopes[-1]):
            last, slopes, tails = slopes[-1], slopes[:-1], tails[:-1]
            if played >= MOVED:
                fallen = max((played - DROPS) / (1 - DROPS), 0) ** 2
                symbol = Symbol("triangle", bias_colour(), 16 * colours.scale, colours.paper)
                falling.append(Dot(last, 0.9 * top * (1 - fallen), symbol))
        counts, outer = np.histogram(slopes, edges)[0], np.histogram(slopes[tails], edges)[0]
        marks = [
            bar_mark(edges[at], edges[at + 1], low[at], high[at], colour, 1)
            for low, high, colour in (
                (0 * outer, outer, miss_colour()),
                (outer, counts, colours.left_out),
            )
            for at in np.flatnonzero(high > low)
        ]
        marks.append(Rule(observed, 0, observed, math.inf, colours.pen(colours.fit, 3)))
        keys, count = [Key(_("Observed slope"), colours.fit, "━")], len(slopes)
        if shuffled:
            ends = -observed, observed
            marks.append(
                Rule(-observed, 0, -observed, math.inf, colours.pen(colours.fit, 2, dashed=True))
            )
            keys.append(Key(_("At least as steep"), miss_colour(), "■"))
            title = ngettext(
                "{count} slope by chance alone", "{count} slopes by chance alone", count
            )
        else:
            ends = evidence.t_interval
            for interval, height, name, colour in (
                (evidence.interval, 0.93 * top, _("Bootstrap interval"), miss_colour()),
                (ends, 0.84 * top, _("t interval"), colours.ink),
            ):
                if interval:
                    low, high = interval
                    marks.append(Rule(low, height, high, height, colours.pen(colour, 3)))
                    keys.append(Key(name, colour, "━"))
            title = ngettext("{count} bootstrap slope", "{count} bootstrap slopes", count)
        self.set_title(title.format(count=count) if count else _("No slopes drawn yet"))
        self.name_axes(_("Slope"), _("Count"))
        self.set_ranges(padded(extent(np.r_[edges, ends])), (0, top))
        self.draw([*marks, Legend(keys)])
        self.draw(falling, "falling")


class ResamplePage(Page):
    def __init__(self) -> None:
        self.histogram, self.listing = SlopeHistogram(), ListingView(titled=False)
        self.draws = {
            (Scheme.SHUFFLE, 1): QPushButton(_("Shuffle once")),
            (Scheme.SHUFFLE, MANY): QPushButton(_("Shuffle {count}").format(count=MANY)),
            (Scheme.BOOTSTRAP, 1): QPushButton(_("Resample once")),
            (Scheme.BOOTSTRAP, MANY): QPushButton(_("Resample {count}").format(count=MANY)),
        }
        self.reset, buttons = QPushButton(_("Start again")), list(self.draws.values())
        self.box = LiveBox(
            caption(_("Could chance alone give this slope? Shuffle y to break its link with x.")),
            row(*buttons[:2]),
            caption(_("How much could the slope vary? Draw the rows again, with replacement.")),
            row(*buttons[2:]),
            self.listing,
        )
        super().__init__(self.box, row(self.reset, None))
        self.set_picture(self.histogram, Placement.BELOW, self.box)

    def slide_caption(self) -> str:
        return in_one_line(self.listing.listing)
