"""Synthetic digests and ideas, of any number, written straight into a workspace."""

from random import Random

from viva.evidence.passages import read_passages
from viva.workflows.ideation.briefs import choose_briefs
from viva.workflows.ideation.case import Sources
from viva.workflows.ideation.contexts import for_draft
from viva.workspace.claims import CLAIMS, Claim, Digest
from viva.workspace.files import write_atomic
from viva.workspace.ideas import Idea, idea_path
from viva.workspace.papers import Paper, new_folder

WORDS = [
    f"{thing} {aspect}"
    for thing in ("glaze", "kiln", "clay", "slip", "wheel", "shelf", "cone", "burner", "mould", "pigment")
    for aspect in ("cooling", "moisture", "shrinkage", "colour", "porosity", "noise", "wear", "cost")
]


def write_digest(workspace, name, gaps, findings=(), year=2025):
    paper = Paper(id=name, title=f"Synthetic paper {name}", authors=["Ada Sample"], published=str(year))
    said = [("result", text) for text in findings] + [("limitation", text) for text in gaps]
    claims = [
        Claim(id=f"c{at}", kind="stated" if at % 2 else "inferred", topic=topic, text=text, quote=text, page=1)
        for at, (topic, text) in enumerate(said, 1)
    ]
    folder = new_folder(workspace, paper)
    folder.mkdir(parents=True)
    (folder / "metadata.json").write_text(paper.model_dump_json())
    (folder / CLAIMS).write_text(Digest(paper=name, claims=claims).model_dump_json())


def write_idea(workspace, slug, core, status="accepted", **head):
    text = Idea(status=status, **head).markdown(f"# Synthetic idea {slug}\n\n## Core idea\n\n{core}\n")
    write_atomic(idea_path(workspace, slug, status), text)


def fill_library(workspace, digests, ideas):
    """A digest has 18 claims in about 3,000 characters, as real ones do."""
    random = Random(0)

    def sentences(count):
        return [", ".join(random.sample(WORDS, 20))[:170] for _ in range(count)]

    for number in range(digests):
        write_digest(workspace, f"p{number:04}", sentences(8), sentences(10), 2022 + number % 4)
    for number in range(ideas):
        status = "rejected" if number % 2 else "accepted"
        write_idea(workspace, f"i{number:03}", " ".join(sentences(3)), status, reason=sentences(1)[0])


def draft_contexts(workspace):
    briefs = choose_briefs(workspace, "glaze cooling", 3)
    return [for_draft(Sources(brief, read_passages(workspace, brief.papers), workspace.settings)) for brief in briefs]
