"""Parses the text of a formula into a tree, by precedence climbing."""

import math
import re
import unicodedata
from collections.abc import Collection, Mapping

from model.formula.expression import Expression
from model.formula.names import SUPERSCRIPTS, ColumnNames, Mention, is_word_character, word_end
from model.formula.tree import (
    COMPARISONS,
    FUNCTIONS,
    FUNCTIONS_OF_TWO,
    Node,
    Symbol,
    apply,
    fold,
    number,
    symbol,
)
from model.formula.writing import COMPARISON, POWER, PRECEDENCE, SIGNED
from model.refusal import Refusal
from model.support.i18n import _
from model.support.lazy import lazy_pattern

MOST_CHARACTERS = 1_000
MOST_PARTS = 300
"""The most numbers, names and operations in one formula."""
MOST_DEPTH = 50
MOST_PARAMETERS = 24
_MOST_STORED = MOST_CHARACTERS + 25 * MOST_PARTS
"""The longest stored formula, which spells out numbers, spaces and products."""

_LISTED = (*FUNCTIONS, *FUNCTIONS_OF_TWO)
_FUNCTIONS = {name: name for name in _LISTED} | {"ln": "log", "arctan": "atan"}
_ALSO_PARAMETERS = ("min", "max", "tanh", "erf")
"""Names that are functions only before a bracket, unlike in min + (max - min)/(1 + x/c)."""
_SIGNS = str.maketrans("−–×·⋅∙÷[]", "--****/()")
_SPACE = lazy_pattern(r"\s*")
_OPERATOR = lazy_pattern(r"\*\*|[<>]=?|[-+*/^≤≥]")
OPERATOR_SPELLINGS = {"**": "^", "≤": "<=", "≥": ">="}
_NUMBER = lazy_pattern(r"([0-9]+(,[0-9]+|\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
_POINT_NUMBER = lazy_pattern(r"([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
_THOUSANDS = lazy_pattern(r"[1-9][0-9]{0,2},[0-9]{3}")
_RAISED = lazy_pattern(f"⁻?[{SUPERSCRIPTS}]+")
_LETTER = lazy_pattern(r"\w[\d₀-₉]*")
_CONSTANT = lazy_pattern(r"[Kk][^xtT]|[A-JL-Z][a-wyz]|[dpΔ][A-Z]|mu|sd")
"""The usual ways to name a constant in two letters, such as Ki, kd, Tm and dH."""
_WHOLE_POWER = lazy_pattern(rf"\s*((\^|\*\*)\s*\d|[{SUPERSCRIPTS}])")
_LEFT_SIDE = lazy_pattern(r"(\w+|\w\*?\([\w, ]*\))\s*=")
_STORED_COLUMN = lazy_pattern(r"\$([0-9]{1,9})")


class FormulaError(Refusal):
    """An error that quotes the formula with a mark at `position`, an index into its text."""

    def __init__(self, problem: str, text: str, position: int) -> None:
        before, after = text[:position], text[position:]
        before = before if len(before) <= 30 else "…" + before[-30:]
        after = after if len(after) <= 30 else after[:30] + "…"
        place = _("See the mark in “{formula}”.").format(formula=f"{before}▸{after}")
        super().__init__(f"{problem} {place}" if text.strip() else problem)
        self.position = position


def _too_large() -> Refusal:
    message = _(
        "A formula has at most {characters:,} characters, {parts} parts, {depth} levels and "
        "{parameters} parameters. Write a simpler one."
    )
    return Refusal(
        message.format(
            characters=MOST_CHARACTERS,
            parts=MOST_PARTS,
            depth=MOST_DEPTH,
            parameters=MOST_PARAMETERS,
        )
    )


def _combined(operation: str, left: Node, right: Node) -> Node:
    """Applies an operator. The name e is Euler's number only where it is raised to a power."""
    if operation == "^" and left.symbol == "e":
        return apply("exp", right)
    return apply(operation, left, right)


class _Parser:
    def __init__(
        self, text: str, columns: Mapping[str, int], parameters: bool, spared: Collection[str] = ()
    ) -> None:
        """`spared` are names to read as parameters, though they look like columns."""
        self._text, self._signs = text, text.translate(_SIGNS)
        self._columns, self._names = columns, ColumnNames(columns)
        self._parameters, self._spared = parameters, spared
        self._at = self._depth = self._operands = 0
        self._word_end: int | None = None
        self._number = _NUMBER
        self.places: dict[str, int] = {}
        """Where each parameter is first named."""
        self.mentions: dict[str, Mention] = {}
        self.left_side: Mention | None = None

    def read(self) -> Expression:
        self._skip_left_side()
        root = self._expression(COMPARISON)
        if self._parameters and self._next() == "=":
            raise self._error(_("Type only the right side here, and choose the left side as y."))
        if self._next():
            raise self._unexpected()
        expression = Expression(root)
        parts: int = fold(root, lambda _node, counts: 1 + sum(counts))
        depth: int = fold(root, lambda _node, depths: 1 + max(depths, default=0))
        if parts > MOST_PARTS or depth > MOST_DEPTH or len(expression.parameters) > MOST_PARAMETERS:
            raise _too_large()
        return expression

    def _next(self) -> str:
        """The next character that is no space; "" at the end."""
        self._take(_SPACE)
        return self._signs[self._at : self._at + 1]

    def _take(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self._signs, self._at)
        self._at = match.end() if match else self._at
        return match[0] if match else ""

    def _follows(self, end: int, *signs: str) -> bool:
        return self._signs[end:].lstrip().startswith(signs)

    def _error(self, problem: str, position: int | None = None) -> FormulaError:
        return FormulaError(problem, self._text, self._at if position is None else position)

    def _unexpected(self) -> FormulaError:
        return self._error(_("“{sign}” is out of place.").format(sign=self._text[self._at]))

    def _ambiguous(self) -> FormulaError:
        """The error for an implied product whose precedence is unclear, as in 1/2x and e^2x."""
        return self._error(_("This can be read in two ways. Add brackets or *."))

    def _skip_left_side(self) -> None:
        self._next()
        mention = self._names.at(self._text, self._at)
        if mention and self._follows(mention.end, "="):
            self._at, self.left_side = self._text.index("=", mention.end) + 1, mention
        elif not (mention and "=" in self._text[: mention.end]):
            self._take(_LEFT_SIDE)

    def _expression(self, least: int) -> Node:
        """Parses an expression whose operators have a precedence of at least `least`."""
        self._depth += 1
        if self._depth > 2 * MOST_DEPTH:
            raise _too_large()
        left, last = self._operand(is_exponent=least == POWER), ""
        while following := self._next():
            start = self._at
            if raised := self._take(_RAISED):
                exponent = unicodedata.normalize("NFKC", raised).translate(_SIGNS)
                left = _combined("^", left, self._finite(exponent, start))
                continue
            written = self._take(_OPERATOR)
            if not (written or following in "(√" or following.isalpha()):
                break
            operation = OPERATOR_SPELLINGS.get(written, written) or "*"
            if PRECEDENCE[operation] < least:
                self._at = start
                break
            if operation in COMPARISONS and last in COMPARISONS:
                raise self._error(_("Write a range as a product, such as (x > 1)*(x < 5)."), start)
            if not written and last == "/":
                raise self._ambiguous()
            if not written and self._word_end == len(self._text[:start].rstrip()):
                raise self._error(_("Check the name before the mark, or put * after it."))
            tighter = PRECEDENCE[operation] + 1
            right = self._exponent() if operation == "^" else self._expression(tighter)
            left, last = _combined(operation, left, right), operation
        self._depth -= 1
        return left

    def _exponent(self) -> Node:
        exponent = self._expression(POWER)
        if (
            is_word_character(self._text[self._at - 1])
            and self._text[self._at : self._at + 1].isalpha()
        ):
            raise self._ambiguous()
        return exponent

    def _operand(self, is_exponent: bool = False) -> Node:
        self._operands += 1
        if self._operands > 2 * MOST_PARTS:
            raise _too_large()
        first, start = self._next(), self._at
        if column := self._column(is_exponent):
            return column
        if first in ("+", "-"):
            self._at += 1
            operand = self._expression(POWER if is_exponent else SIGNED)
            return apply("neg", operand) if first == "-" else operand
        if first == "√":
            self._at += 1
            return apply("sqrt", self._expression(POWER))
        if first == "(":
            return self._bracketed()
        if digits := self._take(self._number):
            if _THOUSANDS.fullmatch(digits):
                problem = _("Write “{number}” with a decimal point, or without the comma.")
                raise self._error(problem.format(number=digits), start)
            return self._finite(digits.replace(",", "."), start)
        if first.isalpha() or first == "_":
            return self._named()
        if first and first not in "*/^)":
            raise self._unexpected()
        raise self._error(_("A number or a name is missing."))

    def _finite(self, digits: str, start: int) -> Node:
        if not math.isfinite(float(digits)):
            raise self._error(_("This number is too large."), start)
        return number(float(digits))

    def _bracketed(self) -> Node:
        start = self._at
        self._at += 1
        inside = self._expression(COMPARISON)
        if not self._next():
            raise self._error(_("This bracket is never closed."), start)
        if self._next() != ")":
            raise self._unexpected()
        self._at += 1
        return inside

    def _pair(self, name: str) -> tuple[Node, Node]:
        """A function's two arguments, separated by a semicolon if the formula has one, else a
        comma."""
        separator, outer = ";" if ";" in self._text else ",", self._number
        self._number = _NUMBER if separator == ";" else _POINT_NUMBER
        arguments = []
        for closing in separator, ")":
            self._at += 1
            arguments.append(self._expression(COMPARISON))
            if self._next() != closing:
                problem = _("{name} takes two values, as in {name}(x, 0.5).")
                raise self._error(problem.format(name=name))
        self._at, self._number = self._at + 1, outer
        return arguments[0], arguments[1]

    def _column(self, is_exponent: bool) -> Node | None:
        mention = self._names.at(self._text, self._at)
        if mention is None:
            return None
        written = self._text[self._at : mention.end]
        is_call = written.lower() in _FUNCTIONS and self._follows(mention.end, "(")
        # Columns called 1 and 2, as on a plate, leave 1/x and x^2 their meaning.
        is_reciprocal = written == "1" and self._follows(mention.end, "/")
        is_number = is_reciprocal or (is_exponent and written.isdecimal())
        if is_call or is_number or written in self._spared:
            return None
        self._at, self.mentions[written] = mention.end, mention
        return self._symbol(mention.key, written)

    def _symbol(self, name: Symbol, written: str) -> Node:
        """A name's node.

        Only a single letter multiplies implicitly: “Area (IS)” is likelier a mistyped name.
        """
        if not _LETTER.fullmatch(written):
            self._word_end = self._at
        return symbol(name)

    def _named(self) -> Node:
        start, self._at = self._at, word_end(self._text, self._at)
        name = unicodedata.normalize("NFKC", self._text[start : self._at])
        function = _FUNCTIONS.get(name.lower())
        if function and (function not in _ALSO_PARAMETERS or self._follows(self._at, "(")):
            if self._next() != "(":
                raise self._error(_("Write {name}(…), with brackets.").format(name=name))
            if function in FUNCTIONS_OF_TWO:
                return apply(function, *self._pair(function))
            return apply(function, self._bracketed())
        if name in ("pi", "PI", "π"):
            return Node("pi")
        if name == "e" and self._follows(self._at, "^", "**", "⁻", *SUPERSCRIPTS):
            return symbol(name)
        if self._text.startswith("(", self._at) and not _LETTER.fullmatch(name):
            problem = _("There is no function “{name}”. The functions are {names}.")
            raise self._error(problem.format(name=name, names=", ".join(_LISTED)), start)
        if not self._parameters:
            raise self._error(no_such_column(name, self._columns), start)
        if not (name.isidentifier() and all(map(is_word_character, name))):
            self._at = start
            raise self._unexpected()
        self.places.setdefault(name, start)
        return self._symbol(name, name)


def no_such_column(name: str, names: Collection[str]) -> str:
    listed = ", ".join(f"“{each}”" for each in list(names)[:20])
    more = ", …" if len(names) > 20 else ""
    message = _("There is no column “{name}”. The columns are {names}.")
    return message.format(name=name.strip(), names=listed + more)


def _lookalikes(mentions: Mapping[str, Mention]) -> set[str]:
    """Single letters that are parameters, though a column has that letter in the other case.

    In a·exp(−k·t), a and k are not absorbance A and potassium K. Such a letter means the column
    only if it is x or t, or if the formula has no other column. It never does if the formula also
    spells that column exactly.
    """
    letters = {text for text, mention in mentions.items() if len(text) == 1 and not mention.exact}
    sure = {mention.key for text, mention in mentions.items() if text not in letters}
    variables = {text for text in letters if text in "xXtT" and mentions[text].key not in sure}
    return letters - variables if sure or variables else set()


def parse(text: str, columns: Mapping[str, int], parameters: bool = False) -> Expression:
    """Parses a formula. `columns` gives each column name's key. Any other name is a parameter if
    `parameters` is set, and otherwise a `FormulaError`."""
    if len(text) > MOST_CHARACTERS:
        raise _too_large()
    parser = _Parser(text, columns, parameters)
    expression = parser.read()
    if parameters and (spared := _lookalikes(parser.mentions)):
        return _Parser(text, columns, parameters, spared).read()
    return expression


def _as_product(name: str, factors: Collection[str]) -> tuple[str, str] | None:
    """The two parts of a name such as bx: a letter or a factor, and then a factor."""
    for cut in range(1, len(name)):
        first, second = name[:cut], name[cut:]
        is_factor = first in factors or first == "pi" or _LETTER.fullmatch(first)
        if is_factor and second in factors and second[0].isalpha():
            return first, second
    return None


def _added_names(node: Node) -> set[Symbol | None]:
    """The names that are whole terms of the outermost sum."""
    if node.operation in ("+", "-", "neg"):
        return {name for operand in node.operands for name in _added_names(operand)}
    return {node.symbol}


def parse_curve(text: str, columns: Mapping[str, int]) -> Expression:
    """Parses a typed curve, and refuses a parameter that was likely meant as something else."""
    expression, parser = parse(text, columns, parameters=True), _Parser(text, columns, True)
    parser.read()
    variables = {*columns, *parser.mentions, *(() if expression.columns else "xt")}
    has_variable = bool(expression.columns) or "x" in expression.parameters
    added = _added_names(expression.root)
    for name, place in parser.places.items():
        after = text[word_end(text, place) :]
        factors = variables
        if has_variable and _CONSTANT.fullmatch(name):
            # Ks + s is a constant and a column, but A*t^2 + Bt is a polynomial.
            is_term = name in added or _WHOLE_POWER.match(after)
            factors = set(parser.mentions) if is_term and name[0] not in "Kk" else set()
        is_raised = after.lstrip().startswith(("^", "**"))
        if parts := _as_product(name, factors | {"e"} if is_raised else factors):
            problem = _(
                "“{name}” would be one parameter. For a product, write {product}; for a "
                "parameter, choose another name, such as {other}."
            ).format(name=name, product="*".join(parts), other="_".join(parts))
            raise FormulaError(problem, text, place + len(parts[0]))
        # After a, b, c and d, the letter e is just the next parameter.
        if name == "e" and "d" not in expression.parameters:
            problem = _(
                "“e” would be a parameter. For Euler’s number, write exp(1); for a parameter, "
                "choose another name."
            )
            raise FormulaError(problem, text, place)
    return expression


def left_column(text: str, columns: Mapping[str, int]) -> int | None:
    """The key of the column that a curve's formula names before “=”, or None.

    In “y = a·Y” there is none: Y is used on the right, so y is not taken for it.
    """
    parser = _Parser(text, columns, parameters=True)
    right, left = parser.read(), parser.left_side
    return left.key if left and (left.exact or left.key not in right.columns) else None


def from_stored(text: str) -> Expression:
    """Reads what `Expression.stored` wrote."""
    if len(text) > _MOST_STORED:
        raise _too_large()
    columns = {match[0]: int(match[1]) for match in _STORED_COLUMN.finditer(text)}
    return _Parser(text, columns, parameters=True).read()
