"""The second pass of a search: keywords found the candidates, and their meaning helps to order them."""

from viva.workspace.papers import Paper
from viva.workspace.root import Workspace

# Some 16 abstracts are embedded in a CPU-second, so a search whose candidates are all new takes under three.
_LEAST_DEPTH = 40
# The first pass favours titles and counts each word once. That suits a few keywords, but not a sentence or an abstract.
_SENTENCE_WORDS = 12


def depth(k: int) -> int:
    """How many keyword hits to rerank for `k` results."""
    return max(k, _LEAST_DEPTH)


def passage(paper: Paper) -> str:
    """The text that stands for a paper. One form everywhere lets search and the inbox share their vectors."""
    return f"{paper.title}. {paper.summary}"


def rerank(workspace: Workspace, query: str, candidates: list[tuple[Paper, float]]) -> list[tuple[Paper, float]]:
    """Papers with their BM25 scores, ordered by BM25 plus cosine. With no model, the scores stay as they are."""
    # An inbox that is already ranked uses this module, and does not wait for numpy or tantivy.
    from viva.library.embeddings import vectors
    from viva.library.ranking import passage_relevance

    papers, scores = [paper for paper, _ in candidates], [score for _, score in candidates]
    texts = [passage(paper) for paper in papers]
    if len(papers) > 1 and (found := vectors(workspace, [query, *texts])) is not None:
        by_words = passage_relevance(query, texts) if len(query.split()) >= _SENTENCE_WORDS else scores
        by_meaning = (found[1:] @ found[0]).tolist()
        scores = [sum(pair) for pair in zip(_spread(by_words), _spread(by_meaning), strict=True)]
    return sorted(zip(papers, scores, strict=True), key=lambda hit: -hit[1])


def _spread(scores: list[float]) -> list[float]:
    """From 0 to 1, so that neither kind of score outweighs the other by its unit."""
    low, high = min(scores), max(scores)
    return [(score - low) / (high - low or 1) for score in scores]
