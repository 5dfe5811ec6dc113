"""An idea's file: the current proposal with its verdict and evidence, and below it the whole trail."""

import re

from viva.evidence.prose import CLAIM_REF
from viva.evidence.quotes import Source
from viva.evidence.references.results import Status as Verification
from viva.evidence.verdicts import Bar
from viva.workflows.ideation import verdict
from viva.workflows.ideation.case import Case, PriorArt, cited_refs
from viva.workflows.ideation.schemas import Proposal
from viva.workflows.wording import count
from viva.workspace.claims import Kind
from viva.workspace.ideas import Citation, Idea
from viva.workspace.markdown import block, bullets, inline
from viva.workspace.papers import Paper

_EXPERIMENT = {
    "data": "Data",
    "baselines": "Baselines",
    "metric": "Metric",
    "expected_signal": "Expected signal",
    "compute": "Compute",
    "kill_criterion": "Kill criterion",
}


def render(case: Case, run_id: str, bar: Bar) -> str:
    brief = case.sources.brief
    head = Idea(
        id=case.idea_id,
        slug=case.slug,
        status=case.status,
        created=case.created,
        run=run_id,
        gap=case.draft.gap,
        seed=brief.seed.name if brief.seed else None,
        reason=verdict.reason(case),
        citations=[Citation(**cited.model_dump()) for cited in case.proposal.citations],
    )
    return head.markdown(_Page(case, run_id, bar).body())


