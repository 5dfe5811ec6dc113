import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import pytest

from support.arxiv_server import feed
from support.scout_days import Days
from viva.library import revisions
from viva.library.lookup import find_paper
from viva.library.scout import newest_and_best, scout
from viva.sources.http import ATTEMPTS
from viva.workspace.errors import VivaError
from viva.workspace.queries import Group

TEA = "groups: [{name: g, keywords: tea, categories: cs.LG}]"


def day(number):
    return str(date(2021, 3, 1) + timedelta(number))


def add(arxiv, numbers, on, title="Tea", **more):
    for number in numbers:
        arxiv.add(f"2103.{number:05}", f"{title} {number}", published=day(on), **more)


def new(report):
    return sorted(int(entry.id[5:]) for entry in report.new)


def follow(workspace, text):
    (workspace.queries / "q.yaml").write_text(text)


def cursor(workspace):
    return json.loads((workspace.queries / "cursors.json").read_text())["groups"]["q.yaml: g"]


@pytest.fixture
def started(workspace, arxiv):
    """A first run has taken papers 2 and 3, and left paper 1."""
    follow(workspace, TEA)
    for number in (1, 2, 3):
        add(arxiv, [number], on=number)
    assert new(scout(workspace, max_per_group=2)) == [2, 3]
    arxiv.requests.clear()
    return arxiv


def test_what_a_first_run_left_or_the_user_deleted_stays_out_but_a_late_paper_comes(workspace, started):
    shutil.rmtree(find_paper(workspace, "2103.00002").folder)
    add(started, [4], on=-40)
    assert new(scout(workspace)) == [4]


def test_a_backlog_drains_after_a_long_gap_though_dropped_papers_outnumber_the_cap(workspace, started, viva):
    follow(workspace, TEA + "\nfilters: {drop_title_contains: survey}")
    scout(workspace, max_per_group=2)
    add(started, range(100, 110), on=5, title="Tea survey")
    for number in range(10, 15):
        add(started, [number], on=number * 90 - 800)
    runs = [viva("scout", "--max-per-group", 2) for _ in range(4)]
    assert [(run.code, run["new_total"], run["backlog"]) for run in runs] == [
        (0, 2, 3),
        (0, 2, 1),
        (0, 1, 0),
        (0, 0, 0),
    ]


def test_an_edited_query_loses_nothing_since_the_last_run(workspace, started):
    add(started, [4], on=10)
    add(started, [5, 6], on=200, title="Cake")
    follow(workspace, TEA.replace("tea", "[tea, cake]"))
    assert new(scout(workspace, max_per_group=2)) + new(scout(workspace)) == [4, 5, 6]


def test_a_renamed_group_keeps_its_place(workspace, started):
    add(started, [4, 5], on=10)
    follow(workspace, TEA.replace("name: g", "name: h"))
    assert scout(workspace, max_per_group=1).backlog == 1


def test_a_date_in_the_future_does_not_carry_the_cursor_off(workspace, started):
    add(started, [4], on=25_000)
    scout(workspace)
    add(started, [5], on=6)
    assert new(scout(workspace)) == [5]


def test_damaged_cursors_are_rebuilt_from_the_library(workspace, started):
    (workspace.queries / "cursors.json").write_text("<<<<<<< HEAD")
    add(started, [4], on=10)
    add(started, [5, 6], on=200)
    assert {4, 5, 6} <= {*new(scout(workspace, max_per_group=2)), *new(scout(workspace))}


def test_two_scouts_at_once_store_each_paper_once(workspace, started):
    add(started, range(4, 10), on=5)
    with ThreadPoolExecutor() as pool:
        reports = list(pool.map(lambda _: scout(workspace, max_per_group=3), range(2)))
    assert sorted(new(reports[0]) + new(reports[1])) == list(range(4, 10))


def test_a_throttled_api_is_tried_once_and_oai_covers_the_window(workspace, started):
    follow(workspace, TEA.replace("}]", "}, {name: h, keywords: cake}]"))
    add(started, [9], on=3, title="Cake")
    scout(workspace)
    add(started, [4], on=-20, announced=day(100))
    add(started, [5], on=100)
    add(started, [6], on=100, title="Coffee")
    started.oai_page_size, started.requests[:] = 2, []
    started.break_down("export", status=403)  # the notice, and not the status, says that it is a throttle
    report = scout(workspace)
    assert (new(report), report.failed, report.per_group["h"].via) == ([4, 5], False, "OAI-PMH")
    assert (len(started.asked("export")), cursor(workspace)["since"]) == (ATTEMPTS, day(40))


