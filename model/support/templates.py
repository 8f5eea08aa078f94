"""Filling in the templates under resources/templates."""

import functools
from typing import TYPE_CHECKING

import resources
from model.support.i18n import _

if TYPE_CHECKING:
    import jinja2


@functools.cache
def _environment() -> "jinja2.Environment":
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(resources.ROOT / "templates"),
        autoescape=jinja2.select_autoescape(["html.jinja"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["literal"] = repr
    return environment


def render(name: str, **values: object) -> str:
    """The filled template. HTML is escaped; a script must quote values with the `literal`
    filter."""
    return _environment().get_template(name).render(values, _=_)
