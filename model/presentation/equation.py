"""The fitted equation, and what goes with it."""

from model.analysis.analysis import Analysis
from model.document.quantity import shown_label
from model.support.i18n import _


def equation(analysis: Analysis) -> str:
    """A fit whose numbers are no estimates says why instead."""
    fit = analysis.fit
    if fit.objection:
        return fit.objection
    return " ≈ ".join(fit.equation().rsplit(" = ", 1)) if fit.provisional else fit.equation()


def conventions(analysis: Analysis) -> list[str]:
    """What a reader must know to use the equation."""
    notes = [
        _("{name} counts days since {date}.").format(name=column.name, date=column.exact(0))
        for column in analysis.reader.columns.values()
        if column.origin is not None
    ]
    weights = analysis.document.spec.weights
    if isinstance(weights, int):
        name = analysis.table.column(weights).name
        notes.append(_("Rows are weighted by {weights}.").format(weights=name))
    elif weights:
        text, x = (
            _("Rows are weighted by {weights}, where x is “{name}”."),
            analysis.reader.numeric[0],
        )
        notes.append(
            text.format(weights=weights.replace("^2", "²"), name=analysis.table.column(x).name)
        )
    if analysis.profile.response.transformed:
        name = shown_label(analysis.table, analysis.reader.response)
        notes.append(_("The equation, errors and R² are on the scale of {name}.").format(name=name))
    return notes if analysis.fit.objection else notes + analysis.fit.notes()
