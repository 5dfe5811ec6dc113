import json

import pytest

from viva import cli
from viva.evidence.references.verify import verify
from viva.library.catalogue.intake import import_files
from viva.sources.reference import Person, Reference
from viva.workspace.ids import ArxivId

TITLE = "Steeping Oolong Leaves with Learned Kettle Schedules"
PREPRINT = "Counting Teaspoons in Crowded Imaginary Kitchens"
FULL = "Proceedings of the 9th International Conference on Tea Brewing, ICTB {}, Atlantis, May 3-5"
AUTHORS = ["Zoë van der Mock", "Bjørn Example 0002", "Ada B. Sample"]
HONEST = {
    "title": TITLE,
    "author": "Zoë van der Mock and Bjørn Example and Ada B. Sample",
    "booktitle": "ICTB",
    "year": "2020",
}


def edition(venue, full, year, count):
    return [
        {"title": f"Filler {venue} {year} {n}", "authors": ["Some Body"], "venue": venue, "year": year}
        | {"venue_full": full, "doi": f"10.1234/{venue.lower()}.{year}.{n}"}
        for n in range(count)
    ]


@pytest.fixture
def stocked(workspace, tmp_path):
    records = [
        {"title": TITLE, "authors": AUTHORS, "venue": "ICTB", "year": 2020, "doi": "10.1234/oolong"},
        {"id": "2001.00001", "title": PREPRINT, "authors": "Ada Sample, Ben Standin", "categories": "cs.CV"},
        {"title": "Dunking Biscuits without Regret", "authors": AUTHORS, "venue": "ICTB", "year": 2020},
        *edition("SCONE", "Symposium on Crumbs and Oven Engineering", 2020, 40),
    ]
    for year, count in {2018: 80, 2019: 35, 2020: 80}.items():
        records += edition("ICTB", FULL.format(year), year, count)
    path = tmp_path / "records.jsonl"
    path.write_text("\n".join(map(json.dumps, records)))
    import_files(workspace, [path])
    return workspace


def entry(key="one", **changes):
    fields = ", ".join(f"{name} = {{{value}}}" for name, value in (HONEST | changes).items() if value)
    return f"@inproceedings{{{key}, {fields}}}\n"


@pytest.fixture
def check(stocked, viva, tmp_path):
    def run(changes):
        path = tmp_path / "refs.bib"
        path.write_text("".join(entry(f"key{n}", **change) for n, change in enumerate(changes)), encoding="utf-8")
        return viva("verify", path)["results"]

    return run


def test_what_honest_people_type_is_verified(check):
    changes = [
        {},
        {"author": r"van der Mock, Zo{\"e} and Example, Bj{\o}rn and Sample, Ada"},
        {"author": "Z. van der Mock and B. Example and A. B. Sample"},
        {"author": "Mock, Zoe and others"},
        {"author": "Zoe van der Mock et al."},
        {"author": "Zoe van der Mock, Bjorn Example, Ada Sample"},
        {"title": "Steeping {O}olong leaves with learned kettle-schedules."},
        {"booktitle": "Proc. Int. Conf. Tea Brew."},
        {"booktitle": "Ninth International Conference on Tea Brewing (ICTB'20)"},
        {"booktitle": "arXiv preprint", "year": "2019"},
        {"year": "2019"},
        {"doi": "https://doi.org/10.1234/OOLONG"},
    ]
    assert [(result["status"], result["reasons"]) for result in check(changes)] == [("verified", [])] * len(changes)


def test_each_fault_names_its_field_and_the_right_value(check):
    everyone = ", ".join(AUTHORS)
    cases = [
        ({"title": TITLE.replace("Learned", "Random")}, "title", TITLE),
        ({"title": "Something Else Entirely", "doi": "10.1234/oolong"}, "title", TITLE),
        ({"author": "Ivy Invented and Nat Nobody"}, "authors", everyone),
        ({"author": "Zoe van der Mock and Ada Sample"}, "authors", everyone),
        ({"author": "Ada Sample and Bjorn Example and Zoe van der Mock"}, "authors", everyone),
        ({"author": "Sample, Ada and others"}, "authors", everyone),
        ({"booktitle": "SCONE"}, "venue", "ICTB"),
        ({"booktitle": "Congress of Imaginary Saucers"}, "venue", "ICTB"),
        ({"year": "2016"}, "year", "2020"),
        ({"year": "2999"}, "year", "2020"),
        ({"doi": "10.1234/ictb.2020.3"}, "doi", "10.1234/oolong"),
        ({"doi": "10.9999/unheard"}, "doi", "10.1234/oolong"),
        ({"title": PREPRINT, "author": "Ada Sample and Ben Standin"}, "venue", None),
    ]
    results = check([change for change, _, _ in cases])
    found = [(one["status"], [(d["field"], d["right"]) for d in one["differences"]]) for one in results]
    assert found == [("mismatch", [(field, right)]) for _, field, right in cases]


def test_the_catalogue_speaks_only_for_the_editions_that_it_holds_whole(check):
    places = {
        ("ICTB", "2020"): "not_found",
        ("Int. Conf. on Tea Brewing", "2018"): "not_found",
        ("ICTB", "2019"): "unchecked",
        ("ICTB", "2021"): "unchecked",
        ("ICTB Workshops", "2020"): "unchecked",
        ("Findings of ICTB", "2020"): "unchecked",
        ("Tea Brewing", "2020"): "unchecked",
        ("International Conference on Tea Brewing and Applications", "2020"): "unchecked",
        ("arXiv", "2020"): "unchecked",
    }
    results = check([{"title": "Unheard Theory of Saucers", "booktitle": name, "year": year} for name, year in places])
    assert [result["status"] for result in results] == list(places.values())


