"""The ridge and lasso options, which the penalised kinds and the GLMs share."""

from model.document.numbers import require_number
from model.document.spec import OptionValue
from model.kinds.kind import Option
from model.stats.penalty import Penalty, PenaltyKind
from model.support.i18n import N_
from model.table import Table

CROSS_VALIDATED = "cv"
MILD = 0.01
"""The λ to start from when the user turns a penalty on."""


def _strength(text: str, _table: Table) -> OptionValue:
    if text.strip().casefold() == CROSS_VALIDATED:
        return CROSS_VALIDATED
    return Penalty("ridge", require_number(text)).strength


RIDGE = Option(
    "ridge",
    N_("Ridge λ"),
    N_("add λ/2·Σw² to the loss; cv chooses λ"),
    "λ",
    _strength,
    excludes="lasso",
)
LASSO = Option(
    "lasso",
    N_("Lasso λ"),
    N_("add λ·Σ|w| to the loss; cv chooses λ"),
    "λ",
    _strength,
    excludes="ridge",
)


PENALTIES: dict[PenaltyKind, Option] = {"ridge": RIDGE, "lasso": LASSO}
