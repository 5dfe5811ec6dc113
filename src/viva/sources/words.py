"""The words of a text that are worth searching for."""

import re
import unicodedata

_STOP_WORDS = """
    a about also an and any are as at be been being between both but by can could did do does each for from had has
    have how i if in into is it its may might more most no nor not of on onto or our s should so some such than that
    the their them then there these they this those through to using via was we were what when where whether which
    while why will with would you your
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())


def words(text: str) -> list[str]:
    """Runs of letters and digits, in lower case. Nothing in them means anything to a query parser."""
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).lower())


def content_words(text: str) -> list[str]:
    """The words without the grammar, each once, in order."""
    return list(dict.fromkeys(word for word in words(text) if word not in STOP_WORDS))
