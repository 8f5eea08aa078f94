"""One gettext catalogue for the window, the reports and the command line."""

import functools
import gettext
import io

import resources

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
    """Use the language of a locale name such as `vi_VN`, or English if there is no such."""
    global _language
    code = name[:2].lower()
    _language = code if code in LANGUAGES else "en"


def _(message: str) -> str:
    return _catalogue(_language).gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue(_language).ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Mark a constant for the catalogue; it goes through `_` when it is shown."""
    return message
