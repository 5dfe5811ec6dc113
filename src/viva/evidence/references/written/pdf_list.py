"""A PDF's reference list, cut into entries."""

import re
from collections.abc import Iterator
from itertools import pairwise

from viva.evidence.references.written.citation import author_year, parse_citation
from viva.evidence.references.written.links import mend_links, without_links
from viva.evidence.references.written.names import DATED, YEAR, read_byline
from viva.library.bibliography.entries import Parsed
from viva.library.pdf.document import Document, SectionKind

_ASIDE = re.compile(r"^(?:\^\d|[∗*†‡]|(?:Figure|Fig\.|Table) [A-Z]?\d+[:.]).*\n?", re.MULTILINE)
_TAG = re.compile(rf"(?:^|(?<=\. ))\[([^\W\d][^\[\]\n]{{0,40}}\d\d[a-z]?)\] ", re.MULTILINE)
_LABELS = (r"\[({})\] ?", r"({})\. ", r"\(({})\) ", r"({})\)? (?=[^\W\d])")
_BOUNDARY = re.compile(r"\n|(?<=[^\sA-Z][.\d)/]) |(?<=[A-Z]{2}\.) |(?<=[a-z]) (?=[A-Z])")
_CITING_PAGES = re.compile(r"(?<=\.) (?:\(?(?i:cited on) (?:pages?|pp?\.) )?\d{1,2}(?:(?:,|,? and) \d{1,2})*\.?\)?$")
_LONGEST_BYLINE = 6000


def read(document: Document) -> list[Parsed]:
    entries: list[Parsed] = []
    for section in document.sections:
        if section.kind is SectionKind.REFERENCES:
            text = _ASIDE.sub("", document.text[section.start : section.end].partition("\n")[2])
            for label, written in _labelled(text) or _unlabelled(text):
                joined = re.sub(r"(?<=\w-)\n", "", written)
                reference = parse_citation(_CITING_PAGES.sub("", mend_links(" ".join(joined.split()))))
                entries.append(reference.model_copy(update={"key": label or author_year(reference)}))
    return entries


def _labelled(text: str) -> list[tuple[str, str]]:
    labels = max(*(list(_counted(text, form)) for form in _LABELS), list(_TAG.finditer(text)), key=len)
    if not labels or text.count("\n", 0, labels[0].start()) > 2:
        return []
    ends = [*(label.start() for label in labels[1:]), len(text)]
    return [(label[1].replace("^", ""), text[label.end() : end]) for label, end in zip(labels, ends, strict=True)]


def _counted(text: str, form: str) -> Iterator[re.Match[str]]:
    """Labels count up, which tells them from other numbers. One may be lost, and a second list may count on."""
    first = re.compile("^" + form.format(r"\d{1,3}"), re.MULTILINE).search(text)
    label = first if first and (first[1] == "1" or not first.start()) else None
    while label:
        yield label
        following = (_label(text, form, int(label[1]) + step, label.end()) for step in (1, 2))
        label = next(filter(None, following), None)


def _label(text: str, form: str, number: int, start: int) -> re.Match[str] | None:
    for found in re.compile(r"(?<!\S)" + form.format(number)).finditer(text, start):
        opens_a_line = text[found.start() - 1] == "\n"
        if opens_a_line or found[0].startswith("[") or _opens_entry(text, found.end()):
            return found
    return None


def _unlabelled(text: str) -> list[tuple[str, str]]:
    """The reading text keeps no indents, so an entry is told by its names, after one that is complete."""
    starts = [0]
    for boundary in _BOUNDARY.finditer(text):
        entry, is_line = text[starts[-1] : boundary.start()], boundary[0] == "\n"
        if _is_complete(entry, is_line) and _opens_entry(text, boundary.end(), is_line):
            starts.append(boundary.end())
    return [("", text[start:end]) for start, end in pairwise([*starts, len(text)]) if text[start:end].strip()]


def _is_complete(entry: str, is_line: bool) -> bool:
    if not is_line and entry[-1:].isalpha() and "/" not in entry.rpartition(" ")[2]:
        return False
    flat = without_links(entry.replace("\n", " "))
    byline = read_byline(flat)
    if byline and (dated := DATED.match(flat, len(byline.text))):
        return bool(re.search(r"\w[.?!]|  ", flat[dated.end() :]))
    return bool(re.search(rf"\b{YEAR}[a-z]?\b(?![–-]| [A-Z])|n\.d\.", flat))


def _opens_entry(text: str, start: int, is_line: bool = False) -> bool:
    ahead = text[start : start + _LONGEST_BYLINE].replace("\n", " ")
    byline = read_byline(ahead)
    if not byline:
        return is_line and bool(re.match(rf"(?!In )[^.]{{3,80}}\. \((?:{YEAR}|n\.d\.)\)\. \w", ahead))
    rest = ahead[byline.end :]
    if dated := DATED.match(ahead, len(byline.text)):
        # A publisher and its year look the same, but for the comma, and no title follows them.
        return not re.match(r", \d", dated[0]) and (is_line or _is_personal(byline.text))
    if byline.ends_in_comma and not (rest.startswith("“") or re.match(r"\w\. ", ahead)):
        return False
    is_title = re.match(r"(?!In |URL |IS[BS]N |doi)\W?\w", rest) and not _is_personal(
        getattr(read_byline(rest), "text", ""), True
    )
    return bool(is_title) and (is_line or bool(byline.people[0].given))


def _is_personal(byline: str, strictly: bool = False) -> bool:
    return bool(re.search(r"\b\w\.|,.* and |et al" if strictly else r"^\S+ \S", byline))
