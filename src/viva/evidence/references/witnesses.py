"""The records that a reference is held against, and the ones of them that the workspace has."""

from dataclasses import dataclass, field

from viva.evidence.references.results import Field
from viva.evidence.references.venue_names import is_preprint_server
from viva.library.catalogue.store import Catalogue
from viva.library.catalogue.works import Work
from viva.library.holdings import Holdings, title_key
from viva.sources import semantic_scholar
from viva.sources.reference import Reference
from viva.workspace.ids import parse_arxiv
from viva.workspace.papers import Paper


@dataclass(frozen=True)
class Witness:
    paper: Paper
    source: str
    found_by: Field = "title"
    is_listing: bool = False  # from a list of accepted papers, which keeps the titles that they were submitted under

    @property
    def is_preprint(self) -> bool:
        """An arXiv record's venue is what its authors say of a later version."""
        paper = self.paper
        return not paper.venue or is_preprint_server(paper.venue) or bool(paper.arxiv_id and paper.categories)

    @property
    def has_preprints_year(self) -> bool:
        """Semantic Scholar joins a preprint and its article in one record, often under the earlier date."""
        arxiv = self.paper.arxiv_id if self.source == semantic_scholar.API.name else None
        return bool(arxiv and year_on_arxiv(arxiv) == self.paper.year)


@dataclass
class Evidence:
    """All that was learnt about one reference."""

    witnesses: list[Witness] = field(default_factory=list)
    unknown_ids: dict[Field, str] = field(default_factory=dict)  # each with the source that would know it
    absent_from: list[str] = field(default_factory=list)  # services that should hold the work, and don't
    faults: list[str] = field(default_factory=list)


def own_doi(reference: Reference) -> str | None:
    """arXiv's DOIs are checked as arXiv ids."""
    return None if parse_arxiv(reference.doi or "") else reference.doi


def year_on_arxiv(arxiv_id: str) -> int:
    """An id starts with the year's last two digits, and arXiv opened in 1991."""
    return 1991 + (int(arxiv_id.rpartition("/")[2][:2]) - 91) % 100


def in_catalogue(catalogue: Catalogue, reference: Reference) -> list[Witness]:
    doi, arxiv, title = own_doi(reference), reference.arxiv, reference.title
    return [
        *_witnesses(catalogue.by_doi(doi) if doi else [], "doi"),
        *_witnesses(catalogue.by_arxiv(arxiv.id) if arxiv else [], "arxiv"),
        *_witnesses(catalogue.by_title(title) if title else [], "title"),
    ]


def near_in_catalogue(catalogue: Catalogue, reference: Reference) -> list[Witness]:
    texts = filter(None, (reference.title, reference.text) if len(catalogue) else ())
    return _witnesses([work for text in texts for work in catalogue.like_title(text)], "title")


def in_library(holdings: Holdings, reference: Reference) -> list[Witness]:
    keys: dict[Field, str | None] = {
        "doi": own_doi(reference),
        "arxiv": reference.arxiv.id if reference.arxiv else None,
        "title": title_key(Paper(id="", title=reference.title)) if reference.title else None,
    }
    found = [(stored.paper, name) for name, key in keys.items() if key for stored in holdings.under(key)]
    return [Witness(paper, "the library", name) for paper, name in found if _came_from_arxiv(paper)]


def _came_from_arxiv(paper: Paper) -> bool:
    """Any other record may have been read from a PDF's first page, or from the very file that is being checked."""
    return paper.bib is None and bool(paper.updated or paper.matched_groups)


def _witnesses(works: list[Work], found_by: Field) -> list[Witness]:
    return [
        Witness(
            work.paper.model_copy(update={"comment": work.comment}),
            f"the catalogue ({work.source})" if work.source else "the catalogue",
            found_by,
            is_listing=bool(work.venue) and not (work.venue_full or work.doi),
        )
        for work in works
    ]
