"""Which numbers in a text its source does not give."""

from functools import lru_cache

from viva.evidence.quantities import Quantity, Unit, quantities


def unsupported_numbers(text: str, source_text: str) -> list[str]:
    """The numbers in `text`, as written and once each, whose value `source_text` does not give."""
    unsupported = (
        claimed.written
        for claimed in quantities(text)
        if claimed.is_figure and not any(_supports(quantity, claimed) for quantity in _given(source_text))
    )
    return list(dict.fromkeys(unsupported))


@lru_cache(maxsize=16)
def _given(source_text: str) -> frozenset[Quantity]:
    """An audit asks about one whole paper again and again."""
    return frozenset(quantities(source_text))


def _supports(given: Quantity, claimed: Quantity) -> bool:
    """A bare number fits any unit, since a table gives the unit once, in its heading."""
    if given.measure and claimed.measure and given.measure != claimed.measure:
        return False
    units = {given.unit, claimed.unit}
    return given.value == claimed.value and (len(units) == 1 or Unit.BARE in units)
