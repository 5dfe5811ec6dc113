import shutil

import frontmatter
import pytest

from support import lab
from support.lab import A, B, C, Model, finished_text


def ideate(viva, script=None, count=1):
    model = script if isinstance(script, Model) else Model(script)
    return model.finish(viva, "ideate", "--count", count, "--backend", "agent", "--yes")


def only_idea(workspace):
    (path,) = workspace.ideas.rglob("*.md")
    idea = frontmatter.load(path)
    idea.folder = path.parent.name
    idea.current, _, idea.trail = idea.content.partition("\n---\n")
    return idea


def test_a_strong_idea_is_accepted_with_its_evidence_printed_by_code(viva, digested):
    result = ideate(viva, {"*/judge": lab.prior_work()})
    idea = only_idea(digested)
    assert (result["state"], idea["status"], idea.folder) == ("done", "accepted", "ideas")
    assert [citation["id"] for citation in idea["citations"]] == [A, B, C]
    assert "83.5% of cracks [E1]" in idea.current
    assert "**E1** “Glazenet finds 83.5% of the cracks on a test set of 240 pots.” (p. 2" in idea.current
    assert lab.PRIOR_QUOTE in idea.current
    assert "Burner noise is not controlled." in idea.current
    assert "## Review" in idea.trail
    summary = "\n".join(result["summary"])
    for expected in (lab.proposal()["pitch"], "Accepted", "matched quotes", result["outputs"][0], "Rejected: 0"):
        assert expected in summary


@pytest.mark.parametrize("scores", [(4, 4, 4), (5, 5, 3)])
def test_a_models_accept_that_breaks_the_rule_is_not_taken(viva, digested, scores):
    ideate(viva, {"*/review": lab.review(*scores) | {"verdict": "accept", "decision": "accept", "status": "accepted"}})
    idea = only_idea(digested)
    assert idea["status"] == "revised"
    assert "`accept`" not in idea.content
    assert "Accepted" not in idea.content
    assert "The draft’s scores" in idea.current
    assert "shuffled audio" in idea.current
    assert "Thermal imaging alone." in idea.trail


def test_the_accept_rule_is_a_setting(viva, digested):
    (digested.root / "viva.yaml").write_text("accept_sum: 12")
    ideate(viva, {"*/review": lab.review(4, 4, 4)})
    assert only_idea(digested)["status"] == "accepted"


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ({"*/judge": lab.prior_work("same")}, f"Already done in {lab.PRIOR_TITLE}"),
        ({"*/review": lab.review(5, 5, 5, fails="falsifiable")}, "falsifiable"),
        ({"*/validate": lab.validation(c3="fatal")}, "C3"),
        (
            {
                "*/review": lab.review(3),
                "*/rewrite": {"core_idea": lab.CORES[2]},
                "*/prior-art-again/judge": lab.prior_work("same"),
            },
            "Already done",
        ),
    ],
    ids=["collision", "checklist", "downgrade", "collision-after-an-undeclared-change-of-mechanism"],
)
def test_a_rejected_idea_is_filed_with_its_reason(viva, digested, script, reason):
    result = ideate(viva, script)
    idea = only_idea(digested)
    assert (result.code, idea["status"], idea.folder) == (0, "rejected", "_rejected")
    assert reason in idea["reason"]
    assert reason in "\n".join(result["summary"])


@pytest.mark.parametrize(
    "problem",
    [
        f"Thermal imaging finds 99.1% of cracks [{A}#c3].",
        "Earlier detectors find 99.1% of cracks.",
        f'Its authors admit that it "fails on every wood kiln" [{A}#c4].',
        f"The authors note that other clays are untested [{A}#c5].",
        "Sound has been tried before [ghost2020pots#c1].",
        "Sound has been tried before (arXiv 2401.99999).",
        "Ghost et al. tried sound before.",
    ],
    ids=["number", "uncited-number", "quote", "inferred-as-stated", "claim", "arxiv-id", "author"],
)
def test_a_draft_that_keeps_inventing_never_reaches_a_file(viva, digested, problem):
    result = ideate(viva, {"idea-1/draft": {"problem": problem}}, count=2)
    assert (result.code, result["state"]) == (1, "partial")
    assert "idea-1/draft/attempt-3.json" in result["failures"][0]
    assert only_idea(digested)["slug"].endswith("take-2")


