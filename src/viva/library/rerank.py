"""The second pass of a search: keywords found the candidates, and their meaning helps to order them."""

from viva.workspace.papers import Paper
from viva.workspace.root import Workspace

# Some 16 abstracts are embedded in a CPU-second, so a search whose candidates are all new takes under three.
_LEAST_DEPTH = 40


def depth(k: int) -> int:
    """How many keyword hits to rerank for `k` results."""
    return max(k, _LEAST_DEPTH)


def passage(paper: Paper) -> str:
    """The text that stands for a paper. One form everywhere lets search and the inbox share their vectors."""
    return f"{paper.title}. {paper.summary}"


def rerank(workspace: Workspace, query: str, candidates: list[tuple[Paper, float]]) -> list[tuple[Paper, float]]:
    """Papers with their BM25 scores, ordered by BM25 plus cosine. With no model, the scores stay as they are."""
    # A keyword search does not wait for numpy.
    from viva.library.embeddings import vectors

    papers = [paper for paper, _ in candidates]
    scores = [score for _, score in candidates]
    if len(papers) > 1 and (found := vectors(workspace, [query, *map(passage, papers)])) is not None:
        cosines = (found[1:] @ found[0]).tolist()
        scores = [sum(pair) for pair in zip(_spread(scores), _spread(cosines), strict=True)]
    return sorted(zip(papers, scores, strict=True), key=lambda hit: -hit[1])


def _spread(scores: list[float]) -> list[float]:
    """From 0 to 1, so that neither kind of score outweighs the other by its unit."""
    low, high = min(scores), max(scores)
    return [(score - low) / (high - low or 1) for score in scores]
