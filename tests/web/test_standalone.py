"""A run exported as one file, and opened from disk."""

import base64
import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from support.browser import chromium, watched_page
from viva.engine.contexts import load_context
from viva.engine.events import Asked, Decided, Outcome, State, Stopped
from viva.engine.log import list_runs
from viva.web import inlining

HOSTILE = '</script></title><!--<script><img src=x onerror="alert(1)">{policy}'


@pytest.fixture
def runs(runs, workspace):
    runs.root = workspace.root
    return runs


@pytest.fixture
def out(tmp_path):
    return tmp_path / "replay.html"


def carried(path):
    return json.loads(re.search(r'id="carried">(.*?)</script>', path.read_text(encoding="utf-8"))[1])


def test_the_export_plays_from_disk_with_no_request_and_hostile_text_stays_text(runs, viva, out):
    run_id = "tea & (more)'s"
    runs.write(
        run_id,
        runs.said("idea-1/draft", "lead-researcher", HOSTILE),
        Decided(key="idea-1/verdict", text="It stands.", verdict="accepted", subject=HOSTILE),
        Stopped(state=State.DONE, outcome=Outcome(summary=["The kettle is off."])),
        title=HOSTILE,
    )
    assert viva("export", "run", run_id, "--html", "--out", out).json == {"path": str(out)}
    with chromium() as browser, watched_page(browser) as (page, errors):
        requests = []
        page.on("request", lambda request: request.url.startswith("data:") or requests.append(request.url))
        page.clock.install()
        page.goto(out.as_uri())
        expect(page.get_by_role("heading", level=1)).to_have_text(HOSTILE)
        position = page.get_by_label("Position")
        page.clock.run_for(60_000)
        expect(position).to_have_value(position.get_attribute("max"))
        expect(page.locator("body")).to_contain_text("The kettle is off.")
        assert page.evaluate("getComputedStyle(document.body).margin") == "0px"
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")

        page.get_by_role("button", name="Code").first.click()
        expect(page.get_by_role("dialog")).to_contain_text("It stands.")
        page.keyboard.press("Escape")

        quote = {"paper": "fiction2020", "quote": "Spouts drip.", "page": 7}
        page.evaluate("async quote => (await import('viva/evidence.js')).showQuote(quote)", quote)
        for text in ("Spouts drip.", "Page 7", "carries quotes, and no papers"):
            expect(page.get_by_role("dialog")).to_contain_text(text)
    assert (errors, requests) == ([], [out.as_uri()])


def test_the_export_holds_no_path_of_this_computer_and_no_key(runs, viva, workspace, out, monkeypatch):
    monkeypatch.setenv("KETTLE_API_KEY", "a-fictional-secret")
    said = f"a-fictional-secret failed on {workspace.root}/ideas/a.md and {out.parent}/private/b.pdf"
    runs.write("leaky", runs.said("idea-1/draft", "reviewer", said), title=said)
    viva("export", "run", "leaky", "--html", "--out", out)
    text = out.read_text(encoding="utf-8")
    assert "a-fictional-secret" not in text
    assert str(out.parent) not in text
    assert carried(out)["api/runs/leaky"]["run"]["title"] == "[key] failed on ideas/a.md and …/b.pdf"


def test_the_export_carries_the_log_without_its_prompts(_digested_once, workspace, viva, out):
    shutil.copytree(_digested_once.root, workspace.root, dirs_exist_ok=True)
    (log, *_) = list_runs(workspace).logs
    viva("export", "run", log.id, "--html", "--out", out)
    answers = carried(out)
    attempts = [attempt for step in answers[f"api/runs/{log.id}/log"]["steps"] for attempt in step["attempts"]]
    assert {attempt["has_prompt"] for attempt in attempts} == {False}
    for asked in (event for event in log.events if isinstance(event, Asked)):
        for prompt in (log.started.specs[asked.agent], load_context(log.folder, asked.context)):
            assert json.dumps(prompt[:300])[1:-1] not in json.dumps(answers)


def test_a_file_is_replaced_only_when_forced(runs, viva, out):
    runs.teapots()
    out.write_text("mine")
    command = ("export", "run", "teapots", "--html", "--out", out)
    assert (viva(*command).code, out.read_text()) == (2, "mine")
    assert viva(*command, "--force").code == 0
    assert "api/runs/teapots" in carried(out)


def test_modules_are_followed_through_folders_circles_and_late_imports(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "first.js").write_text('import {\n  a,\n} from "./parts/second.js";')
    (tmp_path / "parts" / "second.js").write_text('import "../first.js"; await import("./third.js");')
    (tmp_path / "parts" / "third.js").write_text("")
    (tmp_path / "unused.js").write_text("")
    found = inlining.modules(tmp_path, "first.js")
    assert list(found) == ["viva/first.js", "viva/parts/second.js", "viva/parts/third.js"]
    second = base64.b64decode(found["viva/parts/second.js"].partition(",")[2])
    assert second == b'import "viva/first.js"; await import("viva/parts/third.js");'
