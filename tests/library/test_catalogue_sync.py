import shutil

import pytest

from viva.library.catalogue.store import Catalogue


@pytest.fixture
def sync(viva, arxiv):
    arxiv.oai_page_size = 2
    for day in range(1, 6):
        arxiv.add(f"2501.0000{day}", f"Teapots {day}", categories=["cs.RO"], published=f"2025-01-0{day}")
    arxiv.add("2501.00009", "Clouds", categories=["cs.LG"])
    return lambda *arguments: viva("catalogue", "sync", *arguments, "--sleep", 0)


def test_a_later_sync_asks_only_for_what_changed(sync, viva, arxiv, workspace):
    assert sync("cs.RO")["records"] == 5
    assert workspace.open(workspace.root).settings.catalogue_sets == ["cs.RO"]
    arxiv.revise("2501.00001", "2025-02-01", "Now with lids")
    arxiv.add("2502.00001", "Kettles", categories=["cs.RO"], published="2025-02-01")
    result = sync()
    assert (result["records"], result["read"], result["added"]) == (6, 3, 1)
    (work,) = Catalogue.open(workspace).by_arxiv("2501.00001")
    assert (work.comment, work.published) == ("Now with lids", "2025-01-01")
    assert viva("search", "kettle", "--keyword", "--category", "cs.RO")["results"][0]["id"] == "2502.00001"


def test_only_an_earlier_date_starts_the_harvest_over(sync):
    assert sync("cs.RO", "--since", "2025-01-04")["records"] == 2
    assert sync("cs.ro", "--since", "2025-01-04")["read"] == 1
    assert sync("--since", "2025")["records"] == 5


@pytest.mark.parametrize(("expired", "read"), [(False, 3), (True, 5)])
def test_an_interrupted_sync_goes_on(sync, arxiv, expired, read):
    arxiv.fail(404, after=1)
    result = sync("cs.RO", "cs.LG")
    assert (result.code, result["records"], result["failed"][0]["input"]) == (1, 3, "cs.RO")
    if expired:
        arxiv.fail(200, '<OAI-PMH><error code="badResumptionToken"/></OAI-PMH>')
    result = sync("cs.RO")
    assert (result.code, result["records"], result["read"]) == (0, 6, read)


def test_without_its_index_the_catalogue_says_to_sync_again(sync, viva, workspace):
    sync("cs.RO")
    shutil.rmtree(workspace.root / ".viva")
    assert "viva catalogue sync" in viva("search", "teapots", "--keyword").err
    assert sync()["records"] == 5


@pytest.mark.parametrize("arguments", [[], ["robots"], ["cs.RO", "--since", "yesterday"]])
def test_bad_input_asks_nothing_of_arxiv(sync, arxiv, arguments):
    assert sync(*arguments).code == 2
    assert not arxiv.requests
