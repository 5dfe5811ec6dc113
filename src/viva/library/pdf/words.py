"""Mending words by the paper's own spelling: hyphens at line ends, and ligatures that a font leaves unnamed."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from viva.library.pdf.lines import Line

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_CUT = "ǂ"  # A letter that no word has, to join the halves of a cut word.
_UNNAMED = "\x00-\x1f\x7f-\x9f\ud800-\uf8ff\uffff"
_UNNAMED_GLYPH = re.compile(f"[{_UNNAMED}]")
_DAMAGED_WORD = re.compile(f"([A-Za-z]*)([{_UNNAMED}])([A-Za-z]*)")
# Each ligature with pieces of common words that hold it, for a paper that never spells those words in full.
_LIGATURES = {
    "fi": "first|find|fine|field|figur|final|specifi|signifi|classifi|identifi|benefi|confi|modifi|filter",
    "fl": "flow|flex|flect|influ|flat|conflict|briefly|float|fluid",
    "ff": "differ|effect|effort|offer|affect|diffus|buffer|suffer",
    "ffi": "efficien|difficult|sufficien|offic|traffic",
    "ffl": "offline|shuffl",
    "ft": "after|often|soft|shift",
    "tt": "better|attent|setting|little|pattern",
    "ti": "tion|ative",
    "Th": "^The$|^This$|^There",
}
# First halves that nearly always keep their hyphen, and are hardly ever a mere syllable.
_COMPOUND_HEADS = frozenset(["self", "well", "high", "low", "long", "real", "cross", "large", "zero", "few", "two"])
_COMPOUND_TAILS = frozenset(["based", "specific", "aware", "driven", "free", "like", "level", "scale", "consuming"])
_ENDINGS = frozenset(["ing", "ings", "er", "ers", "est", "ly", "able", "ity", "ment", "ments", "ness", "less", "ally"])


class Vocabulary:
    def __init__(self, lines: Iterable[str]) -> None:
        """A word that a line's end cuts is no evidence of its own spelling."""
        tokens = Counter("\n".join(lines).lower().replace("-\n", _CUT).split())
        mixed = " ".join([f"{token} " * count for token, count in tokens.items() if not token.isalpha()])
        words = [word for word in _WORD.findall(mixed) if _CUT not in word]
        self._words = Counter({token: count for token, count in tokens.items() if token.isalpha()})
        self._words.update("-".join(words).split("-"))
        self._pairs = Counter(pair for word in words if "-" in word for pair in pairwise(word.split("-")))

    def __contains__(self, word: str) -> bool:
        return word.lower() in self._words

    def splits_a_word(self, before: str, after: str) -> bool:
        """Whether the hyphen that ends `before` is only the typesetter's."""
        head, tail = re.search(r"(?<![^\W\d_])([^\W\d_]+)-$", before), re.match(r"[^\W\d_]+", after)
        if not head or not tail:
            return False
        first, second = head[1].lower(), tail[0].lower()
        solid, hyphenated = self._words[first + second], self._pairs[first, second]
        if solid or hyphenated:
            return solid > hyphenated
        if head[1][-1].isupper() != tail[0][0].isupper() or len(first) == 1:
            return False
        return second in _ENDINGS or not self._is_compound(first, second)

    def _is_compound(self, first: str, second: str) -> bool:
        if second in _COMPOUND_TAILS or (first in _COMPOUND_HEADS and second in self):
            return True
        return all(len(half) > 3 and half in self for half in (first, second))


def name_glyphs(lines: list[Line]) -> None:
    """Spell out an unnamed glyph where its words show which ligature it is, and mark the rest as unreadable."""
    damaged = [line for line in lines if _UNNAMED_GLYPH.search(line.text)]
    if not damaged:
        return
    words = [word for line in damaged for word in _DAMAGED_WORD.findall(line.text)]
    # Most unnamed glyphs are symbols that stand alone, which spares reading the vocabulary.
    in_words = any(len(before + after) > 1 for before, _, after in words)
    vocabulary = Vocabulary([line.text for line in lines] if in_words else [])
    votes: dict[str, Counter[str]] = {}
    for before, glyph, after in words:
        votes.setdefault(glyph, Counter()).update(name for name in _LIGATURES if _fits(before, name, after, vocabulary))
    names = {glyph: count.most_common(1)[0][0] for glyph, count in votes.items() if count}

    def spell(match: re.Match[str]) -> str:
        if match[0] in names and re.search("[A-Za-z]", match.string[max(0, match.start() - 1) : match.end() + 1]):
            return names[match[0]]
        return " " if match[0] == "\t" else "\ufffd"

    for line in damaged:
        line.replace(_UNNAMED_GLYPH, spell)


def _fits(before: str, ligature: str, after: str, vocabulary: Vocabulary) -> bool:
    word = before + ligature + after
    if len(before + after) < 2 and ligature != "Th":
        return False
    pieces = re.finditer(_LIGATURES[ligature], word, re.IGNORECASE)
    return word in vocabulary or any(piece.start() <= len(before) < piece.end() for piece in pieces)
