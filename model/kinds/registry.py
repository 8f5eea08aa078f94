"""Every kind of model, in the order of the menu.

Most work needs only the linear kind, so the others and their solvers are imported on first use.
"""

from dataclasses import replace

from model.document.spec import ModelSpec, OptionValue
from model.kinds.kind import Kind
from model.kinds.linear.kind import Linear
from model.kinds.penalty_options import CROSS_VALIDATED, PENALTIES
from model.refusal import Refusal
from model.stats.penalty import PenaltyKind
from model.support.i18n import _
from model.support.lazy import LazyDict
from model.table import Table

_LINEAR = Linear()


def _kinds() -> dict[str, Kind]:
    from model.kinds.curves.named import NAMED
    from model.kinds.curves.typed import Typed
    from model.kinds.deming import Deming
    from model.kinds.logistic import Logistic
    from model.kinds.passing_bablok import PassingBablok
    from model.kinds.penalised import PENALISED
    from model.kinds.poisson import Poisson
    from model.kinds.robust import Absolute, Huber

    kinds = (
        _LINEAR,
        *NAMED,
        Typed(),
        *PENALISED,
        Logistic(),
        Poisson(),
        Huber(),
        Absolute(),
        Deming(),
        PassingBablok(),
    )
    return {kind.name: kind for kind in kinds}


KINDS = LazyDict(_kinds)
OPTIONS = LazyDict(lambda: {each.name: each for kind in KINDS.values() for each in kind.options})


def classifier() -> Kind:
    """The kind that fits a y of two classes."""
    return next(kind for kind in KINDS.values() if kind.takes_labels)


def kind_called(name: str) -> Kind:
    if name == _LINEAR.name:
        return _LINEAR
    if name not in KINDS:
        message = _("“{name}” is not one of {choices}")
        raise Refusal(message.format(name=name, choices=", ".join(KINDS)))
    return KINDS[name]


def _mismatch(kind: Kind, names: list[str]) -> Refusal:
    if PENALTIES.keys() <= set(names):
        return Refusal(_("Choose either ridge or lasso."))
    option = next(OPTIONS[name] for name in names if OPTIONS[name] not in kind.options)
    owners = ", ".join(each.name for each in KINDS.values() if option in each.options)
    message = _("The model “{model}” does not go with the option {option}, which is for: {models}.")
    return Refusal(message.format(model=kind.name, option=option.name, models=owners))


def with_model(spec: ModelSpec, table: Table, name: str | None, texts: dict[str, str]) -> ModelSpec:
    """`spec` with this kind and these typed options.

    An empty text removes an option, and an option given without a kind selects the kind that it
    belongs to.
    """

    def takes_them(kind: Kind) -> bool:
        return texts.keys() <= {option.name for option in kind.options}

    kind = kind_called(name or spec.kind)
    if not takes_them(kind) and name in (None, Linear.name):
        first = OPTIONS.get(next(iter(texts)))
        kind = next((k for k in KINDS.values() if first in k.options), kind)
    if not takes_them(kind):
        raise _mismatch(kind, list(texts))
    options = dict(spec.options) if kind.name == spec.kind else {}
    for option in map(OPTIONS.__getitem__, texts):
        options.pop(option.excludes, None)
    options |= {name: OPTIONS[name].parse(text, table) for name, text in texts.items() if text}
    kept = tuple(item for item in options.items() if texts.get(item[0], True))
    spec = replace(spec, kind=kind.name, options=kept)
    kind.check_options(spec, table)
    return kind.with_implied_xs(kind.with_implied_settings(spec, table, texts))


def penalties_offered(spec: ModelSpec) -> list[PenaltyKind]:
    options = kind_called(spec.kind).options
    return [name for name, option in PENALTIES.items() if option in options]


def penalty_setting(spec: ModelSpec) -> tuple[PenaltyKind, OptionValue] | None:
    """The penalty in force and its λ, or None. A kind that offers a single penalty always uses
    it."""
    offered = penalties_offered(spec)
    chosen = (
        offered if len(offered) == 1 else [name for name in offered if name in dict(spec.options)]
    )
    return (chosen[0], spec.option(chosen[0], CROSS_VALIDATED)) if chosen else None
