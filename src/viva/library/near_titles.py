"""Finding the stored papers whose title may be nearly a given one."""

from collections import defaultdict

from viva.library.holdings import Holding, Holdings
from viva.library.identity import arxiv_id, title_ends
from viva.workspace.ids import canonical, parse_arxiv
from viva.workspace.papers import Paper


class NearTitles:
    """Reads a record only once it could matter: a paper from arXiv is never the namesake of another from there."""

    def __init__(self, holdings: Holdings) -> None:
        self._holdings = holdings
        self._ids: defaultdict[str, set[str]] = defaultdict(set)
        self._read: set[Holding] = set()
        self._covered: set[bool] = set()

    def look_again(self) -> None:
        self._covered.clear()

    def note(self, paper: Paper) -> None:
        for end in title_ends(paper):
            self._ids[end].add(canonical(paper.id))

    def ids_near(self, paper: Paper) -> set[str]:
        self._cover(from_arxiv=False)
        if not arxiv_id(paper):
            self._cover(from_arxiv=True)
        return {name for end in title_ends(paper) for name in self._ids[end]}

    def _cover(self, from_arxiv: bool) -> None:
        if from_arxiv in self._covered:
            return
        self._covered.add(from_arxiv)
        for holding in self._holdings.all():
            if holding not in self._read and bool(parse_arxiv(holding.id)) == from_arxiv:
                self._read.add(holding)
                self.note(self._holdings.at(holding.folder).paper)
