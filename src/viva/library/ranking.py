"""Ranking texts against a query, and making one ranking of several."""

from collections import defaultdict

from viva.library.index import KeywordIndex

# The constant of Cormack, Clarke and Büttcher (SIGIR 2009), which keeps one first place from deciding alone.
_DAMPING = 60


def relevance(query: str, texts: list[str]) -> list[float]:
    """Each text's BM25 score: 0 if it shares no content word with the query."""
    scores = dict(KeywordIndex({"text": 1}, ({"text": text} for text in texts)).search(query, len(texts)))
    return [scores.get(position, 0.0) for position in range(len(texts))]


def fuse(rankings: list[list[str]]) -> list[str]:
    """One ranking by reciprocal rank. Of two that tie, the one met first leads."""
    return list(fused_scores(rankings))


def fused_scores(rankings: list[list[str]]) -> dict[str, float]:
    scores: defaultdict[str, float] = defaultdict(float)
    for ranking in rankings:
        for rank, name in enumerate(dict.fromkeys(ranking), 1):
            scores[name] += 1 / (_DAMPING + rank)
    return dict(sorted(scores.items(), key=lambda item: -item[1]))
