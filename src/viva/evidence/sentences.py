"""Where sentences begin and end, and which words stand in quotation marks."""

import re

Span = tuple[int, int]

_QUOTED = re.compile(
    r"""
      “(?P<curly>(?:(?!\n\n)[^“”])*)”                        # a quotation may wrap, but ends with its paragraph
    | „(?P<low>(?:(?!\n\n)[^„“”])*)[“”]
    | «(?P<guillemets>(?:(?!\n\n)[^«»])*)»
    | (?<!\d)["“](?P<straight>(?:(?!\n\n)[^"“”])*)["”]       # after a digit, the mark stands for inches
    | (?<![\w)\]}.'’`$])['‘](?!\d\ds\b)                      # not the apostrophe of '90s
      (?P<single>[^\s'‘’](?:[^'‘’\n]|(?<=\w)['’](?=\w)|(?<=s)['’](?=\ [^'‘’\n]*[^\s'‘’s]['’](?!\w)))*)
      (?<!\s)['’](?!\w)
    """,
    re.VERBOSE,
)
_MARKER = r"\[[^\[\]\n]*[#\d][^\[\]\n]*\](?!\()"
_END = re.compile(rf"""(?P<stop>[.!?]+)["”’'»)\]*_]*(?:\^\d+)?(?P<markers>(?:[ \t,;]*{_MARKER})*)\.?(?=\s)""")
_NEVER_LAST = re.compile(
    r"(?:\b(?i:e\.g|i\.e|cf|vs|viz|figs?|eqs?|eqn|secs?|sect|tab|alg|app|appx|thm|refs?|approx|resp|w\.r\.t|a\.k\.a)"
    r"|\b(?:Dr|Prof|Mr|Mrs|Ms|St))\Z"
)
_SELDOM_LAST = re.compile(r"\b(?i:al|etc|no|pp?|vol|ch|ca|incl|avg|std|max|min|(?:[a-z]\.)+[a-z])\Z")
_INITIAL = re.compile(r"(?:^|\b(?:by|and|of|from|with) |[.,(] ?)[A-Z]\Z")


def sentences(text: str) -> list[str]:
    """The sentences of `text`. A newline ends one, and a marker such as `[id#c3]` stays with the one before it."""
    return [line[start:end] for line in text.splitlines() for start, end in _spans(line, _double_quotations(line))]


def sentence_spans(text: str) -> list[Span]:
    """Where the sentences lie in a paper's text, whose lines wrap and whose quotation marks may not pair up."""
    return _spans(text, [])


def quoted(text: str) -> list[str]:
    """The words inside each pair of quotation marks. Apostrophes open and close nothing."""
    inside = ("".join(match.groups("")).strip() for match in _QUOTED.finditer(text))
    return [words for words in inside if words]


def _double_quotations(line: str) -> list[Span]:
    return [match.span() for match in _QUOTED.finditer(line) if match.lastgroup != "single"]


def _spans(text: str, unbroken: list[Span]) -> list[Span]:
    ends = [
        end.end()
        for end in _END.finditer(text)
        if _ends_sentence(text, end) and not any(low < end.end() < high for low, high in unbroken)
    ]
    spans = []
    for start, stop in zip([0, *ends], [*ends, len(text)], strict=True):
        piece = text[start:stop]
        if piece.strip():
            spans.append((stop - len(piece.lstrip()), start + len(piece.rstrip())))
    return spans


def _ends_sentence(text: str, end: re.Match[str]) -> bool:
    before = text[max(0, end.start() - 12) : end.start()]
    following = text[end.end() : end.end() + 40].lstrip().partition(" ")[0]
    if end.start() < 12 and before.strip().isdigit():  # the number of a list item
        return False
    if end["stop"] == "." and (_NEVER_LAST.search(before) or _INITIAL.search(before)):
        return False
    if _SELDOM_LAST.search(before):
        return following.istitle() and following[0].isalpha()
    # Names such as "iGibson" and "π0" open sentences too.
    return not re.fullmatch(r"[a-z][a-z'’-]*\W*", following) or "#" in end["markers"]
