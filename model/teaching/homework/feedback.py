"""An HTML feedback page for each student. It omits the remarks, which may name classmates."""

from collections import Counter
from html import escape
from pathlib import Path

from model.refusal import Refusal
from model.support.atomic import write_bytes
from model.support.decimal_mark import with_mark
from model.support.formatting import format_in_full
from model.support.i18n import _
from model.teaching.homework.files import file_stem
from model.teaching.homework.marking import Gradebook, MarkedHandIn

_HEAD = """<!DOCTYPE html><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
body { font: 16px/1.5 sans-serif; max-width: 44em; margin: 2em auto; padding: 0 1em }
h2 { font-size: 1.1em; border-top: 1px solid #ccc; padding-top: 1em }
p, dd { white-space: pre-wrap; overflow-wrap: anywhere }
dt { color: #555; font-size: .9em }
dd { margin: 0 0 .5em }
</style>"""


def _tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>"


def _score(points: float | None, most: float) -> str:
    if points is None:
        return _("not marked yet")
    return f"{format_in_full(points)} / {format_in_full(most)}"


def _page(book: Gradebook, student: MarkedHandIn) -> str:
    total = _score(student.total if student.is_complete else None, book.most_points)
    parts = [
        _HEAD,
        _tag("title", book.paper.title),
        _tag("h1", book.paper.title),
        _tag("p", f"{student.label}\n{_('Total points')}: {total}"),
    ]
    asked = zip(book.paper.questions, book.wordings, student.marks, strict=True)
    for number, (question, wording, mark) in enumerate(asked, 1):
        name = _("Q{number}").format(number=number)
        entries = (
            (_("Your answer"), mark.answer or "—"),
            (_("Right answer"), with_mark(mark.right) if question.is_numeric else mark.right),
            (_("Comment"), mark.comment),
        )
        parts += [_tag("h2", f"{name}: {_score(mark.points, question.points)}"), _tag("p", wording)]
        parts += ["<dl>", *(_tag("dt", a) + _tag("dd", b) for a, b in entries if b), "</dl>"]
    return "\n".join(parts)


def save_feedback(folder: Path, book: Gradebook) -> str:
    """Write the pages, and return a sentence that says so."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(_("“{name}” is not a folder.").format(name=folder.name)) from error
    used: Counter[str] = Counter()
    for student in book.students:
        stem = " - ".join(map(file_stem, (book.paper.title, student.student_id, student.name)))
        used[key := stem.casefold()] += 1
        # No stem holds a full stop, so a numbered name cannot be another student's.
        name = f"{stem}.{used[key]}.html" if used[key] > 1 else f"{stem}.html"
        write_bytes(folder / name, _page(book, student).encode())
    return _("The feedback pages are saved in “{name}”.").format(name=folder.name)
