"""Reports to sign: one for a fit, one for a calibration and one for a stability study."""

from model.files.report.jobs import TITLES, obstacle, usual_job
from model.files.report.report import SUFFIXES, Report

__all__ = ["SUFFIXES", "TITLES", "Report", "obstacle", "usual_job"]
