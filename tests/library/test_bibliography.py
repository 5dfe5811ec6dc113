import json
import shutil
import subprocess

import pytest

from support.pdfs import make_pdf
from viva.library.add import add
from viva.library.bibliography.reading import read_bibliography
from viva.library.lookup import find_paper
from viva.workspace.papers import stored_papers
from viva.workspace.root import Workspace

TITLE = "Teapot Juggling with Imaginary Robots"
BIBTEX = r"""
@STRING{jot = "Journal of"}
@Article(tea, TITLE = {{Teapot} Juggling with \emph{Imaginary} Robots}, title = {Ignored},
  % checked by hand
  Author = "M{\"u}nster, Ada and Bo van Invented and {Cups and Saucers Ltd} and others",
  journal = JOT # { Tea \& Cake}, date = {2024-03-09T10:00}, doi = {10.5555/TEA\_1}, pages = {1--9},
  url = {https://lab.example/~ada/a--b?x=1%20&y})
"""
RIS = """TY  - JOUR
T1  - Teapot Juggling with
  Imaginary Robots
A1  - Münster, Ada
A1  - van Invented, Bo
A1  - Cups and Saucers Ltd
A1  - et al.
JO  - Journal of Tea & Cake
PY  - 2024
DA  - 2024/03/09/
DO  - https://doi.org/10.5555/tea_1
UR  - https://lab.example/~ada/a--b?x=1%20&y
ID  - tea
"""
CSL = {
    "id": "tea",
    "type": "article-journal",
    "title": "Teapot Juggling with <i>Imaginary</i> Robots",
    "author": [
        {"family": "Münster", "given": "Ada"},
        {"family": "Invented", "given": "Bo", "non-dropping-particle": "van"},
        {"literal": "Cups and Saucers Ltd"},
        {"literal": "others"},
    ],
    "container-title": "Journal of Tea &amp; Cake",
    "issued": {"date-parts": [["2024", 3, 9]]},
    "DOI": "10.5555/tea_1",
    "URL": "https://lab.example/~ada/a--b?x=1%20&y",
}


@pytest.fixture
def bib(tmp_path):
    def write(*entries, name="refs.bib"):
        (tmp_path / name).write_bytes("\n".join(entries).encode())
        return tmp_path / name

    return write


def entry(key, kind="article", **fields):
    fields = {"title": TITLE, "author": "Fictional, Ada", "year": 2024} | fields
    return f"@{kind}{{{key}, " + ", ".join(f"{name} = {{{value}}}" for name, value in fields.items() if value) + "}"


def exported_keys(viva):
    return {key: paper for paper, keys in viva("export", "bibtex")["keys"].items() for key in keys}


@pytest.mark.parametrize("text", [BIBTEX, RIS, json.dumps([CSL], indent=1)], ids=["bibtex", "ris", "csl"])
def test_every_format_gives_one_reference_even_with_a_bom_and_crlf(bib, text):
    (found,), unreadable = read_bibliography(bib("\ufeff" + text.replace("\n", "\r\n"), name="export.txt"))
    assert (found.key, found.title, found.date, found.doi) == ("tea", TITLE, "2024-03-09", "10.5555/tea_1")
    assert [author.family for author in found.authors] == ["Münster", "van Invented", "Cups and Saucers Ltd"]
    assert (found.kind, found.venue, found.url) == ("article", "Journal of Tea & Cake", CSL["URL"])
    assert found.more_authors and not unreadable
    assert text[found.place.start : found.place.end].startswith(("@Article", "TY", "{"))


@pytest.mark.parametrize(
    "fields",
    [
        {"eprint": "2501.00001", "eprinttype": "arXiv"},
        {"journal": "arXiv preprint arXiv:2501.00001"},
        {"journal": "CoRR", "volume": "abs/2501.00001"},
        {"url": "https://arxiv.org/pdf/2501.00001v2.pdf"},
        {"note": "arXiv:2501.00001 [cs]"},
        {"doi": "10.48550/ARXIV.2501.00001"},
    ],
)
def test_an_arxiv_id_is_found_wherever_it_stands(bib, fields):
    paper = read_bibliography(bib(entry("tea", **fields)))[0][0].to_paper()
    assert (paper.arxiv_id, paper.is_preprint, paper.doi) == ("2501.00001", True, None)


