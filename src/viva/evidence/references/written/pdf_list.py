"""A PDF's reference list, cut into entries."""

import re
from collections.abc import Iterator
from itertools import pairwise

from viva.evidence.references.written.citation import author_year, parse_citation
from viva.evidence.references.written.links import mend_links, without_links
from viva.evidence.references.written.names import YEAR, read_byline
from viva.library.bibliography.entries import Parsed
from viva.library.pdf.document import Document, SectionKind

# A caption, or a footnote with the short sentences that end it. These may stand in the middle of an entry.
_ASIDE = re.compile(r"(?m)^(?:(?:\^\d|[∗*†‡]).*(?:\n[A-Z].{0,55}\.$)*|(?:Figure|Fig\.|Table) [A-Z]?\d+[:.].*)\n?")
_TAG = re.compile(r"(?<!\S)\[([^\W\d][^\[\]\n]{0,40}\d\d[a-z]?|(?<=\n\[)[A-Z][\w^{}+ ]{1,10})\]\s")
_LABELS = (r"\[({})\]\s?", r"({})\. ", r"\(({})\) ", r"({})\)? (?=[^\W\d])")
_BOUNDARY = re.compile(r"\n|(?<=[^\sA-Z][.\d)/]) |(?<=[A-Z]{2}\.) |(?:(?<=\.html)|(?<=\.pdf)) ")
# Anything short of a sentence, then a year, and more.
_DATED_NAMES = re.compile(
    r"(?!In |\d)(?:(?![^\W\d]{2}[.?] (?!\(?\d|\(n)|/|\d\d).){2,6000}?"
    rf"(?: \((?:{YEAR}[a-z]?(?:, [\w ]+)?|n\.d\.)\)[.:,]?|\. {YEAR}[a-z]?\.) (?=\S)"
)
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
    return [(label[1].replace("^{+} ", "+"), text[label.end() : end]) for label, end in zip(labels, ends, strict=True)]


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
        if opens_a_line or found[0].startswith("[") or _opens_entry(text[found.end() :].replace("\n", " ")):
            return found
    return None


def _unlabelled(text: str) -> list[tuple[str, str]]:
    """The reading text keeps no indents, so an entry is told by its names, after one that is complete."""
    flat = text.replace("\n", " ")
    lines = [0, *(found.end() for found in re.finditer("\n", text))]
    is_year_first = 3 * sum(bool(_DATED_NAMES.match(flat, start)) for start in lines) > len(lines)
    is_boundary = _parts_dated_entries if is_year_first else _parts_entries
    starts = [0]
    for gap in _BOUNDARY.finditer(text):
        if is_boundary(flat[starts[-1] : gap.start()], flat[gap.end() : gap.end() + _LONGEST_BYLINE], gap[0] == "\n"):
            starts.append(gap.end())
    return [("", text[start:end]) for start, end in pairwise([*starts, len(text)]) if text[start:end].strip()]


def _parts_dated_entries(entry: str, ahead: str, is_line: bool) -> bool:
    """Where the year follows the names. So it follows a publisher, but then no title does."""
    dated = _DATED_NAMES.match(entry)
    has_title = re.search(r"\w[.?!]|://", entry[dated.end() :]) if dated else re.search(YEAR, entry)
    if not has_title or not _DATED_NAMES.match(ahead):
        return is_line and _parts_undated(entry, ahead)
    byline = read_byline(ahead)
    is_over = not entry[-1:].isalpha() or "/" in entry.rpartition(" ")[2]
    return bool(byline and byline.people[0].given) or (is_line and is_over)


def _parts_entries(entry: str, ahead: str, is_line: bool) -> bool:
    is_complete = re.search(rf"\b{YEAR}[a-z]?\b(?![–-]| [A-Z])|n\.d\.", without_links(entry))
    return _opens_entry(ahead, is_line) if is_complete else is_line and _parts_undated(entry, ahead)


def _parts_undated(entry: str, ahead: str) -> bool:
    """With no year to go by, both sides must have people's names and a title."""
    sides = map(parse_citation, (entry, ahead))
    is_cited = (one.title and one.authors and one.authors[0].given for one in sides)
    return entry.endswith((".", "?")) and _opens_entry(ahead) and all(is_cited)


def _opens_entry(ahead: str, is_line: bool = False) -> bool:
    byline = read_byline(ahead)
    if not byline:
        return False
    rest = ahead[byline.end :]
    if byline.ends_in_comma and not (rest.startswith("“") or re.match(r"\w\. ", ahead)):
        return False
    # What looks like a name before the real ones is the last entry's publisher.
    following = read_byline(rest)
    is_names = following and re.search(r"\b\w\.|,.* and |et al", following.text)
    is_title = re.match(r"(?!In [A-Z\d]|URL |IS[BS]N |doi)\W?\w", rest) and not is_names
    return bool(is_title) and (is_line or bool(byline.people[0].given))
