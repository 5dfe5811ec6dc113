"""A paper's full text: the stored PDF, downloaded if need be."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from viva.library.identity import arxiv_id
from viva.library.pdf.reader import read_pdf
from viva.library.shelf import store_pdf
from viva.sources import arxiv
from viva.sources.http import Client, Service, Unavailable
from viva.workspace.errors import BadInput, VivaError
from viva.workspace.files import slugify, write_atomic
from viva.workspace.ids import parse_arxiv
from viva.workspace.papers import Paper, StoredPaper
from viva.workspace.root import Workspace

logger = logging.getLogger(__name__)


def fetch_pdf(workspace: Workspace, stored: StoredPaper) -> Path:
    """The paper's PDF. Raises Unavailable if a download may work later, and VivaError if there is none to be had."""
    if path := stored.pdf:
        return path
    try:
        pdf = _download(workspace, stored.paper)
        with as_file(workspace, pdf, "the download") as path:
            read_pdf(path)
    except VivaError as error:
        kind = Unavailable if isinstance(error, Unavailable) else VivaError
        place = workspace.relative(stored.folder / "pdf")
        hint = f"{error.hint} If you have the PDF, run `viva add FILE` or put it in {place}/.".strip()
        raise kind(f"There is no full text for {stored.paper.id}: {error.message}", hint) from error
    return store_pdf(stored, pdf)


def _download(workspace: Workspace, paper: Paper) -> bytes:
    on_arxiv = arxiv_id(paper) or parse_arxiv(paper.pdf_url or "")
    if on_arxiv:
        logger.info("Downloading %s from arXiv.", on_arxiv)
        pdf, absent = arxiv.download(workspace, on_arxiv), "arXiv has no PDF of it, so it may have been withdrawn."
    elif paper.pdf_url:
        return download(workspace, paper.pdf_url)
    else:
        pdf, absent = None, "it has no PDF, no arXiv id and no `pdf_url`."
    if pdf is None:
        raise VivaError(absent)
    return pdf


def download(workspace: Workspace, url: str) -> bytes:
    logger.info("Downloading %s.", url)
    content = Client(workspace, _site(url)).get(url, bytes)
    if content is None:
        raise VivaError(f"{url} was not found.", "Check the address.")
    return content


def _site(url: str) -> Service:
    try:
        host = urlsplit(url).hostname or ""
    except ValueError as error:
        raise VivaError(f"{url} is not an address.") from error
    name = ".".join(slugify(label) for label in host.split("."))[:100].strip(".")
    return Service(name or "The site", "application/pdf", interval=1, size_limit=arxiv.PDFS.size_limit)


@contextmanager
def as_file(workspace: Workspace, download: bytes, name: str) -> Iterator[Path]:
    """A download as a passing file, which errors call by `name`."""
    with TemporaryDirectory(dir=workspace.cache("downloads")) as folder:
        path = Path(folder) / "paper.pdf"
        write_atomic(path, download)
        try:
            yield path
        except BadInput as error:
            raise VivaError(error.message.replace(str(path), name), error.hint) from error
