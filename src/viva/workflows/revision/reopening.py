"""From an idea's file, as the user left it, to a case that can be examined again."""

from datetime import date
from functools import partial
from itertools import count

from pydantic import BaseModel, ValidationError

from viva.engine.run import Run
from viva.evidence.passages import read_passages
from viva.evidence.prose import CLAIM_REF, IDENTIFIER
from viva.library.lookup import find_paper
from viva.workflows.ideation import checks, contexts, layout
from viva.workflows.ideation.briefs import Brief, papers_for
from viva.workflows.ideation.case import Case, Past, Sources
from viva.workflows.ideation.schemas import Proposal, Revision
from viva.workspace.claims import DigestedPaper, claim_ref, read_digest
from viva.workspace.errors import BadInput
from viva.workspace.files import content_hash, read_text, write_unless_edited
from viva.workspace.ideas import Idea, find_idea
from viva.workspace.markdown import inline, sections
from viva.workspace.papers import Paper
from viva.workspace.root import Workspace

_MAX_CHARS = 20_000  # of a proposal; about five times what Viva writes


class Reopened(BaseModel):
    path: str
    slug: str
    text: str
    hash: str
    head: Idea
    fields: dict[str, str]
    edited: dict[str, str]
    own_sections: str
    history: str
    version_path: str
    papers: list[DigestedPaper]
    other_works: list[Paper]  # prior art that the proposal cites
    today: str


def reopen(workspace: Workspace, path: str, feedback: str) -> Reopened:
    stored = find_idea(workspace, path)
    fields, own = layout.read_fields(stored), layout.own_sections(stored)
    if not stored.idea.written:  # Dr. Heidi leaves the draft on top, and its rewrite below
        fields |= {name: text for name, text in sections(stored.body).items() if name.startswith("revised version")}
    prose = " ".join([*fields.values(), own])
    if len(prose) > _MAX_CHARS:
        raise BadInput(
            f"The proposal in {path} has over {_MAX_CHARS:,} characters.", "Move long notes to another file."
        )
    refs = [*CLAIM_REF.findall(prose), *(claim_ref(c.id, claim) for c in stored.idea.citations for claim in c.claims)]
    required = [*(citation.id for citation in stored.idea.citations), *(ref.partition("#")[0] for ref in refs)]
    papers = papers_for(workspace, f"{stored.title} {fields.get('core_idea', '')} {feedback}", required)
    papers = [_with_retired(workspace, digested, refs) for digested in papers]
    edited = layout.edited_fields(stored)
    known = {digested.ref(claim) for digested in papers for claim in digested.claims}
    if unknown := [ref for ref in CLAIM_REF.findall(" ".join([*edited.values(), own])) if ref not in known]:
        name = unknown[0].removesuffix("#c0")
        raise BadInput(f"Your text in {path} cites {name}, which is no claim of a digest.", "Mend that citation.")
    folder = workspace.ideas / "_history" / stored.slug
    version = next(place for number in count(1) if not (place := folder / f"{number}.md").exists())
    return Reopened(
        path=path,
        slug=stored.slug,
        text=read_text(stored.path),
        hash=content_hash(stored.path),
        head=stored.idea,
        fields=fields,
        edited=edited,
        own_sections=own,
        history=stored.section("history"),
        version_path=workspace.relative(version),
        papers=papers,
        other_works=_other_works(workspace, prose),
        today=date.today().isoformat(),
    )


def rework(run: Run, before: Reopened, feedback: str) -> Case:
    """With no feedback, a proposal that is whole and passes the checks is examined as it stands."""
    brief = Brief(key="idea", scope="", seed=None, interests=[], gaps=[], papers=before.papers, earlier=[])
    passages = run.private_step("idea/passages", read_passages, before.papers)
    sources = Sources(brief, passages, run.settings, before.edited, feedback, before.other_works)
    proposal, changes, dropped = None if feedback else _as_it_stands(before, sources), [], 0
    if not proposal:
        context = contexts.for_revision(sources, before.fields, before.head.citations, before.own_sections)
        passed = run.ask("idea/revise", "lead-researcher", Revision, context, partial(checks.check_revision, sources))
        proposal, changes, dropped = passed.answer, passed.answer.changes, len(passed.dropped)
    entry = [
        f"- {before.today}: examined again. The version before, with status `{inline(before.head.status)}`, "
        f"is `{before.version_path}`.",
        *([f"  Your feedback: {inline(feedback)}"] if feedback else []),
        *(f"  Changed: {inline(change)}" for change in changes),
    ]
    history = "\n".join([before.history, *entry]).strip()
    past = Past(before.head, before.own_sections, history, before.fields.get("kill_criterion", ""))
    return Case(
        sources,
        draft=proposal,
        proposal=proposal,
        dropped=dropped,
        gap=before.head.gap,
        idea_id=before.head.id or before.slug,
        slug=before.slug,
        created=before.head.created or before.today,
        draft_file=(before.path, before.hash),
        past=past,
    )


def keep_version(workspace: Workspace, path: str, text: str) -> None:
    write_unless_edited(workspace.root / path, text)


def _as_it_stands(before: Reopened, sources: Sources) -> Proposal | None:
    citations = [citation.model_dump() for citation in before.head.citations]
    try:
        proposal = Proposal.model_validate(before.fields | {"citations": citations, "recalled": [], "venue": ""})
    except ValidationError:
        return None
    return None if any(checks.check_proposal(sources, [], proposal)) else proposal


def _with_retired(workspace: Workspace, digested: DigestedPaper, refs: list[str]) -> DigestedPaper:
    """The idea may cite claims of a digest that has since been replaced."""
    digest = read_digest(find_paper(workspace, digested.paper.id))
    every = [*digest.claims, *digest.retired] if digest else []
    lacking = [claim for claim in every if digested.ref(claim) in refs and claim not in digested.claims]
    return DigestedPaper(paper=digested.paper, claims=[*digested.claims, *lacking])


def _other_works(workspace: Workspace, prose: str) -> list[Paper]:
    works = []
    for name in dict.fromkeys(IDENTIFIER.findall(CLAIM_REF.sub(" ", prose))):
        try:
            works.append(find_paper(workspace, name).paper)
        except BadInput:
            continue  # the checks refuse it, and the lead-researcher is told
    return works
