"""What a paper's first page says about it."""

import re
from contextlib import suppress
from datetime import date
from itertools import takewhile
from pathlib import Path

from pydantic import BaseModel

from viva.library.pdf.byline import read_authors
from viva.library.pdf.document import SectionKind
from viva.library.pdf.flow import join_lines
from viva.library.pdf.furniture import page_lines, read_stamp
from viva.library.pdf.imprint import read_doi, read_year
from viva.library.pdf.legibility import check_legible
from viva.library.pdf.lines import Line, body_size
from viva.library.pdf.opening import open_pdf, read_pdf_bytes
from viva.library.pdf.runs import read_page
from viva.library.pdf.words import name_glyphs

_SAMPLED_PAGES = 4  # Enough to tell a scan with a cover from a paper, and to see how the paper spells its words.
_SHORTEST_ABSTRACT = 400  # Characters; a licence notice or an address has fewer.
_MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
_ABSTRACT = re.compile(
    r"(?:A ?(?:bstract|BSTRACT|B S T R A C T|b s t r a c t)|Summary|SUMMARY)(?:$|\s*[:.—–-]\s*| (?=[A-Z]))"
)
_AFTER_ABSTRACT = re.compile(r"key ?words|index terms|ccs concepts|([1I]\.? )?introduction\b", re.IGNORECASE)
_NOT_A_TITLE = re.compile(
    r"(research|original|review) (article|paper|research)$|article$|open access$|(the )?journal of|proceedings of",
    re.IGNORECASE,
)
_TITLE_MARKS = re.compile(r"\s*[∗*†‡⋆]+$|(?<=[a-z?]{3})\^\d$")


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
    with open_pdf(path, read_pdf_bytes(path)) as pdf:
        spread = {1 + step * len(pdf) // _SAMPLED_PAGES for step in range(_SAMPLED_PAGES)}
        pages = [read_page(pdf, number) for number in sorted(spread)]
    check_legible(path, pages)
    sample = [line for lines in page_lines(pages) for line in lines]
    name_glyphs(sample)
    lines = [line for line in sample if line.page == sample[0].page]
    level = [line for line in lines if not line.angle] or lines
    title = _title_lines(level)
    below = level[level.index(title[-1]) + 1 :]
    byline = list(takewhile(lambda line: not _ends_byline(line), below))
    page = FirstPage(
        title=_TITLE_MARKS.sub("", " ".join(join_lines(title, {}).text.split())),
        authors=read_authors(byline),
        abstract=_abstract(below, sample),
        year=read_year(level, body_size(sample)),
        doi=read_doi(level, body_size(sample)),
    )
    stamp = next(filter(None, map(read_stamp, lines)), None)
    return _stamped(page, stamp) if stamp else page


def _stamped(page: FirstPage, stamp: re.Match[str]) -> FirstPage:
    page.arxiv_id, page.category = stamp["id"], stamp["category"]
    page.arxiv_version = int(stamp["version"]) if stamp["version"] else None
    # The stamp dates this version. The id dates the paper.
    year = int(stamp["id"].rpartition("/")[2][:2])
    page.year = year + (1900 if year > 90 else 2000)
    with suppress(ValueError):
        page.stamp_date = date(int(stamp["year"]), _MONTHS.index(stamp["month"]) + 1, int(stamp["day"])).isoformat()
    return page


def _title_lines(lines: list[Line]) -> list[Line]:
    """The largest words in the upper part of the page that are no masthead, with the lines that continue them."""
    top, bottom = max(line.baseline for line in lines), min(line.baseline for line in lines)
    worded = [line for line in lines if re.search(r"[^\W\d]{3}", line.text) and not _NOT_A_TITLE.match(line.text)]
    upper = [line for line in worded if line.baseline >= (top + bottom) / 2] or lines
    blocks = [_block(lines[lines.index(line) :]) for line in upper]
    # A logo or a journal's name can be larger than the title, but is a word or two.
    phrases = [block for block in blocks if sum(len(line.text.split()) for line in block) > 2]
    large = [block for block in phrases if block[0].size > 1.25 * body_size(lines)]
    return max(large or blocks, key=lambda block: round(block[0].size))


def _block(lines: list[Line]) -> list[Line]:
    block = lines[:1]
    for line in lines[1:6]:
        last = block[-1]
        if abs(line.size - last.size) > 0.5 or not 0 < last.baseline - line.baseline < 2 * line.size:
            break
        if last.bold and not line.bold and line.size < 13:
            break
        block.append(line)
    return block


def _ends_byline(line: Line) -> bool:
    return bool(_ABSTRACT.match(line.text) or _AFTER_ABSTRACT.match(line.text))


def _abstract(below: list[Line], sample: list[Line]) -> str:
    """The paragraph after the label, or with no label the first long one before the introduction."""
    flow = join_lines(sample, {line: SectionKind.BODY for line in below if _ABSTRACT.fullmatch(line.text)})
    ends = [flow.starts[line] for line in below if _AFTER_ABSTRACT.match(line.text) and not line.text[0].islower()]
    for line in below:
        if label := _ABSTRACT.match(line.text):
            start = flow.starts[line] + label.end()
            end = min((end for end in ends if end > start), default=None)
            return flow.text[start:end].strip().partition("\n")[0]
    front = flow.text[: ends[0]] if ends else ""
    return next((paragraph for paragraph in front.splitlines() if len(paragraph) > _SHORTEST_ABSTRACT), "")
