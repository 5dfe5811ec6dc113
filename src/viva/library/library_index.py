"""The library's keyword index, kept level with `papers/`."""

import logging

from viva.library.disk_index import DiskIndex, Snapshot, Writer
from viva.library.holdings import Holdings, title_key
from viva.library.identity import identifiers, namesakes_are_one, share_an_identifier
from viva.workspace.errors import BadInput
from viva.workspace.files import read_text
from viva.workspace.papers import Paper, StoredPaper
from viva.workspace.root import Workspace

logger = logging.getLogger(__name__)

# The ledger has each folder's stamp, with this ending while its PDF is still to be read.
_UNREAD = " unread"
_PAPERS_A_COMMIT = 2_000
_PDFS_A_COMMIT = 20


def library_index(workspace: Workspace, full_text: bool) -> Snapshot:
    """Reading PDFs is slow, so it is put off until a search wants the `full_text`."""
    index, holdings = DiskIndex(workspace, "library"), Holdings(workspace)
    with holdings.current():
        stamps = {holding.folder: holding.stamp for holding in holdings.all()}
    if (found := index.read()) and not _outdated(found[1], stamps, full_text):
        return found[0]
    with index.locked() as ledger:
        with holdings.current():
            stamps = {holding.folder: holding.stamp for holding in holdings.all()}
            outdated = _outdated(ledger, stamps, full_text)
            papers = {folder: holdings.at(folder) for folder in outdated if folder in stamps}
        # After a kill, these folders match no stamp, whether or not their documents were committed.
        index.save(ledger | dict.fromkeys(outdated, ""))
        with index.writing() as writer:
            for folder in outdated:
                writer.delete(_folder_key(folder))
        ledger = {folder: "" if folder in papers else ledger[folder] for folder in stamps}
        for batch in _batches(papers, full_text):
            with index.writing() as writer:
                for folder in batch:
                    _add(writer, folder, papers[folder], full_text)
                    ledger[folder] = stamps[folder] + (_UNREAD if not full_text and papers[folder].pdf else "")
            index.save(ledger)
        index.save(ledger)
        return index.snapshot()


def twin(library: Snapshot, paper: Paper) -> Paper | None:
    """The library's own record of a paper from elsewhere."""
    if not len(library):
        return None
    for held in map(Paper.model_validate_json, library.under(*_keys(paper))):
        if share_an_identifier(held, paper) or namesakes_are_one(held, paper):
            return held
    return None


def _outdated(ledger: dict[str, str], stamps: dict[str, str], full_text: bool) -> list[str]:
    known = ledger if full_text else {folder: stamp.removesuffix(_UNREAD) for folder, stamp in ledger.items()}
    return sorted({folder for folder, _ in known.items() ^ stamps.items()})


def _batches(papers: dict[str, StoredPaper], full_text: bool) -> list[list[str]]:
    """Small enough that stopping the command loses little."""
    slow = [folder for folder, stored in papers.items() if full_text and stored.pdf]
    quick = sorted(papers.keys() - slow)
    if slow:
        logger.info("Reading PDFs for the search: %d to go. This is done once.", len(slow))
    sized = ((quick, _PAPERS_A_COMMIT), (slow, _PDFS_A_COMMIT))
    return [folders[start : start + size] for folders, size in sized for start in range(0, len(folders), size)]


def _add(writer: Writer, folder: str, stored: StoredPaper, full_text: bool) -> None:
    paper = stored.paper
    texts = {"title": paper.title, "authors": " ".join(paper.authors), "abstract": paper.summary}
    texts |= {"notes": _notes(stored), "text": _full_text(stored) if full_text else ""}
    categories = [*paper.categories, *filter(None, [paper.primary_category])]
    keys = [_folder_key(folder), *_keys(paper)]
    writer.add(paper.model_dump_json().encode(), texts, keys, paper.published, categories)


def _keys(paper: Paper) -> list[str]:
    return [title_key(paper), *(f"name {name}" for name in identifiers(paper))]


def _folder_key(folder: str) -> str:
    return f"folder {folder}"


def _notes(stored: StoredPaper) -> str:
    path = stored.folder / "notes.md"
    try:
        return read_text(path) if path.exists() else ""
    except BadInput as error:
        logger.warning("The notes on %s are left out of the search. %s", stored.paper.id, error)
        return ""


def _full_text(stored: StoredPaper) -> str:
    if not (path := stored.pdf):
        return ""
    # Loading the PDF library takes longer than a search.
    from viva.library.pdf.reader import read_pdf

    try:
        return read_pdf(path).text
    except BadInput as error:
        logger.warning("The full text of %s is left out of the search. %s", stored.paper.id, error)
        return ""
