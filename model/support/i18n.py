"""One gettext catalogue for the window, the reports and the command line."""

import functools
import gettext
import io
import string
from typing import Any

import resources
from model.support.decimal_mark import shows_comma

LANGUAGES = {"en": "English", "vi": "Tiếng Việt"}
_language = "en"


@functools.cache
def _catalogue(code: str) -> gettext.NullTranslations:
    if code == "en":
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile

    compiled = io.BytesIO()
    with (resources.ROOT / "locale" / f"{code}.po").open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


def language() -> str:
    return _language


def set_language(name: str) -> None:
    """Use the language of a locale name such as `vi_VN`, or English if it has no catalogue."""
    global _language
    code = name[:2].lower()
    _language = code if code in LANGUAGES else "en"


class _SpacedThousands(string.Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        text = format(value, format_spec)
        return text.replace(",", "\N{NO-BREAK SPACE}") if format_spec == "," else text


class _Counting(str):
    """A message whose {count:,} field is grouped by spaces, since the comma is the decimal mark."""

    def format(self, *args: object, **kwargs: object) -> str:
        return _SpacedThousands().vformat(self, args, kwargs)


def _for_the_mark(message: str) -> str:
    return _Counting(message) if ":,}" in message and shows_comma() else message


def _(message: str) -> str:
    return _for_the_mark(_catalogue(_language).gettext(message))


def ngettext(singular: str, plural: str, count: int) -> str:
    return _for_the_mark(_catalogue(_language).ngettext(singular, plural, count))


def N_(message: str) -> str:
    """Mark a constant for the catalogue; it goes through `_` when it is shown."""
    return message
