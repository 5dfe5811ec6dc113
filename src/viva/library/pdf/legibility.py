"""Refusing a PDF whose pages can be seen but not read as text."""

import re
from pathlib import Path

from viva.library.pdf.runs import Page
from viva.workspace.errors import BadInput

_OCR = "Use a copy with real text, or add a text layer with an OCR tool."
_LEAST_CHARACTERS = 200  # A download notice or a stamp on a pictured page has fewer.
_MOST_UNREAD = 0.7  # A manuscript may well end in as many pages of figures as it has of text.
_SAMPLE = 6000  # Characters, taken evenly from the pages.
_WORD = re.compile(r"[^\W\d_]{2,}")
_VOWEL = re.compile(r"[aeiouy\u0250-\U0010ffff]", re.IGNORECASE)


def check_legible(path: Path, pages: list[Page]) -> None:
    texts = [" ".join([run.text for run in page.runs if not run.angle or len(page.runs) > 9]) for page in pages]
    unread = [
        not text or (page.pictured and len(text) < _LEAST_CHARACTERS) for page, text in zip(pages, texts, strict=True)
    ]
    only_a_cover = len(pages) > 1 and all(page.pictured for page in pages[1:]) and all(unread[1:])
    if only_a_cover or sum(unread) >= _MOST_UNREAD * len(pages):
        raise BadInput(f"{path} has no text layer on its pages: it looks scanned.", _OCR)
    if _is_garbage(" ".join(text[: max(_LEAST_CHARACTERS, _SAMPLE // len(pages))] for text in texts)):
        raise BadInput(f"{path} has a garbled text layer: its fonts don't say which letters they draw.", _OCR)


def _is_garbage(text: str) -> bool:
    """Numbers aside, even mathematics is mostly letters, and most words in the Latin alphabet have a vowel."""
    words = _WORD.findall(text)
    unreadable = sum(not character.isprintable() or character == "\ufffd" for character in text)
    if unreadable > 0.2 * len(text):
        return True
    inked = len(re.sub(r"[\s\d.]", "", text))
    lettered = sum(map(str.isalpha, text))
    return inked > _LEAST_CHARACTERS and (
        lettered < 0.5 * inked or sum(bool(_VOWEL.search(word)) for word in words) < 0.55 * len(words)
    )
