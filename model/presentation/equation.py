"""The fitted equation as text, and the notes that are needed to use it."""

from model.analysis.analysis import Analysis
from model.document.quantity import shown_label
from model.document.spec import ModelSpec
from model.presentation.known_errors import known_error_notes
from model.support.i18n import _
from model.table import Table


def equation(analysis: Analysis) -> str:
    """The fitted equation or, if the coefficients are not valid estimates, the reason why."""
    fit = analysis.fit
    if fit.objection:
        return fit.objection
    return " ≈ ".join(fit.equation().rsplit(" = ", 1)) if fit.provisional else fit.equation()


def weights_label(spec: ModelSpec, table: Table) -> str:
    assert spec.weight_formula is not None
    names = {key: table.column(key).name for key in spec.weight_columns}
    return spec.weight_formula.text(names, typeset=True)


def _weight_notes(analysis: Analysis) -> list[str]:
    spec, table = analysis.document.spec, analysis.table
    if spec.weight_formula is None:
        return []
    weights = weights_label(spec, table)
    if "x" not in spec.weight_formula.parameters:
        return [_("Rows are weighted by {weights}.").format(weights=weights)]
    text = _("Rows are weighted by {weights}, where x is “{name}”.")
    return [text.format(weights=weights, name=table.column(analysis.reader.numeric[0]).name)]


def conventions(analysis: Analysis) -> list[str]:
    """Notes on the equation: the origin of dates, the weights of rows, and any transform of y."""
    notes = [
        _("{name} counts days since {date}.").format(name=column.name, date=column.exact(0))
        for column in analysis.reader.columns.values()
        if column.origin is not None
    ]
    notes += [*_weight_notes(analysis), *known_error_notes(analysis)]
    if analysis.profile.response.transformed:
        name = shown_label(analysis.table, analysis.reader.response)
        notes.append(_("The equation, errors and R² are on the scale of {name}.").format(name=name))
    return notes if analysis.fit.objection else notes + analysis.fit.notes()
