import pytest

from model.document.terms import parse_term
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
        ("a*a", [(0, "none", 2)]),
        ("1/a × b²", [(0, "reciprocal", 1), (1, "none", 2)]),
    ],
)
def test_terms(text, factors):
    assert [(f.column, f.transform, f.power) for f in parse_term(TABLE, text).factors] == factors


@pytest.mark.parametrize("text", ["", "c", "a^0", "a^13", "a*", "a+b", "sin(a)", "print(a)"])
def test_anything_else_is_refused(text):
    with pytest.raises(Refusal):
        parse_term(TABLE, text)
