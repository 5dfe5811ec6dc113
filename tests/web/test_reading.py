import json
from urllib.parse import urlencode

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from starlette.testclient import TestClient

from support.browser import viewer, watched_page
from viva.demo import run_demo
from viva.web.app import create_app
from viva.web.pages.library import PAGE_SIZE, SMALL
from viva.workspace.files import write_atomic
from viva.workspace.ideas import Idea, stored_ideas
from viva.workspace.triage import read_seen, read_triage

HOSTILE = "<img src=x> [a](javascript:alert(1)) #&"


@pytest.fixture
def client(workspace):
    return TestClient(create_app(workspace), base_url="http://127.0.0.1", headers={"Origin": "http://127.0.0.1"})


def hold(workspace, name, **fields):
    folder = workspace.papers / "2026-01" / name
    folder.mkdir(parents=True)
    (folder / "metadata.json").write_text(json.dumps({"id": name, "title": f"Teapot {name}"} | fields))
    return folder


def test_every_page_of_the_demo_is_accessible_and_a_citation_opens_its_page(browser, tmp_path):
    workspace, _ = run_demo(tmp_path / "demo")
    idea = next(stored for stored in stored_ideas(workspace) if stored.is_live)
    shown = {"": "Keep", "?page=runs": "Digest of", "?page=library": "Digested", "?page=map": idea.title}
    shown |= {f"?paper={idea.idea.citations[0].id}": "with highlights", f"?idea={idea.slug}": "Watch its run"}
    with viewer(workspace.root) as url, watched_page(browser, bypass_csp=True) as (page, errors):
        for query, words in shown.items():
            page.goto(url + query)
            expect(page.get_by_role("main")).to_contain_text(words, timeout=20_000)
            faults = Axe().run(page).response["violations"]
            assert [fault for fault in faults if fault["impact"] in ("serious", "critical")] == []
        expect(page.get_by_role("heading", name="Review", exact=True)).to_be_hidden()
        page.get_by_role("button", name="E1, stated").first.press("Enter")
        expect(page.get_by_role("dialog").locator("img").first).to_be_visible(timeout=20_000)
    assert errors == []


def test_every_empty_page_names_a_command(page, runs, url):
    advice = [("", "viva scout"), ("?page=runs", "viva demo"), ("?page=library", "viva add")]
    for query, command in [*advice, ("?page=map", "viva ideate")]:
        page.goto(url + query)
        expect(page.get_by_role("main")).to_contain_text(command, timeout=20_000)


def test_keys_keep_and_skip_and_looking_leaves_papers_new(page, workspace):
    for day in "123":
        hold(workspace, day, published=f"2026-01-0{day}")
    with viewer(workspace.root) as url:
        page.goto(url)
        expect(page.get_by_role("status")).to_contain_text("3 waiting", timeout=20_000)
        for key in ("k", "ArrowDown", "k"):
            page.keyboard.press(key)
        expect(page.get_by_role("link", name="Teapot 1")).to_be_focused()
        page.keyboard.press("s")
        expect(page.get_by_role("status")).to_contain_text("1 waiting")
        page.get_by_role("button", name="Keep").click()
        expect(page.get_by_label("Inbox")).to_contain_text("Nothing is waiting")
    assert read_triage(workspace) == {"1": "skip", "2": "keep", "3": "keep"}
    assert read_seen(workspace) is None


def test_markup_in_any_field_or_id_stays_text(page, workspace):
    fields = dict.fromkeys(["id", "title", "authors", "summary", "venue", "doi", "categories"], HOSTILE)
    folder = hold(workspace, "odd", **fields, abs_url="javascript:alert(1)")
    for name in ("notes.md", "gaps.md"):
        write_atomic(folder / name, f"## Problem\n\n- {HOSTILE} $x^2$")
    citation = dict.fromkeys(["id", "role", "note"], HOSTILE)
    marks = [{"state": "parked", "note": HOSTILE}]
    idea = Idea(status=HOSTILE, run=HOSTILE, gap=f"{HOSTILE}#c1", citations=[citation], marks=marks)
    body = f"# {HOSTILE}\n\n{HOSTILE} $x^2$ [E1]\n\n- **E1** “Passed off as a quote.” (p. 1, `{HOSTILE}#c1`)"
    write_atomic(workspace.ideas / f"{HOSTILE}.md", idea.markdown(body))
    places = [{}, {"page": "library", "q": HOSTILE}, {"page": "map"}, {"paper": HOSTILE}, {"idea": HOSTILE}]
    with viewer(workspace.root) as url:
        for place in places:
            page.goto(f"{url}?{urlencode(place)}")
            expect(page.get_by_role("main")).to_contain_text(HOSTILE, timeout=20_000)
            expect(page.locator("img[src=x], a[href^=javascript]")).to_have_count(0)
        expect(page.locator("math msup")).to_be_visible()
        page.get_by_role("button", name="E1, inferred").click()
        expect(page.locator(":focus")).to_contain_text("Inferred by a model")


def test_a_damaged_file_or_a_link_out_spoils_only_its_own_row(client, workspace, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "private.json"
    outside.write_text('{"id": "linked", "title": "Secret teapot"}')
    (hold(workspace, "sound") / "notes.md").symlink_to(outside)
    (hold(workspace, "torn") / "metadata.json").write_text("{")
    (linked := hold(workspace, "linked") / "metadata.json").unlink()
    linked.symlink_to(outside)
    write_atomic(workspace.ideas / "sound.md", "# Spouts")
    write_atomic(workspace.ideas / "torn.md", "---\nstatus: [")
    (workspace.ideas / "linked.md").symlink_to(outside)
    for rows, key in (
        (client.get("/api/library").json()["papers"], "id"),
        (client.get("/api/ideas").json()["ideas"], "slug"),
    ):
        assert {row[key]: bool(row["error"]) for row in rows} == {"sound": False, "torn": True, "linked": True}
    paths = ["library?q=teapot", "library/paper?id=linked", "library/paper?id=sound", "idea?slug=linked", "inbox"]
    assert not any("Secret" in client.get(f"/api/{path}").text for path in paths)
    assert client.get("/api/idea", params={"slug": "../ideas/sound"}).status_code == 404
    assert client.post("/api/inbox", json={"id": "sound", "action": "clear"}).status_code == 422


def test_a_large_library_is_paged_and_searched(client, workspace):
    for number in range(SMALL + 1):
        hold(workspace, f"p{number}", summary="It whistles." if number == 7 else "")
    for query in ("", "teapots"):
        numbers = range(1, SMALL // PAGE_SIZE + 2)
        pages = [client.get("/api/library", params={"q": query, "n": n}).json() for n in numbers]
        assert len({row["id"] for one in pages for row in one["papers"]}) == SMALL + 1
        assert [one["has_more"] for one in pages[-2:]] == [True, False]
    assert [row["id"] for row in client.get("/api/library?q=whistling").json()["papers"]] == ["p7"]


def test_a_paper_added_while_serving_is_found(client, workspace):
    assert client.get("/api/library?q=teapot").json()["papers"] == []
    hold(workspace, "late")
    assert [row["id"] for row in client.get("/api/library?q=teapot").json()["papers"]] == ["late"]
