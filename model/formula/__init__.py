"""The language of typed formulas, for terms, y and curves. It is never evaluated as Python."""

from model.formula.evaluation import Evaluator
from model.formula.expression import Expression
from model.formula.parser import FormulaError, from_stored, parse
from model.formula.tree import Node, Symbol

__all__ = ["Evaluator", "Expression", "FormulaError", "Node", "Symbol", "from_stored", "parse"]