def test_a_number_reported_of_a_named_paper_is_checked_without_a_marker(viva, digested):
    result = ideate(viva, {"*/draft": {"baselines": "Glazenet reaches 99.1% recall."}})
    assert "99.1% is not in" in result["failures"][0]


def test_an_unknown_paper_is_dropped_from_the_citations(viva, digested):
    ghost = {"id": "ghost2020pots", "role": "baseline", "claims": ["c1"], "note": "It is haunting."}
    ideate(viva, {"*/draft": lambda draft: draft["citations"].append(ghost)})
    assert "ghost" not in finished_text(digested)
    assert "1 item failed the checks" in only_idea(digested).current


@pytest.mark.parametrize("third", [A, "ghost2020pots"])
def test_fewer_than_three_distinct_papers_make_no_idea(viva, digested, third):
    result = ideate(viva, {"*/draft": lambda draft: draft["citations"][2].update(id=third)})
    assert result["state"] == "failed"
    assert "fewer than 3 distinct papers" in result["failures"][0]
    assert not list(digested.ideas.rglob("*.md"))


@pytest.mark.parametrize(
    ("changes", "forged"),
    [({"id": "2401.99999"}, "2401.99999"), ({"quote": "We predict every crack from sound alone."}, "every crack")],
    ids=["no-search-returned-it", "invented-quote"],
)
def test_an_unproved_prior_work_neither_rejects_nor_clears_an_idea(viva, digested, changes, forged):
    ideate(viva, {"*/judge": lab.prior_work("same", **changes)})
    assert only_idea(digested)["status"] == "unchecked"
    assert forged not in finished_text(digested)


def test_an_examiners_invented_number_never_reaches_the_trail(viva, digested):
    ideate(viva, {"*/review": {"objections": [f"Imaging already finds 99.1% [{A}#c3].", "It needs a control."]}})
    assert "99.1" not in finished_text(digested)
    assert "It needs a control." in only_idea(digested).current


@pytest.mark.parametrize("fault", ["offline", "throttled", "empty"])
def test_without_an_answer_from_a_wide_source_an_idea_is_unchecked(viva, digested, arxiv, monkeypatch, fault):
    script = {}
    if fault == "offline":
        monkeypatch.setenv("VIVA_OFFLINE", "1")
    elif fault == "throttled":
        arxiv.fail(429, "Rate exceeded.", times=99, after=1)
    else:
        script = {"*/queries": lab.queries(["thermal images"], ["studio", "fictional study"], ["teapots"])}
    ideate(viva, script)
    idea = only_idea(digested)
    assert (idea["status"], idea.folder) == ("unchecked", "ideas")
    assert idea.content.splitlines()[2].startswith("**Unchecked.** Prior art is unchecked")


def test_a_rewrite_cannot_quietly_weaken_the_kill_criterion(viva, digested):
    ideate(viva, {"*/review": lab.review(3), "*/rewrite": {"kill_criterion": "Recall falls to nothing."}})
    assert "falls to nothing" not in finished_text(digested)
    assert "**Kill criterion:** Recall gains under 5 points." in only_idea(digested).current


def test_a_declared_change_of_the_kill_criterion_stands_on_top(viva, digested):
    change = {"kill_criterion": "Recall gains under 2 points.", "kill_criterion_change": "It is now weaker."}
    ideate(viva, {"*/review": lab.review(3), "*/rewrite": change})
    objections = only_idea(digested).current.split("## Problem")[0]
    assert "It is now weaker. Before, it was: Recall gains under 5 points." in objections


