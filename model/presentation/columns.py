"""The words for a column's type, its role and its use in the fit."""

from model.document.spec import ModelSpec
from model.support.i18n import N_, _
from model.table import Column
from model.table.roles import ColumnType, Role

TYPE_TITLES = {
    ColumnType.NUMBER: N_("Number"),
    ColumnType.GROUPS: N_("Groups"),
    ColumnType.DATE: N_("Date"),
    ColumnType.DURATION: N_("Duration"),
}
GENERAL_ROLE_TITLES = {
    Role.NONE: N_("No other role"),
    Role.IDENTIFIER: N_("Identifier"),
    Role.ERROR: N_("Error of y"),
    Role.MEAN: N_("Mean of replicates"),
    Role.SERIES: N_("Series"),
    Role.NOTE: N_("Note"),
}
CALIBRATION_ROLE_TITLES = {
    Role.SAMPLE_TYPE: N_("Sample type"),
    Role.SAMPLE_NAME: N_("Sample name"),
    Role.DILUTION: N_("Dilution"),
    Role.LEVEL: N_("Standard level"),
    Role.USE: N_("Rows to use"),
    Role.EXCLUDE: N_("Rows to exclude"),
}
STABILITY_ROLE_TITLES = {
    Role.TIME: N_("Time"),
    Role.BATCH: N_("Batch"),
    Role.CONDITION: N_("Condition"),
    Role.LIMIT: N_("Limit"),
}
ROLES_BY_PURPOSE = GENERAL_ROLE_TITLES, CALIBRATION_ROLE_TITLES, STABILITY_ROLE_TITLES
ROLE_TITLES = GENERAL_ROLE_TITLES | CALIBRATION_ROLE_TITLES | STABILITY_ROLE_TITLES


def use_in_fit(spec: ModelSpec, key: int) -> str:
    """The word for what the fit uses a column as, such as y, x, σ or weights; empty if unused."""
    if spec.y and key in spec.y.columns:
        return "y"
    if key in spec.predictors:
        return "x"
    if key == spec.by:
        return _("fit each")
    if key == spec.sigma:
        return "σ"
    if key == spec.trials:
        return _("trials")
    return _("weights") if key in spec.weight_columns else ""


def column_caption(column: Column, spec: ModelSpec) -> str:
    """The second line of a column's header: its use in the fit, its role and its type, omitting
    whichever the rest implies."""
    use, kind, role = use_in_fit(spec, column.key), column.type, column.role
    is_plain_x = use == "x" and not column.role_is_chosen  # Only a stability study minds the role.
    if role is Role.TIME and (is_plain_x or kind in (ColumnType.DATE, ColumnType.DURATION)):
        role = Role.NONE
    titles = [] if role is Role.NONE else [ROLE_TITLES[role]]
    if role is Role.ERROR and column.key != spec.sigma:  # It may as well be an error of x.
        titles = [N_("Error")]
    if column.key == spec.by:
        return use
    if kind is ColumnType.NUMBER:
        implied = bool(use or titles)
    else:
        implied = bool(titles) and kind is ColumnType.GROUPS and not column.chosen_type
    if not implied:
        titles.append(TYPE_TITLES[kind])
    return " · ".join(filter(None, [use, *(_(title).lower() for title in titles)]))
