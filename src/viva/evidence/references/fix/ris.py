"""Corrections to one RIS record."""

import re
from collections.abc import Iterator

from viva.evidence.references.fix.corrections import Correction, Edit
from viva.evidence.references.fix.ids import spellings
from viva.library.bibliography.ris import TAG
from viva.sources.reference import name_list

_TAGS = {"title": "TI T1 CT", "authors": "AU A1", "year": "PY Y1 DA", "venue": "T2 JF JO BT C3 JA J2 J1"}


def edits(record: str, correction: Correction) -> Iterator[Edit]:
    tags = list(TAG.finditer(record))
    ends = [*(tag.start() - 1 for tag in tags[1:]), len(record)]
    lines = list(zip(tags, ends, strict=True))
    if correction.remark:
        yield Edit(ends[0], ends[0], f"\nN1  - {correction.remark}")
    for field, value in correction.values.items():
        names = _TAGS.get(field, "").split()
        present = [(tag, end) for tag, end in lines if tag[1] in names]
        values = [name_list([one]) for one in correction.people] if field == "authors" else [value]
        values = [" ".join(one.split()) for one in values]
        if field == "authors" and present:
            (first, end), *others = present
            yield Edit(first.end(), end, f"\n{first[0]}".join(values))
            yield from (Edit(tag.start() - 1, end, "") for tag, end in others)
        elif present:
            yield from (Edit(tag.end(), end, _value(field, record[tag.end() : end], values[0])) for tag, end in present)
        elif names:
            yield Edit(ends[0], ends[0], "".join(f"\n{names[0]}  - {one}" for one in values))
    for wrong, right in correction.ids.items():
        for found in spellings(wrong, record):
            line = next(Edit(tag.start() - 1, end, "") for tag, end in lines if end >= found.end())
            yield Edit(*found.span(), right) if right else line


def _value(field: str, written: str, right: str) -> str:
    """A date keeps its month and day."""
    return re.sub(r"\d{4}", right, written, count=1) if field == "year" else right