class _Page:
    """Claims are cited in the text as E1, E2, ..., and code prints their quotes under Evidence."""

    def __init__(self, case: Case, run_id: str, bar: Bar) -> None:
        self.case = case
        self.bar = bar
        self.run_id = run_id
        self.labels: dict[str, str] = {}
        for ref in cited_refs(case.proposal):
            self._label(ref)

    def body(self) -> str:
        case = self.case
        opening = [
            f"# {self._text(case.proposal.title)}",
            f"**{case.status.title()}.** {self._text(verdict.headline(case))}",
            self._text(case.proposal.pitch),
            self._provenance(),
            _part("## Open Objections", bullets([self._text(line) for line in verdict.open_objections(case)])),
            self._proposal(case.proposal, "##"),
            _part("## Prior Art", self._prior_art(case.prior_art[-1]) if case.prior_art else "Not searched."),
        ]
        current = list(self.labels)
        trail = self._trail()
        later = [ref for ref in self.labels if ref not in current]
        parts = [
            *opening,
            self._evidence("## Evidence", current),
            self._other_works(),
            *trail,
            self._evidence("## Trail Evidence", later),
        ]
        return "\n\n".join(filter(None, parts)) + "\n"

    def _provenance(self) -> str:
        dropped = (
            f" {count(self.case.dropped, 'item')} failed the checks and left the text." if self.case.dropped else ""
        )
        note = (
            f"Model-written; quotes, credited numbers and verdicts are checked by code. Run `{self.run_id}`.{dropped}"
        )
        return f"*{' '.join(filter(None, [verdict.scores_note(self.case), note]))}*"

    def _proposal(self, proposal: Proposal, level: str) -> str:
        experiment = [f"**{label}:** {self._text(getattr(proposal, name))}" for name, label in _EXPERIMENT.items()]
        parts = {
            "Problem": self._block(proposal.problem),
            "Core Idea": self._block(proposal.core_idea),
            "Approach": self._block(proposal.approach),
            "Why Now": self._block(proposal.why_now),
            "Expected Contribution": self._block(proposal.contribution),
            "Minimum Viable Experiment": bullets(experiment),
            "Risks": self._block(proposal.risks),
            "Not To Be Confused With": self._block(proposal.not_to_be_confused_with),
        }
        return "\n\n".join(_part(f"{level} {heading}", text) for heading, text in parts.items())

    def _prior_art(self, checked: PriorArt) -> str:
        search, works = checked.search, []
        for prior in checked.judgement.works if checked.judgement else []:
            work = search.work(prior.id)
            match = Source.of_text(f"{work.title}\n{work.summary}").find(prior.quote)
            assert match
            works.append(
                f"{_work(work)}: "
                f"{'the same idea' if prior.relation == 'same' else 'overlaps'}.{self._standing(work.id)}\n"
                f"  Its abstract: “{inline(match.text)}”\n"
                f"  Shared: {self._text(prior.shared)} Different: {self._text(prior.differs)}"
            )
        summary = self._text(checked.judgement.summary) if checked.judgement else ""
        searched = (
            f"Searched on {search.date}: {inline(search.coverage)}. Queries: {inline('; '.join(search.queries))}."
        )
        return "\n\n".join(filter(None, [f"`{checked.verdict}`. {summary}".strip(), bullets(works), searched]))

    def _evidence(self, heading: str, refs: list[str]) -> str:
        sources, groups = self.case.sources, []
        for paper_id in dict.fromkeys(ref.rpartition("#")[0] for ref in refs):
            paper = sources.papers[paper_id]
            roles = ", ".join(dict.fromkeys(c.role for c in self.case.proposal.citations if c.id == paper_id))
            title = f"{_work(paper)}: {roles or 'cited'}.{self._standing(paper_id)}"
            lines = [self._claim(ref) for ref in refs if ref.rpartition("#")[0] == paper_id]
            groups.append(f"{title}\n\n{bullets(lines)}")
        return _part(heading, "\n\n".join(groups))

    def _other_works(self) -> str:
        case = self.case
        shown = {ref.rpartition("#")[0] for ref in cited_refs(case.proposal)} | {w.id for w in case.closest_works}
        lines = []
        for named in (named for named in case.standings if named.name not in shown):
            role = "found by a search" if named.paper and named.paper.id == named.name else "recalled by a model"
            if named.paper:
                lines.append(f"{_work(named.paper)}: {role}.{self._standing(named.name)}")
            else:
                lines.append(f"**{inline(named.name)}** ({role}).{self._standing(named.name)}")
        return _part("## Other Works Named", bullets(lines))

    def _standing(self, name: str) -> str:
        named = next((named for named in self.case.standings if named.name == name), None)
        if not named:
            return ""
        detail = "" if named.status is Verification.UNCHECKED else inline(named.detail).rstrip(".")
        return f" *{' '.join(filter(None, [f'Reference `{named.status}`', detail]))}.*"

    def _claim(self, ref: str) -> str:
        claim = self.case.sources.claims[ref]
        if claim.kind is Kind.INFERRED:
            return (
                f"**{self.labels[ref]}** *Inferred by a model, not the authors' words:* {inline(claim.text)} (`{ref}`)"
            )
        return f"**{self.labels[ref]}** “{inline(claim.quote or '')}” (p. {claim.page}, `{ref}`)"

    def _trail(self) -> list[str]:
        case = self.case
        if not case.review:
            return []
        is_changed = case.proposal is not case.draft
        draft = self._version(case.draft) if is_changed else "As above: it was not changed."
        earlier = [_part("## Prior Art of the Draft", self._prior_art(checked)) for checked in case.prior_art[:-1]]
        return ["---", _part("## Draft", draft), *earlier, self._review(), self._revision(), self._validation()]

    def _version(self, proposal: Proposal) -> str:
        opening = f"**{self._text(proposal.title)}.** {self._text(proposal.pitch)}"
        return f"{opening}\n\n{self._proposal(proposal, '###')}"

    def _review(self) -> str:
        review = self.case.review
        assert review
        scores = [f"{name}: {given.score}/5. {self._text(given.reason)}" for name, given in review.scores.items()]
        items = [
            f"[{'x' if item.passes else ' '}] {name.capitalize()}. {self._text(item.reason)}"
            for name, item in review.checklist.items()
        ]
        parts = [
            self._text(review.assessment),
            _part("### Objections", bullets([self._text(objection) for objection in review.objections])),
            _part("### Checklist", bullets(items)),
            _part("### Scores", bullets(scores)),
            f"Decision, by rule: `{self.case.decision}`. To be accepted: {self.bar}.",
        ]
        return _part("## Review", "\n\n".join(filter(None, parts)))

    def _revision(self) -> str:
        if not (rewrite := self.case.rewrite):
            return ""
        rest = "with the validator's edits below" if self.case.applied else "unchanged"
        changes = bullets([self._text(change) for change in rewrite.changes])
        return _part(
            "## Revised Version", f"The reviewer's rewrite stands at the top, {rest}. Its changes:\n\n{changes}"
        )

    def _validation(self) -> str:
        if not (validation := self.case.validation):
            return ""
        findings = [
            f"{name}, {found.outcome}. {self._text(found.reason)}" for name, found in validation.findings.items()
        ]
        edits = [
            f"{patch.check}, in {patch.field.replace('_', ' ')}.\n"
            f"  Was: {self._text(patch.old)}\n  Now: {self._text(patch.new) or '(removed)'}"
            for patch in self.case.applied
        ]
        parts = [bullets(findings), _part("### Edits", bullets(edits)), f"Verdict, by rule: `{self.case.soundness}`."]
        return _part("## Validator", "\n\n".join(filter(None, parts)))

    def _text(self, text: str) -> str:
        return inline(CLAIM_REF.sub(self._cite, text))

    def _block(self, text: str) -> str:
        return block(CLAIM_REF.sub(self._cite, text))

    def _cite(self, found: re.Match[str]) -> str:
        # Half a reference can stand in a patch's `old` words, or in a service's error.
        if not (claim := self.case.sources.claims.get(found[0])):
            return found[0]
        return self._label(found[0]) + (", inferred" if claim.kind is Kind.INFERRED else "")

    def _label(self, ref: str) -> str:
        return self.labels.setdefault(ref, f"E{len(self.labels) + 1}")


def _part(heading: str, text: str) -> str:
    return f"{heading}\n\n{text}" if text else ""


def _work(paper: Paper) -> str:
    return f"**{inline(paper.title)}** ({inline('; '.join(filter(None, [paper.byline, paper.id])))})"
