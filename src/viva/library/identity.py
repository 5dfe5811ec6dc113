"""When two records are one paper, and what a paper without an arXiv id is called."""

import re
import unicodedata

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from viva.sources.words import content_words, words
from viva.workspace.files import sha256, slugify
from viva.workspace.ids import ArxivId, canonical, parse_arxiv, parse_doi
from viva.workspace.papers import BibRecord, Paper

_NAME_SUFFIXES = {"jr", "sr", "ii", "iii", "iv"}
# One author can publish many a "Preface" or "Reply to comments", each under its own DOI.
_TELLING_TITLE_WORDS = 4
_FILLER = {"a", "an", "the", "and", "of", "for", "in", "on", "with", "by", "via", "using", "through"}
_TITLE_END = 14
_RESEMBLING = 85
_UNPUBLISHED = {"misc", "unpublished", "techreport"}
_PARTS = {"article", "inbook", "incollection", "inproceedings"}
# bioRxiv and medRxiv, SSRN, Research Square, Preprints.org, ChemRxiv, TechRxiv, Zenodo, and the servers of OSF.
PREPRINT_DOI = re.compile(r"10\.(?:1101/\d|64898/|2139/|21203/|20944/|26434/|36227/|5281/|312\d\d/)")


def squash(text: str) -> str:
    """Letters and digits alone, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def identifiers(paper: Paper) -> set[str]:
    return {canonical(name) for name in (paper.id, paper.arxiv_id, paper.doi, *paper.aliases) if name}


def title_ends(paper: Paper) -> set[str]:
    """Titles that are nearly the same have one of these in common."""
    letters = "".join(_title_words(paper.title))
    return {f"opens {letters[:_TITLE_END]}", f"closes {letters[-_TITLE_END:]}"}


def names(paper: Paper) -> set[str]:
    """What a command may call it. Only its identifiers are its own: two bibliographies can use one cite key."""
    return identifiers(paper) | set(map(canonical, paper.bib.keys if paper.bib else []))


def cited_year(paper: Paper) -> str:
    """The year of publication, where the record's own date is the preprint's."""
    return _field(paper, "year") or str(paper.year or "")


def arxiv_id(paper: Paper) -> ArxivId | None:
    """Dr. Heidi also writes other names into `arxiv_id`."""
    return parse_arxiv(paper.version or "") or parse_arxiv(paper.arxiv_id or paper.id)


def differ_on_arxiv(one: Paper, other: Paper) -> bool:
    """Two arXiv ids are two papers, even under one title or DOI, as a paper and a comment on it can be."""
    first, second = arxiv_id(one), arxiv_id(other)
    return first is not None and second is not None and first.id != second.id


def share_an_identifier(one: Paper, other: Paper) -> bool:
    """Whether an id makes two records one paper. A DOI may be that of the volume which holds them both."""
    shared = identifiers(one) & identifiers(other)
    if not shared or differ_on_arxiv(one, other):
        return False
    if not all(name.startswith("10") and not parse_arxiv(name) for name in shared):
        return True
    if _nearly_one_title(one.title, other.title):
        return _share_an_author(one, other) or _is_telling(one.title) or not (one.authors and other.authors)
    if not (one.bib and other.bib):
        return True
    both_articles = one.bib.type == other.bib.type == "article"
    is_retitled = both_articles or bool(arxiv_id(one) or arxiv_id(other)) or titles_resemble(one.title, other.title)
    is_sibling = _differ(_first_page(one), _first_page(other)) or _numbers(one.title) != _numbers(other.title)
    return is_retitled and not is_sibling and _share_an_author(one, other)


def namesakes_are_one(one: Paper, other: Paper) -> bool:
    """Whether two records without an id in common are the same paper."""
    if differ_on_arxiv(one, other) or not _nearly_one_title(one.title, other.title) or _published_apart(one, other):
        return False
    if one.authors and other.authors:
        return _share_an_author(one, other)
    if one.authors or other.authors:
        return _is_telling(one.title) and cited_year(one) == cited_year(other) != ""
    elsewhere = _differ(one.abs_url, other.abs_url) or _differ(one.venue, other.venue)
    return one.year == other.year and (_is_telling(one.title) or not elsewhere)


def titles_resemble(one: str, other: str) -> bool:
    return fuzz.partial_ratio(squash(one), squash(other)) >= _RESEMBLING


def readable_key(paper: Paper) -> str:
    """Such as `huang2025particleformer`. A title without Latin letters gives part of its hash instead of a word."""
    family = slugify(_split_name(paper.authors[0])[1], 24) if paper.authors else ""
    latin = (slugify(word, 24) for word in content_words(paper.title))
    word = next((word for word in latin if word and not word.isdigit()), sha256(paper.title)[:6])
    return f"{family or 'anon'}{paper.year or ''}{word}".replace("-", "")


def merged(kept: Paper, other: Paper) -> Paper:
    """`kept` with what it lacked. The user may have edited it, so only a preprint's venue and DOI give way."""
    update = {key: value for key, value in other if value and not getattr(kept, key, None)}
    if other.arxiv_id and not arxiv_id(kept):
        update["arxiv_id"] = other.arxiv_id
    if _is_published(other) and kept.bib and not _is_published(kept):
        update["venue"] = other.venue or kept.venue
    if _final_doi(other) and not _final_doi(kept):
        update["doi"] = other.doi
    if kept.bib and kept.bib.more_authors and len(other.authors) > len(kept.authors):
        update["authors"] = other.authors
    doi = canonical(update.get("doi", kept.doi) or "")
    other_dois = [name for name in (kept.doi, other.doi) if name and canonical(name) != doi]
    update["aliases"] = list(dict.fromkeys([*kept.aliases, *other.aliases, *other_dois]))
    update["matched_groups"] = list(dict.fromkeys([*kept.matched_groups, *other.matched_groups]))
    update["bib"] = _merged_bib(kept, other, other if "authors" in update else kept)
    update.pop("fetched_at", None)
    return kept.model_copy(update=update)


