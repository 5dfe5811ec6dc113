import pytest

from support.pdfs import make_pdf, make_scan
from viva import cli
from viva.workspace.papers import Paper, StoredPaper, new_folder

TRUE = "The robot does not water 35 of the beds at night."
PAGES = ["# 1 Introduction\nMoss is hard to grow.", f"# 2 Results\n{TRUE}\n# References\n[1] Doe. Ferns in deep shade."]


@pytest.fixture
def pdf(tmp_path):
    return make_pdf(tmp_path / "moss.pdf", "Moss Robots", ["Ada Example"], PAGES)


def shelve(workspace, **fields):
    paper = Paper(id="example2031moss", title="Moss Robots", summary="Moss likes robots.", **fields)
    StoredPaper(paper, new_folder(workspace, paper)).save()


def test_a_file_of_quotes_is_answered_in_order(viva, pdf, tmp_path):
    quotes = [TRUE.upper(), "", TRUE.replace("35", "53"), "  ", "Ferns in deep shade"]
    (file := tmp_path / "quotes.txt").write_bytes("\r\n".join(quotes).encode("utf-8-sig"))
    answer = viva("quote", pdf, "--file", file)
    true, near, cited = answer["results"]
    assert (answer.code, true["found"], true["page"], true["text"], len(true["boxes"])) == (1, True, 2, TRUE, 1)
    assert (near["found"], near["page"], near["closest"]["text"], near["closest"]["page"]) == (False, None, TRUE, 2)
    assert (cited["found"], cited["in_references"]) == (False, True)
    assert "Only in the reference list, p. 2" in viva("quote", pdf, "--file", file, as_json=False).out


def test_a_pdf_needs_no_workspace(pdf, monkeypatch, capsys):
    monkeypatch.chdir(pdf.parent)
    assert cli.run(["quote", pdf.name, TRUE]) == 0
    assert capsys.readouterr().out == f"Found, p. 2: {TRUE}\n"


def test_a_library_paper_is_named_by_an_alias_and_fetched(viva, workspace, arxiv, pdf):
    arxiv.add("2501.00001", "Moss Robots", "Moss likes robots.", pdf=pdf.read_bytes())
    shelve(workspace, arxiv_id="2501.00001")
    answer = viva("quote", "arXiv:2501.00001", TRUE)
    assert (answer.code, answer["results"][0]["page"]) == (0, 2)


def test_without_full_text_the_abstract_is_mentioned_but_confirms_nothing(viva, workspace):
    shelve(workspace)
    answer = viva("quote", "example2031moss", "Moss likes robots.")
    assert (answer.code, answer["results"][0]["found"], answer["results"][0]["in_abstract"]) == (1, False, True)
    assert "no full text" in answer["no_full_text"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["moss.pdf"], "either"),
        (["moss.pdf", " "], "empty"),
        (["moss.pdf", "--file", "absent.txt"], "absent.txt"),
        (["absent.pdf", TRUE], "absent.pdf can't be read"),
        (["scan.pdf", TRUE], "scanned"),
        (["nobody2031", TRUE], "no paper"),
    ],
)
def test_bad_input_is_named(viva, pdf, monkeypatch, arguments, cause):
    monkeypatch.chdir(make_scan(pdf.with_name("scan.pdf")).parent)
    answer = viva("quote", *arguments)
    assert answer.code == 2
    assert cause in answer["error"]["message"]
