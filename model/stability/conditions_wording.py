"""The storage conditions side by side, and what Arrhenius's law predicts from them."""

from collections.abc import Callable
from functools import partial

from model.document.shaping import quoted
from model.meaning.storage import ZERO_CELSIUS
from model.presentation.answers import level_text
from model.presentation.listing import Listing, Row, TextCell
from model.refusal import Refusal
from model.stability.arrhenius import Arrhenius
from model.stability.arrhenius_fit import Estimate
from model.stability.conditions import AtCondition, Stability
from model.stability.extrapolation_wording import TIER_NAMES
from model.stability.settings import StabilitySettings
from model.stability.shelf_life import ShelfLife
from model.stability.tiers import Tier
from model.stability.wording import UNIT_NAMES, shelf_life_listings, time_text
from model.support.formatting import format_in_full, format_number, p_statement
from model.support.i18n import _


def _summary_row(study: Stability, at: AtCondition) -> Row:
    name, tier = TextCell.verbatim(at.condition.name), study.tier(at)
    if isinstance(result := at.outcome, Refusal):
        return name, _("none"), "", ""
    supported = TextCell.by(partial(time_text, result, result.support.time))
    return (
        name,
        supported if tier is Tier.LONG_TERM else f"({_(TIER_NAMES[tier])})",
        result.time.show(result.limiting.shelf_life),
        format_number(result.limiting.line.slope),
    )


def conditions_listing(study: Stability) -> Listing:
    """A table with a row for each storage condition; empty if there is only one condition."""
    title = _("Each storage condition")
    if len(study.conditions) < 2:
        return Listing(title)
    header = _("Condition"), _("Shelf life"), _("Bound crosses"), _("Slope")
    return Listing(
        title, header, [_summary_row(study, at) for at in study.conditions], tuple(study.refusals)
    )


def _estimate_row(name: str, estimate: Estimate, show: Callable[[float], str]) -> Row:
    return name, show(estimate.value), f"{show(estimate.low)} … {show(estimate.high)}"


def _cautions(study: Stability, found: Arrhenius) -> list[str]:
    notes = [
        _(
            "A prediction, not an ICH Q1E shelf life. It assumes straight lines, one rate for all "
            "batches, the same reaction at every temperature, and no effect of humidity."
        )
    ]
    if found.lacks_fit:
        text = _("The rates do not follow Arrhenius’s law ({p}), so do not rely on it.")
        notes.append(text.format(p=p_statement(found.observed.lack_of_fit_p)))
    if curved := [result.study.condition.name for result in found.used if result.is_curved]:
        notes.append(_("The trend is curved at {names}.").format(names=quoted(curved)))
    if found.extrapolates:
        notes.append(_("The storage temperature lies outside those that were studied."))
    if found.limit is None:
        notes.append(_("The results move away from the limit."))
    elif found.batch:
        text = _(
            "With one rate for all, batch “{name}” starts nearest {limit}, so reaches it first."
        )
        notes.append(text.format(name=found.batch, limit=format_in_full(found.limit)))
    if unused := [at.condition.name for at in study.conditions if at.outcome not in found.used]:
        text = _("Not used, being frozen or having no temperature or no result: {names}.")
        notes.append(text.format(names=quoted(unused)))
    return notes


def arrhenius_listing(study: Stability) -> Listing:
    """The table of the Arrhenius prediction; empty with fewer than three temperatures."""
    celsius, found = StabilitySettings.of(study.document).storage_temperature, study.arrhenius
    title = _("Arrhenius prediction at {celsius} °C ({kelvin} K)").format(
        celsius=format_in_full(celsius), kelvin=format_number(celsius + ZERO_CELSIUS, 5)
    )
    if not isinstance(found, Arrhenius):
        return Listing(title, notes=(str(found),) if found else ())
    first = found.used[0]
    unit = _(UNIT_NAMES[first.unit]) if first.unit else first.time.name
    rows = [
        _estimate_row(_("Slope"), found.rate, format_number),
        _estimate_row("Eₐ (kJ/mol)", found.energy, format_number),
    ]
    tips = [_("The rate of change of y at this temperature"), _("The activation energy")]
    if found.limit is not None:
        text, limit = _("Time to {limit} ({unit})"), found.limit
        name = TextCell.by(lambda: text.format(limit=format_in_full(limit), unit=unit))
        rows.insert(0, _estimate_row(name, found.time, format_number))
        tips.insert(0, _("The time until the mean reaches the limit"))
    header = "", _("Estimate"), _("{level} interval").format(level=level_text(study.document.level))
    return Listing(title, header, rows, tuple(_cautions(study, found)), tuple(tips))


def stability_listings(study: Stability) -> list[Listing]:
    """The summary, then each condition in full, the chosen one first."""
    chosen = study.chosen.outcome
    results: list[ShelfLife] = sorted(study.results, key=lambda result: result is not chosen)
    details = [listing for result in results for listing in shelf_life_listings(result)]
    return [
        part for part in (conditions_listing(study), arrhenius_listing(study), *details) if part
    ]
