"""True quotes are found and edited ones refused, through real PDFs in many layouts."""

import random
from itertools import product

import pytest

from support.typeset import THINGS, Style, sentences, typeset
from viva.evidence.quotes import Source
from viva.library.pdf.reader import read_pdf

STYLES = [Style(*parts) for parts in product([1, 2], ["Times-Roman", "Courier"], [False, True], ["", "note", "figure"])]


@pytest.fixture(scope="module", params=range(len(STYLES)))
def paper(request, tmp_path_factory):
    path, prose = tmp_path_factory.mktemp("typeset") / "paper.pdf", sentences(request.param)
    pages = typeset(path, prose, STYLES[request.param])
    return Source.of_document(read_pdf(path)), prose, pages


def test_every_sentence_is_found_on_its_page(paper):
    source, prose, pages = paper
    assert [match and match.page for match in map(source.find, prose)] == pages


def edits(sentence, other, chance):
    words = sentence.split()
    yield sentence.replace(".5", ".6")
    yield sentence.replace(".5", "5")
    yield sentence.replace("do not ", "do ") if "do not" in sentence else sentence.replace("often", "do not")
    yield sentence.replace(words[2], chance.choice([thing for thing in THINGS if thing != words[2]]), 1)
    yield " ".join(words[:-9] + other.split()[-9:])
    yield " ".join(words[: (place := chance.randrange(1, len(words) - 1))] + words[place + 1 :])


def test_no_edit_is_accepted(paper):
    source, prose, _ = paper
    chance = random.Random(0)
    edited = {edit for sentence in prose for edit in edits(sentence, chance.choice(prose), chance)} - set(prose)
    assert len(edited) > 100
    assert [edit for edit in edited if source.find(edit)] == []
