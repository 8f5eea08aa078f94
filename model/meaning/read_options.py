"""The options that decide how a file is read, and the open questions whose answers set them."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any

from model.meaning.questions import Answer, OpenQuestion, Setting

Pairs = tuple[tuple[str, str | int], ...]
"""`ReadOptions` as saved: (field name, value) pairs, with a pair for each item of a tuple."""
LAYOUT_OPTIONS = "sheet", "header_row", "variables_in", "separator", "encoding"
"""The `ReadOptions` that locate the cells in one file, as opposed to saying what they mean."""


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. The file reader detects, or asks about, any option that is None."""

    sheet: str | None = None
    header_row: int | None = None
    """The header's line in the file, counted from 1; 0 means that there is no header."""
    variables_in: str | None = None
    """Either "columns" or, for a table that is typed across, "rows". Each row is then read as a
    column, starting with the row at `header_row`."""
    separator: str | None = None
    """One character. A space stands for any run of spaces and tabs."""
    decimal: str | None = None
    """Either "." or ","."""
    dates: str | None = None
    """Either "dmy" or "mdy"."""
    encoding: str | None = None
    brackets: str | None = None
    """Whether (0.03) is "negative" or "plain"."""
    trailing_minus: str | None = None
    """Whether 20- is "negative" or "plain"."""
    align: str | None = None
    """Whether a header that is shorter or longer than the rows lines up at "first" or "last"."""
    mixed_units: str | None = None
    """For a column of incompatible units: read the "commonest", or keep all cells as "text"."""
    blocks: str | None = None
    """Whether "all" blocks of rows are used, or only the "first". "batches" is "all", with the
    column that tells the blocks apart named Batch."""
    totals: str | None = None
    """Whether to "keep" or "leave-out" last rows that are labelled as totals but do not add up."""
    convert: tuple[str, ...] = ()
    """The names of columns whose doubtful conversions are made too: -999 to missing, 10A to 10."""
    keep_written: tuple[str, ...] = ()
    """The names of columns whose cells stay as written."""
    as_written: bool = False
    """Merge no labels, convert no values and leave out no rows."""

    def pairs(self) -> Pairs:
        given = ((k, v) for k, v in asdict(self).items() if v is not None and v is not False)
        return tuple(
            (name, int(one) if one is True else one)
            for name, value in given
            for one in (value if isinstance(value, tuple) else (value,))
        )

    def with_pairs(self, pairs: Iterable[tuple[str, str | int]]) -> "ReadOptions":
        """These options with the (name, value) pairs applied. Unknown names are ignored."""
        values: dict[str, Any] = asdict(self)
        for name, value in (pair for pair in pairs if pair[0] in values):
            if isinstance(values[name], tuple):
                values[name] = tuple(dict.fromkeys((*values[name], value)))
            else:
                values[name] = bool(value) if name == "as_written" else value
        return replace(self, **values)


@dataclass(frozen=True, kw_only=True)
class ReadingAnswer(Answer[ReadOptions]):
    """An answer that sets one option. Being plain data, it can be saved in a project."""

    option: str
    """The name of a field of `ReadOptions`."""
    value: str | int
    apply: Any = field(default=None, compare=False, metadata={"saved": False})
    setting: Any = field(default=None, compare=False, metadata={"saved": False})

    def __post_init__(self) -> None:
        setting = Setting(self.option.replace("_", "-"), (str(self.value),))
        object.__setattr__(self, "setting", setting)
        object.__setattr__(self, "apply", partial(ReadOptions.with_pairs, pairs=[self.pair]))

    @property
    def pair(self) -> tuple[str, str | int]:
        return self.option, self.value


Way = tuple[str, str, str | int]
"""An answer's label, with the name and the value of the option that it sets."""


@dataclass(frozen=True)
class ReadingQuestion(OpenQuestion[ReadOptions]):
    """An open question on how to read a file."""

    answers: tuple[ReadingAnswer, ...]
    """The file is read according to the first answer until the user has chosen."""

    @classmethod
    def of(cls, message: str, ways: Iterable[Way], key: int | None = None) -> "ReadingQuestion":
        """An open question about the column `key`, or about the whole table if that is None."""
        answers = (ReadingAnswer(label=label, option=name, value=v) for label, name, v in ways)
        return cls(message, tuple(answers), None if key is None else frozenset({key}))

    def with_keys(self, keys: Mapping[int, int]) -> "ReadingQuestion":
        """This question, for a table in which some columns have these new keys."""
        columns = self.columns and frozenset(keys.get(key, key) for key in self.columns)
        return replace(self, columns=columns)
