"""The report, as one self-contained HTML page."""

from __future__ import annotations

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from model import __version__
from model.analysis.analysis import Analysis
from model.analysis.diagnostics import Diagnostics
from model.analysis.profile import Point
from model.analysis.shelf_life import ShelfLife
from model.analysis.stability import stability
from model.files.audit import audit_listing
from model.files.templates import render
from model.presentation.answers import level_text
from model.presentation.calibration import calibration_listings
from model.presentation.equation import conventions, equation
from model.presentation.fit import change_notes, row_notes
from model.presentation.listing import Listing
from model.presentation.overview import inference_listings, main_listings
from model.presentation.plotting.points import Points
from model.presentation.shape import shape_notes
from model.presentation.stability import stability_listings
from model.refusal import Refusal
from model.stats.checks.base import Scatter
from model.support.i18n import _, language

SUFFIXES = ".html", ".htm", ".pdf"


@dataclass(frozen=True)
class Report:
    """Everything but the pictures, which the caller draws."""

    analysis: Analysis
    points: Points | None
    diagnostics: Diagnostics
    scatters: tuple[Scatter, ...]
    shelf_life: ShelfLife | None
    shelf_life_listings: list[Listing]
    results: list[Listing]
    inference: list[Listing]
    audit: Listing

    @classmethod
    def of(
        cls,
        analysis: Analysis,
        points: Sequence[Point] = (),
        weight: float | None = None,
        calibration: bool = False,
    ) -> Report:
        analysis = analysis.finished()
        document, diagnostics = analysis.document, Diagnostics(analysis)
        results = main_listings(analysis, points, weight)
        if calibration or document.samples:
            results += calibration_listings(analysis)
        shown, listings = None, []
        if document.shelf_life.limits:
            try:
                listings = stability_listings(study := stability(document))
                chosen = study.chosen.outcome
                shown = chosen if isinstance(chosen, ShelfLife) else None
            except Refusal as refusal:
                listings = [Listing(_("Shelf life"), notes=(str(refusal),))]
        inference = inference_listings(analysis, diagnostics)
        plotted = Points.of(analysis) if analysis.axes else None
        return cls(
            analysis,
            plotted,
            diagnostics,
            diagnostics.scatters if analysis.fit.dof else (),
            shown,
            listings,
            results,
            inference,
            audit_listing(analysis),
        )

    @property
    def title(self) -> str:
        source = self.analysis.document.source
        return source.name if source else _("Regression report")

    @property
    def _has_intervals(self) -> bool:
        """For x, from readings that scatter about the fit."""
        fit = self.analysis.fit
        return fit.standard_errors is not None and fit.noise_sd is not None

    def _method(self) -> Listing:
        document = self.analysis.document
        notes = [_(self.analysis.kind.method).format(level=level_text(document.level))]
        if (document.questions or document.samples) and self._has_intervals:
            notes.append(
                _(
                    "The interval for x holds every x whose predicted y agrees with the readings. "
                    "Repeat readings are averaged, and are not pooled into the residual variance."
                )
            )
        if self.shelf_life:
            notes.append(
                _(
                    "Shelf life follows ICH Q1E: unweighted straight lines, pooling tests at 0.25, "
                    "and the pooled mean square for separate lines."
                )
            )
        return Listing(_("Method"), notes=tuple(notes))

    def _provenance(self) -> Listing:
        source = self.analysis.document.source
        notes = [_("Source: {name}").format(name=source.name if source else _("typed in"))]
        if source:
            notes += filter(None, (source.sha256 and f"SHA-256: {source.sha256}", source.summary))
        made = _("Made with Slopewise {version} on {date}.")
        now = datetime.now().astimezone().isoformat(" ", "minutes")
        return Listing(_("Data"), notes=(*notes, made.format(version=__version__, date=now)))

    def html(self, pictures: dict[str, bytes]) -> str:
        """`pictures` may hold PNGs called `fit`, `shelf_life` and `diagnostics`."""
        analysis = self.analysis
        return render(
            "report.html.jinja",
            language=language(),
            title=self.title,
            equation=equation(analysis),
            notes=[*conventions(analysis), *shape_notes(analysis.table), *row_notes(analysis)],
            warnings=change_notes(analysis.table),
            pictures={name: base64.b64encode(png).decode() for name, png in pictures.items()},
            parts=[
                ("fit", _("The data and the fit"), self.results),
                ("shelf_life", _("Shelf life"), self.shelf_life_listings),
                ("diagnostics", _("Diagnostics"), self.inference),
                ("", "", [self.audit, self._method(), self._provenance()]),
            ],
        )
