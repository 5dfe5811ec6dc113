import pytest

from support import lab
from support.lab import PAPERS, Model

SEARCHES = {
    "keywords": ["glaze cracks", '"kiln" AND ('],
    "categories": ["cs.LG"],
    "description": "Glaze cracks form as pots cool in kilns.",
}
RESEARCH = ("research", "why pots crack", "--papers", 3, "--count", 1, "--backend", "agent")


class Researcher(Model):
    """The papers come from arXiv here, and so have its ids."""

    IDS = dict(zip(PAPERS, ["2501.00001", "2501.00002", "2501.00003"], strict=True))  # noqa: RUF012

    def reply(self, key, task):
        for name, number in self.IDS.items():
            key = key.replace(number, name)
        text = super().reply(key, task)
        for name, number in self.IDS.items():
            text = text.replace(name, number)
        return text


@pytest.fixture
def shelves(arxiv, tmp_path):
    for paper, number in Researcher.IDS.items():
        name = lab.NAMES[paper]
        pdf = lab.paper_pdf(tmp_path, name, "Ada Sample").read_bytes()
        arxiv.add(number, f"{name}: a fictional study of glaze cracks", "Glaze cracks form in kilns.", pdf=pdf)
    arxiv.add("2501.00004", "Why fictional pots crack: glaze cracks", "Glaze cracks form as pots cool in kilns.")
    arxiv.add("2501.00005", "A fictional survey of teapot lids")
    return arxiv


def test_one_command_and_one_approval_lead_from_nothing_to_ideas(viva, workspace, shelves):
    assert (viva(*RESEARCH).code, shelves.requests) == (3, [])
    result = Researcher({"papers/searches": SEARCHES}).finish(viva, "approve")
    assert (result.code, result["state"]) == (0, "done")
    assert [idea["status"] for idea in result["details"]["ideas"]] == ["accepted"]
    assert {path.parent.name for path in workspace.papers.glob("*/*/notes.md")} == set(Researcher.IDS.values())
    assert "2501.00004" in "".join(line for line in result["summary"] if line.startswith("Passed over"))
    scouted = viva("scout")
    assert (scouted.code, scouted["per_group"]["why-pots-crack"]["kept"]) == (0, 4)


def test_with_arxiv_down_it_says_so_and_writes_no_idea(viva, workspace, shelves):
    shelves.fail(503, times=99)
    result = Researcher({"papers/searches": SEARCHES}).finish(viva, *RESEARCH, "--yes")
    assert (result.code, result["state"]) == (1, "failed")
    assert "No papers were fetched from arXiv" in " ".join(result["failures"])
    assert not list(workspace.ideas.rglob("*.md"))
