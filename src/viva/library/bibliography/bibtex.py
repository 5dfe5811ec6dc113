"""BibTeX and BibLaTeX."""

import logging
import re
from collections.abc import Iterator
from typing import NamedTuple

from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import parse_single_name_into_parts, split_multiple_persons_names
from bibtexparser.model import Entry, ParsingFailedBlock, String

from viva.library.bibliography.attachments import split_file_field
from viva.library.bibliography.entries import Parsed, Places, Unreadable
from viva.library.bibliography.latex import decode, is_balanced
from viva.sources.reference import (
    Person,
    Place,
    Reference,
    first_arxiv,
    first_doi,
    iso_date,
    name_list,
    plain,
    with_subtitle,
    without_others,
)
from viva.workspace.ids import parse_arxiv

_OWN_KINDS = "article book booklet inbook incollection inproceedings manual mastersthesis phdthesis proceedings"
_KINDS = {kind: kind for kind in (*_OWN_KINDS.split(), "techreport", "unpublished")} | {
    "conference": "inproceedings",
    "conference_proceedings": "inproceedings",
    "book_section": "incollection",
    "inreference": "incollection",
    "collection": "book",
    "mvbook": "book",
    "magazine_article": "article",
    "newspaper_article": "article",
    "report": "techreport",
    "thesis": "phdthesis",
}
_SYNONYMS = {"journaltitle": "journal", "issue": "number", "location": "address", "city": "address"}
_DETAILS = "volume number pages chapter edition series publisher school institution organization address type isbn note"
# A part shares these with the volume that it names in `crossref`. A DOI, a link or a file is the volume's own.
_INHERITED = "author editor booktitle journal year month date volume number series publisher organization address isbn"


class _Written(NamedTuple):
    key: str
    entry_type: str
    fields: dict[str, str]
    place: Place


def read(text: str) -> Iterator[Parsed]:
    entries = list(_entries(text))
    parents = {entry.key.casefold(): entry.fields for entry in reversed(entries) if isinstance(entry, _Written)}
    parents.pop("", None)
    for entry in entries:
        if isinstance(entry, _Written):
            parent = parents.get(entry.fields.get("crossref", "").casefold(), {})
            yield _reference(entry._replace(fields=_inherited(parent, entry.fields) | entry.fields))
        else:
            yield entry


def _entries(text: str) -> Iterator[_Written | Unreadable]:
    # Its warnings would repeat what is reported here.
    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)
    places, place = Places(text), None
    macros: dict[str, str] = {}
    for found in parse_string(text, parse_stack=[]).blocks:
        place, block = places.of(found.raw or "", after=place), found
        # A repeated key or field fails a block that is otherwise whole.
        while isinstance(block, ParsingFailedBlock) and block.ignore_error_block:
            block = block.ignore_error_block
        if isinstance(block, String):
            macros[block.key.casefold()] = _expanded(block.value, macros) or ""
        elif isinstance(block, Entry):
            yield _written(block, macros, place)
        elif isinstance(block, ParsingFailedBlock) and not re.match("(?i)@comment|@preamble", block.raw or ""):
            key = re.match(r"@\w*\s*[{(]\s*([^\s,=]*)\s*,", block.raw or "")
            reason = "its braces, quotes or commas don't match up"
            yield Unreadable(key=key[1] if key else "", place=place, reason=reason)


def _written(entry: Entry, macros: dict[str, str], place: Place) -> _Written | Unreadable:
    """Of a repeated field the first counts, as in BibTeX."""
    fields: dict[str, str] = {}
    for field in entry.fields:
        name, value = re.sub("%.*", "", field.key).strip().lower(), _expanded(field.value, macros)
        if name and value is None:
            return Unreadable(key=entry.key, place=place, reason=f"a comma or a brace is missing after `{name}`")
        if value and value.strip():
            fields.setdefault(_SYNONYMS.get(name, name), value.strip())
    return _Written(entry.key, entry.entry_type.lower(), fields, place)


def _expanded(value: str, macros: dict[str, str]) -> str | None:
    """A value without its delimiters, joined at each `#`. An undefined macro stands for itself. None if malformed."""
    parts = []
    for part in _split_outside_groups(value):
        if part[:1] + part[-1:] == '""' or (part[:1] + part[-1:] == "{}" and _is_one_group(part)):
            parts.append(part[1:-1])
        elif re.search('[{}"=]', part):
            return None
        else:
            parts.append(macros.get(part.casefold(), part))
    joined = "".join(parts)
    return None if value.startswith('"') and re.search(r'"\s*\w+\s*=\s*"', joined) else joined


