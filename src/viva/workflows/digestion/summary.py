"""The closing summary of a digest."""

from dataclasses import dataclass

from viva.engine.events import Outcome
from viva.workflows.digestion.reading import Findings
from viva.workflows.digestion.saving import Saved
from viva.workflows.wording import count
from viva.workspace.claims import Kind


@dataclass(frozen=True)
class Result:
    paper_id: str
    title: str = ""
    findings: Findings | None = None
    saved: Saved | None = None
    failure: str | None = None

    @property
    def counts(self) -> dict[str, int]:
        assert self.findings
        kinds = {kind.value: sum(claim.kind is kind for claim in self.findings.claims) for kind in Kind}
        return kinds | {"dropped": self.findings.dropped, "refused": self.findings.refused}

    @property
    def tally(self) -> str:
        counts = self.counts
        parts = [
            f"{count(counts['stated'], 'stated claim')} with quotes found in the PDF",
            f"{counts['inferred']} inferred",
        ]
        parts += [f"{counts['dropped']} dropped by code"] if counts["dropped"] else []
        parts += [f"{counts['refused']} refused by the fact-checker"] if counts["refused"] else []
        return ", ".join(parts) + "."


def summarise(results: list[Result], skipped: list[str]) -> Outcome:
    outcome = Outcome(failures=list(skipped), details={"papers": []})
    for result in results:
        if not result.saved:
            outcome.failures.append(f"{result.paper_id} was not digested. {result.failure}")
            continue
        outcome.outputs += result.saved.files
        outcome.summary += [
            result.title,
            *(f"  {x}" for x in (result.tally, result.saved.files[0], *result.saved.notes)),
        ]
        outcome.details["papers"].append({"id": result.paper_id, "title": result.title} | result.counts)
    return outcome
