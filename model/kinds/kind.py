"""The interface of a kind of model, from which the menu, the options and the commands are built."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from model.document.rows import RowReader
from model.document.spec import ModelSpec, OptionValue
from model.document.terms import Term
from model.kinds.design import rough_width
from model.kinds.fitted import Fitted
from model.kinds.group_outcomes import GroupOutcomes, attempt
from model.kinds.parameters import Parameters
from model.meaning.questions import Answer
from model.refusal import Refusal
from model.stats.families import GAUSSIAN, Family
from model.support.budget import Cost, blocks_window
from model.support.i18n import _
from model.table import Table


def _as_text(value: OptionValue, table: Table) -> str:
    return value if isinstance(value, str) else f"{value:g}"


@dataclass(frozen=True)
class Option:
    """A setting that only some kinds of model have, such as λ or a formula."""

    name: str
    """`--name` on the command line and, with underscores, a keyword of `model.fit`."""
    label: str
    help: str
    """The option's help text. Like `label`, it is translated when shown."""
    metavar: str
    """The sort of value that the option takes.

    The window gives λ a slider, LABEL a list of y's labels, and COLUMN a list of columns.
    """
    parse: Callable[[str, Table], OptionValue]
    """Turns the user's text into the value that the spec holds, or raises a `Refusal`."""
    show: Callable[[OptionValue, Table], str] = _as_text
    """Turns the value that the spec holds back into text for the user."""
    several: bool = False
    """Whether the option takes several words on the command line."""
    excludes: str = ""
    """The name of an option that this one replaces."""
    hint: str = ""
    """The placeholder in the option's empty box, with {x} for the name of x."""
    is_answer: bool = False
    """Whether the option answers an open question, so that its box shows only once it is set."""
    belongs_to_y: bool = False
    """Whether the option is reset when another y is chosen."""


class Kind(ABC):
    """A kind of model, such as a line, a 4PL or a lasso: what it takes, and how it is fitted."""

    name: str
    """The kind's name in `--model` and in project files."""
    title: str
    group: str
    """The heading under which the menu lists the kind."""
    method: str
    """How the model is fitted, for the report.

    Like `title` and `group`, it is translated when shown.
    """
    general_equation: str
    """The model's equation or objective in letters, such as “y = w₀ + w₁·x”."""
    example: str
    """The name of an example data set that suits the kind."""
    family: Family = GAUSSIAN
    """How y scatters about its mean, and so which values it can have."""
    options: tuple[Option, ...] = ()
    takes_terms = True
    """Whether the user chooses several x, a degree and an intercept."""
    takes_x = True
    """Whether the user chooses x at all; a formula names its own."""
    takes_weights = True
    takes_sigma = False
    """Whether the fit can use known errors of y."""
    takes_fixed = False
    """Whether parameters can be fixed or shared."""
    takes_labels = False
    """Whether y may be a column of two labels."""
    suits_log_x = False
    """Whether an x that spans decades is best seen on a logarithmic axis."""

    def reader(self, table: Table, spec: ModelSpec) -> RowReader:
        """The row reader that gives this kind its x, y and weights; refuses unsuitable columns."""
        return RowReader(table, spec)

    def family_for(self, reader: RowReader) -> Family:
        """`family`, or a special case of it that suits these rows."""
        return self.family

    @abstractmethod
    def fit(self, reader: RowReader, earlier: Fitted | None) -> Fitted:
        """Fits the model.

        `earlier` is any previous fit, which may save work but never changes the result.
        """

    def fit_groups(self, readers: Sequence[RowReader], shared: tuple[str, ...]) -> GroupOutcomes:
        """Fits each group's own table. Unless parameters are `shared`, each outcome is what `fit`
        gives for that group alone."""
        if shared:
            message = _("The groups cannot share parameters under the model “{kind}”.")
            raise Refusal(message.format(kind=_(self.title)))
        return GroupOutcomes(tuple(attempt(partial(self.fit, own, None)) for own in readers))

    def parameters(self, reader: RowReader) -> Parameters:
        """The parameters of a kind that `takes_fixed`, known without a fit."""
        return {}

    def is_quick(self, table: Table, spec: ModelSpec, earlier: Fitted | None) -> bool:
        """Whether `fit` needs no worker thread."""
        cells = table.id_count * (1 + rough_width(table, spec))
        return not blocks_window(cells * Cost.ITERATED_CELL)

    def adapt_spec(self, spec: ModelSpec, table: Table) -> ModelSpec:
        """`spec` changed to this kind, without the options, weights and terms that it cannot
        use."""
        own = {option.name for option in self.options}
        options = tuple(item for item in spec.options if item[0] in own)
        weights = spec.weights if self.takes_weights else None
        sigma = spec.sigma if self.takes_sigma else None
        spec = replace(spec, kind=self.name, options=options).weighted(weights, sigma)
        if self.takes_terms:
            return spec
        numeric = [key for key in spec.predictors if not table.column(key).is_text]
        return replace(spec, xs=tuple(map(Term.of, numeric[:1])), degree=1, intercept=True)

    def remedy(self, spec: ModelSpec, table: Table) -> Answer[ModelSpec] | None:
        """A change of model to offer as a button when `spec` gives no valid fit, if one is
        evident."""
        return None

    def titled_equation(self) -> str:
        """`general_equation` with the parameters' usual names, such as EC50, for their letters."""
        return self.general_equation

    def model_title(self, spec: ModelSpec) -> str:
        """The short, translated name of this model, as the Model button shows it."""
        return _(self.title)

    def with_implied_settings(
        self, spec: ModelSpec, table: Table, texts: dict[str, str]
    ) -> ModelSpec:
        """`spec` with the other settings that these newly typed options imply, such as a formula's
        y."""
        return spec

    def evident_y(self, table: Table, spec: ModelSpec, xs: tuple[Term, ...]) -> Term | None:
        """The default y of this kind, among the columns that are not in `xs`."""
        return spec.y

    def checked_readings(self, readings: tuple[float, ...]) -> tuple[float, ...]:
        """The readings of one sample; refuses those for which no x can be sought."""
        return readings

    def check_options(self, spec: ModelSpec, table: Table) -> None:  # noqa: B027
        """Refuses options that this table cannot serve."""

    def with_implied_xs(self, spec: ModelSpec) -> ModelSpec:
        """`spec` with the predictors that its options imply, such as the columns that a formula
        reads."""
        return spec