def _is_one_group(part: str) -> bool:
    return is_balanced(re.sub(r"\\[{}]", "", part[1:-1])) or is_balanced(part[1:-1])


def _split_outside_groups(value: str) -> Iterator[str]:
    """The parts between `#`s, up to a comment."""
    depth, quoted, start = 0, False, 0
    for mark in re.finditer(r'(?<!\\)[{}"#%]', value):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        quoted ^= mark[0] == '"' and not depth
        if mark[0] in "#%" and not depth and not quoted:
            yield value[start : mark.start()].strip()
            start = mark.end()
            if mark[0] == "%":
                return
    yield value[start:].strip()


def _inherited(parent: dict[str, str], child: dict[str, str]) -> dict[str, str]:
    shared = {name: parent[name] for name in _INHERITED.split() if name in parent}
    if "year" in child:
        shared.pop("date", None)
    return {"booktitle": parent["title"]} | shared if "title" in parent else shared


def _reference(entry: _Written) -> Reference:
    def text(*names: str) -> str:
        return next((_text(entry.fields[name]) for name in names if name in entry.fields), "")

    def link(name: str) -> str:
        # Decoding would turn a `~` into a space and `--` into a dash.
        return re.sub(r"\\url|\\(?=\W|_)|[{}]", "", entry.fields.get(name, "").replace(r"\textunderscore", "_"))

    kind = _KINDS.get(entry.entry_type, "misc")
    authors, more_authors = without_others(_people(entry.fields.get("author", "")))
    title, venue = with_subtitle(text("title"), text("subtitle")), text("journal", "booktitle", "eventtitle")
    url = link("url") or next(iter(re.findall(r"https?://\S+", link("howpublished"))), "")
    is_arxiv = text("eprinttype", "archiveprefix").lower() in ("", "arxiv")
    eprint = parse_arxiv(link("eprint") or link("arxivid")) if is_arxiv else None
    mentions = map(link, ("doi", "journal", "booktitle", "volume", "number", "pages", "eid", "howpublished"))
    details = {name: text(name) for name in _DETAILS.split()}
    details["editor"] = name_list(_people(entry.fields.get("editor", "")))
    details["howpublished"] = "" if "://" in link("howpublished") else text("howpublished")
    return Reference(
        key=entry.key,
        entry_type=entry.entry_type,
        kind="mastersthesis" if kind == "phdthesis" and re.match("(?i)ma|msc", text("type")) else kind,
        title=title or (venue if kind in ("book", "proceedings") else ""),
        authors=authors,
        more_authors=more_authors,
        date=iso_date(text("date")) or iso_date(text("year"), text("month")),
        venue="" if kind in ("book", "proceedings") else venue,
        doi=first_doi(link("doi"), url, link("ee")),
        arxiv=eprint or first_arxiv(url, *mentions, note=link("note")),
        category=text("primaryclass", "eprintclass").partition(",")[0] if eprint else "",
        url=url,
        abstract=text("abstract"),
        details={name: value for name, value in details.items() if value},
        files=split_file_field(entry.fields.get("file") or entry.fields.get("pdf", "")),
        place=entry.place,
    )


def _text(latex: str) -> str:
    return plain(decode(latex))


def _people(field: str) -> list[Person]:
    names = re.sub(r"(?i),? (?:and )?et\.?[ ~]al\.?$", " and others", " ".join(field.split()))
    return [_person(name) for name in split_multiple_persons_names(names)]


def _person(name: str) -> Person:
    if re.search(r"\bfamily\s*=", name):
        named = {key.strip(): _text(value) for key, _, value in (part.partition("=") for part in name.split(","))}
        family = " ".join(named[key] for key in ("prefix", "family", "suffix") if key in named)
        return Person(family=family, given=named.get("given", ""))
    parts = parse_single_name_into_parts(name.strip(", "), strict=False)
    return Person(family=_text(" ".join([*parts.von, *parts.last, *parts.jr])), given=_text(" ".join(parts.first)))
