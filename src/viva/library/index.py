"""A keyword index with English stemming, ranked by BM25."""

import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache

import tantivy

from viva.sources.words import content_words

SMALLEST_HEAP = 15_000_000


@cache
def analyzer() -> tantivy.TextAnalyzer:
    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
    for step in (tantivy.Filter.lowercase(), tantivy.Filter.ascii_fold(), tantivy.Filter.stemmer("english")):
        builder = builder.filter(step)
    return builder.build()


def stems(text: str) -> list[str]:
    return analyzer().analyze(normal(text))


def query_terms(query: str) -> list[str]:
    """A query is only words: nothing in it is syntax."""
    return list(dict.fromkeys(stems(" ".join(content_words(query)))))


class KeywordIndex:
    """Documents, each a text for each field, known by their position. `weights` names the fields."""

    def __init__(self, weights: Mapping[str, float], documents: Iterable[Mapping[str, str]]) -> None:
        builder = tantivy.SchemaBuilder()
        builder.add_unsigned_field("position", stored=True)
        for field in weights:
            builder.add_text_field(field, tokenizer_name="stems", index_option="freq")
        self._weights, self._schema = weights, builder.build()
        index = tantivy.Index(self._schema)
        index.register_tokenizer("stems", analyzer())
        # One thread keeps the documents in order, so that ties fall the same way every time.
        with index.writer(SMALLEST_HEAP * 4, num_threads=1) as writer:
            for position, fields in enumerate(documents):
                document = tantivy.Document(**{field: normal(text) for field, text in fields.items()})
                document.add_unsigned("position", position)
                writer.add_document(document)
        index.reload()
        self._searcher = index.searcher()

    def search(self, query: str, k: int) -> list[tuple[int, float]]:
        """Positions and scores, best first."""
        terms = query_terms(query)
        limit = min(k, self._searcher.num_docs)
        if not terms or limit < 1:
            return []
        clauses = [(tantivy.Occur.Should, self._term(field, term)) for field in self._weights for term in terms]
        hits = self._searcher.search(tantivy.Query.boolean_query(clauses), limit, count=False).hits
        found = [(self._searcher.doc(address)["position"][0], score) for score, address in hits]
        return sorted(found, key=lambda hit: (-hit[1], hit[0]))

    def _term(self, field: str, term: str) -> tantivy.Query:
        query = tantivy.Query.term_query(self._schema, field, term, index_option="freq")
        return tantivy.Query.boost_query(query, self._weights[field])


def normal(text: str) -> str:
    """Without ligatures, and without the lone surrogates that tantivy refuses."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text).encode(errors="replace").decode()
