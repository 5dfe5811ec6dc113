"""Writing other people's text into Markdown so that it stays text, and reading a file's sections back."""

import re

_BLOCK_START = re.compile(r"^(\s*(?:(?:[-*+]|\d+[.)])\s+)*)(?=[#>]|```|~~~|[-=_*]+\s*$|\[[^\]]*\]:)")


def inline(text: str) -> str:
    """One line, in which tags, links, images and headings do nothing."""
    line = " ".join(re.sub(r"[\x00-\x08\x0e-\x1b\x7f-\x9f]", "", text).split())
    line = re.sub(r"<(?=[A-Za-z/!?])", "&lt;", line).replace("](", "]&#40;")
    return _BLOCK_START.sub(r"\1\\", line)


def block(text: str) -> str:
    """Like `inline`, but keeps paragraphs and lists."""
    return re.sub(r"\n{3,}", "\n\n", "\n".join(inline(line) for line in text.strip().splitlines()))


def unescaped(text: str) -> str:
    """What `inline` was given."""
    return text.replace("&lt;", "<").replace("]&#40;", "](").removeprefix("\\")


def bullets(lines: list[str], otherwise: str = "") -> str:
    return "\n".join(f"- {line}" for line in lines) or otherwise


def sections(body: str) -> dict[str, str]:
    """The text under each `##` heading, by its lower-case name. Of two with one name, the first counts."""
    parts = re.split(r"^##[^\S\n]+(.+?)[ \t]*$", body, flags=re.MULTILINE)
    found: dict[str, str] = {}
    for name, text in zip(parts[1::2], parts[2::2], strict=True):
        found.setdefault(name.lower(), text.strip())
    return found


def with_section(body: str, name: str, text: str) -> str:
    """The body with other text under a `##` heading, which is added at the end if there is none."""
    old = re.compile(
        rf"^##[^\S\n]+{re.escape(name)}[ \t]*$.*?(?=^## |^---$|\Z)", re.MULTILINE | re.DOTALL | re.IGNORECASE
    )
    new = f"## {name}\n\n{text}\n\n"
    return (old.sub(lambda _: new, body, count=1) if old.search(body) else f"{body}\n\n{new}").strip()


def heading(body: str) -> str | None:
    found = re.search(r"^#[^\S\n]+(.+?)[ \t]*$", body, flags=re.MULTILINE)
    return found[1] if found else None
