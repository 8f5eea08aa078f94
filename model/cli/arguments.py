"""The commands and their options. The calibration and shelf-life jobs add further options."""

import argparse
from pathlib import Path
from typing import Any

from model import __version__
from model.cli import report
from model.cli.mark import add_mark_options
from model.cli.parser import Parser
from model.files.reports import FIT
from model.jobs import fit_options, job_commands
from model.kinds.registry import KINDS, OPTIONS
from model.support.i18n import LANGUAGES, _
from model.table.text_rule import BelowLimit


def _add_fit_options(fit: argparse.ArgumentParser) -> None:
    add = fit.add_argument
    add(
        "--x",
        nargs="+",
        action="extend",
        metavar="TERM",
        help=_("default: the first numeric column"),
    )
    add("--all-x", action="store_true", help=_("use every other column as an x"))
    add(
        "--against",
        nargs="+",
        action="extend",
        metavar="TERM",
        help=_("test against the smaller model with these terms"),
    )
    add(
        "--model",
        choices=list(KINDS),
        metavar="NAME",
        help=_("one of {names}; default: linear").format(names=", ".join(KINDS)),
    )
    for option in OPTIONS.values():
        words = "+" if option.several else 1
        add(
            f"--{option.name}",
            nargs=words,
            dest=option.name,
            metavar=option.metavar,
            help=_(option.help),
        )
    add(
        "--fix",
        nargs="+",
        action="extend",
        metavar="NAME=VALUE",
        help=_("give a parameter its value, instead of estimating it"),
    )
    add("--by", metavar="COLUMN", help=_("a fit for each group of this column"))
    add(
        "--share",
        nargs="+",
        action="extend",
        metavar="NAME",
        help=_("the parameters that those groups have in common"),
    )
    add(
        "--derive",
        action="append",
        metavar="NAME=FORMULA",
        help=_("a function of the parameters, with its interval; repeatable"),
    )
    add("--degree", type=int, metavar="N", help=_("a polynomial in a single x"))
    add("--no-intercept", action="store_true", help=_("fit through the origin"))
    add("--weights", metavar="W", help=_("a column, or a formula such as 1/y^2"))
    add("--sigma", metavar="COLUMN", help=_("the known standard deviations of y"))
    add(
        "--inverse",
        nargs="+",
        action="append",
        metavar="Y",
        help=_("find x; several values are repeat readings; repeat the option for more samples"),
    )
    add("--mean-response", action="store_true", help=_("Y is a true mean, not a new reading"))
    add("--sample-weight", metavar="W", help=_("the sample’s weight, where --weights is a column"))
    add("--sample-sigma", metavar="S", help=_("the sample’s standard deviation, with --sigma"))
    add(
        "--predict",
        nargs="+",
        action="append",
        metavar="X",
        help=_("find y; one value for each predictor column; repeatable"),
    )
    add("--threshold", metavar="0.5", help=_("the probability from which a row counts as 1"))
    add("--test-fraction", metavar="F", help=_("hold out this share of the rows for testing"))
    add("--seed", type=int, metavar="N", help=_("which rows are held out; default: 0"))
    add(
        "--diagnostics",
        action="store_true",
        help=_("add leave-one-out error, lack of fit and advice"),
    )
    for job_options in fit_options().values():
        job_options.add_options(fit)
    add(
        "--report-kind",
        choices=[FIT, *fit_options()],
        help=_("which report; default: as the other options and the project suggest"),
    )
    add("--predict-file", type=Path, metavar="FILE", help=_("find y for each row of this table"))


def _add_shaping_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    columns: dict[str, Any] = {"nargs": "+", "action": "extend", "metavar": "COLUMN"}
    add(
        "--where",
        action="append",
        metavar="COLUMN=VALUE",
        help=_("use only these rows; <, <=, > and >= work too; repeatable"),
    )
    add("--stack", **columns, help=_("put these columns under one another, as series and value"))
    add(
        "--groups",
        action="append",
        metavar="COLUMN[=REFERENCE]",
        help=_("treat this column’s cells as labels, even if they are numbers; repeatable"),
    )
    add(
        "--role",
        action="append",
        metavar="COLUMN=ROLE",
        help=_("set a column’s role, such as identifier, error or none; repeatable"),
    )
    add(
        "--sample-type",
        action="append",
        metavar="LABEL=KIND",
        help=_("what a sample type stands for: standard, qc, blank or unknown; repeatable"),
    )
    add("--ignore", **columns, help=_("columns whose values make no difference"))
    add("--fill-down", **columns, help=_("give blank cells the value above them"))
    add(
        "--leave-out",
        nargs="+",
        action="append",
        type=int,
        metavar="ROW",
        help=_("rows not to use, counting from 1"),
    )
    add(
        "--reason",
        action="append",
        default=[],
        metavar="TEXT",
        help=_("why, for the report: once, or once for each --leave-out"),
    )
    add(
        "--below-limit",
        choices=[treatment.value for treatment in BelowLimit],
        help=_("what <0.05 counts as; default: omit"),
    )


