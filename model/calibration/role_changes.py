"""Cautions on the column roles and sample types that the user set against the table's evidence."""

from dataclasses import replace

from model.analysis.analysis import Analysis
from model.calibration.acceptance import verdict
from model.meaning.labels import SampleKind
from model.meaning.proposal import with_proposed_roles
from model.support.i18n import N_, _
from model.table import Table
from model.table.roles import Role

_ROLES = {
    Role.SAMPLE_TYPE: N_("sample types"),
    Role.USE: N_("rows to use"),
    Role.EXCLUDE: N_("rows to exclude"),
    Role.LEVEL: N_("levels"),
    Role.DILUTION: N_("dilutions"),
}
_KINDS = {
    SampleKind.STANDARD: N_("“{label}” in “{name}” was declared to be a standard."),
    SampleKind.QC: N_("“{label}” in “{name}” was declared to be a QC."),
    SampleKind.BLANK: N_("“{label}” in “{name}” was declared to be a blank, which is not judged."),
    SampleKind.UNKNOWN: N_(
        "“{label}” in “{name}” was declared to be an unknown, which is not judged."
    ),
}


def _as_suggested(table: Table) -> Table:
    if not any(column.role_is_chosen or column.sample_kinds for column in table.columns):
        return table
    undecided = (replace(c, role_is_chosen=False, sample_kinds=()) for c in table.columns)
    return with_proposed_roles(table.with_columns(undecided))


def role_change_texts(analysis: Analysis) -> list[str]:
    """A sentence for each role or sample type that the user changed, led by a warning if the run
    passes only because of those changes."""
    suggested, texts = _as_suggested(analysis.table), []
    for was, now in zip(suggested.columns, analysis.table.columns, strict=True):
        for role, text in (
            (was.role, _("“{name}” seems to give the {what}, but that role was taken from it.")),
            (now.role, _("“{name}” was chosen to give the {what}.")),
        ):
            if was.role is not now.role and role in _ROLES:
                texts.append(text.format(name=now.name, what=_(_ROLES[role])))
        for label, kind in now.sample_kinds if now.role is Role.SAMPLE_TYPE else ():
            texts.append(_(_KINDS[SampleKind(kind)]).format(label=label, name=now.name))
    if texts and (result := verdict(analysis)) and result.passed:
        other = Analysis(analysis.document.with_table(suggested))
        if other.problem or ((otherwise := verdict(other)) and not otherwise.passed):
            texts.insert(0, _("The run passes only with the roles and types set by hand."))
    return texts
