"""Everything that undo covers: the table, the model to fit, and the settings of the results."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from model.document.figure import FigureSetup
from model.document.job_settings import JobSettings
from model.document.per_response import PerResponse
from model.document.pin import Pin
from model.document.questions import Question
from model.document.report_setup import ReportSetup
from model.document.source import Source
from model.document.spec import DOSES, ModelSpec
from model.document.terms import Term
from model.meaning.axes import propose_axes
from model.meaning.proposal import proposed
from model.refusal import Refusal
from model.stats.classification import USUAL_THRESHOLD
from model.support.arrays import Ints
from model.support.i18n import _
from model.support.lazy import lazy
from model.table import RowSet, Table
from model.table.reasons import Reason, with_reason

AxisName = Literal["y", "x"]


@dataclass(frozen=True)
class Split:
    """A train/test split: the fraction of rows held out, and the seed that draws them."""

    fraction: float = 0.2
    seed: int = 0

    def __post_init__(self) -> None:
        if not (0 < self.fraction < 1 and self.seed >= 0):
            raise Refusal(_("The test fraction lies between 0 and 1, and the seed is 0 or more."))


@dataclass(frozen=True)
class Settings:
    """The document without its table."""

    spec: ModelSpec = field(default_factory=ModelSpec)
    level: float = 0.95
    """The confidence level."""
    questions: tuple[Question, ...] = ()
    """The inverse questions: the values of y for which x is wanted. They are drawn on the plot."""
    questions_of_other_ys: PerResponse[tuple[Question, ...]] = field(default_factory=PerResponse)
    """The inverse questions of earlier ys, which return when their column is y again."""
    guessed: tuple[AxisName, ...] = ()
    """The axes that Slopewise proposed, and that the user has neither changed nor confirmed."""
    toss_up: bool = False
    """Whether other columns would have served as well as the guessed ones."""
    predict_at: float | None = None
    """The x at which the user asks for a prediction of y."""
    shown: int | None = None
    """The key of the predictor on the plot's x axis; None for the first numeric one."""
    held: tuple[tuple[int, float | str], ...] = ()
    """The values at which other predictors are held, by key. The rest are held at their means."""
    split: Split | None = None
    """The train/test split that drew the test rows, `table.held_out`."""
    jobs: tuple[JobSettings, ...] = ()
    """The settings of each job that is started, in the order of the jobs' names."""
    pin: Pin | None = None
    source: Source | None = None
    figure: FigureSetup = field(default_factory=FigureSetup)
    report: ReportSetup = field(default_factory=ReportSetup)
    reasons: tuple[Reason, ...] = ()
    """Why the user left rows out or changed them."""
    threshold: float = USUAL_THRESHOLD
    """The probability at or above which a classifier predicts the positive class."""

    def __post_init__(self) -> None:
        if not 0 < self.level < 1:
            raise Refusal(_("The confidence level lies between 0 and 1, such as 0.95."))
        if not 0 < self.threshold < 1:
            raise Refusal(_("The threshold is a probability between 0 and 1, such as 0.5."))


