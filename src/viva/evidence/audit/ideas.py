"""Auditing an idea's file with the checks that its agents' answers had to pass."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from viva.evidence.audit.credits import check_quote, unknown_claim, weigh
from viva.evidence.audit.digests import check_located
from viva.evidence.audit.findings import Issue, Kind, error, warning
from viva.evidence.audit.names import check_names
from viva.evidence.audit.witnesses import Witness, Witnesses
from viva.evidence.prose import CLAIM_REF, IDENTIFIER, Grounds
from viva.evidence.references.results import Status as Standing
from viva.evidence.verdicts import MIN_PAPERS
from viva.workspace import claims
from viva.workspace.claims import claim_ref
from viva.workspace.ideas import EVIDENCE_LINE, Status, StoredIdea
from viva.workspace.markdown import unescaped
from viva.workspace.papers import Paper

# Examiners discuss the proposal, and may repeat its words and numbers beside a citation.
_COMMENTARY = re.compile(
    r"## (open objections|(earlier )?prior art|review|revised version|validator|history)", re.IGNORECASE
)
_BY_CODE = re.compile(r"(- )?\*\*.*\*\* \(.*\)[:.].*|Searched on .*|Your feedback: .*|\*[^*].*Model-written.*\*")
_PRIOR_WORK = re.compile(r"- \*\*.*\*\* \((?:.*; )?(?P<id>[^\s;]+)\):.*")
_PRIOR_QUOTE = re.compile(r"Its (?:abstract|text, p\. (?P<page>\d+)): “(?P<quote>.*)”")


def named_works(stored: StoredIdea) -> list[str]:
    text = f"{stored.idea.model_dump(exclude={'run', 'id', 'slug'})}\n{stored.body}"
    bracketed = re.findall(r"\[([\w./:-]+)\]", text)
    prior = [found["id"] for found in _PRIOR_WORK.finditer(stored.body)]
    cited = [*(citation.id for citation in stored.idea.citations), *(r.split("#")[0] for r in CLAIM_REF.findall(text))]
    return list(dict.fromkeys([*cited, *prior, *IDENTIFIER.findall(text), *bracketed]))


class IdeaAudit:
    def __init__(self, stored: StoredIdea, witnesses: Witnesses) -> None:
        self.stored = stored
        self.witnesses = witnesses
        self.known = {name: witness for name in named_works(stored) if (witness := witnesses.named(name))}
        self.cited = [self.known[c.id] for c in stored.idea.citations if c.id in self.known]
        self.grounds = self._grounds()

    def issues(self) -> Iterator[Issue]:
        yield from self._citations()
        yield from self._identifiers()
        front = "\n".join(map(str, [*(self.stored.idea.model_extra or {}).values()]))
        notes = "\n".join(citation.note or "" for citation in self.stored.idea.citations)
        yield from check_names(f"{front}\n{notes}\n{unescaped(self.stored.body)}", self.witnesses)
        yield from self._body()

    def _citations(self) -> Iterator[Issue]:
        citations = self.stored.idea.citations
        if len({c.id for c in citations}) < MIN_PAPERS and self.stored.idea.status not in (
            Status.DRAFT,
            Status.REJECTED,
        ):
            yield error(Kind.CITATION, "citations:", f"It cites fewer than {MIN_PAPERS} distinct papers.")
        for citation in citations:
            witness = self.known.get(citation.id)
            if not witness or not witness.stored:
                yield error(Kind.CITATION, citation.id, f"The library has no paper {citation.id}, so nobody read it.")
                continue
            refs = [claim_ref(witness.paper.id, claim) for claim in citation.claims]
            yield from self._prose(citation.note or "", self.grounds, refs or [witness.paper.id])
            for ref in refs:
                if ref not in witness.claims:
                    yield unknown_claim(ref)

    def _identifiers(self) -> Iterator[Issue]:
        for name in named_works(self.stored):
            paper, result = self.known[name].paper if name in self.known else None, self.witnesses.outside.get(name)
            if paper and (paper.retracted or paper.withdrawn):
                yield warning(
                    Kind.RETRACTED, name, f"“{paper.title}” was {'retracted' if paper.retracted else 'withdrawn'}."
                )
            elif not paper and result and result.status is Standing.NOT_FOUND:
                yield error(Kind.CITATION, name, " ".join(result.reasons))
            elif not paper and result:
                yield warning(
                    Kind.UNCHECKED, name, "No record of it could be had, so its name and claims are unchecked."
                )

    def _body(self) -> Iterator[Issue]:
        lines = list(_under_headings(self.stored.body))
        proposed = [
            line for is_remark, line in lines if not is_remark or line.startswith(("Was:", "Now:", "Your feedback:"))
        ]
        remarks = replace(self.grounds, discussed=unescaped("\n".join(proposed)))
        prior: list[str] = []
        for is_remark, line in lines:
            if evidence := EVIDENCE_LINE.fullmatch(line):
                yield from self._evidence(evidence)
            elif work := _PRIOR_WORK.fullmatch(line):
                prior = [self.known[work["id"]].paper.id] if work["id"] in self.known else []
            elif quoted := _PRIOR_QUOTE.fullmatch(line):
                yield from self._prior_quote(unescaped(quoted["quote"]), quoted["page"], prior)
            elif not (self.stored.idea.run and _BY_CODE.fullmatch(line)):
                text = self.stored.with_refs(unescaped(line))
                cited = prior if line.startswith("Shared:") else []
                yield from self._prose(text, remarks if is_remark else self.grounds, cited)

    def _evidence(self, line: re.Match[str]) -> Iterator[Issue]:
        ref, text = line["ref"], unescaped(line["text"])
        witness = self.known.get(ref.partition("#")[0])
        claim = witness.claims.get(ref) if witness else None
        if not witness or not claim:
            yield unknown_claim(ref)
        elif text.startswith("*Inferred"):
            return
        elif not witness.says(quote := text.removeprefix("“").removesuffix("”")):
            # Without the PDF, claims.json still shows what was quoted.
            issues = check_quote(quote, [witness])
            yield from issues if witness.source else [error(Kind.QUOTE, quote, f"This is not the quote of {ref}.")]
        else:
            yield from check_located(quote, int(line["page"] or 0), witness)

    def _prior_quote(self, quote: str, page: str | None, prior: list[str]) -> Iterator[Issue]:
        witnesses = self._witnesses(prior) if prior else []
        if witnesses and page:
            yield from check_located(quote, int(page), witnesses[0])
        elif witnesses and witnesses[0].paper.summary and not witnesses[0].says(quote):
            yield error(Kind.QUOTE, quote, f"These words are not in the abstract of {prior[0]}.")
        else:
            yield from check_quote(quote, witnesses)

    def _prose(self, text: str, grounds: Grounds, cited: Sequence[str]) -> Iterator[Issue]:
        for fault in grounds.faults(text, cited):
            yield from weigh(fault, self._witnesses(fault.credited_to))

    def _witnesses(self, refs: Sequence[str]) -> list[Witness]:
        """Words credited to "the authors" of no named paper may be any cited paper's."""
        ids = {ref.partition("#")[0] for ref in refs}
        chosen = [w for w in self.known.values() if w.paper.id in ids] if refs else self.cited
        return list({witness.paper.id: witness for witness in chosen}.values())

    def _grounds(self) -> Grounds:
        witnesses = self.known.values()
        works = [w.paper.model_copy(update={"aliases": [*w.paper.aliases, name]}) for name, w in self.known.items()]
        # An id that could not be looked up is reported once, and must not hide the rest of its sentence.
        works += [Paper(id=name, title="") for name in self.witnesses.outside if name not in self.known]
        inferred = {ref for w in witnesses for ref, claim in w.claims.items() if claim.kind is claims.Kind.INFERRED}
        return Grounds(works, {ref: text for w in witnesses for ref, text in w.passages.items()}, frozenset(inferred))


def _under_headings(body: str) -> Iterator[tuple[bool, str]]:
    """Each line of text, and whether it is an examiner's remark. The verdict under the title is one."""
    is_remark = True
    for line in map(str.strip, body.splitlines()):
        if line.startswith("## "):
            is_remark = bool(_COMMENTARY.match(line))
        elif line and not line.startswith("#"):
            yield is_remark, line
