"""What the live services say of a reference, with "could not look" kept apart from "absent"."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from viva.sources import arxiv, coverage, crossref, datacite, doi_org, openalex, semantic_scholar
from viva.sources.http import Busy, Refused, Spent, Unavailable
from viva.sources.reference import Reference
from viva.workspace.ids import ArxivId, parse_arxiv, parse_doi
from viva.workspace.papers import Paper
from viva.workspace.root import Workspace
from viva.workspace.settings import is_offline

logger = logging.getLogger(__name__)

Found = TypeVar("Found")
LookUp = Callable[[Workspace, str], Paper | None]

# One unusable reply may be the fault of that question. This many in a row are the service's.
_STRIKES = 2
# The statuses that refuse one request, and not the client.
_BAD_REQUEST = {400, 414, 422}
# Halving finds one bad id among 200 in eight splits. The bound is for a server that refuses everything.
_SPLITS = 24
_ARXIV, _DOI_ORG = arxiv.API.name, doi_org.API.name
# doi.org passes a request for a record on, so a fault there may be a publisher's.
_AGENCY = "The DOI's agency"


@dataclass(frozen=True)
class Answer:
    """With no papers and no fault, the source looked and has nothing. A search's papers are only its nearest."""

    source: str
    papers: list[Paper]
    fault: str | None  # why it could not look
    should_hold: bool  # whether this source would be expected to have the work


class Services:
    """Asks the services for one run. One that is throttled, blocked or down is asked no more."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._down: dict[str, Unavailable] = {}
        self._strikes: Counter[str] = Counter()
        self._splits = 0

    def by_arxiv(self, ids: list[ArxivId]) -> dict[str, Answer]:
        """An answer for each unversioned id, about its latest version."""
        names = list(dict.fromkeys(one.id for one in ids))
        answers: dict[str, Answer] = {}
        for start in range(0, len(names), arxiv.IDS_AT_ONCE):
            answers |= self._arxiv_batch(names[start : start + arxiv.IDS_AT_ONCE])
        return {name: self._from_datacite(name, answer) if answer.fault else answer for name, answer in answers.items()}

    def by_doi(self, doi: str) -> Answer:
        """The DOI's record. It is absent only if doi.org says so; one that exists without a record is a fault."""
        registries: dict[str, LookUp] = {crossref.API.name: crossref.look_up, datacite.API.name: datacite.look_up}
        if found := self._first_record(doi, registries if parse_doi(doi) else {}):
            return found
        try:
            is_registered = self._ask(_DOI_ORG, partial(doi_org.is_registered, self._workspace, doi))
        except Unavailable as error:
            others: dict[str, LookUp] = {}
            fault = error.message
        else:
            if is_registered is False:
                return Answer(_DOI_ORG, [], None, should_hold=True)
            others = {_AGENCY: doi_org.look_up}
            fault = f"No service gave a record of {doi}" + (", though it exists." if is_registered else ".")
        others |= {openalex.API.name: openalex.look_up} if parse_doi(doi) else {}
        return self._first_record(doi, others) or Answer(_DOI_ORG, [], fault, should_hold=True)

    def by_title(self, reference: Reference) -> Iterator[Answer]:
        """Each service's nearest papers, asked for only when needed. Those that should hold the work come first."""
        at, title, is_indexed = self._workspace, reference.title, coverage.in_broad_indexes(reference)
        if not title.strip():
            return
        # In order of cost: OpenAlex's searches are rationed, and arXiv allows one in three seconds.
        searches = [
            (crossref.API.name, partial(crossref.by_citation, at, reference), coverage.in_crossref(reference)),
            (semantic_scholar.API.name, partial(semantic_scholar.by_title, at, title), is_indexed),
            (openalex.API.name, partial(openalex.by_title, at, title), is_indexed),
        ]
        is_preprint = coverage.on_arxiv(reference)
        searches.insert(0 if is_preprint else len(searches), (_ARXIV, partial(arxiv.by_title, at, title), is_preprint))
        for source, question, should_hold in sorted(searches, key=lambda search: not search[2]):
            yield self._answer(source, question, should_hold)

    def retraction(self, paper: Paper) -> str | None:
        """A notice if the work with this paper's DOI was retracted or withdrawn. None also if nobody could say."""
        if not paper.doi or parse_arxiv(paper.doi):
            return None
        found = self._first_record(
            paper.doi, {crossref.API.name: crossref.look_up, openalex.API.name: openalex.look_up}
        )
        if not found or not (found.papers[0].retracted or found.papers[0].withdrawn):
            return None
        return f"{found.source} lists {paper.doi} as {'retracted' if found.papers[0].retracted else 'withdrawn'}."

    def _arxiv_batch(self, names: list[str]) -> dict[str, Answer]:
        try:
            found = self._ask(_ARXIV, partial(arxiv.look_up, self._workspace, [ArxivId(name) for name in names]))
        except Unavailable as error:
            # arXiv refuses a whole request for one id that it finds malformed.
            if _is_bad_request(error) and len(names) > 1 and self._splits < _SPLITS:
                self._splits += 1
                return self._arxiv_batch(names[: len(names) // 2]) | self._arxiv_batch(names[len(names) // 2 :])
            return {name: Answer(_ARXIV, [], error.message, should_hold=True) for name in names}
        return {name: Answer(_ARXIV, [found[name]] if name in found else [], None, should_hold=True) for name in names}

    def _from_datacite(self, name: str, failed: Answer) -> Answer:
        """DataCite has arXiv's records too, but later, so a miss there proves nothing."""
        return self._first_record(f"10.48550/arxiv.{name}", {datacite.API.name: datacite.look_up}) or failed

    def _first_record(self, doi: str, look_ups: dict[str, LookUp]) -> Answer | None:
        for source, look_up in look_ups.items():
            try:
                paper = self._ask(source, partial(look_up, self._workspace, doi))
            except Unavailable:
                continue
            if paper and paper.title:
                return Answer(_DOI_ORG if source == _AGENCY else source, [paper], None, should_hold=True)
        return None

    def _answer(self, source: str, question: Callable[[], list[Paper]], should_hold: bool) -> Answer:
        try:
            return Answer(source, self._ask(source, question), None, should_hold)
        except Unavailable as error:
            return Answer(source, [], error.message, should_hold)

    def _ask(self, source: str, question: Callable[[], Found]) -> Found:
        if source in self._down:
            raise self._down[source].with_traceback(None)
        try:
            found = question()
        except Unavailable as error:
            self._note(source, error)
            raise
        self._strikes[source] = 0
        return found

    def _note(self, source: str, error: Unavailable) -> None:
        # A spent budget stops the searches by itself, and leaves the free look-ups.
        if is_offline() or isinstance(error, Spent) or _is_bad_request(error):
            return
        self._strikes[source] += 1
        shuts_out = isinstance(error, Busy | Refused) and source != _AGENCY
        if shuts_out or self._strikes[source] >= _STRIKES:
            self._down[source] = error
            logger.warning("%s It is not asked again in this run.", error.message)


def _is_bad_request(error: Unavailable) -> bool:
    return isinstance(error, Refused) and error.status in _BAD_REQUEST
