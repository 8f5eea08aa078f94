"""Calibration: fit a curve to standards, judge the run, and compute the unknown samples' x.

A standard has a known (nominal) x, and a level is the standards at one nominal x. A QC is a
quality-control sample: its x is known, but it is not fitted. To "read back" a row is to
back-calculate its x from its y through the curve; recovery is that x over the nominal x.
"""
