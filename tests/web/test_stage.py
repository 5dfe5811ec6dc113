"""The demo on the stage, in a real browser."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

from support.browser import viewer
from viva.engine.events import Decided, State, Stopped


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    root = tmp_path_factory.mktemp("stage") / "demo"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VIVA_OFFLINE", "1")
        subprocess.run([sys.executable, "-m", "viva", "demo", root, "--no-serve"], check=True, capture_output=True)
    with viewer(root) as address:
        yield {run.name.rpartition("-")[2]: f"{address}?run={run.name}" for run in root.glob("runs/2*")}


def stop_clock(page):
    page.clock.install(time=0)
    page.clock.pause_at(3600)


def test_the_demo_plays_to_its_end_and_scrubs_back(page, demo):
    stop_clock(page)
    page.goto(demo["ideate"])
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    page.clock.run_for(1_800_000)
    expect(page.get_by_label("Now speaking")).to_contain_text("the outcome")
    said = page.get_by_label("Said so far")
    expect(said).not_to_contain_text("the run begins")
    page.get_by_label("Position").fill("1")
    expect(said).to_contain_text("the run begins")
    expect(said).not_to_contain_text("the outcome")


def test_a_link_opens_the_same_moment_of_the_idea_that_is_followed(page, demo):
    page.goto(demo["ideate"] + "#at=speech/idea-2/validate/1")
    marks = page.get_by_label("Board").get_by_label("not yet")
    assert page.get_by_label("Now speaking").inner_text().count("C1") == 1
    assert marks.count() >= 4
    page.keyboard.press("f")
    page.keyboard.press("]")
    expect(marks).to_have_count(0)
    expect(page.locator(".stamp")).to_have_text("Patch")
    place = page.get_by_label("Position").get_attribute("aria-valuetext")
    page.get_by_role("link", name="Link", exact=True).click()
    page.reload()
    expect(page.get_by_label("Position")).to_have_attribute("aria-valuetext", place)
    expect(page.get_by_role("button", name="Follow alone")).to_have_attribute("aria-pressed", "true")


def test_a_collision_shows_in_the_faces_and_the_papers(page, demo):
    page.goto(demo["ideate"] + "#at=decision/idea-1/prior-art/verdict/1")
    expect(page.locator(".cast .character.as-lead-researcher")).to_have_attribute("data-mood", "sad")
    expect(page.locator(".cast .character.as-novelty-checker")).to_have_count(3)
    papers = page.get_by_label("Papers in play")
    expect(papers.get_by_role("link", name="Raincheck")).to_have_attribute("href", "?paper=notional2026raincheck")
    papers.get_by_text("Gap source").click()
    expect(papers).to_contain_text("sample2025dawnset#c11")
    page.get_by_label("Cast").get_by_role("button", name="Reviewer").click()
    expect(page.get_by_role("dialog")).to_contain_text("Reviewer")


def test_the_full_text_is_a_click_away(page, demo):
    page.goto(demo["ideate"] + "#at=speech/idea-1/draft/1")
    expect(page.get_by_label("Now speaking")).not_to_contain_text("The kill criterion")
    page.get_by_role("button", name="Full text").click()
    expect(page.get_by_label("Now speaking")).to_contain_text("The kill criterion")


def test_a_growing_run_keeps_the_viewers_place(page, runs, url):
    log = runs.write("live", runs.said("idea-1/draft", "scribe", "One."), runs.said("idea-2/draft", "scribe", "Two."))
    page.goto(url + "?run=live#at=speech/idea-2/draft/1")
    expect(page.get_by_label("Position")).to_have_attribute("aria-valuetext", "3 of 4")
    log.append(Decided(key="idea-1/verdict", text="Late."))
    log.append(Stopped(state=State.DONE))
    expect(page.get_by_label("Position")).to_have_attribute("aria-valuetext", "4 of 5")
    expect(page.get_by_label("Now speaking")).to_contain_text("Two.")


def test_a_replay_that_ran_out_plays_what_is_new(page, runs, url):
    log = runs.write("live", runs.said("idea-1/draft", "scribe", "One."), runs.said("idea-2/draft", "scribe", "Two."))
    stop_clock(page)
    page.goto(url + "?run=live")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    page.clock.run_for(20_000)
    log.append(Decided(key="idea-1/verdict", text="Late."))
    expect(page.get_by_label("Now speaking")).to_contain_text("Late.")
    page.clock.run_for(1_500)
    expect(page.get_by_label("Now speaking")).to_contain_text("so far")
