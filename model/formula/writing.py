"""A formula as text: to type, to show, to store, or as numpy code."""

import re
from collections.abc import Callable
from typing import NamedTuple

from model.formula.tree import COMPARISONS, FUNCTIONS, Node, Symbol, apply, fold, rebuilt
from model.support.decimal_mark import with_mark
from model.support.formatting import format_exact, superscript

COMPARISON, SUM, PRODUCT, SIGNED, POWER, ATOM = range(6)
PRECEDENCE = {"+": SUM, "-": SUM, "*": PRODUCT, "chain": PRODUCT, "/": PRODUCT, "^": POWER}
PRECEDENCE |= dict.fromkeys(COMPARISONS, COMPARISON)
TYPESET_COMPARISONS = {"<=": "≤", ">=": "≥"}


class Style(NamedTuple):
    spellings: dict[str, str]
    """How operations are written, where that differs from their names."""
    typeset: bool = False
    """Whether the formula is for display, with superscripts and the user's decimal mark."""


PLAIN = Style({"+": " + ", "-": " - ", "neg": "-", "chain": "*"})
TYPESET = Style(
    {"+": " + ", "-": " − ", "neg": "−", "*": "·", "chain": "·", "pi": "π"} | TYPESET_COMPARISONS,
    True,
)
PYTHON = Style(
    PLAIN.spellings
    | {"*": " * ", "chain": " * ", "/": " / ", "^": "**", "pi": "np.pi"}
    | {name: f"np.{name}" for name in (*FUNCTIONS, "sign")}
    | {"atan": "np.arctan", "min": "np.minimum", "max": "np.maximum", "erf": "scipy.special.erf"}
)


class _Piece(NamedTuple):
    text: str
    precedence: int
    signed: bool = False
    """Whether the text starts with a minus sign."""

    def within(self, precedence: int, follows: bool = False) -> "_Piece":
        if self.precedence < precedence or (follows and self.signed):
            return _Piece(f"({self.text})", ATOM)
        return self


def write(root: Node, name_of: Callable[[Symbol], str], style: Style) -> str:
    """The tree as text, with only the brackets that are needed to read it back."""

    def piece(node: Node, operands: list[_Piece]) -> _Piece:
        spelling = style.spellings.get(node.operation, node.operation)
        if node.symbol is not None:
            return _Piece(name_of(node.symbol), ATOM)
        if node.number is not None:
            text = re.sub(r"e\+?(-?)0*", r"e\1", format_exact(node.number))
            text = text.replace("-", style.spellings["neg"])
            text = with_mark(text) if style.typeset else text
            return _Piece(text, SIGNED, True) if node.number < 0 else _Piece(text, ATOM)
        if not operands:
            return _Piece(spelling, ATOM)
        if node.operation == "neg":
            return _Piece(spelling + operands[0].within(POWER).text, SIGNED, True)
        if node.operation not in PRECEDENCE:
            separator = "; " if style.typeset and "," in with_mark("0.5") else ", "
            return _Piece(f"{spelling}({separator.join(each.text for each in operands)})", ATOM)
        precedence = PRECEDENCE[node.operation]
        if precedence == COMPARISON:
            text = f" {spelling} ".join(each.within(SUM).text for each in operands)
            # numpy adds truth values as "or", and cannot subtract them.
            return (
                _Piece(f"1.0 * ({text})", PRODUCT) if style is PYTHON else _Piece(text, precedence)
            )
        if precedence == POWER:
            base, exponent = operands[0].within(ATOM).text, node.operands[1].number
            if style.typeset and exponent is not None and exponent in range(-99, 100):
                return _Piece(base + superscript(int(exponent)), POWER)
            return _Piece(base + spelling + operands[1].within(ATOM).text, POWER)
        left, right = (
            operands[0].within(precedence),
            operands[1].within(precedence + 1, follows=True),
        )
        return _Piece(left.text + spelling + right.text, precedence, left.signed)

    return fold(root, piece).text


def _without_sign(node: Node) -> Node | None:
    """The negative of `node`, if it starts with a minus sign that covers it all."""
    if node.number is not None and node.number < 0:
        return apply("neg", node)
    if node.operation == "neg":
        return node.operands[0]
    if PRECEDENCE.get(node.operation) == PRODUCT and (first := _without_sign(node.operands[0])):
        return apply(node.operation, first, node.operands[1])
    return None


def with_tidy_signs(root: Node) -> Node:
    """The tree without double signs: a + −2·x becomes a − 2·x, and a − −2 becomes a + 2."""

    def tidy(node: Node, operands: list[Node]) -> Node:
        if node.operation in ("+", "-", "neg") and (positive := _without_sign(operands[-1])):
            if node.operation == "neg":
                return positive
            return apply("-" if node.operation == "+" else "+", operands[0], positive)
        return rebuilt(node, operands)

    return fold(root, tidy)
