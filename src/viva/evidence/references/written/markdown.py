"""The references in Markdown or plain text: those in a list of references, and works named by an id anywhere."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import TypeVar

from viva.evidence.references.written.blocks import Block, Inline, Kind, blocks, inline
from viva.evidence.references.written.citation import author_year, parse_citation
from viva.evidence.references.written.links import find_links
from viva.evidence.references.written.names import YEAR
from viva.library.bibliography import bibtex
from viva.library.bibliography.entries import Parsed
from viva.sources.reference import Place, Reference, plain

_Entry = TypeVar("_Entry", bound=Parsed)
_HEADING = re.compile(
    r"(?i)\W*(?:[\dIVX]+\.? )?(?:(?:key|selected|main) )?(?:references?(?: list| cited| and \w+(?: \w+)?)?|bibliography"
    r"|(?:works|literature) cited|citations|sources|further reading|reading list)\W*"
)
_LABEL = re.compile(r"^(?:(?:[-*+•]\s+)?\\?\[\^?([\w+:.-]{1,40}?)\\?\]:?\s+|(\d{1,3})\\?[.)]\s+|[-*+•]\s+)")
_COLUMNS = {"authors": "author", "title": "title|paper|work", "date": "year|date", "venue": "venue|journal|conference"}
# A work named in passing: `**Title** (Ada King et al., 2020; 2001.00001)`.
_NAMED = re.compile(rf"(?:\*\*((?:(?!\*\*).)+)\*\*|\*([^*]+)\*) \((?:[^()]*, )?{YEAR}\b(?:[^()]|\([^()]*\))*\)")
_LINKED = re.compile(r"\[((?:[^\[\]]|\[[^\[\]]*\])+)\]\((?:[^()]|\([^()]*\))+\)")


def read(text: str) -> list[Parsed]:
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    listed: list[Parsed] = []
    mentioned: list[Reference] = []
    for block, in_list in _sectioned(text):
        raw = text[starts[block.first] : starts[block.last] - 1]
        entries = list(_entries(block, raw, in_list))
        for entry in entries:
            listed.append(_moved(entry, text, starts[block.first]))
        if not entries and block.kind is not Kind.CODE:
            mentioned += [_moved(one, text, starts[block.first]) for one in _mentions(raw)]
    return sorted([*listed, *_new_works(mentioned, listed)], key=lambda one: one.place.start if one.place else 0)


def _sectioned(text: str) -> Iterator[tuple[Block, bool]]:
    """Each block, and whether it stands under a heading such as References."""
    level = 0
    for block in blocks(text):
        if block.kind in (Kind.HEADING, Kind.TEXT) and _HEADING.fullmatch(block.content):
            level = block.level or 6
        elif block.kind is Kind.HEADING and block.level <= level:
            level = 0
        yield block, bool(level)


def _entries(block: Block, raw: str, in_list: bool) -> Iterator[Parsed]:
    if block.kind is Kind.CODE:
        if re.search(r"(?m)^\s*@\w+\s*\{[^\s,]*,", raw):
            yield from bibtex.read(raw)
    elif block.kind is Kind.ROW and (row := _row(block, in_list)):
        yield _placed(row, 0, len(raw))
    elif block.kind is Kind.TEXT:
        label = _LABEL.match(plain(raw))
        written = inline(_LABEL.sub("", plain(block.content)))
        reference = _citation(written, block.links)
        if _is_entry(reference, written, in_list):
            key = label and (label[1] or label[2])
            yield _placed(reference.model_copy(update={"key": key or ""}), 0, len(raw))


def _citation(written: Inline, defined: dict[str, str]) -> Reference:
    targets = [*written.targets, *(defined[name] for name in written.labels if name in defined)]
    reference = parse_citation("  ".join([written.text, *targets]), written.marked)
    is_nickname = not reference.authors and not _looks_like_a_title(reference.title)
    return reference.model_copy(update={"title": "", "venue": ""}) if is_nickname else reference


def _is_entry(reference: Reference, written: Inline, in_list: bool) -> bool:
    """Outside a list of references, only what has all the parts of a citation is one."""
    if in_list:
        is_described = reference.year and (reference.authors or reference.title)
        return bool(is_described or reference.doi or reference.arxiv or (reference.url and reference.title))
    is_personal = reference.more_authors or any("." in one.given for one in reference.authors)
    is_whole = reference.title and reference.year and (reference.venue or reference.doi or reference.arxiv)
    works = {link.doi or link.arxiv for link in find_links(reference.text)} - {None}
    is_prose = re.search(rf"\({YEAR}\) [a-z]", written.text) or not reference.title[:1].isupper()
    is_named = written.marked and written.text.startswith(reference.title)
    return bool(
        is_whole and len(works) < 2 and not is_prose and not is_named and (is_personal or len(reference.authors) > 1)
    )


def _row(block: Block, in_list: bool) -> Reference | None:
    cells = {head.lower(): inline(cell) for head, cell in block.cells}
    column = {
        field: next((cell.text for head, cell in cells.items() if re.match(pattern, head)), "")
        for field, pattern in _COLUMNS.items()
    }
    whole = inline(" ; ".join(cell for _, cell in block.cells))
    if not column["title"] or not (column["authors"] or _looks_like_a_title(column["title"])):
        longest = max(cells.values(), key=lambda cell: len(cell.text))
        reference = _citation(longest._replace(targets=whole.targets), block.links)
        return reference if reference.title and _is_entry(reference, longest, in_list) else None
    ids = parse_citation(" ".join([whole.text, *whole.targets]))
    if not (in_list or ids.doi or ids.arxiv or (column["authors"] and column["date"])):
        return None
    year = re.search(YEAR, f"{column['date']} {column['venue']}")
    names = parse_citation(f"{column['authors']} (2000). Title.")
    fields = {"title": column["title"], "date": year[0] if year else "", "venue": column["venue"].strip("-–— ")}
    text = f"{column['authors']}. {' '.join([whole.text, *whole.targets])}".lstrip(". ")
    return ids.model_copy(update=fields | {"authors": names.authors, "more_authors": names.more_authors, "text": text})


def _mentions(raw: str) -> Iterator[Reference]:
    """Each stretch that is read is blanked, so that its id is not read again."""
    for pattern in (_NAMED, _LINKED):
        for found in pattern.finditer(raw):
            written = inline(found[0])
            reference = _citation(written, {})
            has_id = reference.doi or reference.arxiv
            if pattern is _LINKED and reference.title != written.text.strip('"“”.'):
                reference = parse_citation(" ".join(written.targets))
            if has_id or (pattern is _NAMED and reference.title):
                yield _placed(reference, *found.span())
                raw = raw[: found.start()] + " " * len(found[0]) + raw[found.end() :]
    for link in find_links(raw):
        if link.doi or link.arxiv:
            text = raw[link.start : link.end]
            doi = link.doi and link.doi.replace("\\", "")
            yield _placed(Reference(doi=doi, arxiv=link.arxiv, text=text, is_parsed_text=True), link.start, link.end)


def _looks_like_a_title(text: str) -> bool:
    """Links are as often called `this paper`, `King et al.` or by a method's name."""
    words = text.split()
    if len(words) < 4 or re.search(
        rf"(?i)^(?:this|these|see|here|our|their|read)\b|\bet al\b|\bpaper$|{YEAR}\)?$", text
    ):
        return False
    long_words = [word for word in words if len(word) > 3]
    is_title_case = sum(not word.islower() for word in long_words) > 0.7 * len(long_words)
    return not words[0].islower() and (is_title_case or ": " in text or len(words) > 5)


def _new_works(mentioned: list[Reference], listed: list[Parsed]) -> Iterator[Reference]:
    """A mention counts if it says something that no fuller one has said."""
    said = [_claims(one) for one in listed if isinstance(one, Reference)]
    for one in sorted(mentioned, key=lambda one: -len(_claims(one))):
        if not any(_claims(one) <= claims for claims in said):
            said.append(_claims(one))
            yield one


def _claims(reference: Reference) -> set[str]:
    title = re.sub(r"\W", "", reference.title.casefold())
    return {claim for claim in (title, reference.doi, reference.arxiv and reference.arxiv.id) if claim}


def _placed(reference: Reference, start: int, end: int) -> Reference:
    name = author_year(reference) if reference.authors else reference.doi or str(reference.arxiv or "")
    key = reference.key or name or author_year(reference)
    return reference.model_copy(update={"key": key, "place": Place(line=1, start=start, end=end)})


def _moved(entry: _Entry, text: str, offset: int) -> _Entry:
    """From its place in a block to its place in the file."""
    if entry.place:
        start = entry.place.start + offset
        entry.place = Place(line=text.count("\n", 0, start) + 1, start=start, end=entry.place.end + offset)
    return entry
