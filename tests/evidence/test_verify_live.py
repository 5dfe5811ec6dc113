"""`viva verify` with an empty library, so that all it knows comes from the loopback services."""

import pytest

from support.scholarly_server import HOSTS, OUTAGES, ScholarlyServer

JOURNAL = "Journal of Imaginary Teapots"
ARTICLE = {"title": "Teapot Juggling with Imaginary Robots on Slippery Floors", "journal": JOURNAL}
PREPRINT = {"title": "Counting Fictional Clouds from Below", "journal": "arXiv preprint arXiv:2101.00001"}
TALK = {"kind": "inproceedings", "title": "Learning to Fold Invented Laundry", "booktitle": "NeurIPS"}
BOOK = {"kind": "book", "title": "A History of Unreal Kettles", "publisher": "Nowhere Press"}
AUTHORS = ("Ada Fictional", "Bo Imaginary", "Cy Madeup")
REAL = {"article": ARTICLE, "doi": ARTICLE | {"doi": "10.5555/tea"}, "preprint": PREPRINT, "talk": TALK}
MISTAKES = {
    "id_of_another": (TALK | {"eprint": "2101.00001", "archiveprefix": "arXiv", "author": "Di Nobody"}, "arxiv"),
    "near_title": (ARTICLE | {"title": ARTICLE["title"].replace("Slippery", "Wooden")}, "title"),
    "swapped_authors": (ARTICLE | {"author": "Di Nobody and Ed Unreal"}, "authors"),
    "invented_author": (ARTICLE | {"author": " and ".join([*AUTHORS, "Di Nobody"])}, "authors"),
    "dropped_author": (ARTICLE | {"author": "Ada Fictional and Cy Madeup"}, "authors"),
    "invented_venue": (ARTICLE | {"journal": "Annals of Unreal Gardening"}, "venue"),
    "wrong_venue": (TALK | {"booktitle": "ICML"}, "venue"),
    "future_year": (ARTICLE | {"year": 2099}, "year"),
    "no_such_doi": (ARTICLE | {"doi": "10.5555/none"}, "doi"),
    "doi_of_another": (ARTICLE | {"doi": "10.5555/bad"}, "doi"),
}


@pytest.fixture
def server(arxiv):
    server = ScholarlyServer(arxiv)
    server.add(ARTICLE["title"], authors=AUTHORS, doi="10.5555/tea")
    server.add(PREPRINT["title"], authors=AUTHORS, arxiv="2101.00001", venue="")
    server.add(TALK["title"], authors=AUTHORS, venue="Neural Information Processing Systems")
    server.add("Cold Fusion in a Pretend Saucer", authors=AUTHORS, doi="10.5555/bad", retracted=True)
    server.add("Perpetual Motion of Pretend Spoons", authors=AUTHORS, arxiv="2101.00002", venue="", comment="Withdrawn")
    return server


@pytest.fixture
def check(viva, server, tmp_path):
    def entry(key, kind="article", **fields):
        fields = {"author": " and ".join(AUTHORS), "year": 2021} | fields
        return f"@{kind}{{{key}, " + ", ".join(f"{name} = {{{value}}}" for name, value in fields.items()) + "}\n"

    def run(entries):
        path = tmp_path / "references.bib"
        path.write_text("".join(entry(key, **fields) for key, fields in entries.items()))
        return {result["key"]: result for result in viva("verify", path)["results"]}

    return run


def statuses(results):
    return {key: result["status"] for key, result in results.items()}


def test_true_references_are_verified_and_a_book_that_no_index_has_is_unchecked(check):
    assert statuses(check(REAL | {"book": BOOK})) == dict.fromkeys(REAL, "verified") | {"book": "unchecked"}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_caught_in_its_field(check, mistake):
    fields, wrong = MISTAKES[mistake]
    result = check({mistake: fields})[mistake]
    assert result["status"] == "mismatch", result["reasons"]
    assert wrong in [difference["field"] for difference in result["differences"]]


def test_an_invented_work_is_not_found(check):
    invented = {key: fields | {"title": "Whistling Kettles in Deep Space"} for key, fields in REAL.items()}
    invented["doi"]["doi"], invented["preprint"]["journal"] = "10.5555/none", "arXiv preprint arXiv:2101.09999"
    assert statuses(check(invented)) == dict.fromkeys(REAL, "not_found")


def test_a_preprint_cited_as_published_is_caught(check):
    assert statuses(check({"early": PREPRINT | {"journal": JOURNAL}})) == {"early": "mismatch"}


@pytest.mark.parametrize("outages", [{}, {"arXiv": "throttled", "Crossref": "down"}])
def test_retractions_and_withdrawals_are_flagged(check, server, outages):
    server.outages = outages
    retracted = ARTICLE | {"title": "Cold Fusion in a Pretend Saucer"}
    withdrawn = {"title": "Perpetual Motion of Pretend Spoons", "journal": "arXiv preprint arXiv:2101.00002"}
    results = check({"retracted": retracted, "withdrawn": withdrawn})
    assert all(result["status"] == "mismatch" and key in result["reasons"][0] for key, result in results.items())


def test_a_withdrawal_is_flagged_for_a_preprint_cited_without_its_id(check):
    result = check({"a": {"title": "Perpetual Motion of Pretend Spoons", "journal": "arXiv preprint"}})["a"]
    assert "withdrawn" in result["reasons"][0]


def test_an_index_that_dates_an_article_by_its_preprint_accuses_nobody(check, server):
    server.add("Slow Reviews of Pretend Teacups", authors=AUTHORS, arxiv="1801.00001", year=2018)
    server.fail("down", but=["Semantic Scholar"])
    assert check({"a": ARTICLE | {"title": "Slow Reviews of Pretend Teacups"}})["a"]["status"] == "unchecked"


def test_the_publishers_year_outweighs_an_index_that_may_have_the_preprints(check, server):
    server.add("Quick Reviews of Pretend Teacups", authors=AUTHORS, arxiv="1801.00001", doi="10.5555/cup", year=2018)
    result = check({"a": ARTICLE | {"title": "Quick Reviews of Pretend Teacups"}})["a"]
    assert [(one["field"], one["right"]) for one in result["differences"]] == [("year", "2018")]


@pytest.mark.parametrize("outage", OUTAGES)
def test_with_every_service_out_all_is_unchecked(check, server, outage):
    server.fail(outage)
    assert set(statuses(check(REAL | {"book": BOOK})).values()) == {"unchecked"}


@pytest.mark.parametrize("outage", ["throttled", "challenge", "challenge 404", "down"])
@pytest.mark.parametrize("answering", HOSTS)
def test_with_one_service_left_no_real_reference_is_accused(check, server, outage, answering):
    server.fail(outage, but=[answering])
    assert set(statuses(check(REAL | {"book": BOOK})).values()) <= {"verified", "unchecked"}
