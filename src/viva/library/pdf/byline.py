"""The authors' names among the lines under a title."""

import re

from viva.library.pdf.lines import Line

_MARKS = re.compile(r"[\^_](\{[^}]*\}|[\w,]+)|[∗*†‡§¶⋆♠♣♦♢♡♥✉#\d\ufffd]")
_EMAIL = re.compile(r"(\{[^}]*\}|\S+)@\S+")
_SEPARATOR = re.compile(r"[,;·•&|]|\b(?:and|AND)\b")
_PARTICLE = re.compile(r"v[ao]n|de[rnl]?|della|d[iau]|dos|l[ae]|[ae]l|bin|ibn|te[nr]|y")
_NOT_A_PERSON = re.compile(
    r"universi|institut|college|school|department|laborator|research|academy|anonymous|affiliation|engineering"
    r"|\b(labs?|cent(er|re)|inc|ltd|corp\w*|team|group|ai|sciences?|technolog\w+|authors?|member|fellow|ieee|hospital"
    r"|google|deepmind|microsoft|nvidia|robotics|january|february|september|october|november|december)\b",
    re.IGNORECASE,
)


def read_authors(lines: list[Line]) -> list[str]:
    """Names are set in the font of the first line. Affiliations in that font are told apart by their words."""
    cells = [cell for line in lines for cell in line.cells() if _parts(cell.text)]
    if not cells:
        return []
    style = cells[0].font, cells[0].size
    names: list[str] = []
    for row in _rows([cell for cell in cells if (cell.font, cell.size) == style]):
        parts = _parts(row)
        if not all(map(_is_name, parts)):
            if any(map(_is_name, parts)) and not _NOT_A_PERSON.search(row):
                return []
            break
        names += parts
    return list(dict.fromkeys(name.title() if name.isupper() else name for name in names))


def _rows(cells: list[Line]) -> list[str]:
    """Each cell's text, with a list that runs over several lines taken as one."""
    rows: list[str] = []
    for cell in cells:
        text = re.sub(r",? *((Senior|Student|Life) )?(Member|Fellow), IEEE", "", cell.text)
        wraps = rows and rows[-1].count(",") > 1 and _ends_mid_name(rows[-1])
        rows.append(f"{rows.pop()} {text}" if wraps else text)
    return rows


def _ends_mid_name(row: str) -> bool:
    """A list ends in mid-name if the last name is incomplete, or lacks the mark that all the others carry."""
    parts = _parts(row)
    unmarked = len(_MARKS.findall(row)) >= len(parts) - 1 > 1 and row[-1].isalpha() and not re.search(r"\^\w+$", row)
    return not row.endswith(",") and (unmarked or not _is_name(parts[-1]))


def _parts(text: str) -> list[str]:
    parts = _SEPARATOR.split(_MARKS.sub(",", _EMAIL.sub("", text)))
    return [" ".join(part.split()) for part in parts if re.search(r"[^\W\d]{2}", part)]


def _is_name(text: str) -> bool:
    words = text.split()
    capitalised = [word for word in words if not _PARTICLE.fullmatch(word)]
    return (
        2 <= len(capitalised) <= 4
        and all(word.lstrip("(")[:1].isupper() and re.fullmatch(r"[\w.'’()-]+", word) for word in capitalised)
        and not _PARTICLE.fullmatch(words[-1])
        and not re.fullmatch(r"\w\.", words[-1])
        and not _NOT_A_PERSON.search(text)
    )
