import json
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from support import lab
from support.lab import A, Model

REPAIRED = {"*/read-1/attempt-1": "", "*/review": lab.review(3), "*/judge": lab.prior_work()}


def results(root):
    files = [*root.glob("ideas/**/*.md"), *root.glob("papers/*/*/*.md"), *root.glob("papers/*/*/claims.json")]
    return {path.relative_to(root): re.sub(r"\d{8}-\d{6}-\w+(-\d+)?", "RUN", path.read_text()) for path in files}


def logged(root, kind):
    lines = [line for log in root.glob("runs/*/events.jsonl") for line in log.read_text().splitlines()]
    return Counter(event["key"] for event in map(json.loads, lines) if event["type"] == kind)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize("command", [["digest", A], ["ideate", "--count", "1", "--yes"]], ids=["digest", "ideate"])
def test_a_run_killed_at_any_write_ends_with_the_same_files_and_asks_nothing_twice(viva, digested, tmp_path, command):
    for path in digested.papers.glob(f"*/{A}/*.md") if command[0] == "digest" else []:
        path.unlink()
    start = shutil.copytree(digested.root, tmp_path / "killed")
    recording = digested.runs / Model(REPAIRED).finish(viva, *command)["run"]
    killer = [sys.executable, "-m", "support.killer", start, *command, "--recording", recording]
    done = subprocess.run(killer, cwd=Path(__file__).parents[1], capture_output=True, text=True)
    assert "Traceback" not in done.stderr
    copies = list(tmp_path.glob("killed-*"))
    assert len(copies) > 20
    for copy in copies:
        assert results(copy) == results(digested.root), copy
        for kind in ("asked", "answered", "settled", "decided"):
            assert logged(copy, kind) == logged(digested.root, kind), copy


def test_edits_in_mid_run_do_not_disturb_it(viva, digested, tmp_path):
    command = ("ideate", "--count", 1, "--yes")
    calm = Model(REPAIRED)
    calm.finish(viva, *command)
    expected = results(digested.root)
    for folder in (digested.runs, *digested.ideas.glob("*"), *digested.papers.glob(f"*/{lab.PRIOR_ID}")):
        shutil.rmtree(folder) if folder.is_dir() else folder.unlink()

    model = Model(REPAIRED)
    for arguments in (command, ["next"]):
        model.answer(viva(*arguments)["tasks"])
    viva("next")
    (digested.root / "agents").mkdir()
    (digested.root / "agents/reviewer.md").write_text("Reject everything.")
    (digested.root / "viva.yaml").write_text("accept_score: 1\naccept_sum: 3")
    (digested.seeds / "late.md").write_text("A late idea about glaze cracks.")
    assert viva("add", lab.paper_pdf(tmp_path, "Latecomer", "Di Placeholder"))["added"]
    assert model.finish(viva, "next")["state"] == "done"
    assert results(digested.root) == expected
    assert "Reject everything." not in "".join(model.tasks.values())
