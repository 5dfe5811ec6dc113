"""What the novelty-checker is shown of the works found, and the checks on what it says of them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from viva.engine.events import Phase, Problem, Remedy
from viva.engine.prompts import section, untrusted
from viva.engine.stops import StepFailed
from viva.evidence.prose import Grounds
from viva.evidence.quotes import Source
from viva.library.pdf.document import Document, SectionKind
from viva.library.ranking import relevance
from viva.workflows.prior_art.records import Closest
from viva.workflows.prior_art.schemas import Judgement, PriorWork
from viva.workflows.quoting import quote_fault
from viva.workspace.papers import Paper

_EXCERPT_CHARS = 5_000
_CITING = (
    "Cite a work as [its-id]. In a sentence that cites, every number must be the work's or the idea's. "
    "Use quotation marks only around a source's exact words, and name no paper that is not given here."
)


def idea_section(idea: str) -> str:
    return section("The idea", untrusted("As it was proposed", idea))


def describe(work: Paper) -> str:
    return f"[{work.id}] {work.title} ({work.byline})\n{work.summary or 'No abstract could be had.'}"


@dataclass(frozen=True)
class Comparison:
    idea: str
    gist: str
    works: list[Paper]
    texts: dict[str, Document] = field(default_factory=dict)

    @property
    def context(self) -> str:
        excerpts = [untrusted(f"From [{name}]", excerpt) for name, excerpt in self._excerpts.items()]
        return (
            idea_section(self.idea)
            + section("The works found", untrusted("Titles and abstracts", "\n\n".join(map(describe, self.works))))
            + section("The passages of their full texts that bear most on the idea", *excerpts)
            + section("How to cite", _CITING)
        )

    def check(self, judgement: Judgement) -> Iterator[Problem]:
        found = {name: work for work in self.works for name in (work.version, work.arxiv_id, work.id) if name}
        read = [w.model_copy(update={"summary": f"{w.summary}\n{self._excerpts.get(w.id, '')}"}) for w in self.works]
        grounds = Grounds(read, {}, discussed=self.idea)
        for index, prior in enumerate(judgement.works):
            path = ("works", index)
            if not (work := found.get(prior.id.strip("[]"))):
                yield Problem(path=path, message=f"no search returned `{prior.id}`", remedy=Remedy.DROP)
            elif work.id != prior.id:
                message = f"the work's id is {work.id}"
                yield Problem(
                    path=(*path, "id"), message=message, phase=Phase.CONSISTENCY, remedy=Remedy.FIX, fix=work.id
                )
            elif fault := quote_fault(self._source(work, prior.quote), prior.quote):
                yield Problem(path=(*path, "quote"), message=fault)
            else:
                faults = grounds.faults(f"{prior.shared}\n{prior.differs}", cited=[work.id])
                yield from (Problem(path=path, message=fault.message) for fault in faults)
        yield from (Problem(path=("summary",), message=fault.message) for fault in grounds.faults(judgement.summary))

    def closest(self, prior: PriorWork) -> Closest:
        work = next(work for work in self.works if work.id == prior.id)
        match = self._source(work, prior.quote).find(prior.quote)
        if not match:  # in a branch, whose inherited answer was checked against a PDF that is not at hand
            raise StepFailed(f"The words quoted from {work.id} can't be found again. Add its PDF, and branch anew.")
        return Closest(work, prior, match.text, match.page)

    def _source(self, work: Paper, quote: str) -> Source:
        abstract = Source.of_text(f"{work.title}\n{work.summary}")
        return (
            Source.of_document(self.texts[work.id]) if work.id in self.texts and not abstract.find(quote) else abstract
        )

    @cached_property
    def _excerpts(self) -> dict[str, str]:
        return {name: _excerpt(document, self.gist) for name, document in self.texts.items()}


def _excerpt(document: Document, gist: str) -> str:
    own = (
        document.text[part.start : part.end] for part in document.sections if part.kind is not SectionKind.REFERENCES
    )
    paragraphs = [line[:_EXCERPT_CHARS] for text in own for line in text.splitlines() if line.strip()]
    scores, chosen, room = relevance(gist, paragraphs), [], _EXCERPT_CHARS
    for place in sorted(range(len(paragraphs)), key=lambda place: -scores[place]):
        if scores[place] and len(paragraphs[place]) <= room:
            chosen.append(place)
            room -= len(paragraphs[place])
    return "\n\n".join(paragraphs[place] for place in sorted(chosen))
