"""Converts the cells that only their column explains, such as 96 mg, 0:10:00, (0.03) or -999.

A conversion that the file proves is made, and recorded as an undoable `Step`. A conversion that is
only plausible raises an open question, and meanwhile the cells stay as written.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from model.meaning.read_options import ReadingQuestion, ReadOptions, Way
from model.meaning.steps import Step, StepKind
from model.meaning.times import names_time
from model.parsing.cell import CellKind
from model.parsing.numbers import has_currency, in_brackets
from model.parsing.placeholders import count_names, is_placeholder
from model.parsing.times import is_start, read_time
from model.reading.cells import clock, lookalikes, words
from model.reading.cells.labels import spelling_variants
from model.reading.cells.scan import Scan
from model.reading.cells.units import size_of, unit_of_name
from model.reading.results import listed
from model.reading.structure.layout import Layout
from model.support.arrays import Ints, Mask
from model.support.formatting import format_exact
from model.support.i18n import _, ngettext
from model.table import name_key
from model.table.cells import union

_GLANCE = 200
"""How many of a column's first texts are examined to tell what it holds."""
_CODE = re.compile(r"\d+[A-Za-z]")
_LIKE_A_LABEL = re.compile(r"\d+A|(?:1[89]|20)\d0s")


@dataclass
class ColumnConverter:
    """Converts one column. Call `run` once, then read `scan`, `unit`, `steps` and `questions`."""

    key: int
    name: str
    scan: Scan
    options: ReadOptions
    layout: Layout
    unit: str = ""
    """The column's unit: at first from the row of units, and after `run` that of the numbers."""
    is_duration: bool = False
    steps: list[Step] = field(default_factory=list)
    questions: list[ReadingQuestion] = field(default_factory=list)

    def run(self) -> None:
        quoted = self.scan.parsed.matching(words.QUOTED_NA.__eq__) & self.layout.quotes_text
        quoted_rows = self.scan.parsed.rows[quoted]
        self.scan = self.scan.with_texts(quoted_rows, ["NA"] * len(quoted_rows))
        self.scan = self._written = lookalikes.with_lookalikes_as_text(self.scan)
        if self.options.as_written or self._is_among(self.options.keep_written):
            self.scan = self.scan.as_text(lookalikes.footnoted(self.scan) | self._trailing_minus())
        else:
            self._convert(quoted_rows)
        notation = lookalikes.in_own_notation(self.scan)
        if self.scan.is_text:
            self.scan = self.scan.as_text(notation | (self.scan.parsed.kinds >= CellKind.DATE))
        else:
            recorded = union(*(step.ids() for step in self.steps))
            rows = self.scan.parsed.rows[notation]
            self._record(StepKind.NOTATION, rows[~np.isin(rows, recorded)], "")

    def _convert(self, quoted_rows: Ints) -> None:
        self._record_footnotes()
        self._read_trailing_minus()
        if self.scan.counts[CellKind.TEXT] and not self._holds_time_points():
            self._read_spreads()
            self._read_brackets()
            self._read_clock_times()
            self._read_units()
        if self.scan.is_text:
            self._read_missing_labels(quoted_rows)
            self._merge_spellings()
        elif self.scan.date_count:
            self._read_centuries()
        else:
            self._read_missing_code()

    def _is_among(self, names: Sequence[str]) -> bool:
        return name_key(self.name) in map(name_key, names)

    def _record(self, kind: StepKind, rows: Ints, message: str, **fields: object) -> None:
        if len(rows):
            texts = self._written.cells_at(rows)
            message = message.format(column=self.name, **{"text": texts[0], **fields})
            self.steps.append(Step.of_cells(kind, message, self.key, rows, texts))

    def _rewrite(self, kind: StepKind, chosen: Mask, texts: Sequence[str]) -> None:
        """Parse the `chosen` cells again from these texts, and record the step."""
        rows = self.scan.parsed.rows[chosen]
        self.scan = self.scan.with_texts(rows, texts)
        self._record(kind, rows, _("In “{column}”, “{text}” is read as {number}."), number=texts[0])

    def _ask(self, message: str, *answers: Way) -> None:
        self.questions.append(ReadingQuestion.of(message, answers, self.key))

    def _as_written(self) -> Way:
        return _("Keep as written"), "keep_written", self.name

    def _may_convert(self, is_proven: bool, question: str, answer: str, **fields: object) -> bool:
        """Whether the file or the user has settled on converting. If not, ask the user."""
        if not (settled := is_proven or self._is_among(self.options.convert)):
            converting = answer.format(**fields), "convert", self.name
            self._ask(question.format(column=self.name, **fields), self._as_written(), converting)
        return settled

    def _record_footnotes(self) -> None:
        if len(rows := self.scan.parsed.rows[lookalikes.footnoted(self.scan)]):
            message = ngettext(
                "In “{column}”, “{text}” in row {row} is read without its footnote mark.",
                "In “{column}”, {count} numbers are read without their footnote marks, "
                "such as “{text}” in row {row}.",
                len(rows),
            )
            self._record(StepKind.FOOTNOTE, rows, message, row=rows[0] + 1, count=len(rows))

    def _holds_time_points(self) -> bool:
        """Whether the cells are time labels such as Initial, 3M and 1Y, which must stay text."""
        texts = [text for text in set(self.scan.texts[:_GLANCE]) if not is_placeholder(text)]
        times = {text: time for text in texts if (time := read_time(text))}
        others = [text for text in texts if text not in times]
        is_named = names_time(self.name) or any(map(is_start, times))
        lettered = any(_CODE.fullmatch(text) and text[-1].isupper() for text in times)
        if is_named and lettered and len(times) > len(others):
            return True
        if len(others) > len(times) or any(map(words.without_unit, others)):
            return False
        mixed = len({time.unit for time in times.values()}) > 1
        return mixed or not all(map(words.without_unit, times))

    def _glimpses(self, test: Callable[[str], object]) -> bool:
        return any(map(test, self.scan.texts[: _GLANCE if self.scan.is_text else None]))

    def _read_spreads(self) -> None:
        if self._glimpses(words.without_spread):
            chosen = self.scan.parsed.matching(words.without_spread)
            means = [words.without_spread(text) or "" for text in self.scan.parsed.texts[chosen]]
            self._rewrite(StepKind.SPREAD, chosen, means)

    def _trailing_minus(self) -> Mask:
        return self.scan.parsed.numbers_matching(lambda text: text.endswith("-"))

    def _read_trailing_minus(self) -> None:
        """Read 4- as -4, as in a ledger. Ask if most cells are like 20-, which may be age bands."""
        chosen = self._trailing_minus()
        digits = [text[:-1] for text in self.scan.parsed.texts[chosen]]
        if not digits or self.scan.is_text:
            return
        like_bands = all(map(str.isdigit, digits)) and 2 * len(digits) >= self.scan.number_count
        if way := self.options.trailing_minus or (None if like_bands else "negative"):
            self._rewrite(StepKind.SIGN, chosen, _signed(digits, way))
        else:
            self.scan = self.scan.as_text(chosen)
            message, *ways = self._sign_question("trailing_minus", f"{digits[0]}-", digits[0])
            self._ask(message, self._as_written(), *ways)

    def _sign_question(self, option: str, text: str, digits: str) -> tuple[str, Way, Way]:
        message = _("In the column “{column}”, “{text}” can mean {first} or {second}.")
        return (
            message.format(column=self.name, text=text, first=f"-{digits}", second=digits),
            (digits, option, "plain"),
            (f"-{digits}", option, "negative"),
        )

    def _read_brackets(self) -> None:
        if not self._glimpses(in_brackets):
            return
        chosen = self.scan.parsed.matching(in_brackets)
        texts = self.scan.parsed.texts[chosen]
        values = len(texts) + self.scan.number_count
        if self.scan.date_count or count_names(self.scan.texts, values) > values:
            return
        around = (self.name, self.unit, *self.scan.parsed.texts[:_GLANCE])
        way = self.options.brackets or ("negative" if any(map(has_currency, around)) else None)
        digits = [in_brackets(text) or "" for text in texts]
        self._rewrite(StepKind.SIGN, chosen, _signed(digits, way))
        if way is None:
            self._ask(*self._sign_question("brackets", texts[0], digits[0]), self._as_written())

    def _read_clock_times(self) -> None:
        if not any(map(clock.CLOCK.fullmatch, self.scan.texts[:_GLANCE])):
            return
        chosen = self.scan.parsed.matching(clock.CLOCK.fullmatch)
        cells = self.scan.parsed.where(chosen)
        matches = [match for match in map(clock.CLOCK.fullmatch, cells.texts) if match]
        plain = np.count_nonzero(np.nan_to_num(self.scan.numbers)) + self.scan.date_count
        if 2 * len(matches) <= count_names(self.scan.texts) + plain:
            return
        if clock.are_ratios(matches) and not self._is_among(self.options.convert):
            return
        named = self.unit or unit_of_name(self.name)
        named = named if size_of(named).dimension == "s" else ""
        if any(map(clock.shows_hours, matches)):
            self.unit = named or "min"
            divisor = float(size_of(self.unit).factor)
        else:  # 10:30 may be hours or minutes, and is 10.5 of them either way.
            divisor = 1 if named and size_of(named).factor == 1 else 60
        numbers, self.is_duration = clock.seconds_of(matches) / divisor, True
        self.scan = self.scan.with_numbers(cells.rows, numbers)
        message = _("In “{column}”, “{text}” is read as {number}.")
        if not (unit := self.unit or named):
            message = _(
                "In “{column}”, “{text}” is read as {number} hours, "
                "or minutes if it means minutes and seconds."
            )
        number = f"{numbers[-1]:g} {unit}".strip()
        self._record(StepKind.CLOCK, cells.rows, message, text=cells.texts[-1], number=number)

    def _read_units(self) -> None:
        glance = self.scan.texts[:_GLANCE].tolist()
        if not any(map(words.without_unit, glance)) or _are_labels(glance):
            return
        cells = self.scan.parsed.where(self.scan.parsed.matching(words.without_unit))
        pairs = {text: words.without_unit(text) or ("", "") for text in set(cells.texts)}
        tally = Counter(pairs[text][1] for text in cells.texts)
        named = self.unit or unit_of_name(self.name)
        fits_name = size_of(named).dimension in {size_of(unit).dimension for unit in tally}
        if not fits_name and not self.scan.is_text:
            return  # Among plain numbers, nothing says that 5 g is on their scale.
        if 2 * len(cells.rows) <= count_names(self.scan.texts):
            return
        unit = named if fits_name else tally.most_common(1)[0][0]
        size = size_of(unit)
        factors = {
            own: size_of(own).factor / size.factor
            for own in tally
            if size_of(own).dimension == size.dimension
        }
        if not self._may_convert(
            fits_name or not _may_be_labels(cells.texts.tolist()),
            _("In “{column}”, “{text}” may be a label, or a number with the unit {unit}."),
            _("Numbers in {unit}"),
            text=cells.texts[0],
            unit=unit,
        ) or not self._may_pass_over([own for own in tally if own not in factors], unit):
            return
        cells = cells.where(np.array([pairs[text][1] in factors for text in cells.texts]))
        message = _("The cells of “{column}” are read without their unit, {unit}.")
        self.scan = self.scan.with_texts(cells.rows, [pairs[text][0] for text in cells.texts])
        if others := [own for own, factor in factors.items() if factor != 1]:
            self._scale(cells.rows, [factors[pairs[text][1]] for text in cells.texts])
            self.is_duration = size.dimension in ("s", "month")
            message += " " + _("Those in {others} are converted to {unit}.")
        # <500 ng/mL has to be on the column's scale too, since it may count as a number.
        limits = self.scan.parsed.where(self.scan.parsed.matching(lambda text: text[0] in "<>≤≥"))
        self.scan = self.scan.with_texts(limits.rows, [_limit_in(unit, t) for t in limits.texts])
        rows, self.unit = np.union1d(cells.rows, limits.rows), unit
        self._record(StepKind.UNIT, rows, message, unit=unit, others=", ".join(others))

    def _may_pass_over(self, foreign: list[str], unit: str) -> bool:
        """Whether to read the numbers in `unit`, although other cells have `foreign` units."""
        if foreign and not self.options.mixed_units:
            message = _(
                "The column “{column}” mixes {unit} with {other}, which cannot be converted."
            ).format(column=self.name, unit=unit, other=foreign[0])
            only = _("Use only {unit}").format(unit=unit), "mixed_units", "commonest"
            self._ask(message, only, self._as_written())
        return not foreign or self.options.mixed_units != "text"

    def _scale(self, rows: Ints, factors: list[Fraction]) -> None:
        """Scales both readings of each cell, since the decimal mark is chosen later."""
        parsed, numbers = self.scan.parsed, self.scan.numbers
        indices = parsed.rows.searchsorted(rows)
        first, second = parsed.first.copy(), parsed.second.copy()
        for reading in first, second:
            reading[indices] = list(map(_scaled, reading[indices].tolist(), factors))
        self.scan = Scan(numbers, parsed._replace(first=first, second=second), self.scan.assumed)

    def _read_missing_labels(self, quoted_rows: Ints) -> None:
        """Read a bare NA among labels as missing if the file quotes its labels; otherwise ask."""
        rows = self.scan.parsed.rows[self.scan.parsed.matching("NA".__eq__)]
        if len(rows := np.setdiff1d(rows, quoted_rows)):
            self._read_as_missing(rows, "NA", self.layout.quotes_text, "")

    def _read_missing_code(self) -> None:
        """Read a code such as -999 as missing if it recurs or a title has it; otherwise ask."""
        numbers = self.scan.all_numbers()
        if code := lookalikes.missing_code(numbers):
            rows, text = np.flatnonzero(numbers == code), format_exact(code)
            is_declared = any(text in cell for cells in self.layout.titles for cell in cells)
            self._read_as_missing(rows, text, len(rows) > 1 or is_declared, "NA")

    def _read_as_missing(self, rows: Ints, code: str, is_proven: bool, blank: str) -> None:
        question = _("In “{column}”, {code} may be a value, or may mark a missing one.")
        if self._may_convert(is_proven, question, _("{code} is missing"), code=code):
            self.scan = self.scan.with_texts(rows, [blank] * len(rows))
            message = _("In “{column}”, {code} is taken to mark a missing value.")
            self._record(StepKind.MISSING, rows, message, code=code)

    def _read_centuries(self) -> None:
        if found := lookalikes.century_earlier(self.scan):
            moved, scan, in_order = found
            question = _("In “{column}”, the year of “{text}” may be in the 2000s or the 1900s.")
            text = scan.parsed.texts[moved][0]
            if self._may_convert(in_order, question, _("In the 1900s"), text=text):
                self.scan = scan
                message = _("In “{column}”, years such as that of “{text}” are read as 19xx.")
                self._record(StepKind.CENTURY, scan.parsed.rows[moved], message)

    def _merge_spellings(self) -> None:
        variants = spelling_variants(self.scan.texts)
        open_ones = [variant for variant in variants if not variant.is_typo]
        if variants and self._may_convert(
            not open_ones,
            _("In “{column}”, “{usual}” and “{text}” may be two groups, or one."),
            _("Merge them"),
            **(open_ones or variants)[0]._asdict(),
        ):
            usual = {variant.text: variant.usual for variant in variants}
            cells = self.scan.parsed.where(self.scan.parsed.matching(usual.__contains__))
            self.scan = self.scan.with_texts(cells.rows, [usual[text] for text in cells.texts])
            message = _("In “{column}”, labels that differ only in case or spaces are one: {list}.")
            pairs = [f"“{text}” → “{label}”" for text, label in usual.items()]
            self._record(StepKind.LABEL, cells.rows, message, list=listed(pairs))


