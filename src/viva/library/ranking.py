"""Ranking texts against a query, and making one ranking of several."""

from collections import Counter, defaultdict
from math import log

from viva.library.index import KeywordIndex, stems
from viva.sources.words import STOP_WORDS

# The constant of Cormack, Clarke and Büttcher (SIGIR 2009), which keeps one first place from deciding alone.
_DAMPING = 60
_K1, _B = 1.2, 0.75  # BM25's usual constants


def relevance(query: str, texts: list[str]) -> list[float]:
    """Each text's BM25 score: 0 if it shares no content word with the query."""
    scores = dict(KeywordIndex({"text": 1}, ({"text": text} for text in texts)).search(query, len(texts)))
    return [scores.get(position, 0.0) for position in range(len(texts))]


def passage_relevance(passage: str, texts: list[str]) -> list[float]:
    """BM25 in which a word counts as often as the passage repeats it, since that is what the passage is about."""
    wanted, *counts = term_counts([passage, *texts])
    spread = Counter(term for count in counts for term in wanted if term in count)
    weights = {term: wanted[term] * log(1 + (len(texts) - n + 0.5) / (n + 0.5)) for term, n in spread.items()}
    usual = sum(count.total() for count in counts) / max(len(texts), 1) or 1

    def score(count: Counter[str]) -> float:
        saturation = _K1 * (1 - _B + _B * count.total() / usual)
        return sum(weights[term] * times / (times + saturation) for term, times in count.items() if term in weights)

    return [score(count) for count in counts]


def term_counts(texts: list[str]) -> list[Counter[str]]:
    """How often each text has each stem, without the grammar."""
    grammar = set(stems(" ".join(STOP_WORDS)))
    return [Counter([term for term in stems(text) if term not in grammar]) for text in texts]


def fuse(rankings: list[list[str]]) -> list[str]:
    """One ranking by reciprocal rank. Of two that tie, the one met first leads."""
    return list(fused_scores(rankings))


def fused_scores(rankings: list[list[str]]) -> dict[str, float]:
    scores: defaultdict[str, float] = defaultdict(float)
    for ranking in rankings:
        for rank, name in enumerate(dict.fromkeys(ranking), 1):
            scores[name] += 1 / (_DAMPING + rank)
    return dict(sorted(scores.items(), key=lambda item: -item[1]))
