"""A study's attributes, such as assay and impurities, and the one that limits the shelf life."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from model.document.document import Document
from model.document.per_response import response_key
from model.document.quantity import shown_label
from model.document.terms import Term
from model.meaning.axes import may_be_result
from model.refusal import Refusal
from model.stability.columns import prepared
from model.stability.conditions import Stability, stability
from model.stability.settings import (
    Limits,
    StabilitySettings,
    attributes_of,
    with_limits,
)
from model.stability.shelf_life import ShelfLife
from model.table import Column


def showing(document: Document, attribute: Term) -> Document:
    """The document with this attribute as y, and added to the study's attributes if it is new."""
    listed = {response_key(y): y for y in (*attributes_of(document), attribute)}
    document = StabilitySettings.update(document, attributes=tuple(listed.values()))
    return prepared(document.with_spec(document.spec.with_y(attribute)).confirming("y"))


def with_attributes(document: Document, attributes: Sequence[tuple[Term, Limits]]) -> Document:
    """The document with just these attributes, and the first as y."""
    for y, limits in attributes:
        document = with_limits(showing(document, y), limits)
    document = showing(document, attributes[0][0])
    return StabilitySettings.update(document, attributes=tuple(y for y, _limits in attributes))


def without_shown_attribute(document: Document) -> Document:
    rest = tuple(y for y in attributes_of(document) if y != document.spec.y)
    document = showing(document, rest[0])
    return StabilitySettings.update(document, attributes=rest if len(rest) > 1 else ())


def possible_attributes(document: Document) -> list[Column]:
    taken = {key for y in attributes_of(document) for key in y.columns}
    return [c for c in document.table.columns if may_be_result(c) and c.key not in taken]


class Attribute(NamedTuple):
    """One tested property, such as assay, and its stability results or the reason for none."""

    document: Document
    """The document with this attribute as y."""
    outcome: Stability | Refusal

    @property
    def name(self) -> str:
        y = self.document.spec.y
        return shown_label(self.document.table, y) if y else ""

    @property
    def long_term(self) -> ShelfLife | None:
        study = self.outcome
        return study.long_term if isinstance(study, Stability) and not study.questions else None

    def answered(self) -> Stability:
        """The attribute's results. Raises the refusal or open question that stands in their way."""
        study = self.outcome
        if isinstance(study, Refusal):
            raise study
        if study.questions:
            raise study.questions[0]
        if not study.results:
            raise Refusal(" ".join(study.refusals))
        return study


@dataclass(frozen=True, eq=False)
class Attributes:
    each: tuple[Attribute, ...]

    @property
    def limiting(self) -> Attribute:
        """The attribute that limits the shelf life.

        An attribute with no shelf life comes first, and then the one with the shortest. A tie at
        the limit on extrapolation goes to the attribute whose confidence bound meets its limit
        first.
        """

        def claim(attribute: Attribute) -> tuple[float, float]:
            result = attribute.long_term
            return (result.support.time, result.limiting.shelf_life) if result else (-1, 0)

        return min(self.each, key=claim)


def each_attribute(document: Document) -> list[Document]:
    """A document for each attribute, with that attribute as y."""
    listed = attributes_of(document)
    return [showing(document, y) for y in listed] if len(listed) > 1 else [document]


def evaluated(document: Document) -> Attributes:
    """The stability results of each of the document's attributes."""

    def evaluate(own: Document) -> Attribute:
        try:
            return Attribute(own, stability(own))
        except Refusal as refusal:
            return Attribute(own, refusal)

    return Attributes(tuple(map(evaluate, each_attribute(document))))
