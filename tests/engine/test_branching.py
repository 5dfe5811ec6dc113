import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from support import lab
from support.lab import A, B, Model
from viva.engine.log import RunLog
from viva.web.replay import replay

IDEATE = ("ideate", "--count", 2, "--yes")
MIDDLING = {"*/review": lab.review(4, 4, 4)}
NOTE = "I have one small kiln."
UNQUOTED = "The camera looks through a small window in the door."


def files(root):
    found = [path for part in ("ideas", "papers", "runs") for path in (root / part).rglob("*") if path.is_file()]
    return {path: path.read_bytes() for path in found}


def statuses(result):
    return [idea["status"] for idea in result["details"]["ideas"]]


def test_a_branched_digest_asks_only_from_its_step_and_lands_beside_the_notes(viva, library):
    run = Model().finish(viva, "digest", A, B)["run"]
    before, model = files(library.root), Model()
    result = model.finish(viva, "branch", run, "--from", f"{A}/fact-check", "--note", NOTE)
    assert (result["state"], list(model.tasks)) == ("done", [f"{A}/fact-check/attempt-1"])
    (task,) = model.tasks.values()
    assert NOTE in task
    assert result["tokens"] == pytest.approx(len(task) / 4, rel=0.15)
    assert [Path(path).name for path in result["outputs"][::3]] == ["notes.branch-1.md", "notes.md"]
    assert before.items() <= files(library.root).items()
    assert f"Branched from run {run}" in replay(RunLog(library.runs / result["run"])).model_dump_json()
    again = viva("branch", result["run"], "--from", f"{A}/save")
    assert again["outputs"][0].endswith("notes.branch-2.md")


def test_a_bad_step_or_setting_is_refused_and_leaves_no_run(viva, library):
    run = Model().finish(viva, "digest", A)["run"]
    listed = viva("branch", run)
    assert listed.code == 2 and f"{A}/read-1, {A}/fact-check" in listed["error"]["hint"]
    for change in ("accept_sum=99", "colour=red", "models.nobody=x", "prior_art=attic", "effort"):
        result = viva("branch", run, "--from", f"{A}/read-1", "--set", change)
        assert result.code == 2 and change.split("=")[0] in result["error"]["message"]
    assert len(viva("runs")["runs"]) == 1


def test_a_lower_bar_redoes_one_decision_and_waits_for_approval_before_it_asks(viva, digested):
    original = Model(MIDDLING).finish(viva, *IDEATE)
    assert statuses(original) == ["revised", "revised"]
    before, model = files(digested.root), Model()
    assert viva("branch", original["run"], "--from", "idea-1/decision", "--set", "accept_sum=12").code == 3
    result = model.finish(viva, "approve")
    assert (statuses(result), list(model.tasks)) == (["accepted", "revised"], ["idea-1/validate/attempt-1"])
    assert result["outputs"] == [original["outputs"][0].replace(".md", "-branch-1.md"), original["outputs"][1]]
    assert before.items() <= files(digested.root).items()

    unasked = viva("branch", result["run"], "--from", "idea-2/file")
    assert (unasked["state"], statuses(unasked)) == ("done", ["accepted", "revised"])
    assert unasked["outputs"] == [path.replace(".md", "-branch-1.md") for path in original["outputs"]]


@pytest.mark.parametrize("step", ["idea-1/draft", "names"])
def test_a_branch_is_no_duplicate_of_its_original(viva, digested, step):
    run = Model().finish(viva, *IDEATE)["run"]
    result = Model().finish(viva, "branch", run, "--from", step, "--yes")
    assert statuses(result) == ["accepted", "accepted"]
    assert result["outputs"][0].endswith("take-1-branch-1.md")


def test_a_branch_can_turn_on_web_search_for_one_idea(viva, digested):
    (digested.root / "viva.yaml").write_text("web_search: false")
    run = Model().finish(viva, *IDEATE)["run"]
    result = viva("branch", run, "--from", "idea-2/prior-art/queries", "--set", "web_search=true", "--yes")
    (task,) = [Path(task["task_file"]).read_text() for task in result["tasks"]]
    assert "web search tool" in task and "web_finds" in task


