"""The messages in the source. `python -m tests.catalogue` brings vi.po up to date with them."""

import ast
import io

from babel.messages import Catalog, pofile

import resources

CATALOGUE = resources.ROOT / "locale" / "vi.po"
HEADER = r"""# Vietnamese for Slopewise. Translated by a language model.
msgid ""
msgstr ""
"Language: vi\n"
"Plural-Forms: nplurals=1; plural=0;\n"
"Content-Type: text/plain; charset=utf-8\n"

"""
TRANSLATORS = {"_": 1, "N_": 1, "ngettext": 2}
"""With how many of their arguments are messages."""


def source_files():
    return sorted(
        path for name in ("gui", "model") for path in (resources.ROOT.parent / name).rglob("*.py")
    )


def calls_in_source():
    for path in source_files():
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call):
                yield getattr(node.func, "id", None) or getattr(node.func, "attr", ""), node


def messages_in_source():
    """Babel's own extractor misses calls inside f-strings."""
    found = Catalog()
    for name, call in calls_in_source():
        texts = call.args[: TRANSLATORS.get(name, 0)]
        if texts and all(isinstance(text, ast.Constant) for text in texts):
            found.add(texts[0].value if len(texts) == 1 else tuple(text.value for text in texts))
    return found


def read_catalogue():
    with CATALOGUE.open("rb") as file:
        return pofile.read_po(file)


def write_catalogue(catalogue):
    catalogue.update(messages_in_source(), no_fuzzy_matching=True, update_creation_date=False)
    text = io.BytesIO()
    pofile.write_po(
        text, catalogue, width=100, omit_header=True, sort_output=True, ignore_obsolete=True
    )
    CATALOGUE.write_bytes(HEADER.encode() + text.getvalue())


if __name__ == "__main__":
    write_catalogue(read_catalogue())
