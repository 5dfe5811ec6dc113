import frontmatter
import pytest

from support import lab
from support.lab import A, Model

MINE = "- My kiln is *gas-fired*; see [my log](log.md), where 7 of 9 pots cracked [E1]."


@pytest.fixture
def idea(viva, digested):
    return digested.root / Model().finish(viva, "ideate", "--count", 1, "--yes")["outputs"][0]


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def revise(viva, idea, *feedback, script=None):
    model = Model(script)
    return model, model.finish(viva, "revise", idea.stem, *feedback, "--backend", "agent")


def test_feedback_is_worked_in_the_idea_is_examined_again_and_the_history_is_kept(viva, digested, idea):
    viva("idea", "mark", idea.stem, "pursuing", "--note", "Started.")
    before, old = idea.read_text(), frontmatter.load(idea)
    script = {"*/revise": {"data": "Twenty firings in one studio."}}
    model, result = revise(viva, idea, "I have only one studio.", script=script)
    new = frontmatter.load(idea)
    assert (result["state"], result["outputs"]) == ("done", [digested.relative(idea)])
    assert "**Data:** Twenty firings in one studio." in new.content
    assert "Your feedback: I have only one studio." in new.content
    assert all("I have only one studio." in model.tasks[f"idea/{step}/attempt-1"] for step in ("revise", "validate"))
    assert [new[key] for key in ("id", "gap", "marks")] == [old[key] for key in ("id", "gap", "marks")]
    assert (digested.ideas / "_history" / idea.stem / "1.md").read_text() == before
    assert viva("audit")["findings"] == []
    revise(viva, idea)
    assert idea.read_text().count("examined again") == 2


def test_with_no_feedback_it_is_examined_as_it_stands_and_nothing_counts_as_edited(viva, idea):
    model, _ = revise(viva, idea)
    assert "idea/revise/attempt-1" not in model.tasks
    assert "your own" not in idea.read_text()


def test_the_users_edits_outlast_every_agent_and_a_second_revision(viva, idea):
    edit(idea, "- Burners may drown the signal.", f"{MINE}\n\n## My Notes\n\nAsk about <b>cones</b>.")
    patch = {"check": "C5", "field": "risks", "old": "gas-fired", "new": "electric"}
    script = {"*/review": lab.review(3), "*/validate": lab.validation([patch], c5="fixable")}
    for _ in range(2):
        revise(viva, idea, "Shorter, please.", script=script)
        current = idea.read_text().split("\n## Draft")[0]
        assert f"## Risks\n\n{MINE}\n" in current
        assert "## My Notes\n\nAsk about <b>cones</b>." in current
        assert "C5: Finding on c5." in current
        assert "except for your own risks" in current


def test_a_revision_that_is_rejected_moves_and_one_that_fails_changes_nothing(viva, digested, idea):
    before = idea.read_text()
    assert revise(viva, idea, script={"*/review": ""})[1]["state"] == "failed"
    assert idea.read_text() == before
    _, result = revise(viva, idea, script={"*/judge": lab.prior_work("same")})
    assert (idea.exists(), result["outputs"]) == (False, [f"ideas/_rejected/{idea.name}"])


def test_an_edit_in_mid_run_is_not_overwritten(viva, idea):
    viva("revise", idea.stem, "--backend", "agent")
    edit(idea, "One laptop.", "Two laptops.")
    result = Model().finish(viva, "next")
    assert "Two laptops." in idea.read_text()
    assert result["outputs"][0].endswith(".new.md")


def test_a_half_written_idea_is_completed_by_the_lead_researcher(viva, digested):
    path = digested.ideas / "mine.md"
    path.write_text(f"---\ncitations:\n- arxiv: {A}\n---\n## Title\nMine\n\n## Core Idea\nListen to the kiln.\n")
    model, result = revise(viva, path)
    assert "core_idea: Listen to the kiln." in model.tasks["idea/revise/attempt-1"]
    assert result["details"]["ideas"][0]["status"] == "accepted"


def test_the_researchers_settings_reach_the_agents_and_a_fatal_concern_rejects(viva, digested):
    (digested.root / "viva.yaml").write_text("field: ceramics\nvenues: Kiln Letters\nresources: one small kiln")
    concern = {"kind": "too-much-compute", "reason": "It needs a factory.", "outcome": "fatal"}
    model = Model({"*/draft": {"venue": "Kiln Letters"}, "*/validate": {"concerns": [concern]}})
    result = model.finish(viva, "ideate", "--count", 1, "--yes")
    assert all("one small kiln" in model.tasks[f"idea-1/{step}/attempt-1"] for step in ("draft", "review", "validate"))
    idea = frontmatter.load(digested.root / result["outputs"][0])
    assert (idea["status"], idea["target_venue"]) == ("rejected", "Kiln Letters")
    assert "It needs a factory." in idea["reason"]


def test_a_revision_cannot_quietly_change_the_kill_criterion(viva, idea):
    revise(viva, idea, "The gain was small.", script={"*/revise": {"kill_criterion": "Recall falls."}})
    assert "Before, it was: Recall gains under 5 points." in idea.read_text().split("## Problem")[0]


def test_a_branch_of_a_revision_or_a_search_leaves_the_idea_alone(viva, digested, idea):
    revision = revise(viva, idea, "Shorter, please.")[1]["run"]
    search = Model().finish(viva, "novelty", idea.stem)["run"]
    before = idea.read_text()
    for run in (revision, search):
        model = Model({"*/judge": lab.prior_work("same")})
        result = model.finish(viva, "branch", run, "--from", "idea/prior-art/judge", "--yes")
        assert "Already done" in (digested.root / result["outputs"][0]).read_text()
    assert idea.read_text() == before
