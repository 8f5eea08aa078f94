"""Where a table came from, and what the file reader did to it."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace

from model.document.recipe import Recipe
from model.meaning.read_options import Pairs, ReadingQuestion
from model.meaning.steps import Step


@dataclass(frozen=True)
class PlateMap:
    """The origin of a plate map, with the keys of the `columns` that it added to the table."""

    name: str
    sha256: str = ""
    columns: tuple[int, ...] = ()
    notes: tuple[str, ...] = ()
    """Messages on what was changed in reading the map, and on its wells that the table lacks."""


@dataclass(frozen=True)
class Source:
    name: str
    sha256: str = ""
    summary: str = ""
    """How the file was read, or where an example comes from."""
    decimal: str | None = None
    dates: str | None = None
    """The file's date order. Like its `decimal` mark, it also applies to what is typed later."""
    reading: Pairs = ()
    """The `ReadOptions` that the file was read with, kept for the next file of its kind."""
    recipe: Recipe | None = None
    """The recipe of data that were made up."""
    steps: tuple[Step, ...] = ()
    questions: tuple[ReadingQuestion, ...] = ()
    """The open questions that the file reader raised."""
    titles: tuple[str, ...] = ()
    """The lines above the header."""
    maps: tuple[PlateMap, ...] = ()

    def with_keys(self, keys: Mapping[int, int]) -> "Source":
        """This source, for a table in which some columns have these new keys."""
        steps = tuple(step.with_keys(keys) for step in self.steps)
        questions = tuple(question.with_keys(keys) for question in self.questions)
        maps = (replace(m, columns=tuple(keys.get(k, k) for k in m.columns)) for m in self.maps)
        return replace(self, steps=steps, questions=questions, maps=tuple(maps))

    def without_columns(self, keys: Set[int]) -> "Source":
        steps = tuple(step for step in self.steps if step.column not in keys)
        questions = tuple(q for q in self.questions if not (q.columns and q.columns <= keys))
        left = (replace(m, columns=tuple(k for k in m.columns if k not in keys)) for m in self.maps)
        maps = tuple(each for each in left if each.columns)
        return replace(self, steps=steps, questions=questions, maps=maps)

    def stacked(self, count: int, stacks: Mapping[int, Sequence[int]]) -> "Source":
        """This source, for a table whose `count` rows are repeated once for each stacked column.

        `stacks` maps the key of each new column to the keys of the columns stacked into it.
        """
        starts = range(0, count * max(map(len, stacks.values())), count)
        own: dict[int | None, Sequence[int]] = {
            key: [start]
            for keys in stacks.values()
            for key, start in zip(keys, starts, strict=False)
        }
        steps = (step.repeated(own.get(step.column, starts)) for step in self.steps)
        new_keys = {key: new for new, keys in stacks.items() for key in keys}
        return replace(self, steps=tuple(steps)).with_keys(new_keys)
