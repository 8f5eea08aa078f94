"""The type and the role of a column, as its header shows them."""

from enum import StrEnum


class ColumnType(StrEnum):
    NUMBER = "number"
    GROUPS = "groups"
    """Each cell is a label, even if it is a number."""
    DATE = "date"
    DURATION = "duration"
    """Elapsed time, in which Initial, 3M and 1Y count as numbers."""


class Role(StrEnum):
    """What a column is for, apart from being x or y, which the model's terms say.

    The values are saved in projects, and are the names that `--role` takes.
    """

    NONE = "none"
    IDENTIFIER = "identifier"
    """Names or numbers the rows, and measures nothing."""
    ERROR = "error"
    """The uncertainty of y, such as a standard deviation."""
    MEAN = "mean"
    """The mean of the replicate columns beside it."""
    SERIES = "series"
    """Divides the rows into separate series: analytes, tests, products or packs."""
    NOTE = "note"
    """Bookkeeping, such as a replicate's number, an analyst or a remark."""

    SAMPLE_TYPE = "sample-type"
    SAMPLE_NAME = "sample-name"
    DILUTION = "dilution"
    LEVEL = "level"
    """Names the calibration level that a row belongs to."""
    USE = "use"
    """A flag column in which yes means that the row is used."""
    EXCLUDE = "exclude"
    """A flag column in which yes means that the row is left out."""

    TIME = "time"
    BATCH = "batch"
    CONDITION = "condition"
    """The storage condition in a stability study."""
    LIMIT = "limit"
    """A specification limit of the results."""
