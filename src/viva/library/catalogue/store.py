"""Looking works up in the catalogue."""

import logging
from collections import Counter
from dataclasses import dataclass
from typing import Self

import tantivy

from viva.library.bm25 import pooled_queries
from viva.library.catalogue import keys
from viva.library.catalogue.ledger import Ledger, listed
from viva.library.catalogue.works import Work
from viva.library.disk_index import DiskIndex, Snapshot, schema
from viva.workspace.ids import parse_arxiv, parse_doi
from viva.workspace.root import Workspace

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Catalogue:
    """The catalogue as it was when it was opened. Threads may share it."""

    index: Snapshot
    faults: list[str]  # what `viva.yaml` lists and the index lacks: with any, a miss proves nothing

    @classmethod
    def open(cls, workspace: Workspace) -> Self:
        """First takes in the listed files that are new or changed, or all of them if the index is gone."""
        index = DiskIndex(workspace, "catalogue")
        found = index.read()
        if found and (ledger := Ledger.load(found[1])).is_level(listed(workspace)):
            snapshot = found[0]
        else:
            # The readers of files take longer to load than a search.
            from viva.library.catalogue.intake import taking_in

            with taking_in(workspace) as intake:
                intake.level()
                snapshot, ledger = index.snapshot(), intake.ledger
        listing = listed(workspace)
        for name in ledger.gone(listing):
            logger.warning("%s is gone. The catalogue still holds its records, but could not be rebuilt.", name)
        return cls(snapshot, ledger.faults(listing))

    def __len__(self) -> int:
        return len(self.index)

    def by_doi(self, doi: str) -> list[Work]:
        """arXiv's own DOIs find the paper too."""
        return self.by_arxiv(doi) or self._under(keys.doi(parse_doi(doi) or ""))

    def by_arxiv(self, arxiv_id: str) -> list[Work]:
        """The preprint, and the published versions that name it."""
        return self._under(keys.arxiv(found.id)) if (found := parse_arxiv(arxiv_id)) else []

    def by_title(self, title: str) -> list[Work]:
        """The works with the same letters and digits in their title, whatever the case or accents."""
        return self._under(keys.title(title))

    def like_title(self, title: str, k: int = 10) -> list[Work]:
        """The nearest titles by BM25, best first."""
        (query,) = pooled_queries(title, {"title": 1}, [self.index])
        return [Work.load(record) for record, _ in self.index.best(query, k)]

    def coverage(self) -> Counter[tuple[str, int]]:
        """How many works each venue has in each year."""
        counts = self.index.counts(keys.VENUE)
        return Counter({(key[5:], int(key[:4])): count for key, count in counts.items()})

    def sample(self, venue: str, year: int, k: int) -> list[Work]:
        """Some works of an edition that `coverage` lists."""
        query = tantivy.Query.term_query(schema(), "keys", f"{keys.VENUE}{year} {venue}", index_option="basic")
        return [Work.load(record) for record, _ in self.index.best(query, k)]

    def _under(self, key: str) -> list[Work]:
        return sorted(map(Work.load, self.index.under(key)), key=lambda work: (work.published, work.id))
