"""Going through a workspace's files."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from viva.evidence.audit.digests import audit_claims, audit_notes
from viva.evidence.audit.findings import AuditReport, Finding, Issue, Kind, error, warning
from viva.evidence.audit.ideas import IdeaAudit, named_works
from viva.evidence.audit.rulings import check_verdict
from viva.evidence.audit.witnesses import Witnesses
from viva.workspace.claims import CLAIMS, Digest
from viva.workspace.errors import BadInput
from viva.workspace.files import read_json, read_markdown, read_text
from viva.workspace.ideas import Idea, StoredIdea, idea_files
from viva.workspace.notes import GAPS, NOTES
from viva.workspace.papers import read_paper
from viva.workspace.root import Workspace


def audit(workspace: Workspace, paths: Sequence[Path] = (), live: bool = True) -> AuditReport:
    """Check every digest and idea, or those under `paths`. With `live`, ids that no local record has are looked up."""
    witnesses = Witnesses(workspace, live)
    digests = sorted(path for name in (CLAIMS, NOTES, GAPS) for path in workspace.papers.glob(f"*/*/{name}"))
    issues = {path: list(_digest_issues(path, witnesses)) for path in _chosen(digests, paths)}
    ideas = []
    for path in _chosen(idea_files(workspace), paths):
        try:
            ideas.append(StoredIdea(*read_markdown(path, Idea), path))
        except BadInput as fault:
            issues[path] = [error(Kind.UNREADABLE, path.name, str(fault))]
    witnesses.look_up({name for stored in ideas for name in named_works(stored)})
    for stored in ideas:
        issues[stored.path] = [*IdeaAudit(stored, witnesses).issues(), *check_verdict(stored, workspace.settings)]
    findings = [finding for path, found in issues.items() for finding in _findings(workspace, path, found)]
    return AuditReport(files=len(issues), findings=findings)


def _chosen(files: list[Path], paths: Sequence[Path]) -> list[Path]:
    if missing := [path for path in paths if not path.exists()]:
        raise BadInput(f"There is no file or folder {missing[0]}.")
    return [file for file in files if not paths or any(file.resolve().is_relative_to(path.resolve()) for path in paths)]


def _digest_issues(path: Path, witnesses: Witnesses) -> Iterator[Issue]:
    try:
        witness = witnesses.of(read_paper(path.parent))
        if path.name == CLAIMS:
            yield from audit_claims(read_json(path, Digest), witness)
        else:
            yield from audit_notes(read_text(path), witness)
    except BadInput as fault:
        yield error(Kind.UNREADABLE, path.name, str(fault))


def _findings(workspace: Workspace, path: Path, issues: Iterable[Issue]) -> Iterator[Finding]:
    lines = path.read_text(encoding="utf-8", errors="replace").splitlines() if issues and path.is_file() else []
    for issue in _gathered(issues):
        start = issue.text.split(" (")[0][:40]
        line = next((number for number, text in enumerate(lines, 1) if start in text), None)
        yield Finding(file=workspace.relative(path), line=line, **vars(issue))


def _gathered(issues: Iterable[Issue]) -> Iterator[Issue]:
    """What could not be checked is one warning for each cause, so that it buries no error."""
    unchecked: defaultdict[tuple[Kind, str], list[str]] = defaultdict(list)
    for issue in dict.fromkeys(issues):
        if issue.kind in (Kind.NO_FULL_TEXT, Kind.UNCHECKED):
            unchecked[issue.kind, issue.message].append(issue.text if len(issue.text) < 60 else f"{issue.text[:57]}…")
        else:
            yield issue
    for (kind, message), texts in unchecked.items():
        more = f"; and {len(texts) - 8} more" if len(texts) > 8 else ""
        yield warning(kind, "; ".join(texts[:8]) + more, message)
