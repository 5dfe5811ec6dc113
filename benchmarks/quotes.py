"""True quotes found and false ones refused: `python benchmarks/quotes.py FOLDER_OF_PDFS [--misses]`.

The sentences come from Poppler's `pdftotext`, and Viva has no say in which of them count. Its paragraphs are cut after
a full stop, question mark or exclamation mark that stands before a capital. A piece is an ordinary prose sentence if it
has 8 to 60 words, opens with a capital, ends in a full stop, has no Greek letter or mathematical sign, and 70% of its
words are plain lower-case ones.
"""

import random
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from viva.evidence.quotes import Source
from viva.library.pdf.reader import read_pdf

SENTENCE_END = re.compile(r"(?<=[.?!])(?<!\bal\.)(?<!e\.g\.)(?<!i\.e\.)(?<!\bvs\.) (?=[A-Z])")
MATHEMATICS = re.compile(r"[=\u0370-\u03ff\u2200-\u22ff]")
EDITS_OF_A_KIND = 40  # For each paper.


def is_ordinary(sentence: str) -> bool:
    words = sentence.split()
    plain = sum(bool(re.fullmatch(r"[a-z-]+[,.]?", word)) for word in words)
    whole = sentence[:1].isupper() and sentence.endswith(".")
    return whole and 8 <= len(words) <= 60 and plain >= 0.7 * len(words) and not MATHEMATICS.search(sentence)


def ordinary_sentences(pdf: Path) -> dict[str, list[int]]:
    """Each sentence with the pages that it stands on."""
    text = subprocess.run(["pdftotext", pdf, "-"], capture_output=True, encoding="utf-8", check=True).stdout
    found: dict[str, list[int]] = {}
    for number, page in enumerate(text.split("\f"), 1):
        for paragraph in page.split("\n\n"):
            for sentence in filter(is_ordinary, SENTENCE_END.split(" ".join(paragraph.split()))):
                found.setdefault(sentence, []).append(number)
    return found


def edits(sentence: str, other: str, chance: random.Random) -> Iterator[tuple[str, str]]:
    words, others = sentence.split(), other.split()
    place = chance.randrange(1, len(words) - 2)
    if digits := list(re.finditer(r"\d", sentence)):
        digit = chance.choice(digits)
        changed = (int(digit[0]) + chance.randint(1, 9)) % 10
        yield "changed number", f"{sentence[: digit.start()]}{changed}{sentence[digit.end() :]}"
    yield "dropped decimal point", re.sub(r"(\d)\.(\d)", r"\1\2", sentence, count=1)
    yield "dropped not", sentence.replace(" not ", " ", 1)
    yield "added not", re.sub(r" (is|are|can) ", r" \1 not ", sentence, count=1)
    yield (
        "swapped word",
        " ".join([*words[:place], chance.choice(list(filter(str.isalpha, others))), *words[place + 1 :]]),
    )
    if words[place].isalpha() and words[place + 1].isalpha():
        yield "exchanged words", " ".join([*words[:place], words[place + 1], words[place], *words[place + 2 :]])
    yield "splice", " ".join(words[: len(words) // 2] + others[len(others) // 2 :])


def count_true(source: Source, sentences: dict[str, list[int]], tally: Counter[str]) -> list[str]:
    found = []
    for sentence, pages in sentences.items():
        match = source.find(sentence)
        right = bool(match and any(match.page <= page <= match.last_page for page in pages))
        tally.update({"sentences": 1, "right": right, "in references": right and match.in_references})
        found += [sentence] * right
        if not right and "--misses" in sys.argv:
            near = match or source.closest(sentence)
            print(
                f"missed on page {pages[0]}: {sentence}\n  closest on page {near and near.page}: {near and near.text}"
            )
    return found


def count_false(source: Source, true: list[str], tried: Counter[str], accepted: Counter[str]) -> None:
    chance = random.Random(1)
    here: Counter[str] = Counter()
    wordings = {sentence.casefold() for sentence in true}
    for sentence in chance.sample(true, len(true)):
        for kind, edited in edits(sentence, chance.choice(true), chance):
            if here[kind] < EDITS_OF_A_KIND and edited.casefold() not in wordings:
                here[kind] += 1
                if source.find(edited):
                    accepted[kind] += 1
                    print(f"accepted ({kind}): {edited}\n  made from: {sentence}")
    tried.update(here)


def main(folder: Path) -> None:
    total: Counter[str] = Counter()
    tried: Counter[str] = Counter()
    accepted: Counter[str] = Counter()
    for pdf in sorted(folder.glob("*.pdf")):
        source, tally = Source.of_document(read_pdf(pdf)), Counter[str]()
        count_false(source, count_true(source, ordinary_sentences(pdf), tally), tried, accepted)
        print(f"{pdf.name}: {tally['right']} of {tally['sentences']}")
        total.update(tally)
    print(f"On the right page: {total['right']} of {total['sentences']} ({total['right'] / total['sentences']:.1%})")
    print(f"  of these, in a reference list: {total['in references']}")
    print(f"Edits accepted: {accepted.total()} of {tried.total()}")
    for kind in sorted(tried):
        print(f"  {kind}: {accepted[kind]} of {tried[kind]}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
