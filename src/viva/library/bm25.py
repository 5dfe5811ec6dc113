"""BM25 over several indexes as if they were one, so that a score means the same in each."""

from collections.abc import Mapping, Sequence
from math import log

import tantivy

from viva.library.disk_index import Snapshot, schema
from viva.library.index import query_terms

_K1, _B = 1.2, 0.75  # fixed in tantivy
# Below this share, making up for the length would reward a repeated word almost without limit.
_LEAST_SHARE = 0.25


def pooled_queries(text: str, weights: Mapping[str, float], indexes: Sequence[Snapshot]) -> list[tantivy.Query]:
    """A query for each index. Its boosts replace that index's own rarity of a word by the rarity in them all."""
    terms = query_terms(text)
    clauses: list[list[tuple[tantivy.Occur, tantivy.Query]]] = [[] for _ in indexes]
    for field, weight in weights.items():
        sizes = [_size(index, field) for index in indexes]
        for term in terms if any(sizes) else []:
            counts = [index.live_frequency(field, term) for index in indexes]
            pooled = weight * _rarity(sum(counts), sum(sizes))
            for index, own, count, size in zip(indexes, clauses, counts, sizes, strict=True):
                if count:
                    boost = pooled / _rarity(index.frequency(field, term), index.slots) * _for_length(size / len(index))
                    query = tantivy.Query.term_query(schema(), field, term, index_option="freq")
                    own.append((tantivy.Occur.Should, tantivy.Query.boost_query(query, boost)))
    return [tantivy.Query.boolean_query(own) for own in clauses]


def _size(index: Snapshot, field: str) -> int:
    """How many records a word's rarity is counted among. Whole sources lack abstracts, and those don't count."""
    having = index.live_frequency("keys", f"has {field}")
    return having if field == "abstract" or not having else len(index)


def _rarity(count: int, size: int) -> float:
    return log(1 + (max(size - count, 0) + 0.5) / (count + 0.5))


def _for_length(share: float) -> float:
    """Tantivy averages a field's length over the records without it too, which makes every abstract look long."""
    return (1 + _K1 * (1 - _B + _B / max(share, _LEAST_SHARE))) / (1 + _K1)
