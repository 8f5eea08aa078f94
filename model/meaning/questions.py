"""Open questions: what Slopewise asks the user when a file or a table can mean several things."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from model.refusal import Refusal

Subject = TypeVar("Subject")
"""What an answer changes, such as a document or the options for reading a file."""


class Setting(NamedTuple):
    """An answer as data, such as `decimal` with `,`. The command line maps it to an option."""

    name: str
    values: tuple[str, ...] = ()


@dataclass(frozen=True)
class Answer(Generic[Subject]):
    label: str
    """The text on the answer's button."""
    apply: Callable[[Subject], Subject] = field(compare=False)
    """Returns what the question is about, such as the document, changed as this answer says."""
    setting: Setting | None = None
    """The answer as a command-line setting; None if only the window can give it."""


@dataclass(frozen=True)
class OpenQuestion(Generic[Subject]):
    message: str
    answers: Sequence[Answer[Subject]]
    columns: frozenset[int] | None = None
    """The keys of the columns whose values depend on the answer; None for the whole table."""
    cell: tuple[int, int] | None = None
    """The row id and column key of a cell that the user may correct instead of answering."""

    def bears_on(self, keys: Collection[int]) -> bool:
        return self.columns is None or not self.columns.isdisjoint(keys)


class Unsettled(Refusal, Generic[Subject]):
    """The refusal to give a result until the user has answered an open question."""

    def __init__(self, question: OpenQuestion[Subject]) -> None:
        super().__init__(question.message)
        self.question = question
