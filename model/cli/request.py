"""Applies the `fit` command's options to a document. What no option sets stays as in the file."""

from argparse import Namespace
from dataclasses import replace

from model.analysis.analysis import Analysis
from model.analysis.classification import with_threshold
from model.analysis.diagnostics import Diagnostics
from model.analysis.nested import on_the_same_rows
from model.analysis.profile import Point
from model.document import columns, edits
from model.document.document import Document, Split
from model.document.doses import with_doses
from model.document.options import number, optional_number, with_columns
from model.document.questions import Question
from model.document.rows import cannot_group_by
from model.document.spec import DOSES, ModelSpec
from model.document.terms import find_column, parse_predictor, parse_term
from model.document.weights import parse_weights, weight_of_error
from model.kinds.parameter_edits import (
    parameters_of,
    with_derived,
    with_fixed,
    with_known_parameters,
)
from model.kinds.parameters import parameter_called
from model.kinds.registry import OPTIONS, kind_called, with_model
from model.presentation.comparison import pin, pinned_test
from model.refusal import Refusal
from model.support.i18n import _
from model.table import Column, name_key
from model.table.roles import Role


def with_conventions(options: Namespace, document: Document) -> Namespace:
    """The options, with `--decimal` and `--dates` defaulting to the conventions of the file."""
    decimal, dates = edits.conventions(document)
    settled = {"decimal": options.decimal or decimal, "dates": options.dates or dates}
    return Namespace(**vars(options) | settled)


def _weighted(document: Document, options: Namespace) -> ModelSpec:
    """The spec with the weights or known errors of the options, once y and the kind are settled."""
    spec, table = document.spec, document.table
    if options.sigma is not None:
        if options.weights is not None:
            raise Refusal(_("--sigma sets the weights itself. Leave out --weights."))
        return spec.weighted(None, find_column(table, options.sigma).key)
    if options.weights is not None:
        return spec.weighted(parse_weights(table, options.weights))
    names_errors = any(text.strip().casefold().endswith("error") for text in options.role or ())
    if names_errors and kind_called(spec.kind).takes_sigma:
        chosen = (c for c in table.columns if c.role is Role.ERROR and c.role_is_chosen)
        if column := next((c for c in chosen if columns.may_be_sigma(document, c)), None):
            return spec.weighted(None, column.key)
    return spec


def sample_weight(document: Document, options: Namespace) -> float | None:
    """The weight of a new reading, from `--sample-weight` or `--sample-sigma`; else None."""
    spec, weight = document.spec, optional_number(options, "sample_weight")
    if (sigma := optional_number(options, "sample_sigma")) is not None:
        if spec.sigma is None or weight is not None:
            raise Refusal(_("--sample-sigma goes with --sigma, in place of --sample-weight."))
        return weight_of_error(sigma)
    if weight is not None and not (weight > 0 and spec.needs_sample_weight):
        raise Refusal(_("--sample-weight is a number above 0, and goes with a --weights column."))
    return weight


def _with_kind(document: Document, options: Namespace) -> Document:
    """The document with the options' model, y and x. Settings from the file that the model cannot
    use are dropped; those from options never are."""
    table, spec = document.table, document.spec
    y = None if options.y is None else parse_term(table, options.y)
    given = tuple(parse_predictor(table, x) for x in options.x or ())
    texts = {name: " ".join(words) for name in OPTIONS if (words := getattr(options, name))}
    spec = with_model(replace(spec, y=y or spec.y), table, options.model, texts)
    if y and spec.y != y:
        raise Refusal(_("The formula and --y name different responses. Leave out one of them."))
    kind = kind_called(spec.kind)
    xs = kind.with_implied_xs(replace(spec, xs=given)).xs
    spec = replace(spec, y=y or kind.evident_y(table, spec, xs))
    document = with_columns(document.with_spec(spec), options, xs)
    if DOSES in texts:  # It is meant for the x that has only now been settled.
        document = with_doses(document, texts[DOSES])
    spec, suited = document.spec, kind.adapt_spec(document.spec, table)
    if kind.takes_terms or (given and kind.takes_x):
        suited = replace(suited, xs=spec.xs)
    elif given and (set(xs) != set(given) or set(suited.predictors) != set(spec.predictors)):
        raise Refusal(_("The formula names its own x. To use another column, change it there."))
    suited = replace(suited, y=spec.y)
    return document.with_spec(with_known_parameters(suited, table) if options.model else suited)


def _with_parameters(document: Document, options: Namespace) -> Document:
    spec, table = document.spec, document.table
    for text in options.fix or ():
        name, _sign, value = map(str.strip, text.rpartition("="))
        if not (name and value):
            raise Refusal(_("--fix takes a name and a number, as in Bottom=0."))
        spec = with_fixed(spec, table, name, number(options, "--fix", value))
    if options.derive:
        known = parameters_of(spec, table) or Analysis(document).fit.aliases()
        for text in options.derive:
            spec = with_derived(spec, known, text)
    return document.with_spec(spec)


