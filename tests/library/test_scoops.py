import shutil

import pytest

from viva.workspace.papers import Paper, StoredPaper, new_folder

IDEA = """---
status: accepted
created: '2020-01-02'
run: 20200102-120000-ideate
queries: [teapot spout dribble, wax coating porcelain, fictional study]
---

# Waxed Spouts Stop Teapots From Dribbling

A thin wax coating on a porcelain spout makes slowly poured tea leave the lip cleanly.

## Core Idea

Tea dribbles because it wets the glaze and clings under the spout. A water-repellent lip breaks that adhesion at any
flow speed, whatever the curvature.
"""
TITLE = "Water-repellent lips for teapots"
ABSTRACT = (
    "Slowly poured tea clings to a porcelain spout and dribbles. We show that wetting of the glaze is the cause, and "
    "that a thin wax coating removes the adhesion at every flow speed."
)


def store(workspace, name="scoop", title=TITLE, summary=ABSTRACT, **fields):
    fields = {"matched_groups": ["all"], "fetched_at": "2021-02-01T00:00:00+00:00"} | fields
    paper = Paper(id=name, title=title, summary=summary, **fields)
    StoredPaper(paper, new_folder(workspace, paper)).save()


def alerted(result):
    return [(alert["id"], alert["idea"]) for alert in result["alerts"]]


@pytest.fixture(autouse=True)
def idea(workspace):
    path = workspace.ideas / "wax.md"
    path.write_text(IDEA)
    return path


def test_the_scout_reports_a_scoop_but_not_a_lone_query_match(viva, workspace, arxiv):
    (workspace.queries / "q.yaml").write_text("groups: [{name: g, keywords: [tea, glacier], categories: cs.LG}]")
    arxiv.add("2501.00001", TITLE, ABSTRACT)
    arxiv.add("2501.00002", "A fictional study of glacier melt")
    report = viva("scout")
    assert (report["new_total"], alerted(report)) == (2, [("2501.00001", "wax")])
    arxiv.add("2501.00003", f"More on {TITLE}", ABSTRACT, authors=["Bo Invented"], published="2025-01-16")
    assert f"2501.00003 “More on {TITLE}” may overlap your idea wax" in viva("scout", as_json=False).out


@pytest.mark.parametrize("decision", [("keep", "scoop"), ("skip", "scoop"), ("clear",)])
def test_an_alert_leads_new_papers_until_it_is_decided(viva, workspace, decision):
    store(workspace)
    viva("inbox")
    store(workspace, "later", "Teapots of the world", "A history.")
    shutil.rmtree(workspace.root / ".viva")
    (first,) = viva("inbox", "-k", 1, "--peek")["results"]
    assert (first["id"], first["new"], first["overlaps"]) == ("scoop", False, ["wax"])
    assert first["reason"].startswith("may overlap your idea wax (matches “teapot spout dribble”")
    viva("inbox", *decision)
    assert alerted(viva("inbox")) == []


def test_the_limit_hides_no_alert(viva, workspace):
    store(workspace)
    store(workspace, "twin")
    assert len(viva("inbox", "-k", 1)["results"]) == 2


@pytest.mark.parametrize(
    "fields", [{"matched_groups": ["prior-art"]}, {"fetched_at": "2020-01-01T00:00:00+00:00"}, {"name": "2501.00009"}]
)
def test_a_paper_that_the_idea_could_know_raises_none(viva, workspace, idea, fields):
    idea.write_text(f"{IDEA}\n## Risks\n\nSee arXiv:2501.00009v2.\n")
    store(workspace, **fields)
    assert alerted(viva("inbox")) == []


def test_a_parked_idea_is_watched_and_a_dropped_one_is_no_interest(viva, workspace):
    store(workspace)
    viva("idea", "mark", "wax", "parked")
    assert alerted(viva("inbox")) == [("scoop", "wax")]
    viva("idea", "mark", "wax", "dropped")
    assert (alerted(found := viva("inbox")), found["ranked_by"]) == ([], "date")


def test_an_idea_without_queries_is_watched_by_likeness(viva, workspace, idea):
    idea.write_text(IDEA.replace("queries:", "other:"))
    store(workspace)
    assert alerted(viva("inbox")) == [("scoop", "wax")]


def test_the_model_tells_a_scoop_from_a_paper_that_only_matches_queries(viva, workspace, embedding_model):
    store(workspace)
    store(workspace, "prices", "A fictional study of auction prices", "Bids rose for wax, coatings and porcelain.")
    assert [(alert["id"], alert["by_meaning"]) for alert in viva("inbox")["alerts"]] == [("scoop", True)]
