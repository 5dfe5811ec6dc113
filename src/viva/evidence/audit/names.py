"""Whether the name that a text gives a work fits the id beside it."""

import re
from collections.abc import Iterator

from rapidfuzz import fuzz

from viva.evidence.audit.findings import Issue, Kind, error
from viva.evidence.audit.witnesses import Witness, Witnesses
from viva.evidence.prose import IDENTIFIER
from viva.library.identity import squash

_BRACKETED = re.compile(r"(?P<before>[^()\[\]\n]{1,200}?)[ *_]*[(\[](?P<inside>[^()\[\]\n]*)[)\]]")
_ID_FIRST = re.compile(rf"(?P<id>{IDENTIFIER.pattern})[* ]*\((?P<name>[^()\s,;]+)\)")
_TITLE = re.compile(r"(?:\*\*(?P<bold>[^*]+)|[“\"](?P<quoted>[^“”\"]+)[”\"])$")
_AUTHOR = re.compile(r"(\w[\w'’-]+) et al\.?,?$")
_COINED = re.compile(r"(?=(?:.*?[A-Z]){2})[\w.+-]+")  # such as STORM or WorldPlanner
_SAME_TITLE = 85
_WORDS_BEFORE = 6


def check_names(text: str, witnesses: Witnesses) -> Iterator[Issue]:
    for found in _BRACKETED.finditer(text):
        ids = IDENTIFIER.findall(found["inside"])
        witness = witnesses.named(ids[0]) if len(ids) == 1 and "#" not in found["inside"] else None
        if witness and (name := _wrong_name(found["before"].strip(), witness)):
            yield _mismatch(name, ids[0], witness)
    for found in _ID_FIRST.finditer(text):
        if (witness := witnesses.named(found["id"])) and (name := _wrong_name(found["name"], witness)):
            yield _mismatch(name, found["id"], witness)


def _wrong_name(before: str, witness: Witness) -> str | None:
    """Only what is plainly meant as the work's name: a title, a first author, or a coined word."""
    paper = witness.paper
    title = _TITLE.search(before)
    if title and _looks_like_title(name := title["bold"] or title["quoted"]):
        return name if fuzz.partial_ratio(squash(name), squash(paper.title)) < _SAME_TITLE else None
    if author := _AUTHOR.search(before):
        is_author = not paper.authors or any(squash(author[1]) in squash(name) for name in paper.authors)
        return None if is_author else author[0]
    words = [re.sub(r"['’]s$", "", word.strip("*_,:;")) for word in before.split()[-_WORDS_BEFORE:]]
    coined = [word for word in words if _COINED.fullmatch(word)]
    if not words or words[-1] not in coined or not paper.summary:
        return None
    return None if any(_goes_by(word, witness) for word in coined) else words[-1]


def _looks_like_title(text: str) -> bool:
    words = text.split()
    return len(words) >= 5 and text[0].isupper() and not text.endswith((".", ",")) and "'s " not in text


def _goes_by(name: str, witness: Witness) -> bool:
    paper = witness.paper
    texts = [paper.title, paper.summary, *paper.authors, paper.venue or "", *witness.notes.values()]
    pattern = r"\W?".join(map(re.escape, squash(name).removesuffix("s")))
    if re.search(rf"(?<![a-z]){pattern}s?(?![a-z])", " ".join(texts), re.IGNORECASE):
        return True
    initials = iter("".join(word[0] for word in re.findall(r"\w+", paper.title)).lower())
    is_acronym = all(letter in initials for letter in squash(name))
    return is_acronym or bool(witness.document and name in witness.document.text)


def _mismatch(name: str, identifier: str, witness: Witness) -> Issue:
    paper = witness.paper
    return error(Kind.NAME, f"{name} ({identifier})", f"{identifier} is “{paper.title}” ({paper.byline}), not {name}.")