def _signed(digits: Sequence[str], way: str | None) -> list[str]:
    return [f"-{text}" if way == "negative" else text for text in digits]


def _scaled(number: float, factor: Fraction) -> float:
    """The product, from the digits as written, so that 0.07 mg is exactly 70 µg."""
    if not abs(number) < 1e250:
        return number * float(factor) if math.isfinite(number * float(factor)) else math.nan
    return float(Fraction(repr(number)) * factor)


def _limit_in(unit: str, text: str) -> str:
    measure = text.lstrip("<>≤≥= ")
    digits, own = words.without_unit(measure) or ("", unit)
    size, wanted = size_of(own), size_of(unit)
    if size.dimension != wanted.dimension or size == wanted:
        return text
    if not re.fullmatch(r"\d+(\.\d+)?|0,\d+|\d+,\d\d?", digits):
        return text
    number = _scaled(float(digits.replace(",", ".")), size.factor / wanted.factor)
    return f"{text.removesuffix(measure)}{format_exact(number)} {unit}"


def _may_be_labels(texts: list[str]) -> bool:
    """Whether the texts may be labels and not measures: class 10A, the 1990s, or a repeated 5V."""
    distinct = set(texts)
    lettered = all(_CODE.fullmatch(text) and text[-1].isupper() for text in distinct)
    return (lettered and len(distinct) < len(texts)) or all(map(_LIKE_A_LABEL.fullmatch, distinct))


def _are_labels(texts: list[str]) -> bool:
    """Whether the texts are wells such as 1A and 1B, or were marked as labels by an export."""
    if any(words.GUARDED.match(text) and words.without_unit(text[1:]) for text in texts):
        return True
    codes = {text for text in texts if _CODE.fullmatch(text)}
    return len({code[-1] for code in codes}) > 1 and not all(map(words.without_unit, codes))
