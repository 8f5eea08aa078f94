"""Tables and sentences for a grouped fit, in which each group of rows has its own fit."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from model.analysis.analysis import Analysis, GroupAnalysis
from model.analysis.group_comparison import (
    compare_groups,
    compared_figure,
    may_differ,
    ratio_to_reference,
)
from model.document.shaping import quoted
from model.kinds.fitted import Figure
from model.presentation.answers import level_text
from model.presentation.equation import equation
from model.presentation.fit import figure_number, interval_text
from model.presentation.listing import LazyRows, Listing, Row, TextCell
from model.refusal import Refusal
from model.stats.inverse import Interval
from model.support.formatting import format_number
from model.support.i18n import _
from model.support.progress import checkpoint

Result = TypeVar("Result")


def problem_of(group: Analysis) -> str | None:
    """Why a group has no valid estimates; None if its estimates are valid."""
    return group.problem or group.fit.objection


def estimates(group: Analysis) -> list[Figure]:
    """A group's coefficients, then the derived quantities that do not repeat a coefficient."""
    fit, tests = group.fit, group.tests
    ends: list[Interval | None] = [None] * len(fit.coefficients)
    if tests:
        ends = list(zip(tests.low.tolist(), tests.high.tolist(), strict=True))
    columns = fit.names(), fit.names(typeset=True), fit.coefficients.tolist(), ends
    rows = zip(*columns, strict=True)
    own = [Figure(key, label, value, interval=interval) for key, label, value, interval in rows]
    return own + [f for f in group.derived if f.interval and f.label not in columns[1]]


def _interval_text(interval: Interval | None) -> str:
    if interval is None or all(map(math.isnan, interval)):
        return ""
    return interval_text(*interval)


class GroupsTable(NamedTuple):
    """The parameters, with a row for each group in order of first appearance."""

    listing: Listing
    numbers: Callable[[int], list[float]]
    """A row's cells as numbers to sort by, NaN for none. An interval counts as its lower end."""


def groups_table(analysis: Analysis, intervals: bool = True) -> GroupsTable:
    """The table of parameters by group. Rows are computed on first use, since profile-likelihood
    intervals take time."""
    fit, groups = analysis.grouped, list(analysis.grouped.places)
    typical = analysis.of_group(max(fit.fits, key=lambda name: len(fit.fits[name].coefficients)))
    labels = {figure.key: figure.label for figure in estimates(typical)}
    if (compared := compared_figure(typical)) and may_differ(analysis, typical.fit, compared):
        text = _("{name} ratio to {reference}")
        labels[":ratio"] = text.format(name=compared.label, reference=fit.reference)
    interval = _("{level} interval").format(level=level_text(analysis.document.level))
    quality = [f for f in typical.fit.figures() if f.key in ("r2", "error_rate")]
    width = 2 if intervals and typical.tests else 1
    header = [fit.reader.columns[fit.by].name, "n"]
    header += [title for label in labels.values() for title in (label, interval)[:width]]
    header += [figure.label for figure in quality]
    has_remarks = len(fit.fits) < len(groups) or any(own.objection for own in fit.fits.values())
    header += [_("Remark")] if has_remarks else []

    def cells(index: int) -> list[tuple[str, float]]:
        group = analysis.of_group(groups[index])
        row: list[tuple[str, float]] = [(TextCell.verbatim(group.name), math.nan)]
        if problem := problem_of(group):
            return [*row, *[("", math.nan)] * (len(header) - 2), (problem, math.nan)]
        found = {figure.key: (figure.value, figure.interval) for figure in estimates(group)}
        if ratio := ratio_to_reference(analysis, group):
            found[":ratio"] = ratio.value, ratio.interval
        elif group.name == fit.reference:
            found[":ratio"] = 1.0, None
        row.append((str(group.fit.n), group.fit.n))
        for key in labels:
            value, ends = found.get(key, (math.nan, None))
            own = format_number(value) if key in found else "", value
            row += (own, (_interval_text(ends), ends[0] if ends else math.nan))[:width]
        figures = {figure.key: figure.value for figure in group.fit.figures()}
        row += [(figure_number(f.key, figures[f.key]), figures[f.key]) for f in quality]
        return [*row, ("", math.nan)][: len(header)]

    rows = LazyRows(len(groups), lambda index: tuple(text for text, _number in cells(index)))
    return GroupsTable(
        Listing(_("Parameters by group"), tuple(header), rows),
        lambda index: [number for _text, number in cells(index)],
    )


