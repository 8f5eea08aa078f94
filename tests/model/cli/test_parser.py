import pytest

from model.cli.arguments import build_parser
from model.refusal import Refusal
from model.support.i18n import set_language


@pytest.fixture
def vietnamese():
    set_language("vi")
    yield
    set_language("en")


def test_negative_numbers_are_values_in_any_notation():
    words = ["fit", "-1.csv", "--inverse", "-1e3", "-1,5", "--seed", "-2", "--inverse", "-.5"]
    options = build_parser().parse_args(words)
    assert options.inverse == [["-1e3", "-1,5"], ["-.5"]]
    assert (options.file.name, options.seed) == ("-1.csv", -2)


@pytest.mark.parametrize(
    ("words", "kept"),
    [
        (["fit"], "FILE"),
        (["fit", "a.csv", "-1e3"], ": -1e3."),
        (["fit", "a.csv", "--degree", "-1,5"], "'-1,5'"),
        (["fit", "a.csv", "--degree", "%s"], "'%s'"),
        (["fit", "a.csv", "--degree"], "--degree"),
        (["fit", "a.csv", "--inverse"], "--inverse"),
        (["fit", "a.csv", "--ridge"], "--ridge"),
        (["fit", "a.csv", "--dates", "ymd"], "dmy"),
    ],
)
def test_complaints_are_translated_and_quote_what_was_typed(vietnamese, words, kept):
    with pytest.raises(Refusal) as refusal:
        build_parser().parse_args(words)
    assert kept in str(refusal.value)
    assert not any(word in str(refusal.value) for word in ("argument", "invalid", "expected"))


def test_help_is_translated(vietnamese, capsys):
    with pytest.raises(SystemExit):
        build_parser().parse_args(["fit", "--help"])
    text = capsys.readouterr().out
    assert "--inverse" in text
    assert not any(word in text for word in ("usage", "options:", "positional", "this help"))