def _merged_bib(kept: Paper, other: Paper, authored: Paper) -> BibRecord | None:
    if not kept.bib and not other.bib:
        return None
    old, new = kept.bib or BibRecord(type="article" if kept.venue else "misc"), other.bib or BibRecord()
    kind, fields = old.type, old.fields if _is_published(kept) > _is_published(other) else new.fields | old.fields
    if _is_published(other) and not _is_published(kept):
        is_later = kept.year and other.year and kept.year != other.year
        kind, fields = new.type, new.fields | ({"year": cited_year(other)} if is_later else {})
    return BibRecord(
        keys=list(dict.fromkeys([*old.keys, *new.keys])),
        type=kind,
        fields=fields,
        family_names={
            name: family for name, family in (new.family_names | old.family_names).items() if name in authored.authors
        },
        more_authors=bool(authored.bib and authored.bib.more_authors),
    )


def _is_published(paper: Paper) -> bool:
    return paper.bib is not None and paper.bib.type not in _UNPUBLISHED


def _final_doi(paper: Paper) -> str | None:
    """The DOI, unless it is a short one or a preprint's."""
    doi = parse_doi(paper.doi or "")
    return None if not doi or parse_arxiv(doi) or PREPRINT_DOI.match(doi) else doi


def _published_apart(one: Paper, other: Paper) -> bool:
    """Under one title: a talk and its journal article, two editions, a yearly report, a column."""
    if _differ(_final_doi(one), _final_doi(other)):
        return True
    if not _is_telling(one.title) and one.venue and _differ(_field(one, "number"), _field(other, "number")):
        return True
    if not (one.bib and other.bib and _is_published(one) and _is_published(other)):
        return False
    if _differ(_field(one, "volume"), _field(other, "volume")) or _differ(_first_page(one), _first_page(other)):
        return True
    # A paper that came out online first is cited with two years.
    if _first_page(one) and _first_page(other):
        return False
    one_is_whole = (one.bib.type in _PARTS) != (other.bib.type in _PARTS)
    other_venue = not _is_telling(one.title) and _differ(one.venue, other.venue)
    return one_is_whole or other_venue or _differ(cited_year(one), cited_year(other))


def _field(paper: Paper, name: str) -> str:
    return paper.bib.fields.get(name, "") if paper.bib else ""


def _differ(one: str | None, other: str | None) -> bool:
    return bool(one and other and squash(one) != squash(other))


def _is_telling(title: str) -> bool:
    return len(words(title)) >= _TELLING_TITLE_WORDS


def _title_words(title: str) -> list[str]:
    return [squash(word) for word in words(title) if word not in _FILLER] or [title]


def _nearly_one_title(one: str, other: str) -> bool:
    """Only spelling and small words may differ. Any other word counts: `II`, `Erratum`, `not`, `3D`."""
    if one.count("+") != other.count("+"):
        return False
    if (squash(one) or one) == (squash(other) or other):
        return True
    first, second = _title_words(one), _title_words(other)
    return len(first) == len(second) >= _TELLING_TITLE_WORDS - 1 and all(map(_nearly_one_word, first, second))


def _nearly_one_word(one: str, other: str) -> bool:
    """A plural, a slip or a British spelling. Opposites differ at the start, as `micro` and `macro` do."""
    is_plain = min(len(one), len(other)) > 4 and (one + other).isalpha() and (one + other).isascii()
    return one == other or (is_plain and one[:3] == other[:3] and OSA.distance(one, other) <= 1)


def _numbers(title: str) -> list[str]:
    return re.findall(r"\b(?:\d+|[IVX]+)\b", title)


def _first_page(paper: Paper) -> str:
    return re.split(r"\W", _field(paper, "pages"))[0]


def _share_an_author(one: Paper, other: Paper) -> bool:
    return any(first == second or _same_person(first, second) for first in one.authors for second in other.authors)


def _same_person(one: str, other: str) -> bool:
    """The family names agree, and one given name is the other or its initial."""
    (given, family), (other_given, other_family) = _split_name(one), _split_name(other)
    short, long = sorted((given, other_given), key=len)
    return bool(family) and family == other_family and (short == long or (len(short) < 2 and long.startswith(short)))


def _split_name(name: str) -> tuple[str, str]:
    """The first given name and the last family name, of `Ada King` or `King, Ada`."""
    before, _, after = name.partition(",")
    parts = [squash(part) for part in f"{after} {before}".replace(".", " ").split()]
    parts = [part for part in parts if part and part not in _NAME_SUFFIXES] or [""]
    return parts[0] if len(parts) > 1 else "", parts[-1]
