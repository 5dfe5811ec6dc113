import json
import re
import shutil

import pytest

from support import lab
from support.lab import PAPERS, A, Model
from viva.library.lookup import find_paper
from viva.workspace.claims import digested_papers

NOTES = """# A fictional paper
## Problem
Glaze cracks show too late.
## Method
It works out the stress from thermal images.
## Key Results
- It finds 97.5% of the cracks.
## Limitations
{label}
- It is untested on wood-fired kilns.
## Open Questions & Gaps
- A question that gaps.md lacks.
"""


@pytest.fixture
def foreign(library, arxiv):
    for paper, label in zip(PAPERS, ["**Author-stated:**", "### Author-stated", "**Author-stated**:"], strict=True):
        folder = find_paper(library, paper).folder
        (folder / "notes.md").write_text(NOTES.format(label=label))
        (folder / "gaps.md").write_text("# Gaps\n\n- **Other clays.** Does it hold\n  for porcelain?\n")
    arxiv.add(lab.PRIOR_ID, lab.PRIOR_TITLE, lab.PRIOR_ABSTRACT)
    return library


def ideate(viva, problem):
    return Model({"*/draft": {"problem": problem}}).finish(viva, "ideate", "--count", 1, "--yes")


def test_notes_of_another_tool_are_read_as_inferred_claims(foreign):
    for paper in digested_papers(foreign):
        assert [(claim.kind, claim.topic, claim.text) for claim in paper.claims[3:]] == [
            ("inferred", "limitation", "It is untested on wood-fired kilns."),
            ("inferred", "question", "Other clays. Does it hold for porcelain?"),
        ]


def test_ideas_can_rest_on_such_notes_but_say_that_a_model_wrote_them(viva, foreign):
    result = ideate(viva, f"Wood firing is untested [{A}#c4].")
    text = (foreign.root / result["outputs"][0]).read_text()
    assert "[E1, inferred]" in text
    assert "not the authors' words:* It is untested on wood-fired kilns." in text


@pytest.mark.parametrize("problem", [f"It finds 97.5% [{A}#c3].", f"The authors admit it is untested [{A}#c4]."])
def test_nothing_in_such_notes_can_be_credited_to_the_paper(viva, foreign, problem):
    assert ideate(viva, problem)["state"] == "failed"


def test_digesting_again_retires_such_claims_so_that_citations_still_resolve(viva, foreign):
    assert viva("digest", "--new").code == 2
    Model().finish(viva, "digest", A)
    saved = json.loads((find_paper(foreign, A).folder / "claims.json").read_text())
    assert [claim["id"] for claim in saved["retired"]] == ["c1", "c2", "c3", "c4", "c5"]
    assert saved["claims"][0]["id"] == "c6"


def test_a_real_workspace_opens_as_it_is_and_reading_changes_nothing(viva, workspace, shared_data):
    shutil.copytree(shared_data / "heidi", workspace.root, dirs_exist_ok=True, copy_function=shutil.copyfile)
    for folder in [workspace.root, *workspace.root.rglob("*")]:
        folder.chmod(0o755)

    def files():
        found = (path for path in workspace.root.rglob("*") if path.is_file() and ".viva" not in path.parts)
        return {path: path.read_bytes() for path in found}

    before = files()
    ideas = viva("idea", "list")["ideas"]
    assert len(ideas) == 6
    assert all(re.fullmatch(r"\d{4}\.\d{5}|being-h07", cited["id"]) for idea in ideas for cited in idea["citations"])
    assert "being-h07" in [
        hit["id"] for hit in viva("search", "egocentric latent world action", "--keyword")["results"]
    ]
    assert viva("inbox", "--peek")["results"]
    papers = list(digested_papers(workspace))
    assert len(papers) == 22
    assert all({"problem", "method", "question"} <= {claim.topic for claim in paper.claims} for paper in papers)
    assert files() == before
    assert viva("export", "bibtex", as_json=False).out.count("\n@") >= 130
    assert len(viva("ideate", "--count", 4, "--yes")["tasks"]) == 4
