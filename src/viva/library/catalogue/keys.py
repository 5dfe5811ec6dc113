"""The exact keys that a work is indexed under."""

from viva.library.catalogue.works import Work
from viva.library.identity import squash

VENUE = "venue "


def of(work: Work) -> list[str]:
    found = [identity(work), origin(work.origin), title(work.title)]
    if work.doi:
        found.append(doi(work.doi))
    if work.arxiv_id:
        found.append(arxiv(work.arxiv_id))
    if work.venue and work.published:
        found.append(f"{VENUE}{work.published[:4]} {work.venue}")
    return found


def identity(work: Work) -> str:
    """Two versions of an arXiv paper are one work."""
    return f"id {work.arxiv_id if work.arxiv_id and work.id.startswith(work.arxiv_id) else work.id}"


def origin(name: str) -> str:
    return f"origin {name}"


def title(text: str) -> str:
    return f"title {squash(text) or text}"


def doi(name: str) -> str:
    return f"doi {name}"


def arxiv(name: str) -> str:
    return f"arxiv {name}"
