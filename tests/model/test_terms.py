import pytest

from model.document.terms import Term, parse_term, stored_term, term_from_stored
from model.refusal import Refusal
from tests.model.support import table_of

TABLE = table_of({name: [1] for name in ("a", "b", "a*c", "Nồng độ", "log(b)")})


@pytest.mark.parametrize(
    ("text", "factors"),
    [
        (" A ", [(0, "none", 1)]),
        ("no\u0302\u0300ng độ", [(3, "none", 1)]),
        ("a*c", [(2, "none", 1)]),
        ("log(b)", [(4, "none", 1)]),
        ("LN(a)^2", [(0, "log", 2)]),
        ("a**3", [(0, "none", 3)]),
        ("b*1/a^2", [(1, "none", 1), (0, "reciprocal", 2)]),
        ("(a)(b)", [(0, "none", 1), (1, "none", 1)]),
        ("a*a", [(0, "none", 2)]),
        ("1/a × b²", [(0, "reciprocal", 1), (1, "none", 2)]),
    ],
)
def test_terms(text, factors):
    assert [(f.column, f.transform, f.power) for f in parse_term(TABLE, text).factors] == factors


@pytest.mark.parametrize("text", ["", "c", "a^0", "a^13", "a*", "2", "sin(c)", "print(a)"])
def test_anything_else_is_refused(text):
    with pytest.raises(Refusal):
        parse_term(TABLE, text)


def test_a_mistaken_name_is_not_read_as_a_product():
    table = table_of({"Area": [1], "IS": [1]})
    for text in "Area (IS)", "Area IS", "Peak aera":
        with pytest.raises(Refusal) as refusal:
            parse_term(table, text)
        assert f"no column “{text}”" in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("1/a^2*log(b)", "1/a²·log(b)"),
        ("a - 120", "a − 120"),
        ("(a-2)^2", "(a − 2)²"),
        ("b*(a-2)", "b·(a − 2)"),
        ("2a/b", "2·a/b"),
        ("sqrt(a)^3*a^-1", "sqrt(a)³·a⁻¹"),
    ],
)
def test_terms_are_labelled_and_stored(text, label):
    term = parse_term(TABLE, text)
    assert term.label(TABLE, typeset=True) == label
    assert parse_term(TABLE, term.label(TABLE)) == term
    for each in term, Term(term.factors * 2):
        assert term_from_stored(stored_term(each)) == each


@pytest.mark.parametrize("text", ["", "$0^13", "{a*$0}", "{2}", "$0 + 1", "$0; " * 9 + "$0"])
def test_a_damaged_stored_term_is_refused(text):
    with pytest.raises(Refusal):
        term_from_stored(text)