def test_a_branch_of_an_open_run_leaves_its_draft_in_place(viva, digested):
    Model().answer(viva("ideate", "--count", 1, "--yes")["tasks"])
    run = viva("next")["run"]
    viva("cancel", run)
    before = files(digested.root)
    assert Model().finish(viva, "branch", run, "--from", "idea-1/drafted", "--yes")["state"] == "done"
    assert list(digested.ideas.glob("_draft/*.md")) and before.items() <= files(digested.root).items()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_branch_killed_at_any_write_lands_once(viva, library, tmp_path):
    run = Model().finish(viva, "digest", A)["run"]
    start = shutil.copytree(library.root, tmp_path / "killed")
    command = ["branch", run, "--from", f"{A}/fact-check", "--recording", run]
    subprocess.run([sys.executable, "-m", "support.killer", start, *command], cwd=Path(__file__).parents[1], check=True)
    landed = [sorted(path.name for path in copy.glob("papers/*/*/*branch*")) for copy in tmp_path.glob("killed-*")]
    whole = ["claims.branch-1.json", "gaps.branch-1.md", "notes.branch-1.md"]
    # A kill before the branch has a log leaves only the finished original for `next`.
    begun = [len(list(copy.glob("runs/*/events.jsonl"))) == 2 for copy in tmp_path.glob("killed-*")]
    assert sum(begun) > 8 and landed == [whole if is_begun else [] for is_begun in begun]


def moved_into_bundle(viva, workspace, run, tmp_path):
    """Replace the workspace with the run's bundle, and return all the bundle's text."""
    with zipfile.ZipFile(viva("export", "run", run, "--out", tmp_path / "run.zip")["path"]) as bundle:
        shutil.rmtree(workspace.root)
        bundle.extractall(workspace.root)
        return "\n".join(bundle.read(name).decode() for name in bundle.namelist())


def test_a_colleague_branches_from_a_bundle_without_the_pdfs(viva, digested, tmp_path, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", key := "dummy-key-for-the-bundle")
    model = Model()
    run = model.finish(viva, *IDEATE, "--backend", "agent")["run"]
    assert UNQUOTED in "".join(model.tasks.values())
    text = moved_into_bundle(viva, digested, run, tmp_path)
    assert not [private for private in (key, UNQUOTED, str(tmp_path), "## Your job") if private in text]
    manifest = json.loads((digested.root / "manifest.json").read_text())
    assert {paper["id"] for paper in manifest["papers"] if paper["pdf_sha256"]} == set(lab.PAPERS)
    assert manifest["searches"][0]["date"]
    assert "The rule gives: accept" in (digested.root / "decisions.md").read_text()

    monkeypatch.delenv("ANTHROPIC_API_KEY")
    model = Model({"*/review": lab.review(fails="falsifiable")})
    result = model.finish(viva, "branch", run, "--from", "idea-2/review", "--yes")
    assert (result["state"], statuses(result)[0]) == ("done", "accepted")
    assert model.tasks and all(key.startswith("idea-2/") for key in model.tasks)
    replayed = viva("branch", run, "--from", "idea-1/review", "--recording", run, "--yes")
    assert statuses(replayed) == ["accepted", "accepted"]


def test_a_bundled_digest_goes_on_once_its_pdf_is_back(viva, library, tmp_path):
    run = Model().finish(viva, "digest", A, tmp_path / "missing.pdf")["run"]
    text = moved_into_bundle(viva, library, run, tmp_path)
    assert "missing.pdf" in text and str(tmp_path) not in text and UNQUOTED not in text
    assert viva("export", "run", run, "--out", tmp_path / "run.zip").code == 2
    command = ("branch", run, "--from", f"{A}/fact-check")
    assert "no full text" in viva(*command)["failures"][-1]
    viva("add", tmp_path / "Glazenet.pdf")
    assert Model().finish(viva, *command)["outputs"][0].endswith("notes.branch-1.md")
    assert viva("digest", A, "--recording", run)["state"] == "done"
