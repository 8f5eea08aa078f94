from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from model.document.document import Document
from model.document.recipe import Recipe
from model.kinds.registry import KINDS, with_model
from model.refusal import Refusal
from model.teaching.made_data import made
from model.teaching.sampling import Experiment
from model.teaching.sampling_settings import Sampling


def experiment(recipe, kind=None, degree=1, level=0.95, **options):
    document = made(recipe)
    spec = with_model(replace(document.spec, degree=degree), document.table, kind, options)
    spec = KINDS[spec.kind].adapt_spec(spec, document.table)
    return Experiment.of(replace(document, spec=spec, level=level))


def test_a_right_line_has_no_bias_and_a_variance_of_two_noises_in_n():
    errors = experiment(Recipe(count=100, noise=2)).run(400).errors
    assert errors.bias_squared < 0.002
    assert errors.variance == pytest.approx(2 * 4 / 100, rel=0.15)
    assert errors.test_error == pytest.approx(4.08, rel=0.01)


def test_the_wild_fits_of_a_high_degree_do_not_pass_for_bias():
    runs = (experiment(Recipe(seed=seed), degree=9).run(20).errors for seed in range(9))
    assert np.median([errors.bias_squared / errors.variance for errors in runs]) < 0.2 / 20


def test_a_line_flattened_to_a_constant_has_the_bias_and_variance_of_a_mean():
    errors = experiment(Recipe("2*x", 0, 6, 20, 1), ridge="1e9").run(400).errors
    spread = 4 * 6**2 / 12
    assert errors.bias_squared == pytest.approx(spread, rel=0.005)
    assert errors.variance == pytest.approx((spread + 1) / 20, rel=0.15)


@pytest.mark.parametrize("degree", [1, 3, 8])
def test_the_three_parts_add_up_to_an_error_that_is_measured_apart(degree):
    errors = experiment(Recipe("sin(x)", 0, 6, 30, 0.3), degree=degree).run(100).errors
    assert errors.total == pytest.approx(errors.test_error, rel=0.03)
    assert errors.total != pytest.approx(errors.test_error, rel=1e-6)


@pytest.mark.parametrize("level", [0.8, 0.95])
def test_the_intervals_are_scipys_and_catch_the_truth_as_often_as_they_say(level):
    samples = experiment(Recipe(count=6), level=level).run(600)
    slopes, first = samples.estimates(1), samples.trials[0]
    line = stats.linregress(first.x, first.y)
    assert slopes.high[0] == pytest.approx(
        line.slope + stats.t.ppf(0.5 + level / 2, 4) * line.stderr
    )
    assert slopes.truth == pytest.approx(2)
    assert slopes.coverage == pytest.approx(level, abs=3 * np.sqrt(level * (1 - level) / 600))


@pytest.mark.parametrize("kind", ["linear", "ridge", "huber", "deming"])
def test_the_truth_of_a_wrong_model_is_the_closest_line(kind):
    target = experiment(Recipe("x^2", 0, 1), kind).target()
    assert target.coefficients == pytest.approx([-1 / 6, 1], abs=1e-6)
    assert not target.is_truth


@pytest.mark.parametrize("kind", sorted(KINDS.keys() - {"logistic", "poisson", "formula"}))
def test_every_kind_with_a_measured_y_can_be_sampled(kind):
    shapes = {"gaussian": "9*exp(-2*(x - 3)^2)", "damped-wave": "9*exp(-x/4)*cos(3*x)"}
    errors = (
        experiment(Recipe(shapes.get(kind, "9*x/(2 + x)"), 0.5, 5, 30, 0.1), kind).run(3).errors
    )
    assert errors.total == pytest.approx(errors.test_error, rel=0.15)


def test_a_curve_of_the_right_form_has_the_true_parameters():
    target = experiment(Recipe("10*exp(-0.7*x)"), "exponential").target()
    assert target.is_truth
    assert target.coefficients == pytest.approx([10, -0.7])


def test_without_noise_a_right_model_has_no_error_and_no_interval_to_judge():
    samples = experiment(Recipe(noise=0), degree=2).run(5)
    assert samples.errors == (0, 0, 0, 0)
    assert samples.estimates(2).truth == 0
    assert not samples.estimates(2).judged.any()


def test_samples_that_cannot_be_fitted_are_counted_apart():
    samples = experiment(Recipe(count=3), degree=5).run(4)
    assert (len(samples.trials), len(samples.failures), samples.errors) == (0, 4, None)


def test_a_model_of_counts_is_refused_for_its_kind():
    with pytest.raises(Refusal, match="not counts or classes"):
        experiment(Recipe(), "poisson")


def test_only_a_model_of_made_up_y_on_x_is_sampled():
    for document in Document.blank(), made(Recipe(shape="ring")):
        with pytest.raises(Refusal, match="true function"):
            Experiment.of(document)
    document = made(Recipe())
    with pytest.raises(Refusal, match="from x alone"):
        Experiment.of(document.with_spec(document.spec.with_y(document.spec.xs[0])))


def test_only_models_of_the_same_recipe_are_compared():
    sampling = Sampling()
    for degree in 1, 2, 1:
        sampling = sampling.recording(experiment(Recipe(), degree=degree).run(2))
    assert [tried.experiment.spec.degree for tried in sampling.tried] == [2, 1]
    assert len(sampling.recording(experiment(Recipe(noise=2)).run(2)).tried) == 1
