"""Standards and detection limits as tables."""

from model.analysis import Analysis
from model.calibration import back_calculate, detection_limits
from model.formatting import format_number, format_percent
from model.i18n import _
from model.selection import Selected
from model.sheets.answers import response_column
from model.sheets.fit import sample_notes
from model.sheets.sheet import LazyRows, Row, Sheet

MOST_STANDARDS = 500


def listed_standards(analysis: Analysis) -> Selected:
    rows = analysis.sample(MOST_STANDARDS)
    return rows.where(rows.training)


def standards_sheet(analysis: Analysis) -> Sheet:
    section, title = analysis.section, _("Standards read back")
    if section.column is None:
        return Sheet(title)
    x, rows = analysis.table.column(section.column), listed_standards(analysis)

    def row(place: int) -> Row:
        standard = back_calculate(analysis, rows, place)
        return (
            str(analysis.row_number(standard.row)),
            x.show(standard.x, 8),
            format_number(standard.y, 8),
            x.show(standard.found),
            format_percent(standard.recovery, 4),
        )

    header = _("Row"), x.name, response_column(section).name, _("Found"), _("Recovery")
    tips = "", "", "", _("The x at which the fit gives this row’s y"), _("Found / nominal × 100 %")
    notes = sample_notes(len(rows.y), analysis.fit.n)
    return Sheet(title, header, LazyRows(len(rows.y), row), notes, column_tips=tips)


def limits_sheet(analysis: Analysis) -> Sheet:
    title, limits = _("Limits"), detection_limits(analysis)
    if limits is None:
        note = _("Detection limits need a sloping straight line through at least three rows.")
        return Sheet(title, notes=(note,))
    rows = [
        (_("Limit of detection"), format_number(limits.detection)),
        (_("Limit of quantitation"), format_number(limits.quantitation)),
    ]
    return Sheet(title, rows=rows, notes=(limits.method,), row_tips=("3.3·s/|w₁|", "10·s/|w₁|"))