def test_a_part_inherits_from_its_volume_but_not_its_doi(bib):
    volume = entry("Vol", "proceedings", title="Tea Meeting", doi="10.5555/vol", year=2020)
    part, _ = read_bibliography(bib(entry("tea", "inproceedings", crossref="vol", year=""), volume))[0]
    assert (part.venue, part.year, part.doi) == ("Tea Meeting", 2020, None)


def test_a_bad_entry_is_named_and_costs_only_itself(viva, bib):
    bad = [
        "@article{open, title = {Never closed",
        "@article{comma, title = {A} year = {2020}}",
        entry("bare", title=""),
    ]
    result = viva("add", bib(*bad, entry("")))
    assert (result.code, len(result["added"])) == (1, 1)
    places = ["refs.bib, line 1 (open)", "refs.bib, line 2 (comma)", "refs.bib, line 3 (bare)"]
    assert all(place in failure["reason"] for place, failure in zip(places, result["failed"], strict=True))


@pytest.mark.parametrize(("text", "cause"), [("", "empty"), ("Dear Ada", "no bibliography"), ('[{"id": ', "JSON")])
def test_a_file_without_entries_says_why(viva, bib, text, cause):
    assert cause in viva("add", bib(text))["failed"][0]["reason"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_preprint_and_its_published_version_are_one_paper(workspace, viva, bib, order):
    preprint = entry("early", journal="arXiv preprint arXiv:2301.00001", year=2023)
    final = entry(
        "late", "inproceedings", title="Teapot juggling via an imaginary robot", booktitle="Tea", doi="10.5555/1"
    )
    viva("add", bib(*[preprint, final][::order]))
    (stored,) = stored_papers(workspace)
    assert (stored.paper.arxiv_id, stored.paper.venue, stored.paper.doi) == ("2301.00001", "Tea", "10.5555/1")
    text = viva("export", "bibtex", "early", as_json=False).out
    assert "@inproceedings{early," in text and "@inproceedings{late," in text and "{2023}" not in text


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"title": f"{TITLE}, Part I"}, {"title": f"{TITLE}, Part II"}),
        ({}, {"title": f"Erratum: {TITLE}"}),
        ({}, {"title": f"Comment on ``{TITLE}''"}),
        ({"title": f"Microscopic {TITLE}"}, {"title": f"Macroscopic {TITLE}"}),
        ({}, {"author": "Nobody, Cy"}),
        ({"journal": "Tea", "year": 2020}, {"journal": "Tea", "year": 2021}),
        ({"kind": "incollection", "doi": "10.5555/b"}, {"kind": "incollection", "doi": "10.5555/b", "title": "Clouds"}),
        (
            {"title": "Home", "author": "", "url": "https://a.example"},
            {"title": "Home", "author": "", "url": "https://b.example"},
        ),
    ],
)
def test_different_papers_stay_apart_under_one_key_and_are_not_added_twice(viva, bib, one, other):
    path = bib(entry("tea", **one), entry("tea", **other))
    first = viva("add", path)
    assert len(first["added"]) == 2 and "already cites" in first.err
    assert viva("add", path)["existing"] == first["added"]
    assert len(exported_keys(viva)) == 2


@pytest.mark.parametrize(
    "field",
    [
        "Snapshot:files/1/a.html:text/html;Full Text PDF:files/1/tea_ö 1.pdf:application/pdf",
        r":ROOT/files/1/tea{\_}{\"{o}} 1.pdf:pdf",
        r":C$\backslash$:/Users/ada/files/1/tea_ö 1.pdf:pdf",
        r"Mine:C\:\\Users\\ada\\files\\1\\tea_ö 1.pdf:PDF",
        r"C:\Users\ada\files\1\tea_ö 1.pdf",
        "gone.pdf;file:///ROOT/files/1/tea_%C3%B6%201.pdf",
    ],
)
def test_a_file_field_attaches_its_pdf(workspace, bib, tmp_path, field):
    pdf = make_pdf(tmp_path / "files/1/tea_ö 1.pdf", TITLE, ["Ada Fictional"], ["Tea."])
    add(workspace, [str(bib(entry("tea", file=field.replace("ROOT", str(tmp_path)[1:]))))])
    assert find_paper(workspace, "tea").pdf.read_bytes() == pdf.read_bytes()


