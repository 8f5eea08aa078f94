"""Results that must not mislead, and the advice that comes with them."""

from dataclasses import replace

import numpy as np
import pytest

from model.analysis.analysis import Analysis
from model.analysis.diagnostics import Diagnostics
from model.analysis.predictions import predict_table
from model.document.document import Document
from model.document.questions import Question
from model.document.replacement import Matches
from model.document.terms import Term
from model.files.examples import example
from model.kinds.registry import kind_called
from model.presentation.advice import finding_advice
from model.presentation.answers import inverse_answer
from model.presentation.fit import coefficients_listing, figure_number, figures_listing
from tests.model.support import table_of


def remodelled(document, **settings):
    return document.with_spec(replace(document.spec, **settings))


def document_of(**columns):
    return Document.of(table_of(columns))


def advice_on(document):
    return finding_advice(Diagnostics(Analysis(document)))


@pytest.mark.parametrize("kind", ["linear", "huber"])
@pytest.mark.parametrize("copies", [1, 15])
def test_a_group_is_extrapolated_beyond_its_own_rows(kind, copies):
    document = example("penguins").document()
    table, x = document.table, document.plotted
    species = table.find("Species")
    if copies > 1:  # Enough rows for several blocks.
        ids, y = np.repeat(table.order.ids, copies), table.column(document.spec.y.columns[0])
        document = document_of(
            x=table.column(x).numbers(ids), y=y.numbers(ids), g=species.labels(ids)
        )
        table, x = document.table, document.plotted
        species = table.find("g")
    spec = {"kind": kind, "xs": (Term.of(x), Term.of(species.key))}
    profile, ids = Analysis(remodelled(document, **spec)).profile, table.order.ids
    for name in "Adelie", "Gentoo":
        own = profile.holding({species.key: name})
        xs = table.column(x).numbers(ids)[species.labels(ids) == name]
        low, high = np.nanmin(xs), np.nanmax(xs)
        for at, outside in (low - 0.1, True), (low, False), (high, False), (high + 0.1, True):
            found = own.predict({x: at})
            (solution,) = own.answer(Question((found.y,))).solutions
            assert (found.extrapolated, solution.extrapolated) == (outside, outside)


def test_a_predicted_table_is_extrapolated_by_each_rows_group():
    document = document_of(x=[1, 2, 3, 7, 8, 9], y=[1, 3, 2, 9, 7, 8], g=[*"aaabbb"])
    x, y, g = (Term.of(column.key) for column in document.table.columns)
    analysis = Analysis(remodelled(document, y=y, xs=(x, g)))
    found = predict_table(analysis, table_of({"x": [2, 8, 2, 8], "g": [*"aabb"]}), Matches())
    assert found.extrapolated.tolist() == [False, True, True, False]


def test_a_bend_no_larger_than_rounding_can_explain_is_not_reported():
    assert advice_on(remodelled(example("drug").document(), kind="exponential")) == []
    (bend,) = advice_on(document_of(x=[1, 2, 3, 4, 5], y=[1, 4, 9, 16, 25]))
    assert [answer.label for answer in bend.answers] == ["Use degree 2"]


def test_an_unused_column_of_groups_is_suggested_before_a_higher_degree():
    document = example("penguins").document()
    bend = next(each for each in advice_on(document) if "bend" in each.message)
    assert "Species" in bend.message
    assert bend.answers[0].apply(document).spec.by == document.table.find("Species").key


def test_growing_scatter_is_cured_by_the_offered_weights():
    x = np.repeat(np.geomspace(1, 100, 8), 5)
    document = document_of(x=x, y=x * np.random.default_rng(0).normal(3, 0.1, 40))
    (spread,) = advice_on(document)
    assert advice_on(spread.answers[0].apply(document)) == []


def test_known_errors_show_chi2_in_place_of_mse_and_s():
    document = document_of(x=[1, 2, 3, 4], y=[1, 2.2, 2.9, 4.1], e=[0.1] * 4)
    x, y, e = (column.key for column in document.table.columns)
    known = remodelled(document, y=Term.of(y), xs=(Term.of(x),))
    keys = figures_listing(Analysis(remodelled(known, sigma=e)), 0.1).row_keys
    assert keys == ("mae", "r", "r2", "chi2", "chi2_dof", "chi2_p", "n")


def test_an_interval_for_a_y_that_is_never_reached_is_explained():
    x = np.arange(7.0)
    document = document_of(x=x, y=9 - (x - 3) ** 2 + [0.3, -0.4, 0.2, 0, -0.3, 0.4, -0.2])
    profile = Analysis(remodelled(document, degree=2)).profile
    near, far = (inverse_answer(profile, Question((y,))).remark for y in (9.2, 50.0))
    assert (near.startswith(far), "within error" in near, "error" in far) == (True, True, False)


def test_the_table_shows_the_digits_that_the_errors_warrant():
    analysis = Analysis(document_of(x=[1, 2, 3, 4, 5], y=[101.3, 99.1, 104.7, 103.2, 108.14]))
    brief, full = (coefficients_listing(analysis, in_full=f).rows[0] for f in (False, True))
    assert (brief[1:], full[1]) == (("97.95", "2.378"), "97.954")
    x = np.arange(5.0)
    precise = Analysis(document_of(x=x, y=1000.123 + x + [0.01, -0.02, 0, 0.02, -0.01]))
    assert coefficients_listing(precise, in_full=False).rows[0][1] == "1000.123"


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.99993617, "0.99994"), (0.99798, "0.998"), (-0.99896, "−0.99896"), (0.9999996, "0.9999996")],
)
def test_r_is_not_rounded_onto_a_limit(value, text):
    assert figure_number("r", value) == text


def test_a_4pl_is_written_with_the_names_of_its_table():
    rising = "y = Top + (Bottom − Top)/(1 + (x/EC50)^Hill slope)"
    assert kind_called("4pl").titled_equation() == rising
