"""What each column of a list of unknown samples holds, by its heading and its cells."""

import re
import unicodedata
from collections.abc import Sequence
from enum import Enum

from model.document.document import Document
from model.table import name_key


class Role(Enum):
    READINGS = "readings"
    DILUTION = "dilution"
    WEIGHT = "weight"
    NAME = "name"
    IGNORED = "ignore"


def _plain(heading: str) -> str:
    """Vietnamese headings are often typed without their marks."""
    letters = unicodedata.normalize("NFD", name_key(heading).replace("đ", "d").replace("_", " "))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


_SERIAL = re.compile(r"#|no\.?|nr\.?|s/n|s?tt|so (?:tt|thu tu)")
_NAME = re.compile(
    r"(?:sample|unknown|vial|well|tube|mau|ma|ong|lo)s?(?: ?(?:id|no\.?|name|code|so|mau|thu))*"
    r"|id|name|ten(?: .*)?|ky hieu(?: mau)?"
)
_DILUTION = re.compile(
    r"(?:dil(?:ution|n)?s?\.?(?: ?(?:factor|fact\.?|ratio|fold))?|d\.?f\.?|hspl|dpl"
    r"|(?:(?:he so|hs|do|so lan|ty le|ti le) )?pha loang)(?: ?\((?:[x×]|df|f|k|fold|lan)\))?"
)
_SUMMARY = re.compile(
    r"\b(?:mean|average|avg|median|r?sd|cv|sem|st(?:d\.? ?)?dev|trung binh|tb|do lech)\b"
)
_ANY_READING = re.compile(r"y|readings?|response|signal|(?:cac )?so do|so doc|tin hieu")
_REPEAT = r"(?:r|rep(?:licate|eat)?|inj(?:ection)?|run|trial|lan(?: do| tiem)?|#)\.? ?"
_NUMBERED = re.compile(rf"(?P<stem>.*?)[ .,-]*\(?(?:(?<![a-z]){_REPEAT})?(?<!\d)\d\d?\)?")
_UNIT = re.compile(r" ?[(\[][^()\[\]]*[)\]]")


def _stem(heading: str) -> str:
    """Without the number of a replicate: "area" for "area 2", and "" for "rep 2"."""
    match = _NUMBERED.fullmatch(heading)
    return match["stem"] if match else heading


def is_serial(heading: str) -> bool:
    return bool(_SERIAL.fullmatch(_plain(heading)))


def is_name(heading: str) -> bool:
    return bool(_NAME.fullmatch(_plain(heading)))


class Headings:
    """Knows the headings that need no asking, given the columns of the standards."""

    def __init__(self, document: Document) -> None:
        spec, table = document.spec, document.table
        ys = [table.column(key).name for key in (spec.y.columns if spec.y else ())]
        self.y_name = "·".join(ys)
        self._y = _plain(self.y_name)
        self._y_units = _UNIT.findall(self._y)
        self._xs = {_plain(table.column(key).name) for key in spec.predictors}
        self._weight = (
            _plain(table.column(spec.weights).name) if isinstance(spec.weights, int) else None
        )

    def _bare(self, heading: str) -> str:
        """Only y's own unit is dropped: Area (IS) and Area (%) are other quantities."""
        for unit in self._y_units:
            heading = heading.replace(unit, "")
        return heading

    def _is_like_y(self, heading: str) -> bool:
        y, heading = self._bare(self._y), self._bare(heading)
        stem = _stem(heading)
        shortened = len(stem) >= 3 and y.isalpha() and y.startswith(stem.removesuffix("."))
        return bool(stem) and (heading == y or stem in (y, _stem(y)) or shortened)

    def role(self, heading: str) -> Role | None:
        """None unless the heading settles it."""
        heading = _plain(heading)
        if self._is_like_y(heading):
            return Role.READINGS
        if _DILUTION.fullmatch(heading):
            return Role.DILUTION
        if heading == self._weight:
            return Role.WEIGHT
        return Role.IGNORED if heading in self._xs else None

    def roles(self, headings: Sequence[str]) -> list[Role | None]:
        """Some headings are plain only in company: Rep 1 without an Area, or Mean beside one."""
        roles, plain = list(map(self.role, headings)), list(map(_plain, headings))
        if Role.READINGS not in roles:
            roles = [
                role or (Role.READINGS if _is_any_reading(heading) else None)
                for role, heading in zip(roles, plain, strict=True)
            ]
        if Role.READINGS in roles:
            roles = [
                role or (Role.IGNORED if _SUMMARY.search(heading) else None)
                for role, heading in zip(roles, plain, strict=True)
            ]
        if roles.count(Role.DILUTION) > 1:  # They may be two steps, or one written in two ways.
            roles = [None if role is Role.DILUTION else role for role in roles]
        return roles


def _is_any_reading(heading: str) -> bool:
    stem = _stem(heading)
    return bool(_ANY_READING.fullmatch(stem) or (heading and not stem))
