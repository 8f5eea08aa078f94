"""The regression report, whose sections the calibration report also uses."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from model.analysis.analysis import Analysis, GroupAnalysis
from model.analysis.diagnostics import Diagnostics
from model.document.open_questions import require_settled
from model.document.rows import term_values
from model.kinds.fitted import Figure
from model.kinds.terms_fit import TermsFit
from model.presentation.answers import has_reading_error, level_text
from model.presentation.comparison import comparison_listing
from model.presentation.equation import conventions, equation
from model.presentation.findings import CAPTIONS, finding_texts
from model.presentation.fit import figure_number, figures_listing
from model.presentation.inference import coefficients_table, diagnostic_listings
from model.presentation.known_errors import KNOWN_ERRORS_METHOD
from model.presentation.listing import ExtrapolationRemark, Listing
from model.presentation.overview import answer_listings
from model.presentation.plotting.points import Points
from model.report.agreement import agreement_parts
from model.report.audit import Audit
from model.report.classification import roc_parts
from model.report.groups import joined_content
from model.report.parts import HALF, MAIN, Content, MainFit, Part, Plot, pictured
from model.support.formatting import format_number
from model.support.i18n import _


def _is_line(analysis: Analysis) -> bool:
    """Whether the model has a single slope, even if x or y is transformed."""
    fit, reader = analysis.fit, analysis.reader
    if not isinstance(fit, TermsFit) or reader.groups or not fit.family.has_noise:
        return False
    return len(fit.coefficients) == (2 if fit.solution.intercept else 1)


def model_name(analysis: Analysis) -> str:
    kind, spec = analysis.kind, analysis.document.spec
    if not analysis.is_linear:
        if kind.takes_terms or not kind.takes_x:
            return _(kind.title)
        names = zip(analysis.fit.names(), analysis.fit.names(typeset=True), strict=True)
        key = ", ".join(f"{symbol}\xa0=\xa0{title}" for symbol, title in names if symbol != title)
        return "; ".join(filter(None, (f"{_(kind.title)}, {kind.general_equation}", key)))
    if spec.degree > 1:
        return _("Polynomial of degree {degree}").format(degree=spec.degree)
    return _("Straight line") if analysis.is_straight_line else _("Linear regression")


def _coefficient_names(analysis: Analysis) -> list[str]:
    fit = analysis.fit
    names = fit.names(typeset=True)
    if isinstance(fit, TermsFit) and fit.solution.intercept:
        names[0] = _("Intercept")
    return [*names[:-1], _("Slope")] if _is_line(analysis) else names


def _without_loss(listing: Listing) -> Listing:
    rows = [row for key, row in zip(listing.row_keys, listing.rows, strict=True) if key != "loss"]
    return Listing(listing.title, listing.header, rows, listing.notes)


def coefficients_part(analysis: Analysis) -> Part:
    """The section of coefficients, with errors, tests and intervals, and of derived quantities."""
    table = coefficients_table(analysis)
    if not table:
        return Part(table)
    names, rows = _coefficient_names(analysis), list(table.rows)
    rows[: len(names)] = [(name, *row[1:]) for name, row in zip(names, rows, strict=False)]
    return Part(Listing(table.title, ("", *table.header[1:]), rows, table.notes))


def _correlation(diagnostics: Diagnostics) -> float:
    """Pearson's r of y and the one x, with the rows weighted as in the fit."""
    rows, term = diagnostics.rows, diagnostics.analysis.document.spec.xs[0]
    moments = np.cov(term_values(term, rows.values), rows.y, aweights=rows.weights, bias=True)
    return float(np.clip(moments[0, 1] / np.sqrt(moments.diagonal()).prod(), -1, 1))


def key_figures(diagnostics: Diagnostics) -> str:
    """The fit's main figures in one line, such as: slope 2.01, intercept 0.3, r 0.9991, n 18."""
    analysis = diagnostics.analysis
    fit, pairs = analysis.fit, list[tuple[str, str]]()
    if _is_line(analysis):
        values = map(format_number, fit.coefficients, fit.digits())
        pairs += reversed(list(zip(_coefficient_names(analysis), values, strict=True)))
        name = _("r (weighted)") if analysis.document.spec.is_weighted else "r"
        pairs.append((name, figure_number("r", _correlation(diagnostics))))
    figures: list[Figure] = [*fit.derived(analysis.document.level), *fit.figures()]
    for figure in figures:
        if figure.key == "r2":
            pairs.append((figure.label, figure_number("r2", figure.value)))
        elif figure.interval or figure.key in ("error_rate", "chi2", "chi2_dof", "chi2_p"):
            pairs.append((figure.label, figure_number(figure.key, figure.value)))
    pairs.append(("n", f"{fit.n}"))
    return "  ·  ".join(
        f"{name} {v}" if v.startswith("<") else f"{name} = {v}" for name, v in pairs
    )


