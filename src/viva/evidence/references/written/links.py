"""The addresses, DOIs and arXiv ids in running text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from viva.workspace.ids import ArxivId, find_arxiv, parse_arxiv, parse_doi

_LINK = re.compile(
    r"(?:https?://|www\.|\b(?:arxiv|doi)\.org/|\b(?:doi:)?10\.\d{4,9}/)(?:(?!\]\()[^\s\"“”`|])+"
    r"|(?:\barxiv[: ] ?|\babs/)(?:[a-z.-]+/\d{7}|\d{4}\.\d{4,5})(?:v\d+)?"
    r"|\b(?:astro-ph|cond-mat|gr-qc|(?:hep|nucl|math|quant)-[a-z]+|math|cs|physics|nlin|q-bio)(?:\.[a-z]+)?/\d{7}\b"
    # Ids have had five digits since 2015. With four, only brackets tell one from a decimal.
    r"|(?<![\w.,/=$€£+−-])(?:1[5-9]|[23]\d)\d\d\.\d{5}(?:v\d+)?(?![\w%]|\.\d)"
    r"|(?:(?<=[\[(])|(?<=; ))(?:0[7-9]|1[0-4])\d\d\.\d{4}(?:v\d+)?(?=[\])])",
    re.IGNORECASE,
)
_BROKEN = re.compile(r"((?:https?:|www\.|\b10\.\d{4,9}/|(?i:doi): ?10\.|(?i:arxiv:|abs/))\S*) (?=(\S+))")
# TeX's first fonts draw an underscore as a rule, which reads as a space. Cut there, a chapter's DOI is its book's.
_UNDERSCORED = re.compile(r"\b10\.\d{4,9}/(?:\d[\d-]{10,}[\dX] \d{1,3}|[a-z]+ [a-z] \d{5})\b")
_PAGE_OF_A_DOI = re.compile(r"/doi/(?:abs/|full/|e?pdf/)?(10\.\d{4,9}/[^?#]+)")


class Link(NamedTuple):
    start: int
    end: int
    doi: str | None
    arxiv: ArxivId | None
    url: str


def find_links(text: str) -> Iterator[Link]:
    for found in _LINK.finditer(text):
        written = _trimmed(found[0])
        arxiv = parse_arxiv(written) or find_arxiv(written)
        on_page = _PAGE_OF_A_DOI.search(written)
        doi = None if arxiv else parse_doi(on_page[1] if on_page else written)
        url = written if written.lower().startswith(("http", "www.")) else ""
        if arxiv or doi or url:
            yield Link(found.start(), found.start() + len(written), doi, arxiv, url)


def without_links(text: str) -> str:
    """Blanks stand in their place, so that offsets hold."""
    for link in find_links(text):
        text = text[: link.start] + " " * (link.end - link.start) + text[link.end :]
    return text


def mend_links(text: str) -> str:
    """Closes the gaps that line ends left in links."""
    position = 0
    while found := _BROKEN.search(text, position):
        if _carries_on(found[1], found[2]):
            text, position = text[: found.end(1)] + text[found.end() :], found.start()
        else:
            position = found.end()
    return _UNDERSCORED.sub(lambda doi: doi[0].replace(" ", "_"), text)


def _carries_on(link: str, word: str) -> bool:
    if re.match(r"(?i)https?:|doi\b|url\b|arxiv:|[(\[]|(?:19|20)\d\d[a-z]?\.?$", word):
        return False
    if link[-1] in "_?=&:#-" or re.match(r"[./_-]\w", word) or re.search(r"10\.\d+/$|abs/$|:10\.$", link):
        return True
    # A short number with no stop after it is a page that cites the work.
    return link[-1] in "./" and bool(re.search(r"\w[./_=-]\w|^\w*\d\w*\.$|\d{3}|^(?:html?|pdf|org|com|io)\b", word))


def _trimmed(link: str) -> str:
    """Without the punctuation around it. A DOI may hold brackets of its own, in pairs."""
    depth = 0
    for mark in re.finditer(r"[(\[<>\])]", link):
        depth += 1 if mark[0] in "([<" else -1
        if depth < 0:
            link = link[: mark.start()]
            break
    return link.rstrip(".,;:!?*'’")
