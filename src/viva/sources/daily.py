"""arXiv's daily feed: the papers of the last announcement, and nothing earlier."""

from viva.sources.arxiv_records import ARXIV, author_names, line, read_atom, record
from viva.sources.http import Client, Unavailable
from viva.workspace.ids import parse_arxiv
from viva.workspace.papers import Paper
from viva.workspace.root import Workspace


def announced(workspace: Workspace, categories: list[str], sleep: float | None = None) -> list[Paper]:
    """New and cross-listed papers. The feed has no submission dates, so `published` is the announcement's."""
    names = "+".join(category.rstrip(".*") for category in categories)
    papers = Client(workspace, ARXIV, sleep).get(f"https://rss.arxiv.org/atom/{names}", read_day)
    if papers is None:
        raise Unavailable("arXiv's daily feed was not found at its address (HTTP 404).", "Try again later.")
    return papers


def read_day(body: bytes) -> list[Paper]:
    papers = []
    for entry in read_atom(body)[0].entries:
        name, title = parse_arxiv(entry.get("id", "")), line(entry.get("title"))
        if not name or not title or line(entry.get("arxiv_announce_type")).startswith("replace"):
            continue
        categories = [tag["term"] for tag in entry.get("tags", []) if tag.get("term")]
        # An id is given at the first announcement, so a cross-listed paper of another month is an old one.
        day = line(entry.get("published"))
        is_recent = name.id.startswith(day[2:4] + day[5:7])
        paper = record(
            name,
            title=title,
            authors=author_names(entry.get("author", "")),
            summary=line(entry.get("summary")).split("Abstract: ", 1)[-1],
            published=day if is_recent else "",
            comment="",
            venue=line(entry.get("arxiv_journal_reference")) or None,
            doi=line(entry.get("arxiv_doi")),
            primary_category=categories[0] if categories else None,
            categories=categories,
        )
        papers.append(paper)
    return papers
