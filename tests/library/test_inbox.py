import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from viva.workspace.papers import Paper, StoredPaper, new_folder
from viva.workspace.triage import Action, read_triage, record

TITLES = {
    "teapot-1": "Juggling porcelain teapots",
    "teapot-2": "Porcelain teapots in flight",
    "glacier-1": "Glacier melt under volcanic ash",
    "glacier-2": "Volcanic ash darkens a glacier",
    "sonnet": "Counting rhymes of sonnets",
}


def store(workspace, name, title, **fields):
    fields = {"matched_groups": ["all"], "published": "2031-01-01", "fetched_at": "2031-02-01T00:00:00+00:00"} | fields
    paper = Paper(id=name, title=title, **fields)
    stored = StoredPaper(paper, new_folder(workspace, paper))
    stored.save()
    return stored


def ids(result):
    return [paper["id"] for paper in result["results"]]


def files(workspace):
    paths = (
        path
        for path in workspace.root.rglob("*")
        if path.is_file() and ".viva" not in path.parts and path.name not in ("triage.jsonl", ".gitattributes")
    )
    return {path: path.read_bytes() for path in paths}


@pytest.fixture(autouse=True)
def scouted(workspace):
    days = enumerate(TITLES.items(), 1)
    return {name: store(workspace, name, title, published=f"2031-01-0{day}") for day, (name, title) in days}


def test_with_nothing_to_learn_from_the_newest_lead(viva):
    assert ids(viva("inbox")) == list(reversed(TITLES))
    assert ids(viva("inbox", "-k", 2)) == ["sonnet", "glacier-2"]
    assert "nothing to learn from" in viva("inbox", as_json=False).out


def test_a_kept_paper_leaves_and_lifts_its_like(viva):
    viva("inbox")
    assert viva("inbox", "keep", "teapot-1").code == 0
    found = viva("inbox")
    assert (ids(found)[0], found["waiting"], found["ranked_by"]) == ("teapot-2", 4, "keywords")
    assert found["results"][0]["reason"] == "close to “Juggling porcelain teapots”, which you kept"
    assert "close to" not in found["results"][1]["reason"]


def test_a_skipped_paper_sinks_its_like_until_it_is_kept_after_all(viva):
    viva("inbox", "skip", "glacier-1")
    last = viva("inbox")["results"][-1]
    assert (last["id"], last["reason"]) == ("glacier-2", "like “Glacier melt under volcanic ash”, which you skipped")
    viva("inbox", "keep", "glacier-1")
    assert ids(viva("inbox"))[0] == "glacier-2"


@pytest.mark.parametrize(
    ("file", "text", "reason"),
    [
        ("seeds/tea.md", "# Tea\nteapots in flight", "your seed “Tea”"),
        ("seeds/tea.md", "---\npaper: teapot-1\n---", "“Juggling porcelain teapots”, from your seed “tea”"),
        ("ideas/pots.md", "---\nstatus: accepted\n---\n## Core Idea\nteapots in flight", "your idea pots"),
        ("papers/2031-01/teapot-1/notes.md", "Notes", "“Juggling porcelain teapots”, which you digested"),
    ],
)
def test_seeds_ideas_and_digests_steer_it(viva, workspace, file, text, reason):
    viva("inbox")
    (workspace.root / file).write_text(text)
    first = viva("inbox")["results"][0]
    assert (first["id"], first["reason"]) == ("teapot-2", f"close to {reason}")


def test_a_seed_counts_for_more_than_a_paper_that_is_as_close(viva, workspace):
    store(workspace, "mine", TITLES["sonnet"], matched_groups=[])
    (workspace.seeds / "tea.md").write_text(TITLES["teapot-1"])
    assert ids(viva("inbox"))[:2] == ["teapot-1", "sonnet"]


def test_a_rejected_idea_does_not(viva, workspace):
    (workspace.ideas / "_rejected").mkdir()
    (workspace.ideas / "_rejected/pots.md").write_text("# Teapots")
    (workspace.ideas / "cups.md").write_text("---\nstatus: rejected\n---\n# Teapots")
    assert viva("inbox")["ranked_by"] == "date"


def test_a_paper_that_the_user_added_teaches_and_does_not_wait(viva, workspace):
    store(workspace, "mine", "Juggling", matched_groups=[])
    found = viva("inbox")
    assert (ids(found)[0], found["waiting"]) == ("teapot-1", 5)


def test_looking_loses_nothing_and_changes_no_paper(viva, workspace):
    before = files(workspace)
    assert viva("inbox", "--peek")["new"] == 5
    first, second = viva("inbox"), viva("inbox")
    assert (first["new"], second["new"], ids(first)) == (5, 0, ids(second))
    assert files(workspace) == before


