"""Draws a report's plots, and writes the report as PDF or HTML."""

import sys
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QEvent, QSize
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from gui.support import theme
from gui.views.pages.calibration.plate_chart import PlateChart
from gui.views.pages.calibration.read_back_chart import ReadBackChart
from gui.views.pages.diagnostics import draw_scatter
from gui.views.pages.stability.charts import draw_arrhenius, draw_residuals, draw_shelf_life
from gui.views.plot.agreement_marks import draw_agreement
from gui.views.plot.chart import Chart
from gui.views.plot.pictures import (
    PRINT_TYPE,
    captured,
    main_chart,
    offscreen_chart,
    png,
    shown_offscreen,
)
from gui.views.plot.roc_chart import draw_roc
from gui.views.report.pdf import pdf
from model.calibration.plate import Plate
from model.calibration.read_back_points import ReadBackPicture
from model.presentation.plotting.roc import RocPicture
from model.report import Report
from model.report.parts import MainFit, Plot
from model.stability.arrhenius import Arrhenius
from model.stability.points import study_cloud
from model.stability.report import StudyResiduals
from model.stability.shelf_life import ShelfLife
from model.stats.agreement import Agreement
from model.stats.checks.base import Scatter
from model.support.atomic import write_bytes

Picture = tuple[Plot, QImage]


def chart_of(plot: Plot) -> Chart:
    subject, size = plot.subject, QSize(*plot.size)
    if isinstance(subject, MainFit):
        return main_chart(subject.analysis, subject.points, size)
    if isinstance(subject, ReadBackPicture):
        shown_offscreen(
            errors := ReadBackChart(theme.LIGHT, PRINT_TYPE / theme.current().scale), size
        )
        errors.display(subject)
        return errors
    if isinstance(subject, Plate):
        shown_offscreen(wells := PlateChart(theme.LIGHT, PRINT_TYPE / theme.current().scale), size)
        wells.display(subject)
        return wells
    chart = offscreen_chart(size)
    match subject:
        case ShelfLife():
            draw_shelf_life(chart, subject, study_cloud(subject))
        case StudyResiduals(result):
            draw_residuals(chart, result)
        case Arrhenius():
            draw_arrhenius(chart, subject)
        case Agreement():
            draw_agreement(chart, subject)
        case RocPicture():
            draw_roc(chart, subject)
        case Scatter():
            draw_scatter(chart, subject)
        case _:
            raise TypeError(subject)
    return chart


def report_pictures(report: Report) -> Iterator[Picture]:
    """Draw the report's plots one at a time, so that the window can respond in between."""
    return ((plot, captured(chart_of(plot))) for plot in report.plots)


def write_report(path: Path, report: Report, pictures: list[Picture]) -> None:
    """Write the report's file. It uses no widget, so it may run on a worker thread."""
    pngs = {plot: png(image) for plot, image in pictures}
    is_pdf = path.suffix.lower() == ".pdf"
    write_bytes(path, pdf(report, pngs) if is_pdf else report.html(pngs).encode(errors="replace"))


def write_report_offscreen(path: Path, report: Report) -> None:
    """Draw and write a report for the command line.

    Only Linux may lack a display; other systems need their real platform for its fonts.
    """
    platform = ["-platform", "offscreen"] if sys.platform == "linux" else []
    application = QApplication.instance() or QApplication(["slopewise", *platform])
    write_report(path, report, list(report_pictures(report)))
    application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
