"""The grounding and consistency checks on the four agents' answers."""

from collections.abc import Iterator

from viva.engine.audit import Answer
from viva.engine.events import Phase, Problem, Remedy
from viva.evidence.prose import Grounds
from viva.evidence.verdicts import MIN_PAPERS
from viva.workflows.ideation.case import Case, Sources, prose_of
from viva.workflows.ideation.schemas import Cited, Draft, Patch, Proposal, Revision, Rewrite, Validation
from viva.workspace.claims import claim_ref
from viva.workspace.papers import Paper

_LITERATURE = ("problem", "why_now")  # these report other people's work, so every number in them needs a source
_MAX_WORDS = {"title": 20, "pitch": 60, "approach": 260}
_MAX_WORDS_ELSEWHERE = 160
Path = tuple[str | int, ...]


def check_draft(sources: Sources, draft: Draft) -> Iterator[Problem]:
    yield from check_proposal(sources, [], draft)
    gap = draft.gap.strip("[]")
    if gap not in sources.brief.gaps:
        yield _inconsistent(("gap",), f"it must be one of {', '.join(sources.brief.gaps)}")
    elif gap != draft.gap:
        yield _fix(("gap",), "a reference takes no brackets here", gap)
    elif (paper := gap.rpartition("#")[0]) not in {cited.id for cited in draft.citations}:
        yield _inconsistent(("citations",), f"the gap's own paper, {paper}, is not cited")


def check_rewrite(case: Case, rewrite: Rewrite) -> Iterator[Problem]:
    yield from check_proposal(case.sources, case.closest_works, rewrite)
    before = case.proposal.kill_criterion
    if rewrite.kill_criterion != before and not rewrite.kill_criterion_change:
        yield _fix(("kill_criterion",), "it was changed without a word, and is put back", before)
    remarks = rewrite.model_dump(include={"changes", "unresolved", "kill_criterion_change"})
    yield from _prose(_discussing(case, rewrite), remarks)


def check_revision(sources: Sources, revision: Revision) -> Iterator[Problem]:
    yield from check_proposal(sources, [], revision)
    discussed = "\n".join([sources.feedback, *prose_of(revision).values()])
    yield from _prose(sources.grounds([], discussed), {"changes": revision.changes})


def check_proposal(sources: Sources, works: list[Paper], proposal: Proposal) -> Iterator[Problem]:
    grounds = sources.grounds(works)
    for index, cited in enumerate(proposal.citations):
        yield from _citation(sources, grounds, ("citations", index), cited)
    if len({cited.id for cited in proposal.citations}) < MIN_PAPERS:
        yield _inconsistent(("citations",), f"it cites fewer than {MIN_PAPERS} distinct papers of those given")
    if proposal.venue and proposal.venue not in sources.settings.venues:
        yield _fix(("venue",), "it is none of the researcher's venues", "")
    for name, text in prose_of(proposal).items():
        if name in sources.edited:
            if text != sources.edited[name]:
                yield _fix((name,), "these are the researcher's own words, and are put back", sources.edited[name])
            continue
        for fault in grounds.faults(text, all_credited=name in _LITERATURE):
            yield Problem(path=(name,), message=fault.message)
        if len(text.split()) > (limit := _MAX_WORDS.get(name, _MAX_WORDS_ELSEWHERE)):
            yield _inconsistent((name,), f"it has over {limit} words")


def check_remarks(case: Case, answer: Answer) -> Iterator[Problem]:
    """An examiner's remarks land in the idea's file too, and are held to the same rules."""
    return _prose(_discussing(case), answer.model_dump(exclude={"patches"}))


def check_validation(case: Case, validation: Validation) -> Iterator[Problem]:
    yield from check_remarks(case, validation)
    proposal = case.proposal
    for index, patch in enumerate(validation.patches):
        if patch.field in case.sources.edited:
            message = f"{patch.field} is in the researcher's own words"
            yield Problem(path=("patches", index), message=message, phase=Phase.CONSISTENCY, remedy=Remedy.DROP)
        elif faults := patch_faults(case, proposal, patch):
            yield _inconsistent(("patches", index), faults[0])
        else:
            proposal = patched(proposal, patch)


def patched(proposal: Proposal, patch: Patch) -> Proposal:
    return proposal.model_copy(
        update={patch.field: getattr(proposal, patch.field).replace(patch.old, patch.new).strip()}
    )


def patch_faults(case: Case, proposal: Proposal, patch: Patch) -> list[str]:
    if (times := getattr(proposal, patch.field).count(patch.old)) != 1:
        return [f"`old` stands {times} times in {patch.field}, after the patches before it, and must stand once"]
    if not getattr(result := patched(proposal, patch), patch.field):
        return [f"it would leave {patch.field} empty"]
    return [f"once applied, {problem}" for problem in check_proposal(case.sources, case.closest_works, result)]


def _citation(sources: Sources, grounds: Grounds, path: Path, cited: Cited) -> Iterator[Problem]:
    bare = [claim.strip("[]").removeprefix(f"{cited.id}#") for claim in cited.claims]
    if cited.id not in sources.papers:
        yield Problem(path=path, message=f"`{cited.id}` is not one of the papers given", remedy=Remedy.DROP)
    elif bare != cited.claims:
        yield _fix((*path, "claims"), "claims are named without their paper here", bare)
    else:
        refs = [claim_ref(cited.id, claim) for claim in cited.claims]
        yield from (Problem(path=path, message=fault.message) for fault in grounds.faults(cited.note, cited=refs))


def _prose(grounds: Grounds, value: object, path: Path = ()) -> Iterator[Problem]:
    """Check every string in an answer, however deep."""
    if isinstance(value, str):
        yield from (Problem(path=path, message=fault.message) for fault in grounds.faults(value))
    elif isinstance(value, dict | list):
        for name, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _prose(grounds, inner, (*path, name))


def _discussing(case: Case, *others: Proposal) -> Grounds:
    texts = [text for proposal in (case.proposal, *others) for text in prose_of(proposal).values()]
    return case.sources.grounds(case.closest_works, "\n".join([case.sources.feedback, *texts]))


def _inconsistent(path: Path, message: str) -> Problem:
    return Problem(path=path, message=message, phase=Phase.CONSISTENCY)


def _fix(path: Path, message: str, value: object) -> Problem:
    return Problem(path=path, message=message, phase=Phase.CONSISTENCY, remedy=Remedy.FIX, fix=value)
