"""Putting a bibliography's entries on the shelf, with their keys and their PDFs."""

import logging
import re
from pathlib import Path

from viva.library.bibliography.attachments import read_attachment
from viva.library.bibliography.keys import brought_keys, cite_keys, exported_ids, is_citable
from viva.library.bibliography.reading import whereabouts
from viva.library.identity import titles_resemble
from viva.library.shelf import Shelf
from viva.sources.reference import Reference
from viva.workspace.errors import BadInput
from viva.workspace.papers import BibRecord, StoredPaper
from viva.workspace.root import Workspace

logger = logging.getLogger(__name__)


class Importer:
    """Imports the entries of one file. Use it while the shelf is locked."""

    def __init__(self, workspace: Workspace, shelf: Shelf, path: Path) -> None:
        self._shelf, self._path = shelf, path
        self._exported = exported_ids(workspace)

    def put(self, reference: Reference) -> tuple[StoredPaper, bool]:
        """The stored paper, and whether it is new."""
        if not reference.title:
            raise BadInput("it has no title.", "Give it one, or add it by its DOI or arXiv id.")
        where, paper = whereabouts(self._path, reference), reference.to_paper()
        pdfs = self._pdfs(reference, where)
        twin = self._shelf.twin(paper, reference.key) or self._known_by_pdf(pdfs)
        if twin and not titles_resemble(twin.paper.title, paper.title):
            logger.warning("%s is taken for %s, which has another title: %s", where, twin.paper.id, twin.paper.title)
        paper.bib = (paper.bib or BibRecord()).model_copy(update={"keys": self._keys(reference.key, twin, where)})
        stored = self._shelf.store(paper, twin)
        for pdf in pdfs:
            self._shelf.attach(stored, pdf)
        return stored, twin is None

    def _pdfs(self, reference: Reference, where: str) -> list[bytes]:
        pdfs = []
        for written in (file for file in reference.files if not re.match("(?i)https?://", file)):
            try:
                pdfs.append(read_attachment(written, self._path.parent))
            except BadInput as error:
                logger.warning("%s: a PDF is left out. %s", where, error)
        return pdfs

    def _known_by_pdf(self, pdfs: list[bytes]) -> StoredPaper | None:
        """A paper that came as this PDF alone. Entries can share a PDF and be two papers, as chapters do."""
        stored = self._shelf.with_pdf(pdfs[0]) if pdfs else None
        return stored if stored and not stored.paper.bib else None

    def _keys(self, key: str, twin: StoredPaper | None, where: str) -> list[str]:
        if not key or (twin and key in cite_keys(twin.paper)):
            return []
        if not is_citable(key):
            logger.warning("%s: LaTeX can't cite this key, so it is not kept.", where)
            return []
        # BibTeX takes keys that differ only in case for one.
        for holder in self._shelf.all_named(key):
            if key.casefold() in map(str.casefold, cite_keys(holder.paper)):
                logger.warning("%s: the key is not kept, since it already cites %s.", where, holder.paper.id)
                return []
        if twin and not brought_keys(twin.paper) and twin.paper.id in self._exported:
            return [twin.paper.id, key]
        return [key]
