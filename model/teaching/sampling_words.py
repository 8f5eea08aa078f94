"""The tables and labels of the Sample again page."""

from dataclasses import replace
from typing import NamedTuple

from model.document.spec import ModelSpec
from model.kinds.penalty_options import CROSS_VALIDATED
from model.kinds.registry import kind_called, penalty_setting
from model.presentation.listing import Listing
from model.support.formatting import format_number, format_percent
from model.support.i18n import _
from model.teaching.sampling import ErrorDecomposition, Estimates, Samples
from model.teaching.sampling_settings import TriedModel


def _about_samples(samples: Samples) -> list[str]:
    if not samples.outcomes:
        return [_("Each sample is new data from the same truth. Draw one, then many.")]
    if not samples.failures:
        return []
    text = _("Left out, as they could not be fitted: {count} of {all} samples.")
    counted = text.format(count=len(samples.failures), all=len(samples.outcomes))
    return [f"{counted} {samples.failures[0]}"]


def coverage_title(estimates: Estimates) -> str:
    judged = int(estimates.judged.sum())
    if not judged:
        return _("Intervals")
    return _("{count} of {all} catch it").format(
        count=judged - int(estimates.missed.sum()), all=judged
    )


def estimates_listing(samples: Samples, estimates: Estimates | None) -> Listing:
    experiment, notes = samples.experiment, _about_samples(samples)
    if estimates is None or samples.target is None:
        text = _(
            "No curve of this form is the closest to f*, so its coefficients have no true values."
        )
        return Listing("", notes=(*notes, text))
    values = estimates.values
    rows = [
        (_("True value"), format_number(estimates.truth)),
        (_("Mean of the estimates"), format_number(values.mean() if len(values) else None)),
    ]
    if estimates.judged.any():
        name = _("{level} intervals that catch it").format(level=format_percent(experiment.level))
        rows.append((name, format_percent(estimates.coverage)))
    elif len(values):
        unknown = _("This fit gives no intervals.")
        notes.append(unknown if experiment.recipe.noise else _("There is no noise to allow for."))
    if not samples.target.is_truth:
        notes.append(
            _(
                "This model cannot be f*. “True” means the curve of its form that lies closest "
                "to f*, and intervals may catch that more or less often than they promise."
            )
        )
    return Listing("", rows=rows, notes=tuple(notes))


def errors_listing(samples: Samples) -> Listing:
    errors, notes = samples.errors, _about_samples(samples)
    if errors is None:
        return Listing("", notes=(*notes, _("It takes two fits to see how they vary.")))
    figures = (
        (_("Bias²"), errors.bias_squared, _("The squared gap between the mean fit and f*")),
        (f"+ {_('Variance')}", errors.variance, _("How much the fits vary about their mean")),
        (f"+ {_('Noise σ²')}", errors.noise, _("What no model can predict")),
        (f"= {_('Sum')}", errors.total, ""),
        (_("Test MSE, on fresh data"), errors.test_error, _("Measured apart from the three above")),
    )
    if not notes and kind_called(samples.experiment.spec.kind).takes_terms:
        notes.append(_("Change the degree or λ to add a bar."))
    rows = [(name, format_number(value, 3)) for name, value, _tip in figures]
    return Listing("", (), rows, tuple(notes), tuple(tip for *_row, tip in figures))


class ModelComparison(NamedTuple):
    """The errors of models that differ only in degree or only in λ, sorted by that setting."""

    varied: str
    """The name of the setting in which the models differ."""
    labels: list[str]
    errors: list[ErrorDecomposition]
    current: int
    """The index of the model that was tried last."""


def _strength(spec: ModelSpec) -> float:
    """The penalty λ, or −1 if there is none or cross-validation chooses it."""
    setting = penalty_setting(spec)
    return -1 if setting is None or setting[1] == CROSS_VALIDATED else float(setting[1])


def compare_models(tried: tuple[TriedModel, ...]) -> ModelComparison:
    """Compare the latest model with others by degree or by λ, whichever was changed last."""
    errors = {each.experiment.spec: each.errors for each in tried}
    *earlier, last = errors
    kind = kind_called(last.kind)
    degrees = [spec for spec in errors if replace(spec, degree=last.degree) == last]
    if penalty_setting(last) and not (earlier and earlier[-1] in degrees):
        alike = (spec for spec in errors if replace(spec, options=last.options) == last)
        varied, specs = "λ", sorted(alike, key=_strength)
        labels = [format_number(s, 2) if s >= 0 else CROSS_VALIDATED for s in map(_strength, specs)]
    elif kind.takes_terms:
        varied, specs = _("Degree"), sorted(degrees, key=lambda spec: spec.degree)
        labels = [str(spec.degree) for spec in specs]
    else:
        varied, specs, labels = _(kind.title), [last], [""]
    return ModelComparison(varied, labels, [errors[spec] for spec in specs], specs.index(last))
