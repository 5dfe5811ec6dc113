"""When two records are one paper, and what a paper without an arXiv id is called."""

import unicodedata

from viva.sources.words import content_words, words
from viva.workspace.files import sha256, slugify
from viva.workspace.ids import ArxivId, canonical, parse_arxiv
from viva.workspace.papers import Paper

_NAME_SUFFIXES = {"jr", "sr", "ii", "iii", "iv"}
# One author can publish many a "Preface" or "Reply to comments", each under its own DOI.
_TELLING_TITLE_WORDS = 4


def squash(text: str) -> str:
    """Letters and digits alone, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def names(paper: Paper) -> set[str]:
    return {canonical(name) for name in (paper.id, paper.arxiv_id, paper.doi, *paper.aliases) if name}


def arxiv_id(paper: Paper) -> ArxivId | None:
    """Dr. Heidi also writes other names into `arxiv_id`."""
    return parse_arxiv(paper.version or "") or parse_arxiv(paper.arxiv_id or paper.id)


def differ_on_arxiv(one: Paper, other: Paper) -> bool:
    """Two arXiv ids are two papers, even under one title or DOI, as a paper and a comment on it can be."""
    first, second = arxiv_id(one), arxiv_id(other)
    return first is not None and second is not None and first.id != second.id


def namesakes_are_one(one: Paper, other: Paper) -> bool:
    """Whether two records with the same title are the same paper."""
    two_dois = one.doi and other.doi and canonical(one.doi) != canonical(other.doi)
    if differ_on_arxiv(one, other) or (two_dois and len(words(one.title)) < _TELLING_TITLE_WORDS):
        return False
    return any(_same_person(first, second) for first in one.authors for second in other.authors)


def readable_key(paper: Paper) -> str:
    """Such as `huang2025particleformer`. A title without Latin letters gives part of its hash instead of a word."""
    family = slugify(_split_name(paper.authors[0])[1], 24) if paper.authors else ""
    latin = (slugify(word, 24) for word in content_words(paper.title))
    word = next((word for word in latin if word and not word.isdigit()), sha256(paper.title)[:6])
    return f"{family or 'anon'}{paper.year or ''}{word}".replace("-", "")


def merged(kept: Paper, other: Paper) -> Paper:
    """`kept` with what it lacked. Nothing that it has is changed, since the user may have edited it."""
    update = {key: value for key, value in other if value and not getattr(kept, key, None)}
    if other.arxiv_id and not arxiv_id(kept):
        update["arxiv_id"] = other.arxiv_id
    second_doi = [other.doi] if kept.doi and other.doi and canonical(kept.doi) != canonical(other.doi) else []
    update["aliases"] = list(dict.fromkeys([*kept.aliases, *other.aliases, *second_doi]))
    update["matched_groups"] = list(dict.fromkeys([*kept.matched_groups, *other.matched_groups]))
    update.pop("fetched_at", None)
    return kept.model_copy(update=update)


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
