"""Filling in the templates under resources/templates."""

import resources
from model.support.i18n import _


def render(name: str, **values: object) -> str:
    """Values are escaped in HTML; a script's template quotes them with the `literal` filter."""
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(resources.ROOT / "templates"),
        autoescape=".html" in name,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["literal"] = repr
    return environment.get_template(name).render(values, _=_)