def test_an_arrival_leads_and_is_marked_whatever_its_dates(viva, workspace):
    viva("inbox")
    store(workspace, "pulled", "An old paper", published="1999", fetched_at="2001-01-01T00:00:00+00:00")
    assert [(paper["id"], paper["new"]) for paper in viva("inbox", "-k", 2)["results"]] == [
        ("pulled", True),
        ("sonnet", False),
    ]


def test_clearing_spares_what_came_after_the_last_look_and_teaches_nothing(viva, workspace):
    viva("inbox")
    store(workspace, "late", "A late paper")
    assert viva("inbox", "clear").json == {"cleared": 5, "waiting": 1}
    shutil.rmtree(workspace.root / ".viva")
    found = viva("inbox")
    assert (ids(found), found["ranked_by"]) == (["late"], "date")


def test_an_unknown_name_costs_only_itself(viva):
    decided = viva("inbox", "keep", "nothing", "sonnet")
    assert (decided.code, decided["failed"][0]["input"]) == (1, "nothing")
    assert "sonnet" not in ids(viva("inbox"))


def test_damaged_caches_are_made_again(viva, workspace):
    viva("inbox")
    before = viva("inbox").json
    for path in workspace.cache("inbox").iterdir():
        path.write_bytes(b"\xff{")
    assert viva("inbox").json == before


def test_the_log_survives_a_torn_line_crlf_and_conflict_marks(workspace, caplog):
    (workspace.papers / "triage.jsonl").write_bytes(
        b'\xef\xbb\xbf<<<<<<< HEAD\r\n{"id": "a", "action": "keep", "at": "2021-01-02T00:00:00Z"}\r\n=======\r\n'
        b'{"id": "a", "action": "skip", "at": "2021-01-01T00:00:00Z"}\r\n>>>>>>> theirs\r\n{"id": "\xc3'
    )
    record(workspace, Action.CLEAR, ["a", "b"])
    assert read_triage(workspace) == {"a": Action.KEEP, "b": Action.CLEAR}
    assert ["line 6" in message for message in caplog.messages] == [True]


def test_two_branches_decisions_merge_without_conflict(workspace):
    def git(*arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
        subprocess.run(["git", *identity, *arguments], cwd=workspace.root, check=True, capture_output=True)

    def keep(name):
        record(workspace, Action.KEEP, [name])
        git("add", ".")
        git("commit", "-m", name)

    git("init")
    keep("base")
    git("branch", "laptop")
    keep("desk")
    git("switch", "laptop")
    keep("train")
    git("merge", "--no-edit", "-")
    assert list(read_triage(workspace)) == ["train", "desk", "base"]


def test_the_model_finds_a_paper_that_shares_no_word(viva, workspace, embedding_model):
    (workspace.seeds / "verse.md").write_text("Poems and verse")
    found = viva("inbox")
    store(workspace, "newer", "Ranking cheap bolts", published="2031-06")
    viva("inbox")
    assert (ids(viva("inbox"))[0], found["ranked_by"]) == ("sonnet", "meaning")


def test_a_ranking_by_keywords_is_made_again_once_embeddings_are_on(viva, workspace, embedding_model):
    (workspace.seeds / "tea.md").write_text("teapots")
    (workspace.root / "viva.yaml").write_text("embeddings: false")
    assert viva("inbox")["ranked_by"] == "keywords"
    (workspace.root / "viva.yaml").unlink()
    assert viva("inbox")["ranked_by"] == "meaning"


def test_a_backlog_is_listed_whole_but_not_embedded_whole(viva, workspace, embedding_model):
    for number in range(300):
        store(workspace, f"bolt-{number}", f"Bolt {number}", published="2031-06")
    (workspace.seeds / "tea.md").write_text("juggling teapots")
    found = ids(viva("inbox", "--all"))
    assert (found[0], len(set(found))) == ("teapot-1", 305)
    with closing(sqlite3.connect(*workspace.cache("vectors").glob("*.sqlite"))) as db:
        assert db.execute("SELECT count(*) FROM vectors").fetchone()[0] < 200


def test_a_dr_heidi_workspace_has_an_inbox(viva, workspace, shared_data):
    shutil.rmtree(workspace.papers)
    shutil.copytree(shared_data / "heidi", workspace.root, dirs_exist_ok=True)
    before = files(workspace)
    found = viva("inbox")
    assert found["waiting"] == 131 - 22
    assert found["results"][0]["reason"].startswith("close to")
    assert files(workspace) == before
