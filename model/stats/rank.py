"""Detects a rank-deficient design, and names the terms at fault."""

from collections.abc import Callable, Sequence

import numpy as np

from model.refusal import Refusal
from model.stats.basis import Basis
from model.stats.factor import row_norms
from model.support.arrays import Floats
from model.support.i18n import _, ngettext

EPSILON = float(np.finfo(np.float64).eps)


class Undetermined(Refusal):
    """Raised when many sets of coefficients fit the rows equally well."""


def require_rows(rows: int, coefficients: int) -> None:
    if (rows, coefficients) == (1, 2):
        raise Undetermined(_("One point is not enough for a fit. Add another."))
    if rows < coefficients:
        message = ngettext(
            "This model has {size} coefficients, but only {rows} row can be used. "
            "Add rows or choose a simpler model.",
            "This model has {size} coefficients, but only {rows} rows can be used. "
            "Add rows or choose a simpler model.",
            rows,
        )
        raise Undetermined(message.format(size=coefficients, rows=rows))


def require_unique_answer(
    basis: Basis, factor: Floats, inverse: Floats, names: Callable[[], Sequence[str]]
) -> None:
    """Refuses a term that rounding the data could make a linear combination of earlier terms."""
    layout = basis.layout
    norms = row_norms(factor.T)
    doubt = 200 * norms
    if layout.intercept:  # Centring hides how coarsely the raw values were rounded.
        doubt += (layout.degrees @ np.abs(basis.offsets[:-1])) * norms[0] * layout.linear
    sound = (EPSILON * doubt @ np.abs(inverse) < 1) & (norms > 1e-99)
    if sound.all():
        return
    term, known = int(sound.argmin()), names()
    shares = np.abs(inverse[:term, term] * factor[term, term]) * norms[:term]
    partners = [i for i in range(term) if shares[i] > 1e-6 * norms[term] and layout.terms[i]]
    variables = np.flatnonzero(layout.degrees[term])
    if not partners and layout.linear[term]:
        message = _(
            "“{name}” has the same value in every row, so its effect cannot be measured. "
            "Vary it or choose another x."
        )
    elif len(variables) == 1 and all(layout.degrees[i, variables[0]] for i in partners):
        message = _("There are too few different x values to fit “{name}”. Lower the degree.")
    else:
        message = _(
            "“{name}” can be worked out from {others}, so their effects cannot be told apart. "
            "Remove one of them."
        )
    others = ", ".join(f"“{known[index]}”" for index in partners)
    raise Undetermined(message.format(name=known[term], others=others))