def main_plot_part(analysis: Analysis) -> Part:
    """The report's plot of the data and the fit, with its caption; empty if there is no plot."""
    if not analysis.has_plot:
        return pictured()
    caption = _("The data and the fit")
    if analysis.is_grouped:
        caption = _("The data and each group’s fit")
    elif analysis.shows_strips:
        caption = _("The data and each group’s fitted mean")
    elif has_reading_error(analysis.profile) and analysis.fit.dof:
        text = _("The data and the fit, with its {level} confidence band")
        caption = text.format(level=level_text(analysis.document.level))
    return pictured(Plot(MainFit(analysis, Points.of(analysis)), caption, MAIN))


def fit_cautions(diagnostics: Diagnostics) -> list[str]:
    fit = diagnostics.analysis.fit
    if fit.objection:
        return []
    if not fit.dof:
        return [
            _("The curve passes through every row, so there is no estimate of its uncertainty.")
        ]
    return finding_texts(diagnostics)


def asked_parts(analysis: Analysis, predictions: Sequence[Listing] | None) -> list[Part]:
    """A section for each table that applies the fit, such as y from x and x from y."""
    return [Part(listing) for listing in answer_listings(analysis, predictions)]


def extrapolation_cautions(parts: Sequence[Part]) -> list[str]:
    """A caution for each table that holds an extrapolated answer."""
    text = _("Under “{title}”, an answer lies beyond the data and is extrapolated.")
    return [
        text.format(title=part.listing.title)
        for part in parts
        if any(isinstance(row[-1], ExtrapolationRemark) for row in part.listing.rows)
    ]


def check_parts(diagnostics: Diagnostics, most_plots: int) -> list[Part]:
    """The sections with diagnostic tests and plots, and the comparison with a pinned fit."""
    analysis = diagnostics.analysis
    if analysis.fit.objection or not analysis.fit.dof:
        return []
    listings = diagnostic_listings(analysis, diagnostics)
    plots = [
        Plot(scatter, _(CAPTIONS[scatter.kind].title), HALF)
        for scatter in diagnostics.scatters[:most_plots]
    ]
    is_weighted = analysis.document.spec.is_weighted
    notes = (_("Residuals and sums of squares are weighted."),) if is_weighted else ()
    return [
        *map(Part, (*listings, _without_loss(comparison_listing(diagnostics)))),
        Part(Listing(_("Diagnostics"), notes=notes), plots=tuple(plots)),
    ]


def fit_method(analysis: Analysis, reads_samples: bool) -> list[str]:
    """The sentences of the Method section. `reads_samples` says that unknown samples are
    reported."""
    document, kind = analysis.document, analysis.kind
    notes = [
        _("Model: {model}.").format(model=model_name(analysis)),
        _(kind.method if document.spec.sigma is None else KNOWN_ERRORS_METHOD).format(
            level=level_text(document.level)
        ),
        *conventions(analysis),
        *(f"{name} = {formula}" for name, formula in document.spec.derived),
    ]
    if not document.spec.is_weighted and kind.takes_weights:
        notes.append(_("Rows are not weighted."))
    if not document.spec.intercept:
        notes.append(_("The fit has no intercept."))
    if (document.questions or reads_samples) and has_reading_error(analysis.profile):
        notes.append(
            _(
                "The interval for x holds every x whose predicted y agrees with the readings. "
                "Repeat readings are averaged, and are not pooled into the residual variance."
            )
        )
    return notes


def fit_content(
    analysis: Analysis,
    predictions: Sequence[Listing] | None,
    job_listings: Callable[[Analysis], list[Listing]],
) -> Content:
    require_settled(analysis.document)
    analysis = analysis.finished()
    content = partial(_content, job_listings=job_listings)
    return audited_content(analysis, content, predictions, Audit.of_fit(analysis))


def audited_content(
    analysis: Analysis,
    content: Callable[[Analysis, Sequence[Listing] | None], Content],
    predictions: Sequence[Listing] | None,
    audit: Audit,
) -> Content:
    """The sections from `content`, joined over any groups, plus the main plot and the audit
    trail."""
    if analysis.is_grouped:
        whole = joined_content(analysis, content, predictions)
    else:
        whole = content(analysis, predictions)
    return whole._replace(
        cautions=[*audit.cautions(), *whole.cautions],
        figure=main_plot_part(analysis),
        data=[*whole.data, *audit.parts()],
    )


def _content(
    analysis: Analysis,
    predictions: Sequence[Listing] | None,
    job_listings: Callable[[Analysis], list[Listing]],
) -> Content:
    diagnostics, of_jobs = Diagnostics(analysis), job_listings(analysis)
    # A group's key figures stand in the table of parameters by group.
    has_summary = not (analysis.fit.objection or isinstance(analysis, GroupAnalysis))
    figures = (key_figures(diagnostics),) if has_summary else ()
    asked = asked_parts(analysis, predictions)
    return Content(
        [(_("Model"), model_name(analysis))],
        Listing(equation(analysis), notes=(*figures, *conventions(analysis))),
        [*fit_cautions(diagnostics), *extrapolation_cautions(asked)],
        pictured(),
        [
            coefficients_part(analysis),
            *agreement_parts(analysis),
            *asked,
            *roc_parts(analysis),
            *map(Part, of_jobs),
            Part(_without_loss(figures_listing(analysis, analysis.mae))),
            *check_parts(diagnostics, most_plots=4),
        ],
        fit_method(analysis, reads_samples=bool(of_jobs)),
        [],
    )
