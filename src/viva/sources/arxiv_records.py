"""What arXiv's query API, daily feed and OAI-PMH have in common: their terms, their XML and their records."""

import io
import re
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any
from xml.parsers import expat

from viva.sources.http import Service, Transient
from viva.workspace.files import sha256
from viva.workspace.ids import ArxivId, parse_doi
from viva.workspace.papers import Paper

# arXiv counts its three seconds over all of its hosts. A page of 2,500 records can list whole collaborations.
ARXIV = Service("arXiv", "application/atom+xml", interval=3, size_limit=80_000_000, busy_notice=b"Rate exceeded")

_ILLEGAL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#(?:0*(?:1?\d|2\d|3[01])|x0*1?[0-9a-fA-F]);")
# arXiv has no flag for a withdrawal. Authors also write of withdrawing from a conference, or of an earlier paper.
_WITHDRAWN_NOTE = re.compile(
    r"(?<!supersedes )(?<!replaces )(?<!previously )(?<!not )"
    r"\b(withdrawn|withdraw(ing|al of)? (this|the|our|it))\b(?! from (?!arxiv)| arxiv:)",
    re.IGNORECASE,
)
_WITHDRAWN_ABSTRACT = re.compile(
    r"^\W*withdrawn\b(?! [a-z]+s\b)|\b(this|the) (paper|article|manuscript|submission|preprint|work) "
    r"(has been|is|was)( being)? withdrawn",
    re.IGNORECASE,
)


def sound_xml(body: bytes, item: str) -> tuple[bytes, list[str]]:
    """The document without the `item` elements that break it, and a name for each of those."""
    text = _ILLEGAL.sub(" ", body.decode(errors="replace"))
    if _well_formed(text):
        return text.encode(), []
    broken: list[str] = []

    def if_sound(found: re.Match[str]) -> str:
        if _well_formed(found[0]):
            return found[0]
        name = re.search(r"<(?:id|identifier)>([^<]+)", found[0])
        broken.append(name[1] if name else sha256(found[0])[:12])
        return ""

    text = re.sub(rf"<{item}[\s>].*?</{item}>", if_sound, text, flags=re.DOTALL)
    if not _well_formed(text):
        raise Transient("the reply is cut off, or is not XML")
    return text.encode(), broken


def read_atom(body: bytes) -> tuple[Any, list[str]]:
    """A parsed feed, and the names of the entries that had to be left out."""
    import feedparser  # slow to load, and most commands read no feed

    sound, broken = sound_xml(body, "entry")
    # As a stream, since feedparser tries bare bytes as a file name. Abstracts hold `<`, which is no markup.
    feed = feedparser.parse(io.BytesIO(sound), sanitize_html=False, resolve_relative_uris=False)
    if not feed.get("version"):
        raise Transient("the reply is not a feed")
    return feed, broken


def record(name: ArxivId, *, published: str, summary: str, comment: str, doi: str, **fields: Any) -> Paper:
    """A paper from what arXiv says of it. Without a readable date, it has the month that its id gives."""
    month = name.id.rpartition("/")[2]
    withdrawn = _WITHDRAWN_NOTE.search(comment) or _WITHDRAWN_ABSTRACT.search(summary)
    return Paper(
        id=name.id,
        arxiv_id=name.id,
        version=str(name) if name.version else None,
        summary=summary,
        published=utc(published) or f"{'19' if month[0] == '9' else '20'}{month[:2]}-{month[2:4]}",
        comment=comment or None,
        withdrawn=True if withdrawn else None,
        # An erratum's DOI can follow the paper's.
        doi=parse_doi(doi.partition(" ")[0]),
        abs_url=abs_url(name),
        pdf_url=f"https://arxiv.org/pdf/{name}",
        **fields,
    )


def abs_url(paper: ArxivId) -> str:
    return f"https://arxiv.org/abs/{paper}"


def utc(time: str) -> str | None:
    """An ISO time as the query API writes it, or None if it is no time since arXiv began."""
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(time)
        if moment.year > 1985:
            return f"{moment.astimezone(UTC) if moment.tzinfo else moment:%Y-%m-%dT%H:%M:%SZ}"
    return None


def author_names(written: str) -> list[str]:
    """The names in one string of authors, which may hold TeX accents and affiliations in parentheses."""
    if "\\" in written or "{" in written:
        from pylatexenc.latex2text import LatexNodes2Text  # slow to load

        # A command that lacks its arguments makes it fail, and the names are then kept as written.
        with suppress(LookupError, AttributeError, TypeError, ValueError, RecursionError):
            written = LatexNodes2Text().latex_to_text(written)
    nested = 1
    while nested:
        written, nested = re.subn(r"\([^()]*\)", " ", written)
    joined = re.sub(r",\s*(?=(Jr|Sr|II|III|IV)\b)", " ", written)
    return [name for part in re.split(r"[,;]|\sand\s", joined) if (name := line(part))]


def line(text: str | None) -> str:
    return " ".join((text or "").split())


def _well_formed(text: str) -> bool:
    try:
        expat.ParserCreate().Parse(text, True)
    except expat.ExpatError:
        return False
    return True
