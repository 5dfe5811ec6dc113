import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def assert_whole(result):
    statuses = {idea["status"] for idea in result["details"]["ideas"]}
    assert "rejected" in statuses
    assert statuses & {"accepted", "revised"}
    assert "Already done in Raincheck" in " ".join(result["summary"])
    assert "recorded" in result["notice"]
    assert "fictional" in result["notice"]


def test_the_demo_shows_a_rejection_beside_a_survivor_and_can_be_run_again(viva, tmp_path):
    result = viva("demo", tmp_path / "demo", "--no-serve")
    assert_whole(result)
    assert len(list(tmp_path.glob("demo/papers/*/*/claims.json"))) == 5
    assert viva("demo", tmp_path / "demo", "--no-serve").json == result.json


def test_other_wording_in_the_specs_does_not_break_the_demo(viva, tmp_path):
    agents = tmp_path / "demo/agents"
    agents.mkdir(parents=True)
    (tmp_path / "demo/fictional-catalogue.jsonl").write_bytes(
        (ROOT / "src/viva/demo/sample/catalogue.jsonl").read_bytes()
    )
    for spec in ROOT.glob("agents/*.md"):
        (agents / spec.name).write_text(spec.read_text() + "\nBe brief.\n")
    assert_whole(viva("demo", tmp_path / "demo", "--no-serve"))


def test_the_demo_keeps_out_of_a_folder_that_is_in_use(viva, workspace):
    assert viva("demo", workspace.root, "--no-serve").code == 2
    assert not list(workspace.papers.iterdir())


@pytest.mark.skipif("VIVA_TEST_INSTALL" not in os.environ, reason="installs from the network; set VIVA_TEST_INSTALL=1")
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_outside_the_checkout_the_demo_runs(tmp_path, source):
    def call(*command):
        return subprocess.run(command, cwd=tmp_path, check=True, stdout=subprocess.PIPE).stdout

    target = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        call(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", ROOT)
        (target,) = tmp_path.glob("*.whl")
    call(sys.executable, "-m", "venv", "env")
    call(
        tmp_path / "env/bin/pip", "install", "--quiet", "--no-compile", "--constraint", ROOT / "constraints.txt", target
    )
    assert_whole(json.loads(call(tmp_path / "env/bin/viva", "demo", "--no-serve", "--json")))
    assert (tmp_path / "viva-demo/.claude/skills/ideate/SKILL.md").exists()
    assert list(tmp_path.glob("env/lib/*/site-packages/viva/_assets/webui/index.html"))
