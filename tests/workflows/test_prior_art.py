import frontmatter
import pytest

from support import lab
from support.lab import PRIOR_ID, Model, finished_text
from support.scholarly_server import ScholarlyServer

PITCH = "Put a microphone on the kiln and warn the potter when the glaze starts to crack."


@pytest.fixture
def prior(workspace, arxiv):
    arxiv.add(PRIOR_ID, lab.PRIOR_TITLE, lab.PRIOR_ABSTRACT)
    return arxiv


def novelty(viva, script=None, subject=PITCH):
    model = script if isinstance(script, Model) else Model(script)
    return model.finish(viva, "novelty", subject, "--backend", "agent")


def report_of(workspace, result):
    return (workspace.root / result["outputs"][0]).read_text()


def test_a_pitch_gets_a_report_with_its_proof_and_the_prior_work_joins_the_library(viva, workspace, prior):
    result = novelty(viva, {"*/judge": lab.prior_work("same")})
    assert (result.code, result["details"]["collisions"]) == (0, [PRIOR_ID])
    text = report_of(workspace, result)
    for expected in (lab.PRIOR_QUOTE, "same problem, same mechanism", "arxiv gave 1", "kiln sound; cooling kiln"):
        assert expected in text
    assert "openalex could not be searched" in text
    assert [path.parent.name for path in workspace.papers.glob("*/*/metadata.json")] == [PRIOR_ID]


def test_the_same_mechanism_on_another_problem_is_no_collision(viva, prior):
    assert novelty(viva, {"*/judge": lab.prior_work("same", problem="related")})["details"]["prior_art"] == "adjacent"


def test_every_service_is_asked_and_a_work_that_several_hold_is_shown_once(viva, workspace, prior):
    services = ScholarlyServer(prior)
    services.add(lab.PRIOR_TITLE, arxiv=PRIOR_ID, abstract=lab.PRIOR_ABSTRACT)
    services.add("The sound of a fictional cooling kiln, in print", doi="10.5555/kiln", abstract="Kiln sound.")
    result = novelty(viva)
    assert sorted(result["details"]["shown"]) == ["10.5555/kiln", PRIOR_ID]
    assert "semantic-scholar gave 2; openalex gave 2" in report_of(workspace, result)


def test_an_empty_search_is_widened(viva, prior):
    script = {"*/queries": lab.queries(["teapots"], ["cooling kiln zeppelin"], ["saucers"])}
    assert novelty(viva, script)["details"]["shown"] == [PRIOR_ID]


def test_one_follow_up_round_shows_new_works_beside_the_closest(viva, prior):
    prior.add("2501.00043", "Acoustic emission in fictional ceramics", "We detect crazing by acoustic emission.")
    found = lab.prior_work("same", id="2501.00043", quote="We detect crazing by acoustic emission.")
    asking = {"more_queries": ["acoustic emission"]}
    model = Model({"*/judge": lab.prior_work() | asking, "*/judge-again": found | asking})
    assert novelty(viva, model)["details"]["collisions"] == ["2501.00043"]
    assert len(model.tasks) == 3
    assert lab.PRIOR_TITLE in model.tasks["idea/prior-art/judge-again/attempt-1"]


def test_the_checker_can_read_a_full_text_and_quote_it_with_its_page(viva, workspace, arxiv, tmp_path):
    pdf = lab.paper_pdf(tmp_path, "Glazenet", "Ada Sample").read_bytes()
    arxiv.add(PRIOR_ID, lab.PRIOR_TITLE, lab.PRIOR_ABSTRACT, pdf=pdf)
    quote = lab.sentences("Glazenet")["result"]
    model = Model({"*/judge": {"read_in_full": [PRIOR_ID]}, "*/judge-again": lab.prior_work("same", quote=quote)})
    result = novelty(viva, model)
    assert quote in model.tasks["idea/prior-art/judge-again/attempt-1"]
    assert f"Its text, p. 2: “{quote}”" in report_of(workspace, result)


