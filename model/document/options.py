"""Reads the command-line options that `fit` and the jobs' commands have in common."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace

from model.document import shaping
from model.document.document import Document
from model.document.numbers import require_number
from model.document.terms import Term, parse_term
from model.refusal import Refusal
from model.table import Column
from model.table.text_rule import BelowLimit


def number(options: Namespace, option: str, text: str, column: Column | None = None) -> float:
    """Parse the `text` given for `option` as a number, or refuse with the option's name."""
    try:
        return require_number(text, options.decimal, options.dates, column)
    except Refusal as refusal:
        raise Refusal(f"{option}: {refusal}") from None


def optional_number(options: Namespace, name: str, default: float | None = None) -> float | None:
    text = getattr(options, name)
    return default if text is None else number(options, "--" + name.replace("_", "-"), text)


def with_columns(document: Document, options: Namespace, xs: Sequence[Term]) -> Document:
    """Apply `--y`, the predictors `xs`, `--level` and `--below-limit` to the document. An axis that
    is still missing, or only guessed, is then proposed."""
    spec = document.spec
    y = None if options.y is None else parse_term(document.table, options.y)
    taken = {key for term in (*xs, y) if term for key in term.columns}
    if y:
        document = document.confirming("y")
    if xs:
        document = document.confirming("x")
    if y is None and spec.y and taken.isdisjoint(spec.y.columns):
        y = spec.y
    xs = xs or [term for term in spec.xs if taken.isdisjoint(term.columns)]
    document = document.with_spec(replace(spec, y=y, xs=tuple(xs)))
    document = document.with_guessed_axes()
    level = optional_number(options, "level")
    document = document if level is None else replace(document, level=level)
    if options.below_limit:
        document = shaping.counting_below_limit(document, BelowLimit(options.below_limit))
    return document
