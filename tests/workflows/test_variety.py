import pytest

from support.synthetic import draft_contexts, fill_library, write_digest, write_idea
from viva import init
from viva.workflows.ideation.briefs import choose_briefs, papers_for
from viva.workflows.ideation.naming import name_drafts

THEMES = {
    "wood": "Smoke from burning wood blinds the thermal camera",
    "clay": "Porcelain shrinks unlike stoneware while drying",
    "cost": "Small studios cannot afford the price of such equipment",
}
LISTEN = (
    "Cracks begin as tiny clicks, so a contact microphone on the kiln should warn of stress before a camera sees it."
)
WEIGH = "Weigh the kiln shelf throughout the firing, because water that leaves late predicts where cracks will form."


@pytest.fixture(autouse=True)
def _three_themes(workspace):
    for name, ending in {"a": "in winter", "b": "at times", "c": "as we found"}.items():
        write_digest(workspace, name, [f"{gap} {ending}." for gap in THEMES.values()])


def themes(brief):
    return {list(THEMES)[int(ref[-1]) - 1] for ref in brief.gaps}


def test_each_draft_gets_one_theme_of_its_own_from_several_papers(workspace):
    briefs = choose_briefs(workspace, "", 3)
    assert sorted(sorted(themes(brief)) for brief in briefs) == [["clay"], ["cost"], ["wood"]]
    assert all(len(brief.gaps) == 3 for brief in briefs)
    assert briefs == choose_briefs(workspace, "", 3)


@pytest.mark.parametrize("theme", THEMES)
def test_the_theme_that_fits_the_scope_comes_first(workspace, theme):
    assert themes(choose_briefs(workspace, THEMES[theme][:20], 2)[0]) == {theme}


def test_more_drafts_than_gaps_get_one_gap_each(workspace):
    assert len({tuple(brief.gaps) for brief in choose_briefs(workspace, "", 20)}) == 9


def test_a_remark_that_a_paper_lists_no_limitations_is_not_a_gap(workspace):
    write_digest(workspace, "d", ["The paper has no dedicated Limitations section."])
    assert all("d#c1" not in brief.gaps for brief in choose_briefs(workspace, "", 20))


@pytest.mark.parametrize("theme", THEMES)
def test_a_pursued_idea_draws_the_next_draft_and_a_dead_one_repels_it(workspace, theme):
    write_idea(workspace, "old", THEMES[theme], marks=[{"state": "pursuing"}])
    assert themes(choose_briefs(workspace, "", 3)[0]) == {theme}
    write_idea(workspace, "old", THEMES[theme], marks=[{"state": "dropped"}])
    assert themes(choose_briefs(workspace, "", 3)[-1]) == {theme}


def test_a_draft_is_told_why_earlier_ideas_died(workspace):
    write_idea(workspace, "one", LISTEN, "rejected", reason="Already done\nby potters.")
    write_idea(workspace, "two", WEIGH, marks=[{"state": "dropped", "note": "The scales melted."}])
    context = draft_contexts(workspace)[0]
    assert "one (rejected: Already done by potters.)" in context
    assert "two (marked dropped by the researcher: The scales melted.)" in context


def test_a_drafts_context_does_not_grow_with_the_library(tmp_path):
    small, large = init(tmp_path / "small"), init(tmp_path / "large")
    fill_library(small, 30, 0)
    fill_library(large, 1_000, 300)
    few, many = (max(map(len, draft_contexts(workspace))) for workspace in (small, large))
    assert many <= few
    assert few < 27_000


def test_huge_digests_are_cut_to_fit_and_keep_the_gaps_offered(workspace):
    for name in "xyz":
        write_digest(workspace, name, ["Glaze cooling is unmeasured."], ["Glaze cooling matters. " * 20] * 100)
    context = draft_contexts(workspace)[0]
    assert len(context) < 27_000
    assert all(f"[{name}#c101]" in context for name in "xyz")


def test_a_revision_gets_the_papers_it_requires_and_then_relevant_ones(workspace):
    fill_library(workspace, 30, 0)
    write_digest(workspace, "raku", ["Raku is untested."])
    shown = [paper.paper.id for paper in papers_for(workspace, "raku", ["p0007", "undigested"])]
    assert shown[:2] == ["p0007", "raku"]
    assert len(shown) < 15


def test_a_repeat_of_a_rejected_idea_or_a_sibling_is_shown_its_match(workspace):
    write_idea(workspace, "old", LISTEN, "rejected")
    again = "A contact microphone can hear the tiny clicks with which cracks begin, and warn earlier than a camera."
    names = name_drafts(workspace, [("Again", again), ("Scales", WEIGH), ("Twin", WEIGH)])
    assert names[0].duplicate_of.startswith("old (“Synthetic idea old”, likeness 0.")
    assert [name.duplicate_of for name in names[1:]] == [None, "scales (“Scales”, likeness 1.00)"]


def test_embeddings_cluster_gaps_that_share_no_words(tmp_path, embedding_model):
    workspace = init(tmp_path / "reworded")
    write_digest(workspace, "a", ["Smoke blinds the camera.", "The equipment is too expensive."])
    write_digest(workspace, "b", ["Fumes and soot obscure the lens.", "Few can afford its high price."])
    write_digest(workspace, "c", ["Haze from the fire spoils photographs.", "Such devices cost a lot of money."])
    assert sorted("".join(ref[-1] for ref in brief.gaps) for brief in choose_briefs(workspace, "", 2)) == ["111", "222"]


def test_embeddings_catch_an_idea_in_other_words_and_spare_another_on_its_topic(workspace, embedding_model):
    write_idea(workspace, "old", LISTEN)
    reworded = (
        "An acoustic sensor fixed to the kiln could hear faint clicking as cracking starts, earlier than imaging."
    )
    drafts = [("Again", reworded), ("Scales", WEIGH)]
    assert [bool(name.duplicate_of) for name in name_drafts(workspace, drafts)] == [True, False]
