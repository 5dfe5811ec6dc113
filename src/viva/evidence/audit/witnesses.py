"""What an audit can check against: each paper's record, full text, claims and model-written notes."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from viva.evidence.passages import passages_of
from viva.evidence.quotes import Source
from viva.evidence.references.results import Result
from viva.evidence.references.verify import verify
from viva.library.holdings import Holdings
from viva.library.pdf.cache import read_pdf_cached
from viva.library.pdf.document import Document
from viva.sources.reference import Reference
from viva.workspace.claims import Claim, DigestedPaper, claim_ref, read_digest
from viva.workspace.errors import BadInput
from viva.workspace.files import read_text
from viva.workspace.ids import canonical, parse_arxiv, parse_doi
from viva.workspace.papers import Paper, StoredPaper
from viva.workspace.root import Workspace


@dataclass
class Witness:
    workspace: Workspace
    paper: Paper
    stored: StoredPaper | None = None  # None for a work outside the library

    @cached_property
    def document(self) -> Document | None:
        with suppress(BadInput):
            return read_pdf_cached(self.workspace, self.stored.pdf) if self.stored and self.stored.pdf else None
        return None

    @cached_property
    def source(self) -> Source | None:
        return Source.of_document(self.document) if self.document else None

    @cached_property
    def claims(self) -> dict[str, Claim]:
        """By reference, retired ones too."""
        with suppress(BadInput):
            if digest := self.stored and read_digest(self.stored):
                return {claim_ref(self.paper.id, claim.id): claim for claim in (*digest.claims, *digest.retired)}
        return {}

    @cached_property
    def passages(self) -> dict[str, str]:
        return passages_of(self.source, DigestedPaper(paper=self.paper, claims=list(self.claims.values())))

    @cached_property
    def notes(self) -> dict[str, str]:
        """The texts beside the paper, by their path in the workspace."""
        notes = {}
        for path in sorted(self.stored.folder.glob("*.md")) if self.stored else []:
            with suppress(BadInput):
                notes[self.workspace.relative(path)] = read_text(path)
        return notes

    def says(self, quote: str) -> bool:
        """Whether these are known to be the authors' own words."""
        match = self.source.find(quote) if self.source else None
        if match and not match.in_references:
            return True
        kept = [] if self.source else [claim.quote for claim in self.claims.values() if claim.quote]
        return any(Source.of_text(text).find(quote) for text in (self.paper.title, self.paper.summary, *kept))


class Witnesses:
    def __init__(self, workspace: Workspace, live: bool) -> None:
        self.workspace = workspace
        self._live = live
        self._known: dict[str, Witness | None] = {}
        self._by_folder: dict[str, Witness] = {}
        self.outside: dict[str, Result] = {}  # what was learnt of the ids that the library lacks

    def of(self, stored: StoredPaper) -> Witness:
        return self._by_folder.setdefault(str(stored.folder), Witness(self.workspace, stored.paper, stored))

    def look_up(self, names: Iterable[str]) -> None:
        """All at once, so that a service is asked for many ids in one request."""
        with Holdings(self.workspace).current() as holdings:
            for name in names:
                found = holdings.under(canonical(name))
                self._known[name] = self.of(found[0]) if found else None
        lacking = [name for name, known in self._known.items() if not known and (parse_arxiv(name) or parse_doi(name))]
        references = [Reference(key=name, arxiv=parse_arxiv(name), doi=parse_doi(name)) for name in lacking]
        for name, result in zip(lacking, verify(self.workspace, references, self._live), strict=True):
            self.outside[name] = result
            self._known[name] = Witness(self.workspace, result.match) if result.match else None

    def named(self, name: str) -> Witness | None:
        return self._known.get(name)
