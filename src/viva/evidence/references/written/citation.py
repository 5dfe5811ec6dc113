"""One citation in running text. A field that is in doubt stays empty, since a wrong guess would accuse its author."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from viva.evidence.references.written.imprint import MONTH, looks_like_imprint, read_venue, read_year
from viva.evidence.references.written.links import find_links, without_links
from viva.evidence.references.written.names import DATED, YEAR, Byline, read_byline
from viva.sources.reference import Reference

_QUOTED = re.compile(r"“(.+?)”(?:(?<=[,.?!]”)|(?=[,.]| \(| [Ii]n |$))|\"(.+?)\"(?! [a-hj-z])|‘(.+?)’(?=[,.])")
_STOP = re.compile(
    r"(?<!\bvs)(?<!\bv)(?<!\be\.g)(?<!\bi\.e)(?<!\b[A-Z]\.[A-Z])(?<!\b[DM]r)(?<!\b[Ss]t)(?<!\. )(?<!\.\.)"
    r"\.(?: (?!\.)|$)(?!(?<=\b[A-Z]\. )(?!arXiv)[a-z])"
    rf"|, (?=(?:{MONTH} )?{YEAR}[a-z]?(?:\.|$)|(?:volume|vol\.|pages|pp\.|chapter) \d)"
    rf"| (?=\({YEAR}\)|\((?:Version|Vol\.|\d+\w\w ed)|\[[A-Z][\w ]+\]\.| )"
)
_ABOUT_A_LINK = re.compile(r"(?i)\b(?:url|doi|(?:retrieved|available) (?:from|at)|available)(?::|(?=  ))|\[online\]")


class _Parts(NamedTuple):
    byline: Byline | None = None
    year: str = ""
    title: str = ""
    rest: str = ""


def parse_citation(text: str, marked: Sequence[str] = ()) -> Reference:
    """`marked` are the stretches of it that emphasis or a link sets apart."""
    text = " ".join(text.split())
    links = list(find_links(text))
    parts = _parts(text, marked)
    venue, kind = read_venue(parts.rest) if parts.title else ("", "misc")
    return Reference(
        kind=kind,
        title=" ".join(parts.title.split()),
        authors=parts.byline.people if parts.byline else [],
        more_authors=bool(parts.byline and parts.byline.more),
        date=parts.year or read_year(parts.rest),
        venue=venue,
        doi=max((link.doi for link in links if link.doi), key=len, default=None),
        arxiv=next((link.arxiv for link in links if link.arxiv), None),
        url=next((link.url for link in links if link.url), ""),
        text=text,
        is_parsed_text=True,
    )


def written_byline(reference: Reference) -> str:
    """The authors as they stand in the reference's text."""
    byline = _parts(reference.text, [reference.title]).byline
    return byline.text if byline else ""


def author_year(reference: Reference) -> str:
    """Such as `Lo 2020b`."""
    year = re.search(rf"\b{reference.year}[a-z]\b", without_links(reference.text))
    name = reference.authors[0].family if reference.authors else " ".join(reference.text.split()[:3])
    return f"{name} {year[0] if year else reference.year or ''}".strip()


def _parts(text: str, marked: Sequence[str]) -> _Parts:
    text = _ABOUT_A_LINK.sub(lambda found: " " * len(found[0]), without_links(text)).strip()
    return _title_first(text, marked) or _authors_first(text, marked) or _authors_unread(text)


def _title_first(text: str, marked: Sequence[str]) -> _Parts | None:
    """As reading lists have it: `**Title** (Ada King et al., 2020)` or `"Title", by Ada King. Venue, 2020`."""
    title, rest = _set_apart(text, marked)
    if not title or re.search(rf"\bet al\b|, [A-Z]\.|\({YEAR}\)|,? {YEAR}$", title) or _is_names(title, rest):
        return None
    rest = re.sub(r"^[\s.,:;–—-]*(?:by )?", "", rest)
    if bracketed := re.match(rf"\((?:([^()]*?),? )?({YEAR})\b", rest):
        return _Parts(_of_people(read_byline(f"{bracketed[1] or ''} ({bracketed[2]})")), bracketed[2], title)
    byline = _of_people(read_byline(rest))
    return _Parts(byline, "", title, rest[byline.end :] if byline else "")


