"""The page, in a real browser whose clock moves only when a test moves it."""

import pytest
from playwright.sync_api import expect

from support.browser import watched_page
from viva.engine.events import Audited, Decided, Outcome, Problem, State, Stopped

HOSTILE = '<img src=x onerror="alert(1)"><a href="javascript:alert(1)">x'


@pytest.fixture
def page(page):
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    return page


@pytest.fixture
def teapots(page, runs, url):
    runs.teapots()
    page.goto(url + "?run=teapots")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()


def position(page):
    return int(page.get_by_label("Position").input_value())


def go_to_end(page):
    page.get_by_label("Position").press("End")


def test_an_empty_workspace_says_what_to_run(page, runs, url):
    page.goto(url)
    expect(page.get_by_role("main")).to_contain_text("viva demo")


def test_a_run_is_chosen_beside_a_damaged_one_and_plays_to_its_end(page, runs, url):
    runs.teapots()
    runs.write_text("torn", "not json\n")
    page.goto(url)
    expect(page.get_by_role("listitem").filter(has_text="torn")).to_contain_text("line 1 is damaged")
    page.get_by_role("link", name="Ideas on teapots").click()
    expect(page.get_by_label("Cast").get_by_role("listitem")).to_have_count(5)
    page.clock.run_for(120_000)
    expect(page.get_by_label("Now speaking")).to_contain_text("1 idea survived.")
    expect(page.get_by_label("Said so far")).to_contain_text("Refused The paper never says 93%.")
    expect(page.get_by_label("Notice")).to_have_text("These answers are recorded.")
    page.get_by_role("button", name="Play", exact=True).click()
    assert position(page) == 0


def test_pause_holds_the_replay_and_play_resumes_it(page, teapots):
    page.get_by_role("button", name="Pause").click()
    page.clock.run_for(60_000)
    assert position(page) == 0
    page.get_by_role("button", name="Play", exact=True).click()
    page.clock.run_for(5_000)
    assert position(page) == 1


def test_a_higher_speed_gets_further(page, teapots):
    page.get_by_label("Speed").select_option("8")
    page.clock.run_for(5_000)
    assert position(page) == 12


def test_keys_step_through_the_speakers_and_the_transcript_follows_both_ways(page, teapots):
    for _ in range(6):
        page.keyboard.press("ArrowRight")
    expect(page.get_by_label("Now speaking")).to_contain_text("Nobody grooves spouts.")
    expect(page.get_by_label("Cast").locator("[aria-current=true]")).to_have_text("Novelty checker")
    expect(page.get_by_label("Said so far")).to_contain_text("Nobody grooves spouts.")
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_label("Said so far")).not_to_contain_text("Nobody grooves spouts.")
    page.keyboard.press("Space")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()


def test_a_scene_can_be_jumped_to(page, teapots):
    page.get_by_role("button", name="idea-2").click()
    expect(page.get_by_label("Stage").get_by_role("heading")).to_have_text("Whistling lids")


def test_with_reduced_motion_nothing_moves_by_itself(page, runs, url):
    runs.teapots()
    page.emulate_media(reduced_motion="reduce")
    page.goto(url + "?run=teapots")
    page.get_by_role("button", name="Play", exact=True).click()
    assert page.evaluate("document.getAnimations().length") == 0


def test_markup_in_any_field_stays_text(page, runs, url):
    problem = Problem(path=(HOSTILE,), message=HOSTILE)
    runs.write(
        "<img src=x> #?&%",
        Audited(key=f"{HOSTILE}/a/attempt-1", agent=HOSTILE, attempt=1, problems=[problem]),
        runs.said(f"{HOSTILE}/a", HOSTILE, HOSTILE, f"`{HOSTILE}`"),
        runs.said(f"{HOSTILE}/b", "constructor", "An odd name."),
        Decided(key=f"{HOSTILE}/c", text=HOSTILE, verdict=HOSTILE, subject=HOSTILE),
        Stopped(state=State.DONE, message=HOSTILE, outcome=Outcome(summary=[HOSTILE, f"  {HOSTILE}"])),
        title=HOSTILE,
        notice=HOSTILE,
    )
    injected = page.locator("img[src=x], a[href^=javascript]")
    page.goto(url)
    expect(page.get_by_role("link", name=HOSTILE)).to_be_visible()
    expect(injected).to_have_count(0)
    page.get_by_role("link", name=HOSTILE).click()
    go_to_end(page)
    expect(page.get_by_label("Now speaking")).to_contain_text(HOSTILE)
    expect(page.get_by_label("Cast").get_by_role("listitem")).to_have_count(3)
    expect(injected).to_have_count(0)


@pytest.mark.parametrize(("width", "height"), [(1440, 900), (390, 844)])
def test_long_text_covers_nothing_and_the_notice_stays_in_sight(page, runs, url, width, height):
    long = Decided(key="p/found", text="\n".join(["word " * 100, "x" * 500] * 6), subject="Title " * 60)
    runs.write("long", runs.said("p/read", "digester", "Hello."), long, notice="Recorded.")
    page.set_viewport_size({"width": width, "height": height})
    page.goto(url + "?run=long")
    go_to_end(page)
    page.get_by_role("button", name="Step back").click()
    boxes = [
        page.locator(part).bounding_box() for part in (".notice", ".scenes", ".stage h2", ".bubble", ".cast", "footer")
    ]
    edges = [0, *(round(edge) for box in boxes for edge in (box["y"], box["y"] + box["height"])), height]
    assert edges == sorted(edges)
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_an_unknown_run_says_so_and_leads_back(browser, url):
    with watched_page(browser) as (page, _):
        page.goto(url + "?run=nope")
        expect(page.get_by_role("alert")).to_contain_text("There is no run nope.")
        expect(page.get_by_role("link", name="All runs")).to_be_visible()