def test_only_real_pdfs_are_copied_and_the_rest_is_a_warning(workspace, viva, bib, tmp_path):
    (tmp_path / "diary.pdf").write_text("Dear diary")
    pdfs = [make_pdf(tmp_path / f"{name}.pdf", TITLE, [], [name]) for name in ("main", "supplement")]
    links = [f"L1  - {name}.pdf" for name in ("diary", "gone", "main", "supplement")]
    result = viva("add", bib(RIS, *links, "ER  -"))
    assert result.code == 0 and "diary.pdf is not a PDF" in result.err and "gone.pdf was not found" in result.err
    copies = sorted(workspace.papers.rglob("*.pdf"))
    assert [copy.read_bytes() for copy in copies] == [pdf.read_bytes() for pdf in pdfs]


def test_a_key_that_went_out_outlives_later_additions(viva, bib):
    viva("add", bib(entry("")))
    before = exported_keys(viva)
    viva("add", bib(entry("mine"), entry("Fictional2024teapot", title="Counting Clouds")))
    after = exported_keys(viva)
    assert after["mine"] == after["fictional2024teapot"] == before["fictional2024teapot"]
    assert "Fictional2024teapot" not in after


def test_a_file_that_is_not_as_viva_wrote_it_needs_force(viva, bib, tmp_path):
    mine, out = bib(entry("tea")), tmp_path / "out.bib"
    viva("add", mine)
    assert viva("export", "bibtex", "--out", mine).code == 2 and mine.read_text() == entry("tea")
    assert [viva("export", "bibtex", "--out", out)["path"] for _ in range(2)] == [str(out)] * 2
    out.write_text(out.read_text() + "% mine")
    assert [viva("export", "bibtex", "--out", out, *flag).code for flag in ([], ["--force"])] == [2, 0]


@pytest.fixture
def awkward_export(viva, bib, tmp_path):
    title = r"Tea & 100% of #1 a_b {x ~ ^ <é> α: $O(n^2)$ for $5, by $\ours$"
    viva("add", bib(BIBTEX), bib(json.dumps([{"id": "odd", "title": title, "author": ["Łoś, Ada"]}]), name="a.json"))
    viva("export", "bibtex", "--out", tmp_path / "out.bib")
    return tmp_path / "out.bib"


def test_an_export_imports_as_the_same_library(workspace, awkward_export, tmp_path):
    for name in ("papers", "ideas"):
        (tmp_path / "other" / name).mkdir(parents=True)
    other = Workspace.open(tmp_path / "other")
    add(other, [str(awkward_export)])
    first, second = (
        [stored.paper.model_dump(exclude={"fetched_at", "published"}) for stored in stored_papers(one)]
        for one in (workspace, other)
    )
    assert first == second and "$O(n^2)$" in awkward_export.read_text()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_latex_compiles_an_export(awkward_export, tmp_path):
    body = r"\cite{tea,odd}\bibliographystyle{plain}\bibliography{out}"
    (tmp_path / "a.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}")
    for command in (["pdflatex", "-halt-on-error", "a"], ["bibtex", "a"], ["pdflatex", "-halt-on-error", "a"]):
        subprocess.run(command, cwd=tmp_path, check=True, stdin=subprocess.DEVNULL)
    assert "Imaginary Robots" in " ".join((tmp_path / "a.bbl").read_text().split())


def test_every_entry_of_real_exports_is_accounted_for(workspace, shared_data):
    for line in (shared_data / "bibliographies/index.jsonl").read_text().splitlines():
        about = json.loads(line)
        path = str(shared_data / "bibliographies" / about["file"])
        report = add(workspace, [path])
        assert len(report.added) + len(report.existing) + len(report.failed) == about["entries"]
        assert len(report.failed) <= 1 and all(f"{path}, line" in failure.reason for failure in report.failed)


def test_a_nearly_equal_title_finds_a_paper_of_an_earlier_import(viva, bib):
    viva("add", bib(entry("early", title=f"Modelling {TITLE}", eprint="2301.00001")))
    assert viva("add", bib(entry("late", title=f"Modeling {TITLE}")))["existing"][0]["id"] == "2301.00001"


def test_ris_pasted_with_no_break_spaces_reads_the_same(bib):
    assert read_bibliography(bib(RIS.replace("JO  - ", "JO\xa0 –\xa0")))[0] == read_bibliography(bib(RIS))[0]