@dataclass(frozen=True)
class Document(Settings):
    table: Table = field(default_factory=Table)

    @classmethod
    def of(cls, table: Table, source: Source | None = None) -> Document:
        """The document for a newly opened table, with its types, roles and axes proposed."""
        return cls(source=source, table=proposed(table)).with_guessed_axes()

    @classmethod
    def blank(cls) -> Document:
        table = Table().insert_column(0, "x").insert_column(1, "y")
        return cls(ModelSpec(Term.of(1), (Term.of(0),)), table=table)

    def with_table(self, table: Table) -> Document:
        return replace(self, table=table)

    def with_reason(self, ids: Ints, text: str) -> Document:
        """Record the user's reason for leaving out or changing the rows `ids`."""
        return replace(self, reasons=with_reason(self.reasons, ids, text))

    def with_spec(self, spec: ModelSpec) -> Document:
        """Change the model, and reset the settings that belonged to a y or x that it replaces."""
        measured = [set(y.columns) if y else None for y in (self.spec.y, spec.y)]
        if spec.sigma == self.spec.sigma and measured[0] != measured[1]:
            spec = replace(spec, sigma=None)  # They were the errors of another y.
        is_another_x = self.spec.xs and spec.predictors[:1] != self.spec.predictors[:1]
        if is_another_x and spec.option(DOSES, "") == self.spec.option(DOSES, ""):
            spec = spec.with_option(DOSES, None)
        document = replace(self, spec=spec.without_clashing_groups())
        if spec.y != self.spec.y:
            document = document._following_y(self.spec.y).confirming("y")
        if spec.predictors != self.spec.predictors:
            document = document.confirming("x")
        if spec.predictors[:1] != self.spec.predictors[:1]:
            document = replace(document, predict_at=None)
        return document

    def confirming(self, *axes: AxisName) -> Document:
        """The document with these axes no longer counting as guessed."""
        guessed = tuple(axis for axis in self.guessed if axis not in axes)
        return replace(self, guessed=guessed, toss_up=self.toss_up and bool(guessed))

    def with_guessed_axes(self) -> Document:
        """Propose whichever of y and x is missing, or is only an earlier guess."""
        table, spec = self.table, self.spec
        y = None if "y" in self.guessed else spec.y
        xs = () if "x" in self.guessed else spec.xs
        if y and xs:
            return self
        taken = {*replace(spec, y=y, xs=xs).columns, *(wanted.key for wanted in table.filters)}
        axes = propose_axes(table, table.column(y.columns[0]) if y else None, taken)
        found = replace(
            spec,
            y=y or (Term.of(axes.y.key) if axes.y else None),
            xs=xs or ((Term.of(axes.x.key),) if axes.x else ()),
        )
        guessed: tuple[AxisName, ...] = ("x",) if y else ("y",) if xs else ("y", "x")
        return replace(self.with_spec(found), guessed=guessed, toss_up=axes.is_toss_up)

    @lazy
    def plotted(self) -> int | None:
        """The key of the predictor on the plot's x axis; None if no predictor is numeric."""
        numeric = [key for key in self.spec.predictors if not self.table.column(key).is_text]
        return self.shown if self.shown in numeric else next(iter(numeric), None)

    def remodelled(self, spec: ModelSpec) -> Document:
        """Like `with_spec`, but the plot's x axis keeps its column if the new model uses it."""
        document = replace(self.with_spec(spec), shown=None)
        if self.plotted not in spec.predictors:
            return replace(document, predict_at=None)
        shown = None if document.plotted == self.plotted else self.plotted
        return replace(document, shown=shown, predict_at=self.predict_at)

    def _following_y(self, earlier: Term | None) -> Document:
        y = self.spec.y
        asked = self.questions_of_other_ys.with_value(earlier, self.questions)
        asked = asked.following_y(earlier, y)
        return replace(
            self,
            questions=asked.get(y, ()),
            questions_of_other_ys=asked.with_value(y, None),
            jobs=tuple(job.following_y(earlier, y) for job in self.jobs),
        )

    def with_job(self, settings: JobSettings) -> Document:
        """Start a job with these settings, or change its settings if it is started."""
        jobs = (*self.without_job(settings.name).jobs, settings)
        return replace(self, jobs=tuple(sorted(jobs, key=lambda job: job.name)))

    def without_job(self, name: str) -> Document:
        return replace(self, jobs=tuple(job for job in self.jobs if job.name != name))

    def with_question(self, index: int, question: Question) -> Document:
        questions = *self.questions[:index], question, *self.questions[index + 1 :]
        return replace(self, questions=questions)

    def holding(self, key: int, value: float | str | None) -> Document:
        """The document with a predictor held at this value, or at its mean if the value is None."""
        others = tuple(item for item in self.held if item[0] != key)
        return replace(self, held=others if value is None else (*others, (key, value)))

    def with_split(self, split: Split | None) -> Document:
        """Draw the test rows. Later edits never move a row between the training and test sets."""
        held_out = RowSet()
        if split is not None:
            ids = np.sort(self.table.order.ids)
            ids = ids[~(self.table.left_out.holds(ids) | self.table.filtered_out(ids))]
            count = min(max(round(split.fraction * len(ids)), 1), len(ids))
            chosen = np.random.default_rng(split.seed).permutation(len(ids))[:count]
            held_out = held_out.changed(ids[np.sort(chosen)], True)
        return replace(self, split=split, table=replace(self.table, held_out=held_out))

    def without_columns(self, keys: set[int]) -> Document:
        spec, table = self.spec, self.table
        remaining = {column.key for column in table.columns} - keys
        document = replace(
            self,
            table=replace(
                table,
                columns=tuple(column for column in table.columns if column.key not in keys),
                filters=tuple(wanted for wanted in table.filters if wanted.key not in keys),
                bounds=tuple(bound for bound in table.bounds if bound.key not in keys),
            ),
            source=self.source and self.source.without_columns(keys),
            shown=None if self.shown in keys else self.shown,
            pin=None if self.pin and keys.intersection(self.pin.axes or ()) else self.pin,
            held=tuple(item for item in self.held if item[0] not in keys),
        ).with_spec(spec.without(keys))
        return replace(
            document,
            questions_of_other_ys=document.questions_of_other_ys.keeping_columns(remaining),
            jobs=tuple(job.keeping_columns(remaining) for job in document.jobs),
        )
