"""A curve of which some parameters are given, not estimated."""

from collections.abc import Mapping

import numpy as np

from model.formula import Expression, parse
from model.refusal import Refusal
from model.stats.curves.form import Form, TypedForm
from model.stats.curves.named import NamedCurve
from model.support.arrays import Floats
from model.support.i18n import _

_EXP = parse("exp(t)", {}, parameters=True)


class FixedForm(TypedForm):
    """The curve `whole`, with numbers in place of the `fixed` parameters.

    Theta, the solver's unknowns, holds only the free parameters. A named curve's scaled unknowns
    cannot serve, since one parameter may depend on several. Positive parameters stay logarithms.
    """

    def __init__(self, whole: Form, expression: Expression, fixed: Mapping[str, float]) -> None:
        positive = whole.positive if isinstance(whole, NamedCurve) else ()
        for name in positive:
            if fixed.get(name, 1) <= 0:
                raise Refusal(_("In this curve, {name} must be above 0.").format(name=name))
        logs = {
            name: _EXP.substituted({"t": parse(name, {}, parameters=True)}) for name in positive
        }
        super().__init__(expression.substituted({**logs, **fixed}))
        if lost := [name for name in whole.names if name not in (*fixed, *self.coordinates)]:
            message = _("With the fixed values, {name} has no effect on the curve. Fix it too.")
            raise Refusal(message.format(name=lost[0]))
        self.whole, self.names, self.fixed = whole, whole.names, dict(fixed)
        self._places = [self.names.index(name) for name in self.coordinates]
        self._is_log = np.array([name in positive for name in self.coordinates])

    def step_limits(self, start: Floats, theta: Floats) -> Floats | float:
        return np.where(self._is_log[self.linear :], 1.0, super().step_limits(start, theta))

    def theta_at(self, parameters: Floats) -> Floats:
        """The solver's unknowns that give these values of all the parameters."""
        free = parameters[self._places]
        return np.log(free, out=free, where=self._is_log)

    def to_parameters(self, theta: Floats) -> tuple[Floats, Floats]:
        parameters = np.zeros((len(self.names), *theta.shape[1:]))
        derivatives = np.zeros((len(self.names), *theta.shape))
        for name, value in self.fixed.items():
            parameters[self.names.index(name)] = value
        for entry, (place, is_log) in enumerate(zip(self._places, self._is_log, strict=True)):
            parameters[place] = np.exp(theta[entry]) if is_log else theta[entry]
            derivatives[place, entry] = parameters[place] if is_log else 1
        return parameters, derivatives


def named_curve(form: Form) -> NamedCurve | None:
    """The named curve that `form` is, whether or not it has fixed parameters."""
    whole = form.whole if isinstance(form, FixedForm) else form
    return whole if isinstance(whole, NamedCurve) else None
