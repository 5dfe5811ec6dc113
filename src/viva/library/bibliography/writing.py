"""Papers as BibTeX that both BibTeX and Biber read."""

import logging
import re
from collections.abc import Iterable
from itertools import count
from urllib.parse import quote

from viva.library.bibliography.keys import cite_keys
from viva.library.bibliography.latex import encode
from viva.library.identity import arxiv_id, cited_year
from viva.sources.reference import MONTHS, Person, person
from viva.workspace.papers import BibRecord, Paper

logger = logging.getLogger(__name__)

_VENUE_FIELDS = {"article": "journal", "misc": "journal"}
_ISSUERS = {"phdthesis": "school", "mastersthesis": "school", "techreport": "institution"}
_MEETING = re.compile(r"\b(?:proceedings of the \d|conference|workshop|symposium)", re.IGNORECASE)
_PARTICLES = re.compile(
    r"(?<= )(?:(?:van|von|der?|den|del|della|di|da|du|la|le|ter|ten|dos) )*\S+(?: [JS]r\.?| I{2,3})?$"
)


def to_bibtex(papers: Iterable[Paper]) -> str:
    """An entry for each key: BibTeX has no aliases, so a paper with two keys stands under both."""
    entries, taken = [], set[str]()
    for paper in papers:
        kind, fields = _entry(paper)
        body = "".join(f"  {name} = {value},\n" for name, value in fields.items())
        keys = [_unique(key, taken, paper) for key in cite_keys(paper)]
        entries.append(f"@{kind}{{{keys[0]},\n{body}}}\n")
        entries += [f"% The same paper as above, under its other key.\n@{kind}{{{key},\n{body}}}\n" for key in keys[1:]]
    return "\n".join(entries)


def _unique(key: str, taken: set[str], paper: Paper) -> str:
    """Only an edit or a merge in git gives two papers one key."""
    options = (key if number == 1 else f"{key}-{number}" for number in count(1))
    free = next(option for option in options if option.casefold() not in taken)
    if free != key:
        logger.warning("Two papers have the key %s, so %s stands as %s. Edit its metadata.json.", key, paper.id, free)
    taken.add(free.casefold())
    return free


def _entry(paper: Paper) -> tuple[str, dict[str, str]]:
    bib, kind, on_arxiv = paper.bib or BibRecord(), _kind(paper), arxiv_id(paper)
    texts = {_VENUE_FIELDS.get(kind, "booktitle"): paper.venue or ""}
    texts |= {name: value for name, value in bib.fields.items() if re.fullmatch("[a-z]+", name)}
    texts |= {"year": cited_year(paper), "abstract": paper.summary}
    if kind in _ISSUERS and _ISSUERS[kind] not in texts:
        texts[_ISSUERS[kind]] = texts.pop("institution", "") or texts.pop("publisher", "")
    if kind == "misc":
        # The standard styles print neither `journal` nor `eprint` for it.
        texts.setdefault("howpublished", paper.venue or (f"arXiv:{on_arxiv.id}" if on_arxiv else ""))
    latex = {"author": _authors(paper, bib), "title": keeping_capitals(encode(paper.title))}
    latex |= {name: encode(text) for name, text in texts.items() if name not in latex}
    latex["editor"] = " and ".join(
        bibtex_name(person(name)) for name in bib.fields.get("editor", "").split(";") if name
    )
    latex["pages"] = re.sub(r"\s*[-–—]+\s*", "--", latex.get("pages", ""))
    latex |= {"doi": verbatim(paper.doi), "url": verbatim(paper.abs_url)}
    if on_arxiv:
        latex |= {"eprint": on_arxiv.id, "archiveprefix": "arXiv", "primaryclass": encode(paper.primary_category or "")}
    fields = {name: f"{{{value}}}" for name, value in latex.items() if value}
    if month := re.match(rf"{re.escape(cited_year(paper))}-(0[1-9]|1[0-2])", paper.published):
        fields["month"] = MONTHS[int(month[1]) - 1]
    return kind, fields


def _kind(paper: Paper) -> str:
    if paper.bib:
        return paper.bib.type if re.fullmatch("[a-z]+", paper.bib.type) else "misc"
    if not paper.venue:
        return "misc"
    return "inproceedings" if _MEETING.search(paper.venue) else "article"


def keeping_capitals(title: str) -> str:
    """In a group that opens with a command, BibTeX would still change the case."""
    return f"{{{{}}{title}}}" if title.startswith("\\") else f"{{{title}}}"


def _authors(paper: Paper, bib: BibRecord) -> str:
    names = [bibtex_name(split_name(name, bib.family_names.get(name))) for name in paper.authors if name.strip()]
    return " and ".join([*names, "others"] if names and bib.more_authors else names)


def split_name(name: str, family: str | None) -> Person:
    if not family and "," in name:
        return person(name)
    if not family:
        found = _PARTICLES.search(name)
        family = found[0] if found else name
    return Person(family=family, given=name.removesuffix(family).strip())


def bibtex_name(one: Person) -> str:
    """Braces keep an organisation whole, and hide what BibTeX would split at."""
    family, given = (
        f"{{{encode(part)}}}" if re.search(r"(?i),|\band\b|^others$", part) else encode(part)
        for part in (one.family, one.given)
    )
    if given:
        return f"{family}, {given}"
    return f"{{{family}}}" if " " in family else family


def verbatim(link: str | None) -> str:
    """Styles print these with `\\url`, in which escapes would show."""
    return re.sub(r"[\s{}\\^]", lambda found: quote(found[0]), link or "")
