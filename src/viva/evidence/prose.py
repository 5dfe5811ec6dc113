"""Checking free prose: the works it names, and the words and numbers that it credits to them.

Prose cites a claim as `[paper#c3]`, and a whole work as `[paper]`.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property, partial

from viva.evidence.numbers import unsupported_numbers
from viva.evidence.quotes import Source
from viva.evidence.sentences import quoted, sentences
from viva.workspace.files import slugify
from viva.workspace.papers import Paper

CLAIM_REF = re.compile(r"[\w./-]+#c\d+")
_BRACKETS = re.compile(r"\[([^\[\]]+)\]")
IDENTIFIER = re.compile(
    r"(?<![\w./-])(?:\d{2}(?:0[1-9]|1[0-2])\.\d{4,5}(?=v\d|\b)"  # arXiv
    r"|10\.\d{4,9}/[^\s,;\])]*\w"  # DOI
    r"|[a-z]{2,}(?:19|20)\d{2}[a-z][a-z0-9-]*)"  # a key such as huang2025particleformer
)
_NAMED_AUTHOR = re.compile(r"\b([A-ZÀ-Þ][\w'’-]+)(?: et al\b| (?:and|&) [A-ZÀ-Þ][\w'’-]+,? \(?(?:19|20)\d{2}\b)")
_REPORTING = re.compile(
    r"\b(report(s|ed)|achieve[sd]|reach(es|ed)|show(s|ed)|f(inds|ound)|obtain(s|ed)|attain(s|ed)|improve[sd]"
    r"|outperform(s|ed)|beats|scored|according to)\b",
    re.IGNORECASE,
)
_AUTHORS_SAY = re.compile(
    r"\b(authors?|et al\.?|paper|they)\s+(\w+ly\s+|also\s+|themselves\s+)?"
    r"(say|said|state|note|admit|acknowledge|concede|name|list|flag|mark|identif|call|leave|left|wr[io]te|report"
    r"|ask|claim|argue|suggest|describe|conclude|explain|observe|mention|warn|caution|put it)",
    re.IGNORECASE,
)
_SHORTEST_QUOTE = 4  # words; anything shorter in quotation marks is a term, unless its sentence credits a paper


class Flaw(StrEnum):
    REFERENCE = "reference"
    AUTHOR = "author"
    INFERRED = "inferred"
    QUOTE = "quote"
    NUMBER = "number"


@dataclass(frozen=True)
class Fault:
    flaw: Flaw
    text: str
    message: str
    credited_to: tuple[str, ...] = ()  # the claims or works that its sentence cites, or else names
    is_report: bool = False  # the sentence says what a paper says or found, and does not merely cite it


@dataclass(frozen=True)
class Grounds:
    """All that a piece of prose may rest on."""

    works: Sequence[Paper]
    passages: dict[str, str]  # the source's own words, by claim reference
    inferred: frozenset[str] = field(default_factory=frozenset)
    discussed: str = ""  # a text under review, which the prose may quote and take numbers from

    def faults(self, text: str, cited: Sequence[str] = (), *, all_credited: bool = False) -> list[Fault]:
        """`cited` are references that hold for the whole text. With `all_credited`, it has no numbers of its own."""
        found = (fault for sentence in sentences(text) for fault in self._faults(sentence, cited, all_credited))
        return list(dict.fromkeys(found))

    def _faults(self, sentence: str, cited: Sequence[str], all_credited: bool) -> Iterator[Fault]:
        refs = [*cited, *self._references(sentence)]
        if unknown := [ref for ref in refs if ref not in self._texts]:
            yield Fault(Flaw.REFERENCE, unknown[0], f"`{unknown[0]}` is none of the claims or works that were given")
            return
        words = IDENTIFIER.sub(" ", CLAIM_REF.sub(" ", self._without_markers(sentence)))
        yield from self._unknown_authors(words)
        claims, says = [ref for ref in refs if ref in self.passages], _AUTHORS_SAY.search(words)
        if claims and says and self.inferred.issuperset(claims):
            message = f"“{says[0]}…” credits authors with `{claims[0]}`, which a model inferred"
            yield Fault(Flaw.INFERRED, sentence, message)
        named = [work.id for work in self.works if _names(words, work)]
        is_report = bool(says or ((named or refs) and _REPORTING.search(words)))
        sources = self._sources(refs or named or list(self._texts))
        credit = partial(Fault, credited_to=tuple(refs or named), is_report=is_report)
        for span in self._false_quotes(words, sources, is_credited=bool(refs) or is_report):
            yield credit(Flaw.QUOTE, span, f"“{span}” is in quotation marks, but these are not the source's words")
        if refs or is_report or all_credited:
            years = " ; ".join(str(work.year) for work in self.works if work.year)
            where = f"the passage of {', '.join(refs)}" if refs else "any passage that was given for it"
            for number in unsupported_numbers(words, "\n".join([*sources, years, self.discussed])):
                advice = "a number of your own needs a sentence that credits no paper"
                yield credit(Flaw.NUMBER, number, f"{number} is not in {where} ({advice})")

    def _references(self, sentence: str) -> list[str]:
        bracketed = [part.strip() for inside in _BRACKETS.findall(sentence) for part in re.split("[,;]", inside)]
        loose = IDENTIFIER.findall(CLAIM_REF.sub(" ", sentence))
        works = [self._ids.get(name, name) for name in loose] + [name for name in bracketed if name in self._texts]
        return list(dict.fromkeys([*CLAIM_REF.findall(sentence), *works]))

    def _without_markers(self, sentence: str) -> str:
        return _BRACKETS.sub(lambda found: " " if self._references(found[0]) else found[0], sentence)

    def _sources(self, refs: list[str]) -> list[str]:
        """A whole work stands for its abstract and all its passages."""
        return [text for name, text in self._texts.items() if name in refs or name.partition("#")[0] in refs]

    def _false_quotes(self, words: str, sources: list[str], is_credited: bool) -> Iterator[str]:
        for span in quoted(words):
            if len(span.split()) < (2 if is_credited else _SHORTEST_QUOTE):
                continue
            allowed = sources if _AUTHORS_SAY.search(words) else [*sources, self.discussed]
            if not any(Source.of_text(text).find(span) for text in allowed):
                yield span

    def _unknown_authors(self, words: str) -> Iterator[Fault]:
        for found in _NAMED_AUTHOR.finditer(words):
            known = " ".join([*(name for work in self.works for name in work.authors), *self._texts.values()])
            if f"-{slugify(found[1])}-" not in f"-{slugify(known, len(known))}-":
                yield Fault(Flaw.AUTHOR, found[0], f"“{found[0]}” names a work that is not among those given")

    @cached_property
    def _texts(self) -> dict[str, str]:
        return {work.id: f"{work.title}\n{work.summary}" for work in self.works} | self.passages

    @cached_property
    def _ids(self) -> dict[str, str]:
        return {name: work.id for work in self.works for name in (work.arxiv_id, work.doi, *work.aliases) if name}


def short_name(paper: Paper) -> str | None:
    """What people call a paper: the word or two before its title's colon."""
    name, colon, _ = paper.title.partition(":")
    return name.strip() if colon and 0 < len(name.split()) <= 2 else None


def _names(sentence: str, work: Paper) -> bool:
    first_author = work.authors[0].split() if work.authors else []
    names = [short_name(work), f"{first_author[-1]} et al" if first_author else None]
    return any(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", sentence) for name in names if name)