def _is_names(title: str, rest: str) -> bool:
    """Some lists set the authors in bold, and then a year and the title follow."""
    byline, dated = read_byline(title), DATED.match(rest)
    is_whole = bool(byline and byline.text == title and len(title.split()) <= 3 * len(byline.people))
    return is_whole and bool(dated and rest[dated.end() :].strip())


def _of_people(byline: Byline | None) -> Byline | None:
    """After a title, capitalised words are as often a venue."""
    is_personal = byline and (byline.more or len(byline.people) > 1 or byline.people[0].given)
    return byline if byline and is_personal and not looks_like_imprint(byline.text) else None


def _authors_first(text: str, marked: Sequence[str]) -> _Parts | None:
    byline = read_byline(text)
    if not byline:
        return None
    dated = DATED.match(text, len(byline.text)) or DATED.match(text, byline.end)
    rest = text[dated.end() if dated else byline.end :]
    title, after = _set_apart(rest, marked)
    if not title:
        title, after = _up_to_comma(rest) if byline.ends_in_comma and not dated else _up_to_stop(rest)
    if not re.search(r"[^\W\d]{2}", title) or _is_no_title(title, after):
        title, after = "", rest
    if not title and not (byline.more or len(byline.people) > 1 or "." in byline.people[0].given):
        return None
    return _Parts(byline, (dated[1] or dated[2] or "") if dated else "", title, after)


def _is_no_title(title: str, after: str) -> bool:
    """Styles in physics and chemistry go from the authors straight to the journal."""
    is_cut_short = len(title.split()) == 1 and re.match(r"(?:[A-Z]\w{0,7}\. )+(?:[A-Z]\w* )?\d", after)
    return bool(is_cut_short or re.search(r"^(?:arXiv|In Proc|Retrieved|In \w+$)\b|\d+, \w?\d+$|\d\(\d+\)", title))


def _authors_unread(text: str) -> _Parts:
    """Names that fit no style don't hide a title that a year or quotation marks point to."""
    if (quoted := _QUOTED.search(text)) and re.search(r"[,.:] $", text[: quoted.start()]):
        return _Parts(None, "", *_set_apart(text[quoted.start() :], ()))
    dated = re.search(rf"\.\)? \(({YEAR})[a-z]?\)\. (?=\w)", text)
    if dated and re.match(r"[^.]+, \w\.", text):
        return _Parts(None, dated[1], *_up_to_stop(text[dated.end() :]))
    return _Parts(rest=text)


def _set_apart(text: str, marked: Sequence[str]) -> tuple[str, str]:
    """The title that quotation marks or markup open `text` with, and the rest."""
    if quoted := _QUOTED.match(text):
        return (quoted[1] or quoted[2] or quoted[3]).rstrip(",. "), text[quoted.end() :]
    for mark in sorted(filter(None, marked), key=len, reverse=True):
        rest = text.removeprefix(mark)
        if rest != text and (mark[-1] in ".?!," or re.match(r"[.,]| [(\[–— -]| by |$", rest)):
            return mark.rstrip(",. "), rest
    return "", text


def _up_to_stop(text: str) -> tuple[str, str]:
    stop = _STOP.search(text)
    end, resume = stop.span() if stop else (len(text), len(text))
    for mark in re.finditer(r"[?!] ", text[: end + 1]):
        tail = text[mark.end() : end]
        is_last = len(tail.split()) < 5 and not re.search(r"[^\W\d]{3}", text[resume:])
        if looks_like_imprint(tail) or is_last or _is_abbreviated(tail):
            return text[: mark.start() + 1], text[mark.end() :]
    return text[:end].strip(" ,"), text[resume:]


def _is_abbreviated(words: str) -> bool:
    return words.istitle() and len(words.split()) == 1


def _up_to_comma(text: str) -> tuple[str, str]:
    """Where commas part the fields, the title runs to the first one that a capital or `in` follows."""
    title, rest = _up_to_stop(text)
    comma = re.search(r", (?=[A-Z\d]|in [A-Z\d]|arXiv|tech$)", title)
    return (title[: comma.start()], text[comma.end() :]) if comma else (title, rest)