def test_patches_are_applied_and_audited_and_a_failing_one_stays_as_an_objection(viva, digested):
    good = {"check": "C2", "field": "data", "old": "two studios", "new": "two studios, one wood-fired"}
    bad = {"check": "C4", "field": "problem", "old": "83.5%", "new": "99.1%"}
    ideate(viva, {"*/validate": lab.validation([good, bad], c2="fixable", c4="fixable")})
    idea = only_idea(digested)
    assert "two studios, one wood-fired" in idea.current
    assert "C4: Finding on c4." in idea.current.split("## Problem")[0]
    assert "99.1" not in idea.content


def test_a_failed_examination_leaves_a_draft_and_the_other_ideas_go_on(viva, digested):
    result = ideate(viva, {"idea-1/review": ""}, count=2)
    assert result["state"] == "partial"
    assert [idea["status"] for idea in result["details"]["ideas"]] == ["draft", "accepted"]
    assert result["outputs"][0].startswith("ideas/_draft/")


def test_each_draft_gets_its_own_gaps_and_a_repeat_is_rejected_unexamined(viva, digested):
    model = Model({"idea-2/draft": {"core_idea": lab.CORES[0].replace("tiny", "small")}})
    result = ideate(viva, model, count=3)
    assert len({frontmatter.load(path)["gap"] for path in digested.ideas.rglob("*.md")}) == 3
    assert result["details"]["ideas"][1]["reason"].startswith("A duplicate of hearing-cracks-early-take-1 (")
    assert [key for key in model.tasks if key.startswith("idea-2")] == ["idea-2/draft/attempt-1"]


def test_a_second_run_neither_repeats_nor_overwrites_an_earlier_idea(viva, digested):
    ideate(viva)
    first = only_idea(digested)
    (second,) = ideate(viva)["details"]["ideas"]
    assert (second["status"], second["slug"]) == ("rejected", f"{first['slug']}-2")
    assert len({idea["id"] for idea in viva("idea", "list")["ideas"]}) == 2


def test_a_seed_gets_a_draft_of_its_own(viva, digested):
    (digested.seeds / "listen.md").write_text("\ufeff# Listening\r\nCould one hear a pot crack?\r\n")
    model = Model()
    ideate(viva, model, count=2)
    assert "Could one hear a pot crack?" in model.tasks["idea-1/draft/attempt-1"]
    assert "Could one hear a pot crack?" not in model.tasks["idea-2/draft/attempt-1"]


def test_a_draft_that_the_user_edits_in_mid_run_is_kept(viva, digested):
    model = Model()
    model.answer(viva("ideate", "--count", 1, "--backend", "agent", "--yes")["tasks"])
    viva("next")
    (draft,) = digested.ideas.glob("_draft/*.md")
    draft.write_text(draft.read_text() + "My note.")
    result = model.finish(viva, "next")
    assert draft.read_text().endswith("My note.")
    assert "You edited" in "\n".join(result["summary"])


def test_with_too_few_digests_it_declines_and_says_what_to_run(viva, digested):
    shutil.rmtree(next(digested.papers.glob(f"*/{C}")))
    result = viva("ideate")
    assert result.code == 1
    assert "has 2" in result["error"]["message"]
    assert "viva digest" in result["error"]["hint"]


def test_every_named_work_shows_its_standing_and_an_invented_title_stays_out(viva, digested, arxiv):
    arxiv.add("2401.00009", "Cones: a fictional gauge of heat work", authors=["Di Placeholder"])
    recalled = [
        {"name": "Cones", "title": "Cones: a fictional gauge of heat work", "first_author": "Placeholder"},
        {"name": "PotNet", "title": "An imagined network for imagined pots", "first_author": "Nobody"},
    ]
    ideate(viva, {"*/draft": {"recalled": recalled}, "*/judge": lab.prior_work()})
    works = [line for line in only_idea(digested).current.splitlines() if "*Reference `" in line]
    assert len(works) == 6
    assert all("`verified`" in line for line in works if lab.PRIOR_ID in line or "2401.00009" in line)
    assert "`verified`" not in next(line for line in works if "PotNet" in line)
    assert "imagined network" not in finished_text(digested)
    assert viva("search", "listening", "--keyword")["results"][0]["id"] == lab.PRIOR_ID
