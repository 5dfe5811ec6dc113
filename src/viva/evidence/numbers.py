"""Which numbers in a text its source does not give."""

from viva.evidence.quantities import Quantity, Unit, quantities


def unsupported_numbers(text: str, source_text: str) -> list[str]:
    """The numbers in `text`, as written and once each, whose value `source_text` does not give."""
    given = quantities(source_text)
    unsupported = (
        claimed.written
        for claimed in quantities(text)
        if claimed.is_figure and not any(_supports(quantity, claimed) for quantity in given)
    )
    return list(dict.fromkeys(unsupported))


def _supports(given: Quantity, claimed: Quantity) -> bool:
    """A bare number fits any unit, since a table gives the unit once, in its heading."""
    if given.measure and claimed.measure and given.measure != claimed.measure:
        return False
    units = {given.unit, claimed.unit}
    return given.value == claimed.value and (len(units) == 1 or Unit.BARE in units)
