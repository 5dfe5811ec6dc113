import pytest

from viva.workspace.ids import ArxivId, parse_arxiv, parse_doi


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" 2604.09330 ", ("2604.09330", None)),
        ("arXiv: 0704.0001v12 [cs.CL]", ("0704.0001", 12)),
        ("https://www.arxiv.org/pdf/2501.00001v2.pdf#page=3", ("2501.00001", 2)),
        ("arxiv.org/abs/hep-th/9901001?context=x", ("hep-th/9901001", None)),
        ("math.GT/0309136v1", ("math/0309136", 1)),
        ("https://doi.org/10.48550/arXiv.2501.00001", ("2501.00001", None)),
    ],
)
def test_arxiv_ids_are_read_as_people_write_them(text, expected):
    assert parse_arxiv(text) == ArxivId(*expected)


@pytest.mark.parametrize("text", ["", "2513.00001", "2501.001", "tea-07", "https://lab.example/abs/2501.00001"])
def test_other_text_is_no_arxiv_id(text):
    assert parse_arxiv(text) is None


@pytest.mark.parametrize("text", ["10.5555/Tea(1)", "DOI: 10.5555/tea(1).", "https://dx.doi.org/10.5555%2Ftea%281%29"])
def test_a_doi_has_one_spelling(text):
    assert parse_doi(text) == "10.5555/tea(1)"
