"""What every workflow asks of a quote."""

from viva.evidence.quotes import Source

_MIN_WORDS = 4  # fewer can be found in almost any paper
_MAX_WORDS = 110


def quote_fault(source: Source, quote: str) -> str | None:
    """Why a quote is refused, in words that help an agent to repair it."""
    if not (match := source.find(quote)):
        closest = source.closest(quote)
        return "the quote is not in the source" + (f"; the closest passage reads: {closest.text}" if closest else "")
    if match.in_references:
        return "the quote is from the reference list, not the paper's own text"
    words = len(match.text.split())
    # Scripts without spaces have few "words" in a long quote.
    if words < _MIN_WORDS and len(match.text.encode()) < 40:
        return "the quote is too short to support anything"
    return f"the quote has {words} words, which is too long" if words > _MAX_WORDS else None