def test_what_may_be_another_version_is_not_accused(check):
    preprint = {"title": PREPRINT, "author": "Ada Sample and Ben Standin"}
    changes = [
        {"booktitle": "Journal of Hot Drinks", "year": "2022"},
        {"booktitle": "SCONE Workshop on Milk"},
        {"booktitle": "Workshop on Milk and Sugar"},
        {"title": "Dunking Biscuits with Low Regret"},
        {"title": "Printed the Year After", "year": "2018", "pages": "1--9"},
        {"booktitle": "arXiv preprint", "author": "Zoe van der Mock and Ada Sample"},
        preprint | {"booktitle": "Journal of Hot Drinks"},
        preprint | {"booktitle": "", "doi": "10.9999/unheard"},
    ]
    assert [result["status"] for result in check(changes)] == ["unchecked"] * len(changes)


def test_a_doi_is_held_against_the_registrant_of_the_editions_around_it(stocked, check, tmp_path):
    papers = [{"title": f"Buttering Crumpets in {year}", "year": year} for year in (2021, 2023)]
    records = [paper | {"authors": AUTHORS, "venue": "SCONE"} for paper in papers]
    path = tmp_path / "more.jsonl"
    path.write_text("\n".join(map(json.dumps, records + edition("SCONE", None, 2022, 40))))
    import_files(stocked, [path])
    between, after = (paper | {"booktitle": "SCONE", "doi": "10.9999/unheard"} for paper in papers)
    results = check([between, between | {"doi": "10.1234/unheard"}, between | {"doi": "10.5281/zenodo.1"}, after])
    assert [result["status"] for result in results] == ["mismatch", "unchecked", "unchecked", "unchecked"]


def test_running_text_is_not_accused_at_the_edge_of_what_the_catalogue_covers(stocked, tmp_path):
    path = tmp_path / "more.jsonl"
    path.write_text("\n".join(map(json.dumps, edition("ICTB", FULL.format(2021), 2021, 80))))
    import_files(stocked, [path])
    title = "Unheard Theory of Saucers"
    references = [
        Reference(title=title, venue="ICTB", date=year, text=f"{title}. In ICTB, {year}.", is_parsed_text=True)
        for year in ("2018", "2020", "2021")
    ]
    assert [result.status for result in verify(stocked, references)] == ["unchecked", "not_found", "unchecked"]


def test_partial_references_are_checked_as_far_as_they_go(stocked):
    name = ArxivId("2001.00001")
    references = [
        Reference(arxiv=name),
        Reference(arxiv=name, authors=[Person(family="Sample")], more_authors=True, date="2020"),
        Reference(arxiv=name, title="A Wholly Different Matter"),
        Reference(authors=[Person(family="Sample")], more_authors=True, date="2020"),
    ]
    statuses = [result.status for result in verify(stocked, references, live=False)]
    assert statuses == ["verified", "verified", "mismatch", "unchecked"]


def test_a_field_misread_from_running_text_is_checked_against_that_text(stocked):
    text = f"Z. van der Mock, B. Example, A. Sample. {TITLE}. In ICTB, 2020."
    misread = Reference(title="Sample", authors=[Person(family="Mock")], date="2020", text=text, is_parsed_text=True)
    assert verify(stocked, [misread], live=False)[0].status == "verified"


def test_a_file_imported_into_the_library_is_no_witness_for_itself(viva, tmp_path):
    path = tmp_path / "refs.bib"
    path.write_text(entry(eprint="2001.00002"), encoding="utf-8")
    assert viva("add", path)["added"]
    assert viva("verify", path)["results"][0]["status"] == "unchecked"


def test_every_entry_has_a_result_in_order_and_problems_are_shown_first(stocked, viva, tmp_path):
    path = tmp_path / "refs.bib"
    broken = "@article{broken, title = {A} year = {2020}}\n"
    path.write_text(entry("good") + broken + entry("bad", year="2016"), encoding="utf-8")
    result = viva("verify", path)
    found = [(one["key"], one["status"]) for one in result["results"]]
    assert (result.code, found) == (1, [("good", "verified"), ("broken", "unchecked"), ("bad", "mismatch")])
    shown = viva("verify", path, as_json=False).out
    assert shown.startswith("MISMATCH  bad")
    assert "2020  [the catalogue]" in shown


def test_the_fixed_copy_verifies(stocked, viva, tmp_path):
    path, copy = tmp_path / "refs.bib", tmp_path / "copy.bib"
    path.write_text(entry(year="2016", author="Ivy Invented and Nat Nobody"), encoding="utf-8")
    assert viva("verify", path, "--fix", "--out", copy).code == 1
    assert viva("verify", copy).code == 0


def test_outside_a_workspace_the_services_answer_and_nothing_is_left(arxiv, tmp_path, monkeypatch, capsys):
    arxiv.add("2001.00001", PREPRINT, "An abstract.")
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "refs.bib"
    path.write_text(f"@misc{{real, title={{{PREPRINT}}}, eprint={{2001.00001}}}}\n@misc{{fake, eprint={{2001.99999}}}}")
    assert cli.run(["verify", "refs.bib", "--json"]) == 1
    assert [one["status"] for one in json.loads(capsys.readouterr().out)["results"]] == ["verified", "not_found"]
    assert list(tmp_path.iterdir()) == [path]
