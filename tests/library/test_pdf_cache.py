import pytest

from support.pdfs import make_pdf
from viva.library.pdf.cache import read_pdf_cached
from viva.library.pdf.reader import read_pdf


@pytest.fixture
def pdf(tmp_path):
    return make_pdf(tmp_path / "a.pdf", "Snails", [], ["They carry lanterns."])


@pytest.fixture
def entry(workspace, pdf):
    """The cache's entry, changed so that an answer from it can be told from a fresh one."""
    assert read_pdf_cached(workspace, pdf) == read_pdf(pdf)
    [entry] = workspace.cache("texts").iterdir()
    entry.write_bytes(entry.read_bytes().replace(b"lanterns", b"parasols"))
    return entry


def test_a_pdf_is_read_once_until_it_changes(workspace, pdf, entry):
    assert "parasols" in read_pdf_cached(workspace, pdf).text
    make_pdf(pdf, "Snails", [], ["They carry candles."])
    assert "candles" in read_pdf_cached(workspace, pdf).text


@pytest.mark.parametrize("spoil", [lambda kept: b"another reader" + kept, lambda kept: kept[:-9]])
def test_a_stale_or_damaged_entry_is_made_again(workspace, pdf, entry, spoil):
    entry.write_bytes(spoil(entry.read_bytes()))
    assert read_pdf_cached(workspace, pdf) == read_pdf(pdf)