def _with_shared(document: Document, names: list[str]) -> Document:
    if document.spec.by is None:
        raise Refusal(_("--share goes with --by."))
    # A kind that has no parameters to share says so when it is fitted.
    if parameters := parameters_of(document.spec, document.table):
        names = [parameter_called(name, parameters) for name in names]
    return document.with_spec(replace(document.spec, shared=tuple(dict.fromkeys(names))))


def with_fit_options(document: Document, options: Namespace) -> Document:
    table = document.table
    if options.by is not None:
        document = columns.with_fit_for_each(document, find_column(table, options.by).key)
    # Done first as well, so that neither column is guessed to be x or y.
    if options.sigma is not None:
        document = columns.with_role(document, find_column(table, options.sigma).key, Role.ERROR)
    elif options.weights is not None:
        document = document.with_spec(_weighted(document, options))
    document = _with_kind(document, options)
    document = document.with_spec(_weighted(document, options))
    if options.all_x:
        if not kind_called(document.spec.kind).takes_terms:
            raise Refusal(_("--all-x needs a model that takes several x, such as linear."))
        document = columns.with_all_xs(document)
    xs, degree = document.spec.xs, document.spec.degree
    if options.degree is not None:
        numeric = [x for x in xs if not any(table.column(key).is_text for key in x.columns)]
        if (degree := options.degree) > 1 and not (len(numeric) == 1 and numeric[0].simple):
            raise Refusal(_("--degree needs a single x. Name the powers instead: --x a a^2 b"))
    intercept = document.spec.intercept and not options.no_intercept
    document = document.with_spec(replace(document.spec, degree=degree, intercept=intercept))
    document = _with_parameters(document, options)
    if options.by is not None and document.spec.by is None:
        raise cannot_group_by(find_column(table, options.by))
    if options.share:
        document = _with_shared(document, options.share)

    document = with_threshold(document, optional_number(options, "threshold"))
    if options.inverse:
        weight = sample_weight(document, options)
        if document.spec.needs_sample_weight and weight is None and not options.mean_response:
            if document.spec.sigma is not None:
                raise Refusal(_("The rows have errors, so give the sample’s with --sample-sigma."))
            raise Refusal(_("The rows have weights, so give the sample’s with --sample-weight."))
        samples = (tuple(number(options, "--inverse", y) for y in ys) for ys in options.inverse)
        asked = map(kind_called(document.spec.kind).checked_readings, samples)
        questions = tuple(Question(readings, options.mean_response, weight) for readings in asked)
        document = replace(document, questions=questions)
    if options.test_fraction is not None or options.seed is not None:
        split = document.split or Split()
        fraction = optional_number(options, "test_fraction", split.fraction)
        seed = split.seed if options.seed is None else options.seed
        document = document.with_split(Split(fraction, seed) if fraction else None)
    return document


def with_smaller_model(analysis: Analysis, texts: list[str]) -> Analysis:
    """The analysis with the `--against` model, fitted to the same rows, pinned for comparison."""
    spec = analysis.document.spec
    if analysis.is_grouped:
        raise Refusal(_("--against tests one fit. To compare groups, use --share."))
    if not analysis.kind.takes_terms or analysis.fit.deviance is None or spec.fixed:
        message = _(
            "--against needs a model of terms, fitted by least squares or maximum likelihood, "
            "with no penalty and nothing fixed."
        )
        raise Refusal(message)
    xs = tuple(parse_predictor(analysis.table, text) for text in texts)
    smaller = replace(spec, xs=xs, degree=1, derived=())
    pinned = pin(on_the_same_rows(Diagnostics(analysis), smaller))
    analysis = analysis.following(replace(analysis.document, pin=pinned))
    test = pinned_test(Diagnostics(analysis))
    if not (test and test.pinned_is_smaller):
        message = _(
            "--against needs a smaller model that is a special case of this one, and some scatter "
            "about it. Give it only some of the terms."
        )
        raise Refusal(message)
    return analysis


def prediction_points(analysis: Analysis, options: Namespace) -> list[Point]:
    used = [analysis.table.column(key) for key in analysis.document.spec.predictors]

    def value(column: Column, text: str) -> float | str:
        labels = analysis.fit.levels.get(column.key)
        if labels is None:
            return number(options, "--predict", text, column)
        for label in text, *labels:
            if label in labels and name_key(label) == name_key(text):
                return label
        message = _("“{name}” is not one of {choices}")
        raise Refusal("--predict: " + message.format(name=text, choices=", ".join(labels)))

    if any(len(texts) != len(used) for texts in options.predict or ()):
        message = _("--predict takes one value for each of: {names}. Repeat it for more points.")
        raise Refusal(message.format(names=", ".join(column.name for column in used)))
    return [
        {column.key: value(column, text) for column, text in zip(used, texts, strict=True)}
        for texts in options.predict or ()
    ]
