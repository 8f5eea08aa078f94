"""From options to a document. Whatever they leave unsaid stays as in the file."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace

from model.analysis.analysis import Analysis
from model.analysis.profile import Point
from model.document.document import Document, ModelSpec, Question, RowWeights, ShelfLifeSetup, Split
from model.document.numbers import require_number
from model.document.terms import Term, find_column, parse_term
from model.refusal import Refusal
from model.support.i18n import _
from model.table import Column, Table, name_key


def number(options: Namespace, option: str, text: str, column: Column | None = None) -> float:
    try:
        return require_number(text, options.decimal, options.dates, column)
    except Refusal as refusal:
        raise Refusal(f"{option}: {refusal}") from None


def _optional(options: Namespace, name: str, default: float | None = None) -> float | None:
    text = getattr(options, name)
    return default if text is None else number(options, "--" + name.replace("_", "-"), text)


def _with_columns(
    document: Document, options: Namespace, xs: Sequence[Term], apart: int | None = None
) -> Document:
    """A default x or y avoids the columns that the options have taken."""
    table, spec = document.table, document.spec
    y = None if options.y is None else parse_term(table, options.y)
    taken = {key for term in (*xs, y) if term for key in term.columns} | {apart}
    free = [column for column in table.columns if column.holds_numbers and column.key not in taken]
    if y is None:
        last = next((Term.of(c.key) for c in reversed(free) if c.origin is None), None)
        y = spec.y if spec.y and taken.isdisjoint(spec.y.columns) else last
    taken |= set(y.columns if y else ())
    if not xs:
        first = [Term.of(column.key) for column in free if column.key not in taken][:1]
        xs = [term for term in spec.xs if taken.isdisjoint(term.columns)] or first
    level = _optional(options, "level")
    document = document if level is None else replace(document, level=level)
    return document.with_spec(replace(spec, y=y, xs=tuple(xs)))


def _weights(table: Table, text: str) -> RowWeights:
    functions: dict[str, RowWeights] = {"1/x": "1/x", "1/x^2": "1/x^2", "1/x2": "1/x^2"}
    function = functions.get(name_key(text).replace(" ", ""))
    return function if function and not table.find(text) else find_column(table, text).key


def sample_weight(document: Document, options: Namespace) -> float | None:
    weight = _optional(options, "sample_weight")
    if weight is not None and not (weight > 0 and isinstance(document.spec.weights, int)):
        raise Refusal(_("--sample-weight is a number above 0, and goes with a --weights column."))
    return weight


def fit_document(document: Document, options: Namespace) -> Document:
    table = document.table
    weights = document.spec.weights if options.weights is None else _weights(table, options.weights)
    taken = weights if isinstance(weights, int) and options.weights is not None else None
    document = _with_columns(
        document, options, [parse_term(table, x) for x in options.x or ()], taken
    )
    y, xs, degree = document.spec.y, document.spec.xs, document.spec.degree
    if options.degree is not None:
        numeric = [x for x in xs if not any(table.column(key).is_text for key in x.columns)]
        if (degree := options.degree) > 1 and not (len(numeric) == 1 and numeric[0].simple):
            raise Refusal(_("--degree needs a single x. Name the powers instead: --x a a^2 b"))
    intercept = document.spec.intercept and not options.no_intercept
    document = document.with_spec(ModelSpec(y, xs, degree, intercept, weights))

    if options.inverse:
        weight = sample_weight(document, options)
        if isinstance(weights, int) and weight is None and not options.mean_response:
            raise Refusal(_("The rows have weights, so give the sample’s with --sample-weight."))
        samples = (tuple(number(options, "--inverse", y) for y in ys) for ys in options.inverse)
        questions = tuple(Question(readings, options.mean_response, weight) for readings in samples)
        document = replace(document, questions=questions, samples=())
    if options.test_fraction is not None or options.seed is not None:
        split = document.split or Split()
        fraction = _optional(options, "test_fraction", split.fraction)
        seed = split.seed if options.seed is None else options.seed
        document = document.with_split(Split(fraction, seed) if fraction else None)
    return document


def shelf_life_document(document: Document, options: Namespace) -> Document:
    table = document.table
    batch = (
        document.shelf_life.batch
        if options.batch is None
        else find_column(table, options.batch).key
    )
    time = [] if options.time is None else [Term.of(find_column(table, options.time).key)]
    document = _with_columns(document, options, time, batch)
    limits = document.shelf_life.lower, document.shelf_life.upper
    if options.lower is not None or options.upper is not None:
        limits = _optional(options, "lower"), _optional(options, "upper")
    if limits == (None, None):
        raise Refusal(_("Give a limit with --lower, --upper or both."))
    return replace(document, shelf_life=ShelfLifeSetup(batch, *limits))


def prediction_points(analysis: Analysis, options: Namespace) -> list[Point]:
    columns = [analysis.table.column(key) for key in analysis.document.spec.predictors]

    def value(column: Column, text: str) -> float | str:
        labels = analysis.design.levels.get(column.key)
        if labels is None:
            return number(options, "--predict", text, column)
        for label in text, *labels:
            if label in labels and name_key(label) == name_key(text):
                return label
        message = _("“{name}” is not one of {choices}")
        raise Refusal("--predict: " + message.format(name=text, choices=", ".join(labels)))

    if any(len(texts) != len(columns) for texts in options.predict or ()):
        message = _("--predict takes one value for each of: {names}. Repeat it for more points.")
        raise Refusal(message.format(names=", ".join(column.name for column in columns)))
    return [
        {column.key: value(column, text) for column, text in zip(columns, texts, strict=True)}
        for texts in options.predict or ()
    ]
