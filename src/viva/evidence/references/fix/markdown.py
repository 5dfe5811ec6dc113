"""Corrections to one citation in Markdown or plain text."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from viva.evidence.references.fix.corrections import MARK, Correction, Edit
from viva.evidence.references.fix.ids import spellings
from viva.evidence.references.written.citation import written_byline
from viva.evidence.references.written.links import find_links, without_links
from viva.sources.reference import Person
from viva.workspace.markdown import inline

# What markup and line ends may put between two letters.
_GAP = r"(?:&#?\w+;|</?\w+>|\]\([^)]*\)|[\W_])*?"


def edits(entry: str, correction: Correction) -> Iterator[Edit]:
    reference, values = correction.reference, correction.values
    written = {"title": reference.title, "authors": written_byline(reference), "venue": reference.venue}
    written["year"] = str(reference.year or "")
    free, missed = without_links(entry), []
    for field, old in written.items():
        found = _find(old, free, is_year=field == "year")
        if found:
            free = free[: found.start()] + "\0" * len(found[0]) + free[found.end() :]
        right = next((value for name, value in values.items() if name == field), None)
        if right and found:
            new = _escaped(_byline(old, correction) if field == "authors" else right)
            # A stop that follows serves for an initial's or an abbreviation's too.
            yield Edit(*found.span(), new.removesuffix(".") if entry.startswith(".", found.end()) else new)
        elif right:
            missed.append(f"The {field} should be {right}.")
    for wrong, right in correction.ids.items():
        places = list(spellings(wrong, entry))
        yield from (_id_edit(entry, found, right) for found in places)
        missed += [] if places else [f"The id {wrong} should be {right or 'left out'}."]
    if remark := correction.remark or (missed and " ".join([MARK, *missed])):
        end = len(entry.rstrip().removesuffix("|").rstrip())
        yield Edit(end, end, f" <!-- {re.sub(r'-(?=-)|[<>|]', '', ' '.join(remark.split()))} -->")


def _find(value: str, text: str, is_year: bool) -> re.Match[str] | None:
    words = re.findall(r"[^\W_]+", value)
    if not words:
        return None
    if is_year:
        return re.search(rf"(?<![\w–:-]){value}(?![\d–-])", text)
    before, after = (re.escape(re.split(r"[^\W_]+", value)[side].strip(".")) for side in (0, -1))
    return re.search(rf"(?:{before})?(?<![^\W_]){_GAP.join(words)}(?![^\W_])(?:{after})?", text)


def _id_edit(entry: str, found: re.Match[str], right: str) -> Edit:
    if right:
        return Edit(*found.span(), quote(right) if entry.endswith("/", 0, found.start()) else _escaped(right))
    start, end = next((link[:2] for link in find_links(entry) if link.start <= found.start() < link.end), found.span())
    if label := re.search(r"\[([^\[\]]*)\]\($", entry[:start]):
        return Edit(label.start(), end + 1, "" if next(find_links(label[1]), None) else label[1])
    lead = re.search(r"(?i)[ ;]*(?:doi:? ?|url )?<?$", entry[:start])
    return Edit(lead.start() if lead else start, end + entry.startswith(">", end), "")


def _byline(written: str, correction: Correction) -> str:
    """In the style of the names that it replaces, and as short."""
    reference, people = correction.reference, correction.people
    shown = people[: len(reference.authors)] if reference.more_authors else people
    names = [_name(one, reference.authors[0], written) for one in shown]
    if len(shown) < len(people):
        return f"{', '.join(names)} et al."
    word = re.search(r" (and|&) ", written)
    if len(names) == 1 or (not word and len(reference.authors) > 1):
        return ", ".join(names)
    comma = "," if len(names) > 2 or "," in names[0] else ""
    return f"{', '.join(names[:-1])}{comma} {word[1] if word else 'and'} {names[-1]}"


def _name(one: Person, model: Person, written: str) -> str:
    initials = [f"{part[0]}." for part in re.findall(r"[^\W\d]+", one.given)]
    if not (one.given and model.given):
        return one.family
    if not written.startswith(model.family):
        return f"{' '.join(initials)} {one.family}" if re.match(r"\w\.", model.given) else str(one)
    if written.startswith(f"{model.family},"):
        return f"{one.family}, {' '.join(initials)}"
    return f"{one.family} {''.join(initials).replace('.', '')}"


def _escaped(text: str) -> str:
    return inline(re.sub(r"[\\`*_\[\]|]|&(?=#?\w+;)", r"\\\g<0>", text))
