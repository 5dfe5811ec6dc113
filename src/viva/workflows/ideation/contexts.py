"""What each agent is shown: no more than its job needs, and for a judge always the source's own words."""

from collections.abc import Sequence

from viva.engine.prompts import section, untrusted
from viva.workflows.ideation.case import Case, Sources, cited_refs, prose_of
from viva.workflows.ideation.schemas import Proposal
from viva.workflows.prior_art.judging import describe
from viva.workflows.prior_art.render import novelty_line
from viva.workflows.wording import spoken_lines
from viva.workspace.claims import DigestedPaper, Kind, Topic
from viva.workspace.ideas import Citation
from viva.workspace.seeds import Seed

_SEED_CHARS = 3_000
_ABSTRACT_CHARS = 2_000
_UNCHECKED = "It has no passage, and was never checked against the paper."
_PASSAGES_SHOWN = 24  # past that, a claim is shown with its quote alone

_CITING = section(
    "How to cite",
    "Cite a claim as [paper-id#c3] and a whole work as [paper-id], one to a bracket, in the sentence that uses it. "
    "Code prints the quote, so you need not. In a sentence that cites, every number must be in the cited source: "
    "put numbers of your own in a sentence that cites nothing. Use quotation marks only around a source's exact words. "
    "An `inferred` claim is a model's view, and may not be credited to authors. Name no paper that is not given here; "
    "standard methods and data sets may be named without a citation.",
)


def for_draft(sources: Sources) -> str:
    brief = sources.brief
    gaps = "\n\n".join(_claim_with_source(sources, ref) for ref in brief.gaps)
    earlier = "\n".join(f"- {title}" for title in brief.earlier)
    return (
        _researcher(sources)
        + section("The researcher's scope", brief.scope)
        + section("The researcher's own idea, which this draft is to develop", _seed(brief.seed) if brief.seed else "")
        + section("What else the researcher is thinking about", *map(_seed, brief.interests))
        + section(
            "Earlier ideas, to learn from and not to repeat", earlier and untrusted("What became of them", earlier)
        )
        + section("The gaps offered", untrusted("Each with the passage that it rests on", gaps))
        + section("The papers", untrusted("Model-written digests", "\n\n".join(map(_digest, brief.papers))))
        + _CITING
    )


def for_revision(sources: Sources, fields: dict[str, str], citations: list[Citation], own_sections: str) -> str:
    lines = [f"{name}: {text}" for name, text in fields.items()]
    lines += [f"citation: {c.id} as {c.role}, claims {', '.join(c.claims)}: {c.note}" for c in citations]
    return (
        _researcher(sources)
        + section("The proposal", untrusted("As its file has it now", "\n\n".join([*lines, own_sections])))
        + section("The papers", untrusted("Model-written digests", "\n\n".join(map(_digest, sources.brief.papers))))
        + _CITING
    )


def for_prior_art(case: Case) -> str:
    """The idea alone. Its citations would only draw the search towards papers that are known."""
    wanted = ("title", "pitch", "problem", "core_idea", "approach", "data", "metric")
    return "\n\n".join(spoken_lines(*(f"{name}: {getattr(case.proposal, name)}" for name in wanted)))


def for_review(case: Case) -> str:
    return _researcher(case.sources) + _proposal(case.proposal) + _evidence(case) + _prior_art(case) + _CITING


def for_rewrite(case: Case) -> str:
    assert case.review
    scores = [f"{name} {given.score}: {given.reason}" for name, given in case.review.scores.items()]
    review = "\n".join([case.review.assessment, *(f"- {objection}" for objection in case.review.objections), *scores])
    cited = {citation.id for citation in case.proposal.citations}
    digests = [
        _digest(paper, cited_refs(case.proposal)) for paper in case.sources.brief.papers if paper.paper.id in cited
    ]
    return (
        _researcher(case.sources)
        + _proposal(case.proposal)
        + _evidence(case)
        + section("Other claims of the cited papers", untrusted("Model-written digests", "\n\n".join(digests)))
        + _prior_art(case)
        + section("Your review", untrusted("Model-written", review))
        + _CITING
    )