def test_a_full_text_that_cannot_be_had_is_left_to_the_reader(viva, workspace, prior):
    result = novelty(viva, {"*/judge": lab.prior_work() | {"read_in_full": [PRIOR_ID]}})
    assert f"no full text could be had: {PRIOR_ID}" in report_of(workspace, result)


def test_a_find_from_the_web_is_resolved_or_marked_unverified(viva, workspace, prior):
    prior.add("2402.00005", "Whistling pots: a fictional account", "Pots whistle before they break.")
    finds = [
        {"title": "Whistling pots: a fictional account", "link": "https://arxiv.org/abs/2402.00005"},
        {"title": "A paper that nobody ever wrote about pots", "link": PRIOR_ID},
    ]
    model = Model({"*/queries": {"web_finds": finds}})
    result = novelty(viva, model)
    assert "Pots whistle before they break." in model.tasks["idea/prior-art/judge/attempt-1"]
    assert "**A paper that nobody ever wrote about pots** (from the web): *unverified*" in report_of(workspace, result)


@pytest.mark.parametrize(
    ("abstracts", "settings", "verdict"),
    [
        (["Glaze cracks.", "A cooling kiln."], "", "clean"),
        (["Cracks in ice.", "Cooling tea."], "", "unchecked"),
        (["Cracks in ice.", "Cooling tea."], "catalogue_is_wide: true", "clean"),
    ],
)
def test_a_catalogue_clears_an_idea_only_if_it_covers_the_topic(viva, workspace, abstracts, settings, verdict):
    lines = [f'{{"id": "w{n}", "title": "Fictional work {n}", "abstract": "{abstracts[n % 2]}"}}' for n in range(12)]
    (workspace.root / "works.jsonl").write_text("\n".join(lines))
    (workspace.root / "viva.yaml").write_text(f"catalogue: works.jsonl\n{settings}")
    result = novelty(viva)
    assert (result["details"]["prior_art"], result.code) == (verdict, int(verdict == "unchecked"))


def test_a_seed_is_found_by_name_and_a_mistyped_name_is_no_pitch(viva, workspace, prior):
    (workspace.seeds / "listen.md").write_text(f"\ufeff# Listening\r\n{PITCH}\r\n")
    assert novelty(viva, subject="listen")["details"]["subject"] == "seeds/listen.md"
    assert viva("novelty", "lisen").code == 2


@pytest.fixture
def unchecked(viva, digested, monkeypatch):
    with monkeypatch.context() as offline:
        offline.setenv("VIVA_OFFLINE", "1")
        result = Model().finish(viva, "ideate", "--count", 1, "--yes")
    path = digested.root / result["outputs"][0]
    path.write_text(path.read_text().replace("One laptop.", "One laptop, *mine*."))
    assert frontmatter.load(path)["status"] == "unchecked"
    return path


@pytest.mark.parametrize(
    ("relation", "status", "folder"), [("near", "accepted", "ideas"), ("same", "rejected", "_rejected")]
)
def test_an_unchecked_idea_is_finished_later_with_its_edits(viva, digested, unchecked, relation, status, folder):
    novelty(viva, {"*/judge": lab.prior_work(relation)}, unchecked.stem)
    (path,) = digested.ideas.rglob("*.md")
    idea = frontmatter.load(path)
    assert (idea["status"], path.parent.name) == (status, folder)
    assert idea.content.splitlines()[2].startswith(f"**{status.title()}.**")
    assert "One laptop, *mine*." in idea.content
    assert lab.PRIOR_QUOTE in idea.content.split("\n---\n")[0]
    assert viva("audit")["findings"] == []


def test_a_search_that_could_not_look_leaves_the_idea_as_it_was(viva, digested, unchecked, arxiv):
    before = finished_text(digested)
    arxiv.fail(503, times=999)
    assert novelty(viva, subject=unchecked.stem).code == 1
    assert finished_text(digested) == before
