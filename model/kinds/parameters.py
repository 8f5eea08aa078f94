"""The parameters that a user can fix or share, and the names that they go by."""

from collections.abc import Mapping, Sequence

from model.document.spec import ModelSpec
from model.refusal import Refusal
from model.stats.derived import no_such_parameter
from model.support.i18n import _
from model.table import name_key

Parameters = Mapping[str, tuple[str, ...]]
"""For each name in JSON, the other names of that parameter. The first of them is shown."""


def titled(names: Sequence[str], titles: Mapping[str, str]) -> Parameters:
    """The parameters `names`, each with its entry in `titles` as an alias."""
    return {name: (titles[name],) if name in titles else () for name in names}


def parameter_called(typed: str, parameters: Parameters) -> str:
    """The name in JSON of the parameter that the user means."""
    if typed in parameters:
        return typed
    meant = [
        name
        for name, others in parameters.items()
        if name_key(typed) in map(name_key, (name, *others))
    ]
    if len(meant) != 1:
        raise no_such_parameter(typed, parameters)
    return meant[0]


def checked_fixed(spec: ModelSpec, names: Sequence[str]) -> dict[str, float]:
    """The spec's fixed values, if they suit a model with these parameters."""
    fixed = dict(spec.fixed)
    if unknown := [name for name in fixed if name not in names]:
        raise no_such_parameter(unknown[0], titled(names, {}))
    if fixed and len(fixed) == len(names):
        raise Refusal(_("Every parameter is fixed, so there is nothing to fit. Leave one free."))
    return fixed
