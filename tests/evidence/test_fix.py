"""`viva verify --fix`, against a catalogue of two fictional works."""

import json
from pathlib import Path

import pytest

from support.pdfs import make_pdf

RIGHT = "Counting moths & midges by lamplight in wet meadows"
WRONG = "Counting moths & midges by moonlight in wet meadows"
VENUE = "Journal of Imaginary Insects"
FILES = {
    "a.bib": '% mine\n@string{j = "VENUE"}\n@article{moth,\n  TITLE_ = "TITLE",\n'
    "  author={Lorem, Ann and Ipsum, Cy},\n  journal = j, year = YEAR,\n  doi = {10.5555/moth}\n}\n",
    "a.ris": "TY  - JOUR\nAU  - Lorem, Ann\nAU  - Ipsum, Cy\nTI  - TITLE\nJO  - VENUE\nPY  - YEAR/05\n"
    "DO  - 10.5555/moth\nER  - \n",
    "a.json": '[\n {"id": "moth", "type": "article-journal",\n  "title":"TITLE", "container-title": "VENUE",\n'
    '  "author": [{"family": "Lorem", "given": "Ann"}, {"family": "Ipsum", "given": "Cy"}],\n'
    '  "issued": {"date-parts": [[YEAR]]}, "DOI": "10.5555/moth"}\n]\n',
    "a.md": "# Café\n\n## References\n\n1. Lorem, A., & Ipsum, C. (YEAR). TITLE. *VENUE*, 3(2), 1–9.\n"
    "   https://doi.org/10.5555/moth\n",
}


@pytest.fixture(autouse=True)
def catalogue(viva, tmp_path):
    work = {"id": "moth", "title": RIGHT, "authors": ["Ann Lorem", "Cy Ipsum"], "year": 2020, "venue": VENUE}
    other = {"id": "heron", "title": "Why herons stand still", "authors": ["Di Dolor"], "year": 2018, "venue": VENUE}
    lines = [json.dumps(one | {"doi": f"10.5555/{one['id']}"}) for one in (work, other)]
    (tmp_path / "works.jsonl").write_text("\n".join(lines))
    assert viva("catalogue", "import", tmp_path / "works.jsonl").code == 0


def filled(name, title=RIGHT, year=2020):
    text = FILES[name].replace("TITLE_", "Title").replace("TITLE", title)
    return text.replace("VENUE", VENUE).replace("YEAR", str(year))


def fix(viva, path):
    return Path(viva("verify", path, "--fix")["fixed"])


def statuses(viva, path):
    return [result["status"] for result in viva("verify", path)["results"]]


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(("mark", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_only_the_wrong_fields_change(viva, tmp_path, name, mark, line_end):
    path, written = tmp_path / name, (mark + filled(name, WRONG, 2011).replace("\n", line_end)).encode()
    path.write_bytes(written)
    copy, expected = fix(viva, path), filled(name)
    if name == "a.bib":
        expected = expected.replace(f'"{RIGHT}"', "{{" + RIGHT.replace("&", r"\&") + "}}").replace("2020", "{2020}")
    assert copy.read_bytes() == (mark + expected.replace("\n", line_end)).encode()
    assert path.read_bytes() == written
    assert statuses(viva, copy) == ["verified"]
    assert fix(viva, path) == copy


@pytest.mark.parametrize("name", FILES)
def test_invented_authors_are_replaced(viva, tmp_path, name):
    (tmp_path / name).write_text(filled(name).replace("Lorem", "Nemo").replace("Ipsum", "Nullus"))
    assert statuses(viva, tmp_path / name) == ["mismatch"]
    copy = fix(viva, tmp_path / name)
    assert copy.read_text() == filled(name)


@pytest.mark.parametrize("name", FILES)
def test_an_invented_work_is_marked_once_and_never_swapped_for_its_ids_owner(viva, tmp_path, name):
    text = filled(name, "Teaching herons to file their taxes").replace("Lorem", "Nemo").replace("Ipsum", "Nullus")
    (tmp_path / name).write_text(text)
    copy = fix(viva, fix(viva, tmp_path / name))
    assert copy.read_text().count("viva: mismatch") == (name != "a.json")
    (result,) = viva("verify", copy)["results"]
    assert (result["status"], result["reference"]["title"]) == ("mismatch", "Teaching herons to file their taxes")


def test_a_pdfs_copy_is_bibtex(viva, tmp_path):
    entry = f"[1] A. Lorem and C. Ipsum. {WRONG}. {VENUE}, 3(2):1–9, 2020. doi:10.5555/moth."
    pages = ["# Introduction\n" + "We count moths. " * 60 + f"\n# References\n{entry}"]
    copy = fix(viva, make_pdf(tmp_path / "a.pdf", "Moths", ["Ann Lorem"], pages))
    assert (copy.name, statuses(viva, copy)) == ("a.fixed.bib", ["verified"])


@pytest.mark.parametrize("link", [None, Path.symlink_to, Path.hardlink_to])
def test_the_original_is_refused_as_the_copy(viva, tmp_path, link):
    path = out = tmp_path / "a.bib"
    path.write_text(filled("a.bib", WRONG))
    if link:
        link(out := tmp_path / "link.bib", path)
    assert viva("verify", path, "--fix", "--out", out).code == 2
    assert path.read_text() == filled("a.bib", WRONG)


def test_an_edited_copy_is_kept(viva, tmp_path):
    (tmp_path / "a.bib").write_text(filled("a.bib", WRONG))
    (tmp_path / "a.fixed.bib").write_text("% my edits")
    assert fix(viva, tmp_path / "a.bib").name == "a.fixed.new.bib"
    assert (tmp_path / "a.fixed.bib").read_text() == "% my edits"


@pytest.mark.parametrize("name", FILES)
def test_another_works_doi_gives_way_to_the_right_one(viva, tmp_path, name):
    (tmp_path / name).write_text(filled(name).replace("10.5555/moth", "10.5555/heron"))
    assert fix(viva, tmp_path / name).read_text() == filled(name)
