"""Small pieces of English."""

import re


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def spoken_lines(*lines: str) -> list[str]:
    """Prose without its claim markers, for a place where nobody can follow them."""
    return [re.sub(r"\s*\[[^\[\]]*#c\d+\]", "", line) for line in lines]
