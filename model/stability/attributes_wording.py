"""A study's attributes side by side, under the shelf life that they support together."""

from model.presentation.listing import Listing, Row, TextCell
from model.stability.attributes import Attribute, Attributes
from model.stability.settings import limits_of, limits_text
from model.stability.wording import headline, time_text
from model.support.i18n import _


def overall_headline(attributes: Attributes) -> str:
    limiting = attributes.limiting
    if not limits_of(limiting.document):
        return str(limiting.outcome)  # The request for a limit.
    if (result := limiting.long_term) is None:
        return _("No shelf life: {name} has no long-term answer").format(name=limiting.name)
    if len(attributes.each) == 1:
        return headline(result)
    return _("{answer}, limited by {name}").format(answer=headline(result), name=limiting.name)


def _row(attribute: Attribute) -> Row:
    named = TextCell.verbatim(attribute.name), limits_text(limits_of(attribute.document))
    if (result := attribute.long_term) is None:
        return *named, _("none"), ""
    estimate = result.time.show(result.limiting.shelf_life)
    return *named, time_text(result, result.support.time), estimate


def attributes_listing(attributes: Attributes) -> Listing:
    """A table with a row for each attribute; empty if there is only one."""
    rows = [*map(_row, attributes.each)] if len(attributes.each) > 1 else []
    header = _("Attribute"), _("Limits"), _("Shelf life"), _("Bound crosses")
    return Listing(_("Each attribute"), header if rows else (), rows)
