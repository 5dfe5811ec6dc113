import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from viva.workspace.files import sha256

QUERIES = "groups: [{name: tea, keywords: teapots}, {name: sky, keywords: clouds}]"


@pytest.fixture
def script(workspace):
    """The script in a clone whose `.venv` is marked as up to date, and leads to the tests' own Python."""
    root = workspace.root
    shutil.copytree(Path(__file__).parents[1] / "scripts", root / "scripts")
    for name in ("constraints.txt", "pyproject.toml"):
        (root / name).touch()
    python = root / ".venv/bin/python"
    python.parent.mkdir(parents=True)
    python.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n')
    python.chmod(0o755)
    (root / ".venv/installed-viva").write_text(sha256(bytes(root)))
    return root / "scripts/arxiv_fetch.py"


def test_a_cron_line_scouts_into_the_clone_and_gets_json(script, workspace, arxiv, tmp_path):
    for number, title in enumerate(["Juggling teapots", "Stacking teapots", "Counting clouds"]):
        arxiv.add(f"2501.0000{number}", title)
    (tmp_path / "cron.yaml").write_text(QUERIES)
    flags = ["--query-file", tmp_path / "cron.yaml", "--group", "tea", "--max-per-group", "1", "--sleep", "0"]
    done = subprocess.run([sys.executable, script, *flags], cwd=tmp_path, capture_output=True, text=True, check=True)
    report = json.loads(done.stdout)
    assert report["new_total"] == 1
    assert {name: group["new"] for name, group in report["per_group"].items()} == {"tea": 1}
    assert len(list(workspace.papers.glob("*/*/metadata.json"))) == 1


def test_cron_hears_of_an_incomplete_run(script, workspace):
    (workspace.queries / "q.yaml").write_text(QUERIES)
    done = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert done.returncode == 1
    assert json.loads(done.stdout)["per_group"]["tea"]["error"]
