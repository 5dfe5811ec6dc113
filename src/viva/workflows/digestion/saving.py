"""Putting a digest into its paper's folder, with lasting claim ids and without touching a user's edits."""

from itertools import count
from pathlib import Path

from pydantic import BaseModel
from rapidfuzz import fuzz

from viva.engine.log import RunLog
from viva.library.lookup import find_paper
from viva.workflows.digestion.reading import Findings
from viva.workflows.digestion.render import PROVENANCE, render_gaps, render_notes
from viva.workspace.claims import CLAIMS, Claim, Digest, Topic, read_digest
from viva.workspace.files import content_hash, read_json, sha256, write_json, write_unless_edited
from viva.workspace.notes import GAPS, NOTES, set_aside
from viva.workspace.papers import StoredPaper
from viva.workspace.root import Workspace

_SAME_QUOTE = 90  # of 100: one quote lies within the other
_SAME_WORDING = 60


class Saved(BaseModel):
    files: list[str]
    notes: list[str]  # what became of files that were in the way


def save(workspace: Workspace, paper_id: str, findings: Findings, run_id: str) -> Saved:
    stored = find_paper(workspace, paper_id)
    before = _earlier_digest(stored)
    earlier = [*before.claims, *before.retired] if before else []
    claims = _with_ids(sorted(findings.claims, key=lambda claim: list(Topic).index(claim.topic)), earlier)
    numbered = findings.model_copy(update={"claims": claims})
    texts = {NOTES: render_notes(stored.paper, numbered), GAPS: render_gaps(stored.paper, claims)}
    digest = Digest(
        paper=paper_id,
        run=run_id,
        claims=claims,
        retired=[old for old in earlier if old.id not in {claim.id for claim in claims}],
        written={name: sha256(text) for name, text in texts.items()},
    )
    if before and (stored.folder / CLAIMS).exists() and before.run != run_id and _is_branch(workspace, run_id):
        return _save_beside(workspace, stored.folder, texts, digest)
    if before and not (stored.folder / CLAIMS).exists():
        _set_aside_foreign_digest(stored.folder, texts)
    as_written = before.written if before else {}
    paths = {
        name: write_unless_edited(stored.folder / name, text, as_written.get(name)) for name, text in texts.items()
    }
    write_json(stored.folder / CLAIMS, digest)
    notes = [
        f"Your {name} is untouched; the new one is {path.name}." for name, path in paths.items() if path.name != name
    ]
    notes += [f"An earlier tool's file is kept as {path.name}." for path in sorted(stored.folder.glob("*.earlier.md"))]
    return Saved(files=[workspace.relative(path) for path in (*paths.values(), stored.folder / CLAIMS)], notes=notes)


def _is_branch(workspace: Workspace, run_id: str) -> bool:
    return bool(RunLog(workspace.runs / run_id).started.forks)


def _save_beside(workspace: Workspace, folder: Path, texts: dict[str, str], digest: Digest) -> Saved:
    """The claims go first, so that after a kill this run finds its own number again."""

    def beside(name: str, number: int) -> Path:
        return (folder / name).with_stem(f"{Path(name).stem}.branch-{number}")

    number = next(
        n for n in count(1) if not (path := beside(CLAIMS, n)).exists() or read_json(path, Digest).run == digest.run
    )
    write_json(claims := beside(CLAIMS, number), digest)
    paths = [write_unless_edited(beside(name, number), text) for name, text in texts.items()]
    note = f"The earlier digest still counts. To use this one, take `.branch-{number}` out of its three files' names."
    return Saved(files=[workspace.relative(path) for path in (*paths, claims)], notes=[note])


def _earlier_digest(stored: StoredPaper) -> Digest | None:
    """Notes without claims may be this very step's, if a kill came before it wrote the claims."""
    notes = stored.folder / NOTES
    is_unfinished = not (stored.folder / CLAIMS).exists() and notes.exists() and not set_aside(notes).exists()
    return None if is_unfinished and PROVENANCE.encode() in notes.read_bytes() else read_digest(stored)


def _set_aside_foreign_digest(folder: Path, texts: dict[str, str]) -> None:
    for name, text in texts.items():
        path = folder / name
        if path.exists() and content_hash(path) != sha256(text) and not set_aside(path).exists():
            path.rename(set_aside(path))


def _with_ids(claims: list[Claim], earlier: list[Claim]) -> list[Claim]:
    """A claim that was made before keeps its id, and no id is ever given to another claim."""
    free = list(earlier)
    last = max((int(old.id[1:]) for old in earlier if old.id[1:].isdecimal()), default=0)
    numbered = []
    for claim in claims:
        same = [old for old in free if _is_same(old, claim)]
        if same:
            free.remove(old := max(same, key=lambda old: fuzz.ratio(old.text, claim.text)))
            claim_id = old.id
        else:
            claim_id = f"c{(last := last + 1)}"
        numbered.append(claim.model_copy(update={"id": claim_id}))
    return numbered


def _is_same(old: Claim, new: Claim) -> bool:
    if old.kind != new.kind or fuzz.partial_ratio(old.quote or "", new.quote or "") < _SAME_QUOTE:
        return False
    # One passage can prompt quite different views, but states one thing on one topic.
    is_same_statement = new.kind == "stated" and old.topic == new.topic
    return is_same_statement or fuzz.token_set_ratio(old.text, new.text) >= _SAME_WORDING
