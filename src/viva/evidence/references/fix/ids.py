"""Finding a wrong id wherever an entry spells it."""

import re
from collections.abc import Iterator


def spellings(written: str, text: str) -> Iterator[re.Match[str]]:
    """With any escapes, and with an arXiv id's version, which is the wrong paper's too."""
    body = "".join(
        char if char.isalnum() else rf"(?:\{{?\\*{re.escape(char)}\}}?|%{ord(char):02x})" for char in written
    )
    return re.finditer(rf"(?i)(?<!\d){body}(?:v\d+)?(?![^\W_])", text)
