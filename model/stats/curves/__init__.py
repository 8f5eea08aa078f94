"""Nonlinear least squares: named curves and typed formulas, with or without starting values."""
