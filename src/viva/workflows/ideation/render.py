"""An idea's file: the current proposal with its verdict and evidence, and below it the whole trail."""

import re
from collections.abc import Callable

from viva.evidence.prose import CLAIM_REF
from viva.evidence.verdicts import Bar
from viva.workflows.ideation import layout, verdict
from viva.workflows.ideation.case import Case, cited_refs, prose_of
from viva.workflows.ideation.schemas import Proposal
from viva.workflows.prior_art.render import cite, render_prior_art
from viva.workflows.standing import standing_notes
from viva.workflows.wording import count
from viva.workspace.claims import Kind
from viva.workspace.ideas import Citation
from viva.workspace.markdown import block, bullets, inline


def render(case: Case, run_id: str, bar: Bar) -> str:
    seed, before = case.sources.brief.seed, case.past.head
    changes = {
        "id": case.idea_id,
        "slug": case.slug,
        "status": case.status,
        "target_venue": before.target_venue or case.proposal.venue or None,
        "created": case.created,
        "run": run_id,
        "gap": case.gap,
        "seed": seed.name if seed else before.seed,
        "reason": verdict.reason(case),
        "queries": case.prior_art[-1].queries if case.prior_art else [],
        "written": layout.fingerprint(prose_of(case.proposal), case.sources.edited),
        "citations": [Citation(**cited.model_dump()) for cited in case.proposal.citations],
    }
    return before.model_copy(update=changes).markdown(_Page(case, run_id, bar).body())


class _Page:
    """Claims are cited in the text as E1, E2, ..., and code prints their quotes under Evidence."""

    def __init__(self, case: Case, run_id: str, bar: Bar) -> None:
        self.case = case
        self.bar = bar
        self.run_id = run_id
        self.standings = standing_notes(case.standings)
        self.labels: dict[str, str] = {}
        for ref in cited_refs(case.proposal):
            self._label(ref)

    def body(self) -> str:
        case = self.case
        opening = [
            f"# {self._field(case.proposal, 'title')}",
            f"**{case.status.title()}.** {self._text(verdict.headline(case))}",
            self._field(case.proposal, "pitch"),
            self._provenance(),
            _part("## Open Objections", bullets([self._text(line) for line in verdict.open_objections(case)])),
            self._proposal(case.proposal, "##"),
            CLAIM_REF.sub(self._cite, case.past.own_sections),
            _part(
                "## Prior Art",
                render_prior_art(case.prior_art[-1], self.standings) if case.prior_art else "Not searched.",
            ),
        ]
        current = list(self.labels)
        trail, history = self._trail(), CLAIM_REF.sub(self._cite, case.past.history)
        later = [ref for ref in self.labels if ref not in current]
        parts = [
            *opening,
            self._evidence("## Evidence", current),
            self._other_works(),
            *trail,
            self._evidence("## Trail Evidence", later),
            _part("## History", history),
        ]
        return "\n\n".join(filter(None, parts)) + "\n"

    def _provenance(self) -> str:
        case = self.case
        edited = ", ".join(name.replace("_", " ") for name in case.sources.edited)
        parts = [
            verdict.scores_note(case),
            f"Model-written, except for your own {edited}." if edited else "Model-written.",
            f"Quotes, credited numbers and verdicts are checked by code. Run `{self.run_id}`.",
            f"{count(case.dropped, 'item')} failed the checks and left the text." if case.dropped else "",
        ]
        return f"*{' '.join(filter(None, parts))}*"

    def _proposal(self, proposal: Proposal, level: str) -> str:
        experiment = [f"**{label}:** {self._field(proposal, name)}" for name, label in layout.EXPERIMENT.items()]
        parts = {
            **{heading: self._field(proposal, name, block) for name, heading in layout.BEFORE_EXPERIMENT.items()},
            layout.EXPERIMENT_HEADING: bullets(experiment),
            **{heading: self._field(proposal, name, block) for name, heading in layout.AFTER_EXPERIMENT.items()},
        }
        return "\n\n".join(_part(f"{level} {heading}", text) for heading, text in parts.items())

    def _field(self, proposal: Proposal, name: str, escape: Callable[[str], str] = inline) -> str:
        """The user's own words keep their Markdown."""
        text = CLAIM_REF.sub(self._cite, getattr(proposal, name))
        return text if name in self.case.sources.edited else escape(text)

    def _evidence(self, heading: str, refs: list[str]) -> str:
        sources, groups = self.case.sources, []
        for paper_id in dict.fromkeys(ref.rpartition("#")[0] for ref in refs):
            paper = sources.papers[paper_id]
            roles = ", ".join(dict.fromkeys(c.role for c in self.case.proposal.citations if c.id == paper_id))
            title = f"{cite(paper)}: {roles or 'cited'}.{self.standings.get(paper_id, '')}"
            lines = [self._claim(ref) for ref in refs if ref.rpartition("#")[0] == paper_id]
            groups.append(f"{title}\n\n{bullets(lines)}")
        return _part(heading, "\n\n".join(groups))

    def _other_works(self) -> str:
        case = self.case
        shown = {ref.rpartition("#")[0] for ref in cited_refs(case.proposal)} | {
            close.paper.id for found in case.prior_art for close in found.closest
        }
        lines = []
        for named in (named for named in case.standings if named.name not in shown):
            role = "found by a search" if named.paper and named.paper.id == named.name else "recalled by a model"
            if named.paper:
                lines.append(f"{cite(named.paper)}: {role}.{self.standings[named.name]}")
            else:
                lines.append(f"**{inline(named.name)}** ({role}).{self.standings[named.name]}")
        return _part("## Other Works Named", bullets(lines))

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
        earlier = [
            _part("## Prior Art of the Draft", render_prior_art(checked, self.standings))
            for checked in case.prior_art[:-1]
        ]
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
        findings = [f"{name}, {found.outcome}. {self._text(found.reason)}" for name, found in validation.findings]
        edits = [
            f"{patch.check}, in {patch.field.replace('_', ' ')}.\n"
            f"  Was: {self._text(patch.old)}\n  Now: {self._text(patch.new) or '(removed)'}"
            for patch in self.case.applied
        ]
        parts = [bullets(findings), _part("### Edits", bullets(edits)), f"Verdict, by rule: `{self.case.soundness}`."]
        return _part("## Validator", "\n\n".join(filter(None, parts)))

    def _text(self, text: str) -> str:
        return inline(CLAIM_REF.sub(self._cite, text))

    def _cite(self, found: re.Match[str]) -> str:
        # Half a reference can stand in a patch's `old` words, or in a service's error.
        if not (claim := self.case.sources.claims.get(found[0])):
            return found[0]
        return self._label(found[0]) + (", inferred" if claim.kind is Kind.INFERRED else "")

    def _label(self, ref: str) -> str:
        return self.labels.setdefault(ref, f"E{len(self.labels) + 1}")


def _part(heading: str, text: str) -> str:
    return f"{heading}\n\n{text}" if text else ""
