"""Standards and detection limits as tables."""

from model.analysis.analysis import Analysis
from model.analysis.calibration import DetectionLimits, back_calculate, detection_limits
from model.document.rows import RowValues
from model.presentation.answers import response_column
from model.presentation.fit import sample_notes
from model.presentation.listing import LazyRows, Listing, Row
from model.support.formatting import format_number, format_percent
from model.support.i18n import _

MOST_STANDARDS = 500


def listed_standards(analysis: Analysis) -> RowValues:
    rows = analysis.reader.sample(MOST_STANDARDS)
    return rows.where(rows.training)


def standards_listing(analysis: Analysis) -> Listing:
    profile, title = analysis.profile, _("Standards read back")
    if profile.column is None:
        return Listing(title)
    x, rows = analysis.table.column(profile.column), listed_standards(analysis)

    def row(place: int) -> Row:
        standard = back_calculate(analysis, rows, place)
        return (
            str(analysis.row_number(standard.row)),
            x.show(standard.x, 8),
            format_number(standard.y, 8),
            x.show(standard.found),
            format_percent(standard.recovery, 4),
        )

    header = _("Row"), x.name, response_column(profile).name, _("Found"), _("Recovery")
    tips = "", "", "", _("The x at which the fit gives this row’s y"), _("Found / nominal × 100 %")
    notes = sample_notes(len(rows.y), analysis.fit.n)
    return Listing(title, header, LazyRows(len(rows.y), row), notes, column_tips=tips)


def limits_method(limits: DetectionLimits) -> str:
    if limits.weighted:
        return _(
            "3.3 and 10 × s / slope, where s is the standard deviation that the weighted fit "
            "gives for the lowest standard."
        )
    return _("3.3 and 10 × s / slope, where s is the residual standard deviation (ICH Q2).")


def limits_listing(analysis: Analysis) -> Listing:
    title, limits = _("Limits"), detection_limits(analysis)
    if limits is None:
        note = _("Detection limits need a sloping straight line through at least three rows.")
        return Listing(title, notes=(note,))
    rows = [
        (_("Limit of detection"), format_number(limits.detection)),
        (_("Limit of quantitation"), format_number(limits.quantitation)),
    ]
    return Listing(
        title, rows=rows, notes=(limits_method(limits),), row_tips=("3.3·s/|w₁|", "10·s/|w₁|")
    )
