"""The examples, which are TOML files under resources/examples."""

import functools
from dataclasses import replace
from pathlib import Path

import msgspec

import resources
from model.calibration.settings import with_samples
from model.document.document import Document, Split
from model.document.questions import Question
from model.document.source import Source
from model.document.spec import ModelSpec
from model.document.terms import find_column, parse_term
from model.jobs import with_job_of_page
from model.kinds.kind import Kind
from model.kinds.registry import with_model
from model.meaning.proposal import with_proposed_roles
from model.stability.columns import with_batch
from model.stability.settings import Limits, with_limits
from model.support.i18n import language
from model.table import Column, Table
from model.table.column import cells_of
from model.table.roles import Role

Text = str | dict[str, str]
"""One text for every language, or one for each language code."""


def localised(text: Text, code: str | None = None) -> str:
    """The text in the language `code`, by default the current one; failing that, in English."""
    if isinstance(text, str):
        return text
    return text.get(code or language()) or text.get("en") or next(iter(text.values()), "")


class ExampleColumn(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: Text
    values: list[float | Text]
    role: Role | None = None
    """Roles are proposed, as for any table, unless every column states its own."""

    def loaded(self, key: int, code: str | None) -> Column:
        cells = [localised(cell, code) if isinstance(cell, dict) else cell for cell in self.values]
        column = Column.loaded(key, localised(self.name, code), *cells_of(cells))
        return replace(column, role=self.role) if self.role else column


class Example(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An example's TOML file. Its model refers to columns by their English names."""

    title: Text
    credit: Text
    columns: list[ExampleColumn]
    y: str
    x: list[str]
    degree: int = 1
    model: str = "linear"
    options: dict[str, float | str] = {}
    """The options of the kind of model, named as on the command line."""
    limits: list[float] = []
    """Values of y for inverse questions (x from y), each taken as a true mean."""
    samples: list[list[float]] = []
    """The readings of each unknown sample of a calibration."""
    test_fraction: float | None = None
    batch: str | None = None
    """The batch column of a stability study, whose specification is `lower` and `upper`."""
    lower: float | None = None
    upper: float | None = None
    tab: str = "fit"
    """The name of the page to open on."""

    def document(self) -> Document:
        def table_in(code: str | None) -> Table:
            return Table.loaded(
                [column.loaded(key, code) for key, column in enumerate(self.columns)]
            )

        english, table = table_in("en"), table_in(None)
        states_roles = all(column.role for column in self.columns)
        xs = tuple(parse_term(english, term) for term in self.x)
        y = parse_term(english, self.y)
        texts = {name: str(value) for name, value in self.options.items()}
        document = Document(
            with_model(ModelSpec(y, xs, degree=self.degree), english, self.model, texts),
            questions=tuple(Question((limit,), mean_response=True) for limit in self.limits),
            source=Source(localised(self.title), summary=localised(self.credit)),
            table=table if states_roles else with_proposed_roles(table),
        )
        if self.samples:
            numbered = enumerate(self.samples, 1)
            samples = (Question(tuple(readings), name=f"S{n}") for n, readings in numbered)
            document = with_samples(document, samples)
        if self.batch is not None:
            document = with_batch(document, find_column(english, self.batch).key)
        if limits := Limits(self.lower, self.upper):
            document = with_limits(document, limits)
        document = with_job_of_page(document, self.tab)
        return document.with_split(Split(self.test_fraction) if self.test_fraction else None)


@functools.cache
def example_files() -> dict[str, Path]:
    """The examples' paths by name, in menu order. A file is called NUMBER-NAME.toml."""
    paths = sorted((resources.ROOT / "examples").glob("*.toml"))
    return {path.stem.partition("-")[2]: path for path in paths}


def example(name: str) -> Example:
    return msgspec.toml.decode(example_files()[name].read_bytes(), type=Example)


def example_of(kind: Kind) -> Example:
    """The example that illustrates a kind of model, set to fit that kind."""
    shared, own = example(kind.example), {option.name for option in kind.options}
    options = {name: value for name, value in shared.options.items() if name in own}
    return msgspec.structs.replace(shared, model=kind.name, options=options, tab="fit")
