import json
import subprocess
import sys

import pytest
import yaml

import viva as api
from support import lab
from support.pdfs import make_encrypted, make_scan
from viva.workspace.assets import ASSETS


def test_init_makes_a_workspace_that_a_coding_agent_can_use(viva, tmp_path):
    root = tmp_path / "my lab"
    assert viva("init", root)["workspace"] == str(root)
    for name in ("scout", "digest", "ideate"):
        assert (root / ".claude/skills" / name / "SKILL.md").is_file()
    assert {path.name for path in root.glob(".claude/agents/*")} == {path.name for path in ASSETS.glob("agents/*")}
    listed = subprocess.run(["bin/viva", "runs", "--json"], cwd=root, capture_output=True, check=True)
    assert json.loads(listed.stdout) == {"runs": []}
    assert (root / ".claude/settings.json").read_text() == (ASSETS / ".claude/settings.json").read_text()


def test_init_overwrites_nothing(viva, workspace):
    (workspace.root / "viva.yaml").write_text("accept_sum: 12")
    viva("init", workspace.root)
    assert (workspace.root / "viva.yaml").read_text() == "accept_sum: 12"


@pytest.mark.parametrize(
    "path", [*ASSETS.glob(".claude/agents/*.md"), *ASSETS.glob(".claude/skills/*/SKILL.md")], ids=str
)
def test_a_clone_offers_each_agent_and_skill_under_its_own_name(path):
    head = yaml.safe_load(path.read_text().split("---")[1])
    assert head["name"] in (path.stem, path.parent.name)
    assert head["description"]


def test_bad_files_are_named_with_their_cause_and_the_batch_goes_on(viva, tmp_path):
    good = lab.paper_pdf(tmp_path, "Glazenet", "Ada Sample")
    (tmp_path / "broken.pdf").write_bytes(good.read_bytes()[:300])
    (tmp_path / "page.pdf").write_text("<!doctype html><html>Sign in</html>")
    bad = [
        tmp_path / "broken.pdf",
        tmp_path / "page.pdf",
        make_scan(tmp_path / "s.pdf"),
        make_encrypted(tmp_path / "e.pdf"),
    ]
    result = viva("add", *bad, good, good)
    assert (result.code, len(result["added"]), len(result["existing"])) == (1, 1, 1)
    assert all(path.name in failed["reason"] for path, failed in zip(bad, result["failed"], strict=True))
    assert len({failed["reason"].split(".pdf")[1] for failed in result["failed"]}) == 4


def test_scout_then_search(viva, workspace, arxiv):
    arxiv.add("2501.00001", "Fictional glaze cracks")
    (workspace.queries / "q.yaml").write_text("groups:\n- name: pots\n  keywords: glaze")
    result = viva("scout")
    assert (result.code, result["new_total"], result["per_group"]["pots"]["new"]) == (0, 1, 1)
    assert [hit["id"] for hit in viva("search", "cracks", "-k", 3)["results"]] == ["2501.00001"]
    arxiv.fail(503, times=99)
    assert viva("scout").code == 1


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("model: [", "not valid YAML"),
        ("modle: x", "modle: unknown key"),
        ("accept_sum: high", "accept_sum"),
        ("model: a\nmodel: b", "given twice"),
        ("format: 99\nfuture: 1", "format 99"),
    ],
)
def test_bad_settings_are_named_with_their_cause(viva, workspace, settings, cause):
    (workspace.root / "viva.yaml").write_text(settings)
    result = viva("runs")
    assert result.code == 2
    assert "viva.yaml" in result["error"]["message"]
    assert cause in result["error"]["message"]


def test_bad_usage_is_an_error_object_too(viva):
    result = viva("ideate", "--count", "many")
    assert result.code == 2
    assert "--count" in result["error"]["message"]


def test_escape_codes_in_a_title_do_not_reach_the_terminal(viva, workspace):
    (workspace.ideas / "loud.md").write_text("# A \x1b[2Jloud idea")
    assert "\x1b" not in viva("idea", "list", as_json=False).out


def test_an_id_that_looks_like_a_number_keeps_its_digits(viva, workspace):
    (workspace.ideas / "old.md").write_text("---\ncitations:\n  - arxiv: 2604.09330\n---\nText")
    assert viva("idea", "list")["ideas"][0]["citations"][0]["id"] == "2604.09330"


def test_the_api_exports_what_it_lists_and_starts_light():
    assert all(callable(getattr(api, name)) for name in api.__all__)
    probe = "import sys, viva.cli; print({'anthropic', 'tantivy', 'pypdfium2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).strip() == "set()"
