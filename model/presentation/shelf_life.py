"""A shelf life, with its reasons."""

import math

from model.analysis.shelf_life import ShelfLife
from model.presentation.answers import level_text
from model.presentation.inference import format_p
from model.presentation.listing import Listing
from model.support.formatting import format_exact, format_number
from model.support.i18n import _


def headline(result: ShelfLife) -> str:
    when = result.limiting.shelf_life
    if math.isinf(when):
        return _("No bound ever meets a limit, so these data set no shelf life.")
    return _("Shelf life: {time} ({name})").format(
        time=result.time.show(when), name=result.time.name
    )


def reasons(result: ShelfLife) -> list[str]:
    line, setup, show = result.limiting, result.document.shelf_life, result.time.show
    if math.isinf(line.shelf_life):
        return []
    both = setup.lower is not None and setup.upper is not None
    bound = (
        _("two-sided {level} confidence bound") if both else _("one-sided {level} confidence bound")
    )
    facts = {
        "bound": bound.format(level=level_text(result.document.level)),
        "limit": format_exact(line.limit),
        "crossing": show(line.line_crossing),
        "time": show(line.shelf_life),
    }
    if not line.shelf_life:
        text = _("The {bound} is outside the limit of {limit} from the start.")
    elif line.line_crossing > line.shelf_life:
        text = _(
            "The line crosses {limit} at {crossing}, but the true mean could cross sooner. "
            "The shelf life is where the {bound} crosses, at {time}."
        )
    else:
        text = _("The {bound} meets the limit of {limit} at {time}.")
    limiting = [_("Batch “{name}” is the first to reach it.").format(name=line.name)]
    return [text.format(**facts), *(limiting if line.name else ())]


def warnings(result: ShelfLife) -> list[str]:
    found = []
    if result.far_beyond_data:
        text = _(
            "This is more than twice the period that the data cover ({last}), "
            "which is further than ICH Q1E lets you extrapolate."
        )
        found.append(text.format(last=result.time.show(result.last_time)))
    if not result.trend_is_significant:
        text = _("The trend is not significant (p = {p}): the answer reflects scatter, not change.")
        found.append(text.format(p=format_p(result.limiting.slope_p)))
    text = _("Batch “{name}” has only two time points; a stability study needs at least three.")
    return found + [text.format(name=name) for name in result.sparse_batches]


def pooling_listing(result: ShelfLife) -> Listing:
    title = _("Can the batches be pooled?")
    if len(result.batches) < 2:
        return Listing(title)
    decision = {
        "separate_lines": _("The slopes differ (p < 0.25), so each batch has its own line."),
        "common_slope": _(
            "The slopes agree but the intercepts differ (p < 0.25), so the lines are parallel."
        ),
        "common_line": _("Slopes and intercepts agree (p ≥ 0.25), so one line serves all batches."),
    }[result.model]
    rows = [
        (_("Equal slopes"), format_p(result.p_slopes)),
        (_("Equal intercepts"), format_p(result.p_intercepts)),
    ]
    tips = (
        _("F test against the mean square of separate lines"),
        _("F test against the mean square of parallel lines; made only if the slopes agree"),
    )
    return Listing(title, (_("Test"), "p"), rows, (decision,), tips)


def batches_listing(result: ShelfLife) -> Listing:
    show = result.time.show
    rows = [
        (
            line.name or _("All rows"),
            format_number(line.profile.predict({result.time.key: 0.0}).y),
            format_number(line.slope),
            show(line.line_crossing),
            show(line.shelf_life),
        )
        for line in result.lines
    ]
    header = _("Batch"), _("Start"), _("Slope"), _("Line crosses"), _("Bound crosses")
    return Listing(_("Lines"), header, rows)


def shelf_life_listings(result: ShelfLife) -> list[Listing]:
    verdict = Listing(headline(result), notes=(*reasons(result), *warnings(result)))
    return [
        listing
        for listing in (verdict, pooling_listing(result), batches_listing(result))
        if listing
    ]
