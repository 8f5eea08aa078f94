"""All the results of a fit, in the order in which commands and reports give them."""

from collections.abc import Sequence

from model.analysis import Analysis
from model.comparison import comparison_sheet
from model.diagnostics import Diagnostics
from model.i18n import _
from model.section import Point
from model.sheets.answers import asked_points, inverse_sheet, prediction_sheet
from model.sheets.calibration import limits_sheet, standards_sheet
from model.sheets.fit import figures_sheet, weights_sheet
from model.sheets.inference import anova_sheet, findings_sheet, quality_sheet, tests_sheet
from model.sheets.sheet import Sheet
from model.teaching.holdout import Loss, errors_sheet


def main_sheets(
    analysis: Analysis, points: Sequence[Point] = (), weight: float | None = None
) -> list[Sheet]:
    document, section = analysis.document, analysis.section
    sheets = [
        weights_sheet(analysis),
        figures_sheet(analysis, analysis.mae),
        inverse_sheet(_("Find x from y"), section, document.questions),
        inverse_sheet(_("Unknown samples"), section, document.samples),
        prediction_sheet(section, points or asked_points(analysis), weight),
    ]
    if document.split:
        sheets.append(errors_sheet(analysis, Loss.SQUARED))
    return [sheet for sheet in sheets if sheet]


def inference_sheets(analysis: Analysis, diagnostics: Diagnostics | None) -> list[Sheet]:
    if not analysis.fit.dof:
        return []
    sheets = [
        tests_sheet(analysis),
        anova_sheet(analysis, diagnostics),
        quality_sheet(analysis, diagnostics),
    ]
    if diagnostics:
        sheets += [findings_sheet(diagnostics), comparison_sheet(diagnostics)]
    return [sheet for sheet in sheets if sheet]


def calibration_sheets(analysis: Analysis) -> list[Sheet]:
    return [sheet for sheet in (standards_sheet(analysis), limits_sheet(analysis)) if sheet]