def test_the_daily_feed_alone_is_incomplete_and_leaves_the_cursor(workspace, started, viva):
    since = cursor(workspace)["since"]
    add(started, [4], on=10)
    add(started, [5], on=20)
    started.interfere = lambda request, answer: answer() if "rss" in request.path else (406, "", {})
    run = viva("scout")
    assert (run.code, run["new_total"], cursor(workspace)["since"]) == (1, 1, since)
    assert "406" in run["per_group"]["g"]["error"]
    started.interfere = lambda request, answer: answer()
    assert new(scout(workspace)) == [4]


def test_nothing_more_is_asked_after_a_block(workspace, started):
    follow(workspace, TEA.replace("}]", "}, {name: h, keywords: cake}]"))
    started.fail(403)
    assert all(group.error for group in scout(workspace).per_group.values())
    assert len(started.requests) == 1


def test_a_server_that_has_forgotten_every_match_is_not_believed(workspace, started):
    started.break_down("export", 200, feed([], 0))
    assert scout(workspace).failed


@pytest.mark.parametrize(
    ("sound", "spoilt", "stored"),
    [
        ("<id>http://arxiv.org/abs/2103.00005v1</id>", "", [4, 6]),
        ("Tea 5", "Tea & <5", [4, 6]),
        ("Tea 5", "Tea \x0b&#1;5", [4, 5, 6]),
        (f"<published>{day(5)}", "<published>soon", [4, 5, 6]),
    ],
)
def test_a_bad_entry_costs_only_itself_and_is_reported_once(workspace, started, sound, spoilt, stored):
    for number in (4, 5, 6):
        add(started, [number], on=number)
    started.interfere = lambda request, answer: (200, answer()[1].replace(sound, spoilt), {})
    report = scout(workspace)
    assert (new(report), report.failed, scout(workspace).failed) == (stored, 5 not in stored, False)
    started.interfere = lambda request, answer: answer()
    assert sorted(stored + new(scout(workspace))) == [4, 5, 6]


def test_new_versions_and_withdrawals_are_reported_once_and_recorded(workspace, started, viva):
    started.add("hep-th/9901001", "Strings of beads", published="1999-01-04", categories=["hep-th"])
    assert viva("add", "hep-th/9901001").code == 0
    started.revise("hep-th/9901001", day(9), "This paper has been withdrawn by the author")
    started.revise("2103.00003", day(9), "Withdrawn from a fictional workshop")
    report = scout(workspace)
    assert [one.version for one in report.revised + report.withdrawn] == ["2103.00003v2", "hep-th/9901001v2"]
    assert [find_paper(workspace, name).paper.withdrawn for name in ("2103.00003", "hep-th/9901001")] == [None, True]
    again = scout(workspace)
    assert again.revised + again.withdrawn == []


def test_a_large_library_is_checked_for_versions_in_turns(workspace, started, monkeypatch):
    monkeypatch.setattr(revisions, "PER_RUN", 1)
    follow(workspace, "groups: [{name: h, keywords: cake}]")
    for name in ("2103.00002", "2103.00003"):
        started.revise(name, day(9))
    assert [len(scout(workspace).revised) for _ in range(3)] == [1, 1, 0]


def test_newest_and_best_takes_from_both_ends_and_keeps_no_cursor(workspace, arxiv):
    add(arxiv, [1], on=0, title="Tea tea tea", abstract="Tea.")
    for number in range(2, 9):
        add(arxiv, [number], on=number)
    for _ in range(2):
        found = newest_and_best(workspace, Group(name="t", keywords=["tea"]), 2)
        assert [stored.paper.id for stored in found] == ["2103.00001", "2103.00008"]
    assert list(workspace.queries.iterdir()) == []
    arxiv.break_down("export")
    with pytest.raises(VivaError):
        newest_and_best(workspace, Group(name="t", keywords=["cake"]), 2)


def test_days_of_faults_and_kills_end_with_every_match_stored_once(workspace, started):
    for number in range(10, 26):
        shown = 5 + number % 3
        add(started, [number], shown - number % 7 * 5, "Tea" if number % 4 else "Cake", announced=day(shown))
    days = Days(started, workspace.root, cap=5, seed=3)
    for number in range(5, 8):
        days.live(day(number))
    days.settle()
    assert days.counts["killed"]
    assert days.stored() == [f"2103.{number:05}" for number in [2, 3, *range(10, 26)] if number % 4]
