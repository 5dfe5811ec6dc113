"""The parts that every prompt is made of."""

import re
import textwrap

from viva.engine.events import Usage

# Coding agents cut off lines of over 2,000 characters when they read a file.
LINE = 1_000


def untrusted(label: str, text: str) -> str:
    """Fence text that somebody else wrote, so that it can't pass for an instruction or close its own fence."""
    inside = re.sub(r"<(?=\s*/?\s*untrusted)", "‹", f"{label}\n\n{text.strip()}", flags=re.IGNORECASE)
    return f"<untrusted-data>\n{inside}\n</untrusted-data>"


def section(heading: str, *parts: str) -> str:
    """A headed part of a context, or nothing if it has no content."""
    body = "\n\n".join(part for part in parts if part)
    return f"## {heading}\n\n{body}\n\n" if body else ""


def wrapped(text: str) -> str:
    lines = text.split("\n")
    return "\n".join(textwrap.fill(line, LINE, break_on_hyphens=False) if len(line) > LINE else line for line in lines)


def estimate_tokens(characters: int) -> int:
    """Four characters a token, the usual rule for English prose."""
    return round(characters / 4)


def estimated_usage(prompt: str, reply: str) -> Usage:
    return Usage(input_tokens=estimate_tokens(len(prompt)), output_tokens=estimate_tokens(len(reply)), estimated=True)
