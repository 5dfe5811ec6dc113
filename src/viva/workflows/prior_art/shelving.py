"""Prior works join the library, where the user can digest them and an audit can find their words."""

from contextlib import suppress

from viva.library.fulltext import fetch_pdf
from viva.library.lookup import find_paper
from viva.library.pdf.cache import read_pdf_cached
from viva.library.pdf.document import Document
from viva.library.scoops import PRIOR_ART
from viva.library.shelf import Shelf
from viva.workspace.errors import BadInput
from viva.workspace.papers import Paper
from viva.workspace.root import Workspace


def shelve(workspace: Workspace, works: list[Paper]) -> None:
    shelf = Shelf(workspace)
    with shelf.locked():
        for work in (work for work in works if not shelf.named(work.id)):
            aliases = work.aliases if work.id == work.arxiv_id else [*work.aliases, work.id]
            with suppress(BadInput):  # a damaged record of that name is in the way, and was reported
                shelf.put(work.model_copy(update={"matched_groups": [PRIOR_ART], "aliases": aliases}))


def full_text(workspace: Workspace, work: Paper) -> Document:
    shelve(workspace, [work])
    return read_pdf_cached(workspace, fetch_pdf(workspace, find_paper(workspace, work.id)))
