"""How alike texts are: by meaning where the embedding model can be had, and otherwise by their words."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from viva.library.embeddings import Matrix, vectors
from viva.library.ranking import term_counts
from viva.workspace.root import Workspace


class Likeness(NamedTuple):
    """The two methods have different scales, so a threshold must know which was used."""

    cosines: Matrix  # a row for each of these, a column for each of those
    by_meaning: bool


def likeness(workspace: Workspace, these: list[str], those: list[str]) -> Likeness:
    found = vectors(workspace, [*these, *those])
    if found is None:
        return keyword_likeness(these, those)
    return Likeness(found[: len(these)] @ found[len(these) :].T, by_meaning=True)


def keyword_likeness(these: list[str], those: list[str]) -> Likeness:
    """Cosines of TF-IDF weights. `these` may be thousands: memory grows only with the words of `those`."""
    weights = _tf_idf([*these, *those])
    rows, columns = weights[: len(these)], weights[len(these) :]
    places = {term: place for place, term in enumerate(dict.fromkeys(term for column in columns for term in column))}
    table = np.zeros((len(places), len(those)), np.float32)
    for number, column in enumerate(columns):
        table[[places[term] for term in column], number] = _unit(column, list(column))
    cosines = np.zeros((len(these), len(those)), np.float32)
    for number, row in enumerate(rows):
        shared = [term for term in row if term in places]
        cosines[number] = _unit(row, shared) @ table[[places[term] for term in shared]]
    return Likeness(cosines, by_meaning=False)


def _tf_idf(texts: list[str]) -> list[dict[str, float]]:
    counts = term_counts(texts)
    spread = Counter(term for count in counts for term in count)
    rarity = {term: math.log(1 + len(texts) / found) for term, found in spread.items()}
    return [{term: math.sqrt(times) * rarity[term] for term, times in count.items()} for count in counts]


def _unit(weights: dict[str, float], terms: list[str]) -> Matrix:
    """These terms' part of the vector, once the whole of it has length 1."""
    return np.array([weights[term] for term in terms], np.float32) / (math.hypot(*weights.values()) or 1)