def for_validation(case: Case) -> str:
    limits = [
        f"[{ref}] {claim.quote}"
        for ref, claim in case.sources.claims.items()
        if claim.topic is Topic.LIMITATION
        and claim.kind is Kind.STATED
        and ref not in cited_refs(case.proposal)
        and ref.rpartition("#")[0] in {citation.id for citation in case.proposal.citations}
    ]
    before = case.draft.kill_criterion
    return (
        _researcher(case.sources)
        + _proposal(case.proposal)
        + section("The kill criterion before the rewrite", before if before != case.proposal.kill_criterion else "")
        + _evidence(case)
        + section("Other limits that the cited authors state", untrusted("Quotes", "\n".join(limits)) if limits else "")
        + _prior_art(case)
        + _CITING
    )


def _researcher(sources: Sources) -> str:
    settings = sources.settings
    known = {"Field": settings.field, "Venues": ", ".join(settings.venues), "Resources": settings.resources}
    edited = f"They wrote these fields themselves, and code keeps them word for word: {', '.join(sources.edited)}."
    return section(
        "The researcher",
        "\n".join(f"{label}: {text}" for label, text in known.items() if text),
        edited if sources.edited else "",
        sources.feedback and f"Their feedback or results:\n\n{sources.feedback}",
    )


def _proposal(proposal: Proposal) -> str:
    fields = [f"{name}: {text}" for name, text in prose_of(proposal).items()]
    fields += [f"citation: {c.id} as {c.role}, claims {', '.join(c.claims)}: {c.note}" for c in proposal.citations]
    fields += [f"recalled: {work.name}: {work.title}, by {work.first_author}" for work in proposal.recalled]
    return section("The proposal", untrusted("Model-written", "\n\n".join(fields)))


def _evidence(case: Case) -> str:
    refs = cited_refs(case.proposal)
    cited = {ref.rpartition("#")[0] for ref in refs}
    titles = "\n".join(_title(paper) for paper in case.sources.brief.papers if paper.paper.id in cited)
    claims = [_claim_with_source(case.sources, ref, at < _PASSAGES_SHOWN) for at, ref in enumerate(refs)]
    label = "Each claim is a model's wording. The passage is the paper's, with the quote between ⟦ and ⟧."
    return section("The cited claims", untrusted(label, "\n\n".join([titles, *claims])))


def _prior_art(case: Case) -> str:
    found = case.prior_art[-1]
    notes = [
        f"{describe(close.paper)}\n"
        + (f"From its page {close.page}: {close.quote}\n" if close.page else "")
        + f"The novelty-checker: {close.judged.problem} problem, {close.judged.mechanism} mechanism. "
        f"Shared: {close.judged.shared} Different: {close.judged.differs}"
        for close in found.closest
    ]
    return section(
        "Prior art", novelty_line(found), untrusted("The closest works", "\n\n".join(notes)) if notes else ""
    )


def _claim_with_source(sources: Sources, ref: str, in_full: bool = True) -> str:
    claim = sources.claims[ref]
    passage = f"Passage, page {claim.page}: {sources.passages[ref] if in_full else claim.quote}"
    return f"[{ref}] ({claim.kind} {claim.topic}) {claim.text}\n{passage if claim.quote else _UNCHECKED}"


def _digest(paper: DigestedPaper, without: Sequence[str] = ()) -> str:
    claims = [c for c in paper.claims if c.topic is not Topic.CONNECTION and paper.ref(c) not in without]
    return "\n".join([_title(paper), *(f"{claim.id} ({claim.kind} {claim.topic}) {claim.text}" for claim in claims)])


def _title(paper: DigestedPaper) -> str:
    title = f"[{paper.paper.id}] {paper.paper.title} ({paper.paper.byline})"
    if any(claim.quote for claim in paper.claims):
        return title
    warning = "Its claims were never checked against the paper, so only its abstract's numbers may be credited to it."
    return f"{title}\n{warning} Abstract: {paper.paper.summary[:_ABSTRACT_CHARS]}"


def _seed(seed: Seed) -> str:
    return untrusted(seed.title, seed.text[:_SEED_CHARS])
