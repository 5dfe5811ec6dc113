"""What a digest is asked to read, and what that will take."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel

from viva.engine.events import Plan, PlanStep
from viva.engine.prompts import estimate_tokens
from viva.library.add import add
from viva.library.lookup import find_paper
from viva.library.pdf.cache import read_pdf_cached
from viva.workflows.digestion.parts import split
from viva.workflows.wording import count
from viva.workspace.claims import is_digested
from viva.workspace.errors import BadInput, VivaError
from viva.workspace.papers import stored_papers
from viva.workspace.root import Workspace

_TYPICAL_PAPER = 50_000  # characters, for a paper whose PDF is yet to be fetched
_READING_OVERHEAD = 4_500  # tokens of role, schema and answer
_FACT_CHECK = 8_000


class DigestOptions(BaseModel):
    papers: list[str]
    skipped: list[str] = []  # why some of what the user named is not among them


def choose_papers(workspace: Workspace, names: Sequence[str], undigested: bool) -> DigestOptions:
    """Resolve ids and aliases, and add what the library lacks."""
    ids, skipped = [], []
    for name in names:
        try:
            ids.append(find_paper(workspace, name).paper.id)
        except BadInput as unknown:
            report = add(workspace, [name])
            ids += [paper.id for paper in (*report.added, *report.existing)]
            is_addable = Path(name).suffix.lower() == ".pdf" or Path(name).exists() or name[:1].isdigit() or "/" in name
            skipped += [failed.reason if is_addable else str(unknown) for failed in report.failed]
    if undigested:
        ids += [stored.paper.id for stored in stored_papers(workspace) if not is_digested(stored)]
    if not ids:
        nothing = "Every paper in the library has a digest." if undigested else "No paper was named."
        hint = "" if skipped else "Name a paper's id or a PDF, or pass --new for all papers without a digest."
        raise BadInput(" ".join(skipped) or nothing, hint)
    return DigestOptions(papers=list(dict.fromkeys(ids)), skipped=skipped)


def plan(workspace: Workspace, options: DigestOptions) -> Plan:
    parts = [size for paper in options.papers for size in _part_sizes(workspace, paper)]
    return Plan(
        title=f"Digest {count(len(options.papers), 'paper')}",
        values={},
        steps=digest_steps(len(options.papers), parts),
        bounds=[f"Papers: {', '.join(options.papers)}", "A refused answer is asked for again twice at most."],
    )


def digest_steps(papers: int, parts: list[int] | None = None) -> list[PlanStep]:
    """`parts` are the sizes of the texts to read, where those are known."""
    parts = [_TYPICAL_PAPER] * papers if parts is None else parts
    reading = sum(estimate_tokens(size) + _READING_OVERHEAD for size in parts)
    checking = "reads each paper's claims beside their passages"
    return [
        PlanStep(agent="digester", what="reads each paper, a long one in parts", calls=len(parts), tokens=reading),
        PlanStep(agent="fact-checker", what=checking, calls=papers, tokens=papers * _FACT_CHECK),
    ]


def _part_sizes(workspace: Workspace, paper_id: str) -> list[int]:
    try:
        pdf = find_paper(workspace, paper_id).pdf
        parts = split(read_pdf_cached(workspace, pdf), workspace.settings.context_chars) if pdf else None
    except VivaError:
        return []  # the run reports it
    return [_TYPICAL_PAPER] if parts is None else [len(part.text) for part in parts]
