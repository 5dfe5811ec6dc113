"""Fictional prose set as journals set it: hyphenated, in columns, among heads, line numbers, notes and figures."""

import random
import textwrap
from dataclasses import dataclass
from itertools import count

from support.pdfs import new_canvas

KINDS = ["efficient", "nocturnal", "well-watered", "unaffiliated", "fluorescent", "magnificent"]
THINGS = ["snails", "lanterns", "gardeners", "greenhouses", "waffles", "measurements"]
DEEDS = ["outperform", "illuminate", "accompany", "underestimate"]
ROWS = 14


@dataclass(frozen=True)
class Style:
    columns: int
    font: str
    line_numbers: bool
    aside: str  # What stands below each column: "", "note" or "figure".


def sentences(seed, how_many=30):
    """No two are alike, since each has its own number."""
    pick = random.Random(seed).choice
    return [
        f"The {pick(KINDS)} {pick(THINGS)} {pick(['do not', 'often'])} {pick(DEEDS)} all the {pick(THINGS)} "
        f"in {number}.5 of the {pick(KINDS)} beds that we have seen."
        for number in range(10, 10 + how_many)
    ]


def typeset(path, prose, style):
    """Return the page on which each sentence starts."""
    lines = list(_broken(" ".join(prose), 80 // style.columns - 2))
    canvas, pages = new_canvas(path), []
    for column, first in enumerate(range(0, len(lines), ROWS)):
        page, place = divmod(column, style.columns)
        if not place:
            if page:
                canvas.showPage()
            _write(canvas, style, 72, 760, f"Annals of Snails, part {'ABCDEFG'[page]}", 8)
            _write(canvas, style, 530, 760, str(page + 101), 8)
        _draw_column(canvas, style, lines[first : first + ROWS], 72 + 260 * place, first)
        pages += [page + 1] * sum(line.split().count("The") for line in lines[first : first + ROWS])
    canvas.save()
    return pages


def _broken(text, width):
    while len(text) > width:
        line = textwrap.wrap(text[: width + 20], width, break_on_hyphens=False)[0]
        text = text[len(line) + 1 :]
        if len(line) + 5 <= width and text[:9].isalpha():
            line, text = f"{line} {text[:3]}-", text[3:]
        yield line
    yield text


def _draw_column(canvas, style, lines, x, first):
    for line, y, number in zip(lines, count(700, -12), count(first + 1)):
        if style.line_numbers:
            _write(canvas, style, 40 if x < 100 else 585, y, str(number), 6)
        _write(canvas, style, x, y, line, 10)
    if style.aside == "note":
        _write(canvas, style, x, 483, str(first // ROWS + 1), 6)
        _write(canvas, style, x + 4, 480, "Each bed was dug by hand.", 8)
    if style.aside == "figure":
        _write(canvas, style, x + 20, 480, "pick up the lamp and go to the shed.", 7)
        _write(canvas, style, x, 440, f"Figure {first // ROWS + 1}: Snails at night", 9)


def _write(canvas, style, x, y, text, size):
    canvas.setFont(style.font, size)
    canvas.drawString(x, y, text)
