"""Poisson regression as a kind of model: the mean of a count."""

from model.kinds.glm import Glm, GlmFit
from model.stats.families import POISSON
from model.support.i18n import N_


class PoissonFit(GlmFit):
    script_template = "poisson"


class Poisson(Glm):
    name, example = "poisson", "visits"
    general_equation = "log(μ) = w₀ + w₁·x"
    title, group = N_("Poisson"), N_("Classes and counts")
    method = N_(
        "Poisson regression with a log link, by maximum likelihood. Intervals are Wald’s, on the "
        "log of the mean, at the {level} level, and assume that the variance equals the mean."
    )
    family, fit_type = POISSON, PoissonFit