def comparison_sentence(analysis: Analysis) -> str:
    """A sentence on whether the groups differ or, if they share parameters, whether the sharing is
    justified. Empty without a valid test."""
    fit, document = analysis.grouped, analysis.document
    if (found := compare_groups(fit)) is None:
        return ""
    differ = found.test.p < 1 - document.level
    if fit.joint and differ:
        text = _("Sharing {names} is not justified: separate fits are better ({test}).")
    elif fit.joint:
        text = _("Sharing {names} is justified: separate fits are not evidently better ({test}).")
    elif differ:
        text = _("The groups differ: a fit for each is better than one for all ({test}).")
    else:
        text = _("The groups do not evidently differ: one fit for all would do ({test}).")
    titles = dict(zip(fit.first.names(), fit.first.names(typeset=True), strict=True))
    shared = (title for name, title in titles.items() if name in document.spec.shared)
    text = text.format(names=", ".join(shared), test=found.test.text())
    tested = set(found.groups)
    if absent := [name for name in fit.places if name not in tested]:
        note = _("The test is without {names}, for want of a separate fit.")
        text += " " + note.format(names=quoted(absent))
    return text


def for_each_group(
    groups: Sequence[GroupAnalysis], make: Callable[[GroupAnalysis], Result]
) -> tuple[dict[str, Result], dict[str, str]]:
    """Calls `make` on each group. Returns the results, and the reasons for the groups that failed,
    both by group name. Refuses if every group fails."""
    results, problems, refusals = {}, {}, list[Refusal]()
    for done, group in enumerate(groups):
        checkpoint(done / len(groups))
        try:
            if problem := problem_of(group):
                problems[group.name] = problem
            else:
                results[group.name] = make(group)
        except Refusal as refusal:
            problems[group.name] = str(refusal)
            refusals.append(refusal)
    if not results:
        raise refusals[0] if refusals else Refusal(problems[groups[0].name])
    return results, problems


def named_notes(notes: Mapping[str, Iterable[str]], count: int) -> list[str]:
    """Each of the groups' notes once, prefixed with the names of the groups that have it. A note
    that all `count` groups have gets no prefix."""
    concerned = defaultdict[str, list[str]](list)
    for name, texts in notes.items():
        for text in dict.fromkeys(texts):
            concerned[text].append(name)
    return [
        text if len(names) == count else f"{', '.join(names)}: {text}"
        for text, names in concerned.items()
    ]


def joined_listings(analysis: Analysis, listings: Mapping[str, Iterable[Listing]]) -> list[Listing]:
    """The groups' tables, with those of the same title and header stacked into one, whose first
    column names the group."""
    alike: dict[tuple[str, Row], dict[str, Listing]] = {}
    for name, own in listings.items():
        for listing in filter(None, own):
            if not listing.header and {*map(len, listing.rows)} == {2}:  # Figures go across.
                labels, values = zip(*listing.rows, strict=True)
                listing = Listing(listing.title, labels, [values], listing.notes)
            alike.setdefault((listing.title, listing.header), {})[name] = listing
    by, joined = analysis.table.column(analysis.grouped.by).name, []
    for (title, header), parts in alike.items():
        rows = [(TextCell.verbatim(n), *row) for n, part in parts.items() for row in part.rows]
        notes = named_notes({name: part.notes for name, part in parts.items()}, len(listings))
        joined.append(Listing(title, header and (by, *header), rows, tuple(notes)))
    return joined


def headlines(analysis: Analysis, problems: Mapping[str, str]) -> tuple[str, ...]:
    """The sentence on whether the groups differ, then each group's equation or why it has none."""
    groups = analysis.each_group
    lines = (f"{own.name}: {problems.get(own.name) or equation(own)}" for own in groups)
    return tuple(filter(None, (comparison_sentence(analysis), *lines)))


def overview_listings(analysis: Analysis) -> list[Listing]:
    """The groups' parameters and EC50 or rate ratios, in tables narrow enough for a page."""
    overview = groups_table(analysis, intervals=False).listing
    ratios = ((group.name, ratio_to_reference(analysis, group)) for group in analysis.each_group)
    rows = [
        (TextCell.verbatim(name), r.of.label, format_number(r.value), _interval_text(r.interval))
        for name, r in ratios
        if r
    ]
    interval = _("{level} interval").format(level=level_text(analysis.document.level))
    title = _("Ratios to {reference}").format(reference=analysis.grouped.reference)
    header, kept = overview.header, slice(-1 if overview.header[-1] == _("Remark") else None)
    return [
        replace(overview, header=header[kept], rows=[row[kept] for row in overview.rows]),
        Listing(title, (header[0], "", _("Ratio"), interval), rows),
    ]


def all_listings(
    analysis: Analysis, listings: Mapping[str, Iterable[Listing]], problems: Mapping[str, str]
) -> list[Listing]:
    """Every table of a grouped fit: equations, parameters and ratios, then `listings` stacked."""
    first = Listing(_("Groups"), notes=headlines(analysis, problems))
    every = first, *overview_listings(analysis), *joined_listings(analysis, listings)
    return [listing for listing in every if listing]
