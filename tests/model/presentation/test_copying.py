import pytest

from model.analysis.analysis import Analysis
from model.document.questions import Question
from model.presentation.answers import inverse_listing, prediction_listing
from model.support.decimal_mark import set_decimal_mark
from tests.model.support import document_of


@pytest.fixture
def profile():
    set_decimal_mark(",")
    yield Analysis(document_of({"x": [1, 2, 3, 4], "y": [2, 4.1, 5.9, 8]})).profile
    set_decimal_mark(".")


def test_a_number_among_words_is_copied_with_a_point(profile):
    listing = prediction_listing(profile, [{0: 1.5}])
    assert listing.rows[0][0] == "x = 1,5"
    assert listing.cut([0], [0]).for_spreadsheet() == "x = 1.5\n"


def test_a_name_is_copied_as_it_was_written(profile):
    listing = inverse_listing("", profile, [Question((4.5,), mean_response=True, name="1,5")])
    assert listing.cut([0], [0, 1]).for_spreadsheet() == "1,5\t4.5 (limit)\n"