def _add_shared_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("--data", type=Path, metavar="FILE", help=_("use the project’s set-up on this table"))
    add("--plate-map", type=Path, metavar="FILE", help=_("add this file’s plate grids as columns"))
    add(
        "--match",
        action="append",
        metavar="OLD=NEW",
        help=_("the new file’s column for one that it lacks; repeatable"),
    )
    add(
        "--stack-new",
        choices=["yes", "no"],
        help=_("whether the new file’s further replicates or time points are stacked too"),
    )
    add("--level", metavar="0.95", help=_("the confidence level"))
    add("--json", action="store_true", help=_("print JSON at full precision"))
    add("--report", type=Path, metavar="OUT", help=_("write a report, as .html or .pdf"))
    add("--save", type=Path, metavar="OUT", help=_("also save the set-up as a .slopewise project"))
    add("--language", choices=list(LANGUAGES), help=_("default: the system’s"))
    add("--sheet", metavar="NAME", help=_("the sheet of a workbook"))
    add(
        "--variables-in",
        choices=["columns", "rows"],
        help=_("rows: the table is typed across, so read each row as a column"),
    )
    add("--separator", metavar="CHAR", help=_("what separates the cells of a line"))
    add("--decimal", choices=[".", ","], metavar=".|,", help=_("the decimal mark"))
    add("--dates", choices=["dmy", "mdy"], help=_("whether the day or the month comes first"))
    add(
        "--brackets",
        choices=["negative", "plain"],
        help=_("whether (0.03) is a negative number or a plain one"),
    )
    add(
        "--align",
        choices=["first", "last"],
        help=_("which columns a header of another length names"),
    )
    add(
        "--mixed-units",
        choices=["commonest", "text"],
        help=_("what to do with units that cannot be converted"),
    )
    add(
        "--blocks",
        choices=["all", "batches", "first"],
        metavar="all|first",
        help=_("which blocks of rows to use, where the header or x starts again"),
    )
    add(
        "--trailing-minus",
        choices=["negative", "plain"],
        help=_("whether 20- is a negative number or a plain one"),
    )
    add(
        "--totals",
        choices=["keep", "leave-out"],
        help=_("what to do with a last row that is labelled as a total but does not add up"),
    )
    columns: dict[str, Any] = {"action": "append", "default": [], "metavar": "COLUMN"}
    add("--convert", **columns, help=_("convert what only looks like a unit or a missing value"))
    add("--keep-written", **columns, help=_("leave this column’s cells as written; repeatable"))
    add(
        "--as-written",
        action="store_true",
        help=_("merge no labels, convert no values and leave out no rows"),
    )
    add("--encoding", metavar="NAME", help=_("the encoding of a text file"))
    add("--header-row", type=int, metavar="N", help=_("the line with the column names; 0 for none"))


def build_parser() -> argparse.ArgumentParser:
    description = _("Regression. With no command, opens the window on FILE or an example.")
    parser = Parser(
        prog="slopewise",
        usage="slopewise [FILE]\n       slopewise {fit,shelf-life} FILE …\n"
        "       slopewise mark FILE FOLDER …",
        description=description,
    )
    parser.add_argument(
        "--version",
        action="version",
        version=f"Slopewise {__version__}",
        help=_("print the version"),
    )
    commands = parser.add_subparsers(dest="command", required=True, prog="slopewise")
    for name, summary, add_own_options in (
        ("fit", _("fit a model and answer questions"), _add_fit_options),
        *((own.NAME, _(own.SUMMARY), own.add_options) for own in job_commands().values()),
    ):
        command = commands.add_parser(name, help=summary, description=summary)
        command.add_argument(
            "file", type=Path, metavar="FILE", help=_("a table or a saved project")
        )
        command.add_argument("--y", metavar="TERM", help=_("default: the last numeric column"))
        add_own_options(command)
        _add_shaping_options(command)
        _add_shared_options(command)
        report.add_options(command)
    summary = _("mark a folder of homework")
    add_mark_options(commands.add_parser("mark", help=summary, description=summary))
    return parser
