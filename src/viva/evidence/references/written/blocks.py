"""Markdown as the blocks that a reference can fill, and the text within them."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache
from itertools import pairwise, takewhile
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from viva.evidence.references.written.names import DATED, YEAR, read_byline
from viva.sources.reference import plain

_OPENS_ENTRY = re.compile(r"\s*(?:\\?\[\^?[\w+:.-]{1,40}\\?\]:?|\d{1,3}\\?\.|•)\s")
_DEFINITION = re.compile(r"(?m)^ {0,3}\[([^\]^][^\]]*)\]:[ \t]*<?([^\s>]+)")


class Kind(Enum):
    HEADING = auto()
    TEXT = auto()
    ROW = auto()
    CODE = auto()


class Block(NamedTuple):
    kind: Kind
    first: int  # lines, counted from 0, up to but without `last`
    last: int
    content: str = ""
    level: int = 0
    cells: tuple[tuple[str, str], ...] = ()  # each with its column's head
    links: dict[str, str] = {}  # noqa: RUF012


class Inline(NamedTuple):
    text: str
    marked: list[str]  # the stretches in emphasis or in a link
    targets: list[str]
    labels: list[str]  # of links that are defined elsewhere


def blocks(text: str) -> Iterator[Block]:
    links = {name.lower(): target for name, target in _DEFINITION.findall(text)}
    tokens = _parser().parse(text)
    heads: list[str] = []
    for at, token in enumerate(tokens):
        first, last = token.map or (0, 0)
        if token.type == "heading_open":
            yield Block(Kind.HEADING, first, last, tokens[at + 1].content, level=int(token.tag[1]))
        elif token.type == "paragraph_open":
            yield from _paragraph(tokens[at + 1].content.split("\n"), first, links)
        elif token.type == "fence":
            yield Block(Kind.CODE, first, last)
        elif token.type == "tr_open" and tokens[at + 1].type == "th_open":
            heads = [inline(cell).text for cell in _cells(tokens, at)]
        elif token.type == "tr_open":
            yield Block(Kind.ROW, first, last, cells=tuple(zip(heads, _cells(tokens, at), strict=False)), links=links)


def inline(markdown: str) -> Inline:
    labels = [name.lower() for name in re.findall(r"\]\[([^\]]+)\]", markdown)]
    markdown = re.sub(r"\[([^\]]+)\]\[[^\]]+\]", r"[\1](#)", markdown)
    text, opened, marked, targets = "", [], [], []
    for token in _parser().parseInline(markdown)[0].children or []:
        if token.nesting > 0:
            opened.append(len(text))
            targets += [str(token.attrs["href"])] if token.attrs.get("href", "#") != "#" else []
        elif token.nesting < 0:
            marked.append(plain(text[opened.pop() :]))
        elif token.type != "image":
            text += " " if token.type.endswith("break") else token.content
    return Inline(plain(re.sub(r"<!--.*?-->|</?a\b[^<>]*>", "", text)), marked, targets, labels)


def _cells(tokens: list[Token], row: int) -> list[str]:
    within = takewhile(lambda token: token.type != "tr_close", (tokens[at] for at in range(row, len(tokens))))
    return [token.content for token in within if token.type == "inline"]


def _paragraph(lines: list[str], first: int, links: dict[str, str]) -> Iterator[Block]:
    """Entries on lines of their own, with no blank line between them, are one paragraph to Markdown."""
    starts = [0]
    for at in range(1, len(lines)):
        if _opens_entry(" ".join(lines[starts[-1] : at]), " ".join(lines[at : at + 4])):
            starts.append(at)
    for start, end in pairwise([*starts, len(lines)]):
        yield Block(Kind.TEXT, first + start, first + end, "\n".join(lines[start:end]), links=links)


def _opens_entry(before: str, ahead: str) -> bool:
    if _OPENS_ENTRY.match(plain(ahead)):
        return True
    text = plain(ahead.replace("*", ""))
    byline = read_byline(text)
    if not byline or not (byline.more or byline.people[0].given):
        return False
    is_over = re.search(rf"{YEAR}.*\w{{3}}.*[.\d)]\W*$|{YEAR}\W*$|://\S+\s*$", before) or len(before.split()) < 3
    return bool(is_over and (DATED.match(text, len(byline.text)) or re.search(r"\b\w\.|,|\band\b", byline.text)))


@cache
def _parser() -> MarkdownIt:
    # An indented entry is no code, and `[1]: King.` is no link's definition.
    return MarkdownIt("commonmark", {"html": False}).enable("table").disable(["code", "reference"])
