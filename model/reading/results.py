"""The result of reading a file: the table, with a record of how it was read."""

from collections.abc import Sequence
from dataclasses import dataclass

from model.meaning.read_options import ReadingQuestion, ReadOptions
from model.meaning.steps import Step, listed_steps
from model.table import Table

MOST_LISTED = 8


@dataclass(frozen=True)
class Imported:
    table: Table
    options: ReadOptions
    """The options as detected: reading the file again with them gives the same table."""
    summary: str
    remarks: tuple[str, ...]
    """Messages on what changed no value and left out no row, such as a skipped comment."""
    steps: tuple[Step, ...]
    questions: tuple[ReadingQuestion, ...]
    titles: tuple[str, ...]
    """The lines above the header."""
    sheets: tuple[str, ...]
    sha256: str

    @property
    def notes(self) -> tuple[str, ...]:
        """The remarks, and the messages of the steps that changed a value or left out a row."""
        return (*self.remarks, *(step.message for step in listed_steps(self.steps)))

    @property
    def needs_preview(self) -> bool:
        """Whether an open question could change what the numbers or the columns are."""
        first_answers = (question.answers[0].option for question in self.questions)
        return not {"keep_written", "totals", "blocks"}.issuperset(first_answers)

    @property
    def description(self) -> str:
        return " · ".join((self.summary, *self.notes))


def listed(items: Sequence[object]) -> str:
    """The first few items, separated by commas."""
    return ", ".join(map(str, items[:MOST_LISTED])) + (", …" if len(items) > MOST_LISTED else "")
