"""Nonlinear least squares: named curves and typed formulas, with or without starting values.

A *form* is a curve's function as the solver sees it, and *theta* is the solver's vector of
unknowns, from which the form computes the parameters that users see. `form.py` has the details.
"""
