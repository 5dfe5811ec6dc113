import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.pdfs import make_pdf
from viva.library.catalogue.intake import import_files
from viva.library.ranking import fuse, relevance
from viva.library.search import Scope, search
from viva.workspace.papers import BibRecord, Paper, StoredPaper

BODY = "We threw the teapots high above the table, and each of them was filled with marzipan. " * 8


@pytest.fixture
def library(workspace):
    for name, title in {"tea": "Juggling teapots", "cloud": "Counting clouds", "both": "Clouds of teapots"}.items():
        paper = Paper(id=name, title=title, authors=["Zoë Fictional"] if name == "tea" else [])
        StoredPaper(paper, workspace.papers / "undated" / name).save()
    return workspace


def found(workspace, *queries, k=5, **options):
    return [hit.paper.id for hit in search(workspace, list(queries), k, keyword=True, **options)]


def catalogue(workspace, *records):
    path = workspace.root / "works.jsonl"
    path.write_text("\n".join(map(json.dumps, records)))
    import_files(workspace, [path])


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


def test_the_full_text_is_searched_and_an_unreadable_pdf_spoils_only_its_own(library, caplog):
    make_pdf(library.papers / "undated/tea/pdf/paper.pdf", "Juggling teapots", ["Zoë Fictional"], [BODY])
    (library.papers / "undated/cloud/pdf").mkdir()
    (library.papers / "undated/cloud/pdf/paper.pdf").write_text("no PDF")
    assert found(library, "marzipan", full_text=False) == []
    assert found(library, "marzipan") == ["tea"]
    assert found(library, "marzipan", full_text=False) == []
    assert found(library, "counting") == ["cloud"]
    assert caplog.text.count("full text of cloud is left out") == 1


def test_edited_added_and_deleted_papers_are_noticed(library):
    assert found(library, "juggling") == ["tea"]
    StoredPaper(Paper(id="tea", title="Balancing saucers"), library.papers / "undated/tea").save()
    StoredPaper(Paper(id="new", title="Juggling spoons"), library.papers / "undated/new").save()
    assert (found(library, "juggling"), found(library, "saucer")) == (["new"], ["tea"])
    shutil.rmtree(library.papers / "undated/new")
    assert found(library, "juggling") == []


def test_a_word_grows_no_commoner_when_its_paper_is_indexed_again(library):
    (before,) = search(library, "juggling", keyword=True)
    (library.papers / "undated/tea/notes.md").write_text("Porcelain breaks.")
    (after,) = search(library, "juggling", keyword=True)
    assert after.score == pytest.approx(before.score, rel=0.05)


@pytest.mark.parametrize("same", [{"id": "2501.00001"}, {"title": "JUGGLING teapots.", "authors": "Z. Fictional"}])
def test_a_paper_in_both_is_one_hit_of_the_library(library, same):
    paper = Paper(id="tea", title="Juggling teapots", authors=["Zoë Fictional"], arxiv_id="2501.00001")
    StoredPaper(paper, library.papers / "undated/tea").save()
    catalogue(library, {"title": "Juggling pots", "abstract": "Porcelain"} | same, {"id": "x", "title": "Juggling"})
    for query in ("juggling", "juggling porcelain"):
        hits = search(library, query, keyword=True)
        assert sorted((hit.paper.id, hit.in_library) for hit in hits) == [("tea", True), ("x", False)]
    assert found(library, "porcelain") == ["tea"]
    assert found(library, "juggling", scope=Scope.LIBRARY) == ["tea"]


def test_a_cite_key_does_not_make_two_papers_one(workspace):
    paper = Paper(id="mine", title="Counting clouds", bib=BibRecord(keys=["fictional2025"]))
    StoredPaper(paper, workspace.papers / "undated/mine").save()
    catalogue(workspace, {"id": "fictional2025", "title": "Juggling teapots"})
    assert found(workspace, "juggling") == ["fictional2025"]


