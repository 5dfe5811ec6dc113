"""What a paper's first page says about it."""

import re
from pathlib import Path

from pydantic import BaseModel

from viva.library.pdf.reader import read_pdf


class FirstPage(BaseModel):
    title: str
    authors: list[str] = []
    abstract: str = ""
    year: int | None = None
    arxiv_id: str | None = None
    arxiv_version: int | None = None
    stamp_date: str | None = None
    category: str | None = None
    doi: str | None = None


def read_first_page(path: Path) -> FirstPage:
    text = read_pdf(path).text
    stamp = re.search(r"^arXiv:(\S+)v\d+ ", text, re.MULTILINE)
    return FirstPage(title=text.splitlines()[0], arxiv_id=stamp[1] if stamp else None)
