import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from viva.library.embeddings import vectors
from viva.library.likeness import likeness
from viva.library.ranking import passage_relevance
from viva.library.rerank import depth, rerank
from viva.workspace.papers import Paper
from viva.workspace.root import Workspace

TEXTS = ["A physician cures sick children.", "Tides on a frozen moon. " * 200, "", "Half a pair: \ud83d"]


def embedding_process(workspace, texts, **environment):
    """Prints whether it got vectors, and whether it loaded onnxruntime."""
    code = (
        "import sys, viva; from viva.library.embeddings import vectors;"
        "print(vectors(viva.Workspace.open(sys.argv[1]), sys.argv[2:]) is not None, 'onnxruntime' in sys.modules)"
    )
    command = [sys.executable, "-c", code, workspace.root, *texts]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, check=True)


def cache_file(workspace):
    (path,) = workspace.cache("vectors").glob("*.sqlite")
    return path


def test_a_vector_does_not_depend_on_its_batch(workspace, embedding_model):
    together = vectors(workspace, TEXTS)
    cache_file(workspace).unlink()
    assert np.allclose(together, [vectors(workspace, [text])[0] for text in TEXTS], atol=1e-4)
    assert np.allclose(np.linalg.norm(together, axis=1), 1, atol=1e-4)


def test_two_processes_share_a_cache_which_then_spares_the_model(workspace, embedding_model):
    lots = [[f"{animal} number {number}" for number in range(40)] for animal in ("Newt", "Vole")]
    with ThreadPoolExecutor() as pool:
        assert [done.stderr for done in pool.map(lambda texts: embedding_process(workspace, texts), lots)] == ["", ""]
    assert embedding_process(workspace, lots[0] + lots[1]).stdout == "True False\n"


def test_a_damaged_cache_heals(workspace, embedding_model):
    sound = vectors(workspace, ["teapots"])
    for blob in (b"short", b"\xff" * sound.nbytes):
        with closing(sqlite3.connect(cache_file(workspace))) as db, db:
            db.execute("UPDATE vectors SET vector = ?", [blob])
        assert np.allclose(vectors(workspace, ["teapots"]), sound)
    cache_file(workspace).write_bytes(b"no database" * 100)
    assert np.allclose(vectors(workspace, ["teapots"]), sound)


def test_a_missing_model_is_reported_once(workspace, caplog):
    assert vectors(workspace, ["one"]) is None
    assert vectors(workspace, ["two"]) is None
    assert caplog.text.count("VIVA_OFFLINE is set") == 1


def test_a_failing_hub_is_asked_once_and_never_when_offline(workspace):
    asked = []

    class Down(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            self.send_error(503)

    with HTTPServer(("127.0.0.1", 0), Down) as hub, ThreadPoolExecutor() as pool:
        pool.submit(hub.serve_forever, 0.01)
        loopback = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HUB_OFFLINE": "0", "NO_PROXY": "*"}
        loopback |= {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1"}
        try:
            embedding_process(workspace, ["one"], **loopback)
            assert asked == []
            done = embedding_process(workspace, ["one"], VIVA_OFFLINE="0", **loopback)
        finally:
            hub.shutdown()
    assert (done.stdout, len(asked)) == ("False False\n", 1)
    assert "Using keywords alone" in done.stderr


def test_the_setting_turns_embeddings_off_without_a_word(workspace, embedding_model, caplog):
    (workspace.root / "viva.yaml").write_text("embeddings: false")
    assert vectors(Workspace.open(workspace.root), ["one"]) is None
    assert not caplog.text


def test_likeness_knows_synonyms(workspace, embedding_model):
    cosines, by_meaning = likeness(workspace, ["A doctor heals ill kids."], TEXTS[:2])
    assert by_meaning
    assert cosines[0, 0] > 0.6 > 0.2 > cosines[0, 1]


def test_without_the_model_likeness_counts_content_words(workspace):
    cosines, by_meaning = likeness(workspace, ["juggled teapots", ""], ["The juggling of teapots", "teapot", "the end"])
    assert not by_meaning
    assert cosines[0, 0] == pytest.approx(1)
    assert 1 > cosines[0, 1] > cosines[0, 2] == 0
    assert not cosines[1].any()
    assert likeness(workspace, [], ["tea"]).cosines.shape == (0, 1)
    assert likeness(workspace, ["tea"], []).cosines.shape == (1, 0)


CANDIDATES = [
    (Paper(id="pun", title="Doctor of philosophy theses on medieval tax law"), 5.0),
    (Paper(id="meant", title="How a physician cures sick children"), 4.8),
    (Paper(id="far", title="Tides on a frozen moon"), 1.0),
]


def test_meaning_lifts_a_paper_over_one_that_only_shares_a_word(workspace, embedding_model):
    assert [paper.id for paper, _ in rerank(workspace, "doctor heals kids", CANDIDATES)] == ["meant", "pun", "far"]


def test_a_passage_is_about_what_it_repeats():
    teapot, kettle, neither = passage_relevance("Teapots, the teapot and a kettle", ["teapot", "kettle", "the end"])
    assert teapot == pytest.approx(2 * kettle)
    assert kettle > neither == 0
    assert passage_relevance("tea", [""]) == [0]


def test_a_sentence_is_scored_afresh_against_each_abstract(workspace, embedding_model):
    sentence = "We measure how the tides rise and fall on a small frozen moon of a distant planet"
    paper, score = rerank(workspace, sentence, CANDIDATES)[0]
    assert (paper.id, score) == ("far", 2)


def test_without_the_model_the_keyword_order_stands(workspace):
    assert rerank(workspace, "doctor heals kids", CANDIDATES) == CANDIDATES
    assert rerank(workspace, "doctor", []) == []


def test_more_is_reranked_than_a_short_list_shows():
    assert depth(1) > 10
    assert depth(5000) >= 5000
