"""Which paper a PDF, an arXiv id or a DOI is."""

import logging
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TypeVar

from rapidfuzz import fuzz

from viva.library.identity import merged, squash
from viva.library.pdf.first_page import FirstPage, read_first_page
from viva.library.pdf.opening import open_pdf
from viva.library.shelf import Shelf
from viva.sources import arxiv, crossref, datacite, doi_org
from viva.sources.http import Unavailable
from viva.workspace.errors import BadInput
from viva.workspace.ids import ArxivId, parse_arxiv, parse_doi
from viva.workspace.papers import Paper
from viva.workspace.root import Workspace

logger = logging.getLogger(__name__)

Answer = TypeVar("Answer")

# Short of 100, since a record spells in TeX what the page prints as a symbol.
_TITLE_LIKENESS = 88


class Identifier:
    """Asks the services for one batch. One that is down is asked no more, as each try can take a minute."""

    def __init__(self, workspace: Workspace, shelf: Shelf, expected: Iterable[ArxivId] = ()) -> None:
        """The `expected` ids are asked for together, when the first is needed."""
        self._workspace, self._shelf = workspace, shelf
        self._down: dict[str, Unavailable] = {}
        self._expected = list(expected)
        self._from_arxiv: dict[str, Paper | None] = {}

    def record(self, name: ArxivId | str) -> Paper | None:
        """What arXiv says of an arXiv id, or its agency of a DOI."""
        return self._arxiv_record(name) if isinstance(name, ArxivId) else self._doi_record(name)

    def absence(self, name: ArxivId | str) -> BadInput:
        """Why there is no record. Only doi.org can say that a DOI does not exist."""
        hint = "Check it for a slip, or add the PDF."
        if isinstance(name, ArxivId):
            return BadInput(f"arXiv has no paper {name}.", hint)
        is_registered = self._ask(doi_org.API.name, partial(doi_org.is_registered, self._workspace, name))
        if is_registered:
            return BadInput(f"The DOI {name} exists, but its agency gives no record.", "Add its PDF or its BibTeX.")
        if is_registered is None:
            return BadInput(f"Crossref, DataCite and doi.org gave no record of {name}.", hint)
        return BadInput(f"The DOI {name} does not exist, says doi.org.", hint)

    def _arxiv_record(self, name: ArxivId) -> Paper | None:
        if name.id not in self._from_arxiv:
            batch = {one.id: one for one in (*self._expected, name) if one.id not in self._from_arxiv}
            found = self._ask(arxiv.API.name, partial(arxiv.look_up, self._workspace, list(batch.values())))
            self._from_arxiv |= {one: found.get(one) for one in batch}
        return self._from_arxiv[name.id]

    def _doi_record(self, doi: str) -> Paper | None:
        """A source that is down is passed over, but then a miss at the others proves nothing."""
        faults = []
        for source in (crossref, datacite, doi_org) if parse_doi(doi) else (doi_org,):
            try:
                paper: Paper | None = self._ask(source.API.name, partial(source.look_up, self._workspace, doi))
            except Unavailable as error:
                faults.append(error)
                continue
            if paper and paper.title:
                return merged(paper, _named(paper, doi))
        if faults:
            raise faults[0]
        return None

    def pdf(self, path: Path, content: bytes) -> Paper:
        """The record of the PDF's stamp, else of its DOI, else what its first page says."""
        page = read_first_page(path)
        with open_pdf(path, content) as pdf, closing(pdf[0]) as first:
            text = squash(first.get_textpage().get_text_range() + page.title)
        paper = _as_printed(page)
        for name in _printed_names(page):
            record = self._record_if_known(path, name)
            if record is None:
                paper = merged(paper, _named(paper, name))
            elif _is_on_page(record.title, text):
                return merged(_named(record, name), paper)
            else:
                logger.warning("%s names %s, but that is another paper: %s", path, name, record.title)
        return paper

    def _record_if_known(self, path: Path, name: ArxivId | str) -> Paper | None:
        try:
            if record := self.record(name):
                return record
        except Unavailable as error:
            logger.info("%s: %s could not be looked up. %s", path, name, error.message)
        with self._shelf.locked():
            stored = self._shelf.named(str(name))
        return stored.paper if stored else None

    def _ask(self, service: str, question: Callable[[], Answer]) -> Answer:
        if service in self._down:
            raise self._down[service]
        try:
            return question()
        except Unavailable as error:
            self._down[service] = error
            raise


def _as_printed(page: FirstPage) -> Paper:
    published = page.stamp_date or str(page.year or "")
    return Paper(
        id="",
        title=page.title,
        authors=page.authors,
        summary=page.abstract,
        published=published,
        primary_category=page.category,
        categories=[page.category] if page.category else [],
    )


def _printed_names(page: FirstPage) -> list[ArxivId | str]:
    stamp, doi = parse_arxiv(page.arxiv_id or ""), page.doi or ""
    names = [ArxivId(stamp.id, page.arxiv_version) if stamp else None, parse_arxiv(doi) or parse_doi(doi)]
    return [name for name in names if name]


def _named(paper: Paper, name: ArxivId | str) -> Paper:
    if isinstance(name, str):
        return paper.model_copy(update={"doi": name})
    version = str(name) if name.version else paper.version
    return paper.model_copy(update={"arxiv_id": name.id, "version": version, "abs_url": arxiv.abs_url(name)})


def _is_on_page(title: str, squashed_page: str) -> bool:
    return fuzz.partial_ratio(squash(title), squashed_page) >= _TITLE_LIKENESS
