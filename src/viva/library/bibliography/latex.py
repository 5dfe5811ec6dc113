"""Between LaTeX and plain text. Maths is left as it is in both directions."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from itertools import accumulate

from pylatexenc import latex2text, latexwalker, macrospec
from pylatexenc.latexencode import unicode_to_latex

# As Pandoc tells maths from prices: `$5 or $10` is none. With a command or a script inside, spaces may pad it.
_MATHS = re.compile(r"(?<!\\)(\$(?:[^\s$](?:[^$]*[^\s$\\])?\$(?!\d)|(?=[^$]*[\\^_])[^$]*[^$\\]\$))")
_SYMBOLS = {
    "\\": "textbackslash",
    "{": "textbraceleft",
    "}": "textbraceright",
    "~": "textasciitilde",
    "^": "textasciicircum",
    "<": "textless",
    ">": "textgreater",
    "|": "textbar",
}
# LaTeX's default fonts lack these.
_STAND_INS = str.maketrans("ʼ′«»\ufffd", "’’“”?")
_WORDS = {"LaTeX": "LaTeX", "TeX": "TeX", "BibTeX": "BibTeX", "textquotesingle": "'", "-": "", "slash": "/"}
_WRAPPERS = ("mbox", "hbox", "texttt", "textsf", "textup", "textnormal", "textsuperscript", "textsubscript", "url")
# pylatexenc knows these, but they do more than print a symbol.
_ACTING = {"input", "include", "begin", "end", "href", "url", "title", "author", "date", "maketitle", "cite", "ref"}
_OPERATORS = {
    "log",
    "ln",
    "exp",
    "min",
    "max",
    "sin",
    "cos",
    "left",
    "right",
    "rm",
    "bf",
    "it",
    "cal",
    "le",
    "ge",
    "to",
}


def decode(latex: str) -> str:
    # Mendeley writes single characters as maths.
    latex = re.sub(r"\$([<>])\$", r"\1", latex).replace(r"$\backslash$", r"{\textbackslash}")
    return " ".join(unicodedata.normalize("NFC", _outside_maths(latex, _decode_text, str)).split())


def encode(text: str) -> str:
    """Text that LaTeX prints as it reads. arXiv's titles hold some LaTeX already, such as `\\"o` and `\\emph`."""
    text = unicodedata.normalize("NFC", " ".join(text.split())).translate(_STAND_INS)
    return _outside_maths(text, _encode_text, _encode_maths)


def is_balanced(latex: str) -> bool:
    depths = [0, *accumulate(1 if brace == "{" else -1 for brace in re.findall("[{}]", latex))]
    return min(depths) == depths[-1] == 0


def _outside_maths(text: str, for_text: Callable[[str], str], for_maths: Callable[[str], str]) -> str:
    """Maths is held out behind a mark, so that a group of braces around it stays whole."""
    parts = _MATHS.split(text.replace("\ufffc", ""))
    maths = map(for_maths, parts[1::2])
    return re.sub("\ufffc", lambda _: next(maths, ""), for_text("\ufffc".join(parts[::2])))


def _decode_text(latex: str) -> str:
    if not re.search(r"[\\~`]|--|''", latex):
        return re.sub("[{}]", "", latex)
    parsing, printing = _contexts()
    # Exporters leave these bare, and mean the characters.
    escaped = re.sub(r"(?<!\\)([%&#$])", r"\\\1", latex)
    try:
        return str(printing.latex_to_text(escaped, latex_context=parsing))
    except (AttributeError, IndexError, KeyError, TypeError, ValueError, RecursionError):
        # pylatexenc fails in these ways on a command that lacks its arguments.
        return re.sub(r"\\[A-Za-z]+|[\\{}]", "", latex)


@cache
def _contexts() -> tuple[macrospec.LatexContextDb, latex2text.LatexNodes2Text]:
    parsing, printing = latexwalker.get_default_latex_context_db(), latex2text.get_default_latex_context_db()
    arguments = dict.fromkeys(_WRAPPERS, "{") | {"href": "{{"}
    texts = {name: symbol for symbol, name in _SYMBOLS.items()} | _WORDS | dict.fromkeys(_WRAPPERS, "%s")
    specs = [latex2text.MacroTextSpec(name, text) for name, text in (texts | {"href": "%(2)s"}).items()]
    parsing.add_context_category("viva", [macrospec.MacroSpec(*spec) for spec in arguments.items()], prepend=True)
    printing.add_context_category("viva", specs, prepend=True)
    return parsing, latex2text.LatexNodes2Text(latex_context=printing)


def _encode_text(text: str) -> str:
    if re.search(r"""\\(?:[&%#_$"'`^~]|[A-Za-z]+\{)|\{\\[A-Za-z]""", text):
        text = _decode_text(text)
    return "".join(map(_encode_character, text))


@cache
def _encode_character(character: str) -> str:
    if character in _SYMBOLS:
        return f"{{\\{_SYMBOLS[character]}}}"
    if character in "&%#_$":
        return f"\\{character}"
    if unicodedata.category(character) in ("Cc", "Cf"):
        return ""
    if character.isascii():
        return character
    # Other scripts need a package or a Unicode engine whichever way they are written, so they stay legible.
    latex = str(unicode_to_latex(character, replacement_latex_protection="none", unknown_char_warning=False))
    is_plain_latex = unicodedata.name(character, "").startswith("LATIN") or latex.startswith(r"\ensuremath")
    return f"{{{latex}}}" if is_plain_latex and latex != character and decode(latex) == character else character


def _encode_maths(maths: str) -> str:
    """Maths with the authors' own commands would stop LaTeX, so it is printed as it was typed."""
    known = _contexts()[1].latex_context
    commands = set(re.findall(r"\\([A-Za-z]+)", maths)) - _OPERATORS
    is_known = not commands & _ACTING and all(known.get_macro_spec(name) for name in commands)
    if not is_known or not is_balanced(maths) or "^^" in maths:
        return "".join(map(_encode_character, maths))
    escaped = re.sub(r"(?<!\\)([%&#])", r"\\\1", maths)
    return "".join(character if character.isascii() else _encode_character(character) for character in escaped)
