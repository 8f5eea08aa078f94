"""The errors on training and test rows, as a table."""

import math

from model.analysis.analysis import Analysis
from model.analysis.holdout import Loss, errors
from model.presentation.answers import level_text
from model.presentation.listing import Listing
from model.support.formatting import NO_VALUE, format_number
from model.support.i18n import _


def loss_name(loss: Loss) -> str:
    names = {
        Loss.SQUARED: _("MSE"),
        Loss.ABSOLUTE: _("MAE"),
        Loss.ZERO_ONE: _("Error rate"),
        Loss.DEVIANCE: _("Mean deviance"),
    }
    return names[loss]


def errors_listing(analysis: Analysis, loss: Loss) -> Listing:
    train, test = errors(analysis, loss)
    interval = NO_VALUE if math.isnan(test.low) else " … ".join(map(format_number, test[2:]))
    level = level_text(analysis.document.level)
    header = "", _("Rows"), loss_name(loss), _("{level} interval").format(level=level)
    rows = [
        (_("Training set"), str(train.rows), format_number(train.mean), ""),
        (_("Test set"), str(test.rows), format_number(test.mean), interval),
    ]
    return Listing(
        _("Train and test"),
        header if test.rows else header[:3],
        rows if test.rows else [rows[0][:3]],
        row_tips=(
            _("The mean loss on the rows that the fit has seen"),
            _("The mean loss on unseen rows. Its interval narrows as the test set grows."),
        ),
    )
