from concurrent.futures import ThreadPoolExecutor

import pytest

from viva.library.ranking import fuse, relevance
from viva.library.search import Scope, search
from viva.workspace.papers import Paper, StoredPaper
from viva.workspace.root import Workspace


@pytest.fixture
def library(workspace):
    for name, title in {"tea": "Juggling teapots", "cloud": "Counting clouds", "both": "Clouds of teapots"}.items():
        paper = Paper(id=name, title=title, authors=["Zoë Fictional"] if name == "tea" else [])
        StoredPaper(paper, workspace.papers / "undated" / name).save()
    return workspace


def found(workspace, *queries, k=5):
    return [hit.paper.id for hit in search(workspace, list(queries), k, keyword=True)]


def test_words_match_by_stem_and_without_accents(library):
    assert found(library, "juggled teapot") == ["tea", "both"]
    assert found(library, "zoe") == ["tea"]


def test_a_paper_that_suits_every_query_leads(library):
    assert found(library, "teapot", "cloud", k=1) == ["both"]


def test_new_notes_are_noticed_and_a_damaged_record_spoils_only_itself(library):
    assert found(library, "porcelain") == []
    (library.papers / "undated" / "tea" / "notes.md").write_text("Porcelain breaks.")
    (library.papers / "undated" / "cloud" / "metadata.json").write_text("")
    assert found(library, "porcelain") == ["tea"]


@pytest.mark.parametrize("noise", ['"', "title:(", "AND -", "[a TO", "\\ \x00 \udcff", "*"])
def test_any_text_is_a_query(library, noise):
    assert found(library, noise) == []
    assert found(library, f"{noise} juggling") == ["tea"]


def test_threads_can_search_at_once(library):
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda _: found(library, "counting"), range(16))) == [["cloud"]] * 16


def test_the_catalogue_is_searched_past_a_faulty_line(workspace, caplog):
    (workspace.root / "viva.yaml").write_text("catalogue: works.jsonl")
    (workspace.root / "works.jsonl").write_text('{"id":\n{"id": "w", "title": "T", "abstract": "Tea", "year": 2020}')
    (hit,) = search(Workspace.open(workspace.root), ["tea"], 3, keyword=True, scope=Scope.CATALOGUE)
    assert (hit.paper.id, hit.paper.year) == ("w", 2020)
    assert "works.jsonl, line 1" in caplog.text


def test_relevance_is_zero_without_a_shared_content_word():
    both, one, none = relevance("the juggling of teapots", ["juggled teapots", "a teapot", "the end of it"])
    assert both > one > none == 0
    assert relevance("tea", []) == []


def test_fusion_prefers_agreement():
    assert fuse([["a", "b"], ["c", "b"]]) == ["b", "a", "c"]
