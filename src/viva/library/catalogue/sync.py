"""Harvesting arXiv's categories into the catalogue. Each page is saved before the next is asked for."""

import logging
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from viva.library.catalogue.intake import Failure, Report, taking_in
from viva.library.catalogue.ledger import Progress, listed
from viva.library.catalogue.works import Work
from viva.library.filters import first_day
from viva.sources import oai
from viva.workspace.editing import set_setting
from viva.workspace.errors import BadInput, VivaError
from viva.workspace.papers import Paper
from viva.workspace.root import Workspace

logger = logging.getLogger(__name__)


def sync(workspace: Workspace, categories: Iterable[str], since: str | None, sleep: float | None = None) -> Report:
    """Without `categories`, the ones that `viva.yaml` remembers. One that fails costs only itself."""
    start = first_day(since).isoformat() if since else None
    known = {oai.set_of(name): name for name in listed(workspace).categories}
    chosen = dict.fromkeys(known.setdefault(oai.set_of(name), name) for name in categories) or known.values()
    if not chosen:
        raise BadInput("No category has been synced yet.", "Name one, as in `viva catalogue sync cs.RO --since 2025`.")
    with taking_in(workspace) as intake:
        intake.level()
        report, before, held = Report(), intake.size, intake.ledger.categories
    for category in chosen:
        progress = _resumed(held.get(category), start)
        try:
            try:
                _harvest(workspace, category, progress, sleep, report)
            except oai.ExpiredToken:
                logger.info("%s: arXiv has forgotten where this harvest stood, so it starts again.", category)
                progress.token = None
                _harvest(workspace, category, progress, sleep, report)
        except VivaError as error:
            report.failed.append(Failure(category, str(error)))
    with taking_in(workspace) as intake:
        report.records, report.added = intake.size, max(intake.size - before, 0)
    return report


def _resumed(progress: Progress | None, start: str | None) -> Progress:
    """A harvest starts over only if it is asked to reach further back."""
    if progress is None or (start and start < (progress.start or "")):
        return Progress(start=start, since=start)
    return progress


def _harvest(workspace: Workspace, category: str, progress: Progress, sleep: float | None, report: Report) -> None:
    if not progress.token:
        progress.began = (datetime.now(UTC) - timedelta(days=1)).date().isoformat()
    for page in oai.harvest(workspace, category, progress.since, progress.token, sleep):
        progress.token, progress.latest = page.token, max(progress.latest, page.latest)
        if not page.token:
            # A record may have changed after its page was read, so the next harvest overlaps this one.
            progress.since = max(min(progress.latest, progress.began), progress.since or "") or None
        with taking_in(workspace) as intake:
            if category not in (remembered := listed(workspace).categories):
                set_setting(workspace, "catalogue_sets", [*remembered, category])
            intake.put(_work(paper, page.latest) for paper in page.papers)
            intake.ledger.categories[category] = progress
            intake.save()
        report.read += len(page.papers)
        report.skipped += len(page.unreadable)
        logger.info("%s: %s records so far.", category, f"{report.read:,}")


def _work(paper: Paper, current_on: str) -> Work:
    return Work(
        id=paper.id,
        title=paper.title,
        authors=paper.authors,
        abstract=paper.summary,
        published=paper.published[:10],
        updated=current_on,
        categories=paper.categories,
        arxiv_id=paper.arxiv_id,
        doi=paper.doi,
        venue_full=paper.venue,
        source="arxiv",
        comment=getattr(paper, "comment", None),
    )