def test_meaning_reorders_the_hits_unless_only_keywords_are_asked_for(viva, workspace, embedding_model):
    catalogue(
        workspace,
        {"id": "pun", "title": "Doctor of tax law"},
        {"id": "meant", "title": "A doctor cures sick children"},
        {"id": "far", "title": "Tides on a frozen moon", "abstract": "Doctor Fictional measured the ice from orbit."},
    )
    for flags, expected in ((["--keyword"], ["pun", "meant", "far"]), ([], ["meant", "pun", "far"])):
        assert [hit["id"] for hit in viva("search", "doctor heals kids", *flags)["results"]] == expected


def test_a_score_means_the_same_in_a_small_library_and_a_large_catalogue(workspace):
    paper = Paper(id="mine", title="Juggling teapots", summary="Three spouts fly")
    StoredPaper(paper, workspace.papers / "undated/mine").save()
    others = [{"title": f"Clouds {n}", "abstract": "Rain falls down" if n % 2 else None} for n in range(199)]
    catalogue(workspace, {"id": "theirs", "title": "Juggling kettles", "abstract": "Three spouts fly"}, *others)
    one, other = search(workspace, "juggling spouts", keyword=True)
    assert one.score == pytest.approx(other.score, rel=0.01)


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--since 2025-03-14", "day month year"),
        ("--since 2025-03-15", "month year"),
        ("--since 2025-04", "year"),
        ("--until 2024", "old"),
        ("--since 2025-03 --until 2025-03-13", "month year"),
        ("--category cs.lg", "day"),
        ("--category cs.*", "day month"),
        ("--category cs.RO --category hep-th", "month old"),
        ("--library", "day"),
    ],
)
def test_filters_narrow_the_library_and_the_catalogue(viva, workspace, flags, expected):
    paper = Paper(id="day", title="Tea one", published="2025-03-14T10:00:00Z", categories=["stat.ML", "cs.LG"])
    StoredPaper(paper, workspace.papers / "2025-03/day").save()
    catalogue(
        workspace,
        {"id": "month", "title": "Tea two", "published": "2025-03", "categories": "cs.RO"},
        {"id": "year", "title": "Tea three", "year": 2025},
        {"id": "old", "title": "Tea four", "published": "2024-12-31", "categories": "hep-th"},
        {"id": "undated", "title": "Tea five"},
    )
    results = viva("search", "tea", "--keyword", *flags.split())["results"]
    assert sorted(result["id"] for result in results) == expected.split()


@pytest.mark.parametrize("flags", ["--since soon", "--until 2025-02-30", "--since 2025 --until 2024", "--category ?"])
def test_a_filter_that_makes_no_sense_is_refused(viva, flags):
    result = viva("search", "tea", *flags.split())
    assert result.code == 2
    assert flags.split()[1] in result["error"]["message"]


def test_processes_can_build_the_indexes_at_once(library):
    (library.root / "works.jsonl").write_text('{"id": "w", "title": "Juggling"}')
    (library.root / "viva.yaml").write_text("catalogue: works.jsonl")
    command = [sys.executable, "-m", "viva", "-C", library.root, "search", "juggling", "--keyword", "--json"]
    for process in [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(3)]:
        assert {hit["id"] for hit in json.loads(process.communicate()[0])["results"]} == {"w", "tea"}


def test_a_keyword_search_loads_nothing_heavy(library):
    catalogue(library, {"title": "Juggling"})
    command = [sys.executable, "-X", "importtime", "-m", "viva", "-C", library.root, "search", "juggling", "--keyword"]
    trace = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.split()[-1].partition(".")[0] for line in trace.splitlines()}
    assert "tantivy" in loaded
    assert not loaded & {"httpx2", "numpy", "onnxruntime", "pypdfium2", "rich", "ruamel"}


def test_relevance_is_zero_without_a_shared_content_word():
    both, one, none = relevance("the juggling of teapots", ["juggled teapots", "a teapot", "the end of it"])
    assert both > one > none == 0
    assert relevance("tea", []) == []


def test_fusion_prefers_agreement():
    assert fuse([["a", "b"], ["c", "b"]]) == ["b", "a", "c"]
