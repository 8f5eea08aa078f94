"""Builds a document from a recipe for synthetic data, and redraws it when the recipe changes."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from model.document.document import Document
from model.document.recipe import Recipe
from model.document.source import Source
from model.document.spec import ModelSpec
from model.document.terms import Term
from model.kinds.registry import classifier
from model.support.i18n import N_, _
from model.table import Cells, Column, Table
from model.teaching.nature import Nature, observe_classes


class Preset(NamedTuple):
    title: str
    recipe: Recipe


PRESETS = (
    Preset(N_("A line"), Recipe()),
    Preset(N_("A parabola"), Recipe("(x - 2)^2")),
    Preset(N_("A wave"), Recipe("sin(x)", high=6, noise=0.3)),
    Preset(N_("A decay"), Recipe("10*exp(-0.7*x)", noise=0.5)),
    Preset(N_("No relation"), Recipe("3")),
    Preset(N_("Two classes: blobs"), Recipe(count=100, shape="blobs")),
    Preset(N_("Two classes: a ring"), Recipe(count=100, noise=0.7, shape="ring")),
    Preset(N_("Two classes: a chessboard"), Recipe(count=100, noise=0.7, shape="chessboard")),
)


X, Y = 0, 1
"""The keys of the columns that are drawn from a function."""
COUNTS = (*range(2, 30), *range(30, 100, 5), *range(100, 300, 20), *range(300, 1001, 100))
ENDS = tuple(half / 2 for half in range(-20, 21))
"""The values that the sliders offer: `COUNTS` for the sample size, `ENDS` for the range of x."""


def preset_like(recipe: Recipe) -> Preset | None:
    same_shape = (ready for ready in PRESETS if ready.recipe.shape == recipe.shape)
    alike = (r for r in same_shape if recipe.has_classes or r.recipe.formula == recipe.formula)
    return next(alike, None)


def noise_stops(recipe: Recipe) -> list[float]:
    """The stops of the noise slider: round steps from 0 to about half the function's range."""
    spread = 5.0 if recipe.has_classes else Nature.of(recipe).spread or 5.0
    unit = 10.0 ** math.floor(math.log10(spread / 100))
    step = next(size * unit for size in (1, 2, 5, 10) if 100 * size * unit >= 0.99 * spread)
    return [float(f"{step * place:.3g}") for place in range(51)]


def table_of(names: tuple[str, ...], cells: list[Cells]) -> Table:
    return Table.loaded(list(map(Column.loaded, range(len(cells)), names, cells)))


def _drawn(recipe: Recipe) -> Table:
    seed = recipe.seed, 0
    if recipe.has_classes:
        points, classes = observe_classes(recipe, seed)
        labels = Cells(np.full(recipe.count, np.nan), np.array(["A", "B"], object)[classes])
        return table_of(("x1", "x2", "y"), [*map(Cells, points), labels])
    x, y = Nature.of(recipe).observe(recipe.count, seed)
    return table_of(("x", "y"), [Cells(x[0]), Cells(y)])


def _source(recipe: Recipe) -> Source:
    return Source(_("Made-up data"), summary=_("Synthetic data."), recipe=recipe)


def made(recipe: Recipe) -> Document:
    """A new document of data drawn from the recipe."""
    table = _drawn(recipe)
    *xs, y = (Term.of(column.key) for column in table.columns)
    spec = ModelSpec(y, tuple(xs))
    if recipe.has_classes:
        spec = classifier().adapt_spec(spec, table)
    return Document(spec, source=_source(recipe), table=table)


def _drawn_keys(recipe: Recipe) -> range:
    return range(3 if recipe.has_classes else 2)


def recipe_of(document: Document) -> Recipe | None:
    """The table's recipe. None if it is not synthetic, or has lost a generated column."""
    recipe = document.source.recipe if document.source else None
    if recipe is None or document.table.stacked_from:
        return None
    whole = {c.key for c in document.table.columns if len(c.original.base) == recipe.count}
    return recipe if whole.issuperset(_drawn_keys(recipe)) else None


def _with_edits(fresh: Table, old: Table, old_count: int) -> Table:
    """Copy the user's edits from `old`, whose first `old_count` rows were generated, to `fresh`."""
    kept, added = np.arange(min(old_count, len(fresh))), np.arange(old_count, old.id_count)
    table, new_ids = fresh.insert_rows(len(fresh), len(added)) if len(added) else (fresh, added)
    was, now = np.concatenate((kept, added)), np.concatenate((kept, new_ids))
    columns = []
    for column in old.columns:
        if column.key < len(fresh.columns):
            by_hand = np.isin(was, column.changed_ids()) | (was >= old_count)
            drawn, cells = fresh.column(column.key), column.current.read(was[by_hand])
            drawn = drawn.moved(now[by_hand], cells) if len(cells) else drawn
            columns.append(replace(drawn, name=column.name))
        else:
            own = Column(column.key, column.name)
            columns.append(own.entered(now, column.current.read(was), column.origin))
    table = replace(table, columns=tuple(columns), filters=old.filters, bounds=old.bounds)
    if len(left_out := now[old.left_out.holds(was)]):
        table = table.leave_out(left_out)
    return table.delete_rows(gone) if len(gone := now[old.deleted.holds(was)]) else table


def remade(document: Document, recipe: Recipe) -> Document:
    """Redraw from a new recipe, keeping the model and edits unless other columns are needed."""
    old = recipe_of(document)
    if old is None or old.has_classes != recipe.has_classes:
        return made(recipe)
    if old == recipe:
        return document
    table = _with_edits(_drawn(recipe), document.table, old.count)
    return replace(document, table=table, source=_source(recipe)).with_split(document.split)


def adjusted(document: Document, **changes: Any) -> Document:
    """The document redrawn with these fields of its recipe changed."""
    recipe = recipe_of(document)
    return remade(document, replace(recipe, **changes)) if recipe else document


def with_count(document: Document, count: float) -> Document:
    """The document redrawn with this many points."""
    return adjusted(document, count=round(count))
