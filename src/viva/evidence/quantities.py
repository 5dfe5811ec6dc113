"""Reading the quantities out of prose and tables, and leaving the digits of names, labels and citations."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Context, Decimal
from enum import Enum, auto
from itertools import pairwise

from viva.evidence.measures import measure_at
from viva.evidence.number_words import NUMBER_WORDS, SCALES, spelt_value


class Unit(Enum):
    BARE = auto()
    PERCENT = auto()
    TIMES = auto()
    OTHER = auto()


@dataclass(frozen=True)
class Quantity:
    """`is_figure` is false for what may support a number but claims none: "two methods", or the size in Llama-7B.

    `measure` is the unit of measurement, if it is a known one, by its usual symbol.
    """

    written: str
    value: Decimal
    unit: Unit
    is_figure: bool
    measure: str | None = None


_LABEL_ID = r"\(?(?:[A-Z]\.?)?\d{1,2}(?:\.\d+)*[a-z]?\)?(?![\d%×]|[.,]\d|x\b)"
_LABEL = (
    r"(?:table|tab\.|figure|fig\.?|section|sec\.|equation|eqn?\.?|appendix|app\.|algorithm|alg\.|theorem|lemma"
    r"|corollary|proposition|definition|assumption|remark|chapter|footnote|page)"
)
_LABELS = (
    r"(?:tables|figures|figs\.?|sections|secs\.|equations|eqn?s\.?|algorithms|theorems|lemmas|chapters|pages|pp\.)"
)
_NOT_QUANTITIES = re.compile(
    rf"""
      https?://\S+ | \b10\.\d{{4,}}/\S+ | \b\d\d(?:0[1-9]|1[0-2])\.\d{{4,5}}(?:v\d+)?\b | \b\d+(?:\.\d+){{2,}}
    | \[[^\[\]\n]*\#[^\[\]\n]*\]
    | \[\s*[1-9]\d{{0,2}}(?:\s*[-–,;]\s*[1-9]\d{{0,2}})*\s*\]
    | \bet\ al\.?,?\s*[(\[]?(?:19|20)\d\d[a-z]?\b
    | \b(?i:{_LABELS})\s*{_LABEL_ID}(?:(?:\s*[-–,&]\s*|,?\s+(?:and|to)\s+){_LABEL_ID})*
    | (?:\b(?i:{_LABEL})|§|\bp\.)\s*{_LABEL_ID}(?:[-–]{_LABEL_ID})?
    | \b(?:Step|Stage|Phase|Task|Experiment|Example)\ {_LABEL_ID}
    | ^[\ \t>*#-]*\d{{1,2}}[.)](?=[\ \t]+\D) | (?<![\w)])\(\d\)(?=\s+[^\s\d]) | (?:(?<=[:;,.]\ )|(?<=and\ ))\d\)(?=\ \w)
    """,
    re.VERBOSE | re.MULTILINE,
)
_INTERVAL = re.compile(
    r"(∈|\\in|\b(?:ranges?|intervals?|scale|bounds?)(?: of| is)?|\b(?:within|(?:lies?|values?|ranging|uniformly) in"
    r"|uniformly from|(?:clipped|clamped|scaled|normali[sz]ed) to)) ?\[(\d+), ?(\d+)\]"
)
_EXPONENT = r"(?:\^[{(]?[-−–+]?\d{1,3}(?:\.\d+)?[})]?|[⁻⁺]?[⁰¹²³⁴-⁹]{1,3})"
_QUANTITY = re.compile(
    rf"""
    (?P<sign>(?<![\w%)\]+/×–−-])(?<![\d%]\ )(?:[-–]|−\ ?)\$?|(?<=[\d%]\ )[-−](?=[\d.]))?
    (?:
        (?P<digits>[1-9]\d{{0,2}}(?:(?:[,\u2009\u202f]|\{{,\}}|,\ (?=000))\d{{3}})+(?!\d)(?:\.\d+)?
            |\d+(?:\.\d+)?|(?<![\w.)\]%])\.\d+)
        (?:[eE](?P<e>[-−+]?\d{{1,3}})(?!\d)|\s?(?:[×x*·]|\\times)\s?10(?P<tens>{_EXPONENT})|(?P<power>{_EXPONENT}))?
        (?:(?:\ ?(?P<letter>[kKMB]|bn)|(?P<tera>T)|[\s-](?P<word>(?i:{"|".join(SCALES)})))(?![^\W_]))?
      | (?P<spelt>(?i:{NUMBER_WORDS}))
    )
    (?:(?P<percent>\s?\\?%|[\s-](?i:per\s?cent)\b)|(?P<times>x(?![a-z])|\ ?×|\$?\\times|\stimes\b|[\s-]?fold\b))?
    """,
    re.VERBOSE,
)
_LETTER_SCALES = {"k": "thousand", "m": "million", "b": "billion", "bn": "billion", "t": "trillion"}
_MEASURES = r"(?:[kMGT]?Hz|[KMGT]i?B|[kM]?W|D[oO]Fs?|FPS|[GT]?FLOP[sS]?|[GT]PUs?|°[CF]?|Nm?|V|[smhg])(?![^\W_])"
_ATTACHED_UNIT = re.compile(rf"{_MEASURES}|(?!st\b|nd\b|rd\b|th\b)[a-zµμ]{{2,}}\b")
_LINKING_WORDS = (
    "a|and|an|are|as|at|across|after|against|before|but|by|compared|for|from|if|in|is|of|on|or|over|overall"
    "|respectively|than|that|the|to|under|using|versus|vs|w|was|were|when|where|whereas|which|while|with|without"
)
_FOLLOWING_UNIT = re.compile(rf"[ -]?{_MEASURES}|[ -](?!(?:{_LINKING_WORDS})\b)[a-zµμ]")
# Scripts that put no space between words are left out, or all their numbers would be parts of names.
_LETTER = r"[^\W\d\u0e00-\u0eff\u3040-\ud7af]"
_NAME_BEFORE = re.compile(rf"(?:{_LETTER}[.@]?|[_^]\{{?[-−]?|(?<![\w.]){_LETTER}[\w.-]*[-‐‑])\Z")
_QUALIFIER_BEFORE = re.compile(r"(?:\d(?:x|-(?:to|by|of|in)-)|\b(?:sub|near|over|under)-|(?<!\w)x|\\[a-z]+)\Z")
# A name and its version or model number, as in Llama 2 and RTX 4090. A score's name is followed by a true figure.
_SCORES = r"(?:BLEU|ROUGE|METEOR|AU\w*|FID|FVD|PSNR|SSIM|R?MSE|MAE|WER|ELO|Elo|SD|CI|IQR|OR|HR|BMI|Ours|Accuracy|Score)"
_OPENERS = r"(?:\w+(?:ing|ly|ed|est)|Only|All|Just|About|Around|Almost|Over|Under|Some|Another|These|Those|Every|Top)"
_NUMBERED_NAME = re.compile(
    rf"""\b(?!(?:{_SCORES}|{_OPENERS}|(?i:{_LINKING_WORDS}))\b)
    (?:[A-Z][a-z]+[A-Za-z]*\ (?:[1-9](?:\.\d)?)|[A-Z]{{2,}}\ (?:\d{{3,4}}|[1-9]))
    (?![\w%×^]|[.,/–-]\d|\ (?:%|of\b|out\b|times\b|points?\b|(?!(?:is|was|has|as)\b)[a-z]+s[.,;]))""",
    re.VERBOSE,
)
_CELL_BEFORE = re.compile(r"[\d|±][ \t]+\Z")
_RANGE = re.compile(r"\s?[-–—]{1,2}\s?|\sto\s")
# Overflow gives infinity, so that no run of digits in a paper can raise.
_ARITHMETIC = Context(prec=60, traps=[])


def quantities(text: str) -> list[Quantity]:
    text = _NOT_QUANTITIES.sub("¦", _INTERVAL.sub(r"\1 \2 and \3 ", text))
    found = [(match, quantity) for match in _QUANTITY.finditer(text) if (quantity := _read(match))]
    return list(_share_range_units(found))


def _read(match: re.Match[str]) -> Quantity | None:
    measure = measure_at(match.string, match.end())
    if match["spelt"]:
        value, unit = spelt_value(match["spelt"]), _unit(match)
        is_figure = value > 12 or unit is Unit.PERCENT or match[0].endswith("fold") or "point" in match["spelt"]
        return Quantity(match[0], -value if match["sign"] == "−" else value, unit, is_figure, measure)
    before = match.string[max(0, match.start() - 40) : match.start()]
    in_name = _NAME_BEFORE.search(before) and not _QUALIFIER_BEFORE.search(before) and not match["percent"]
    attached = None if match["percent"] or match["times"] else _ATTACHED_UNIT.match(match.string, match.end())
    runs_on = re.match(_LETTER, match.string[match.end() : match.end() + 1].strip("_")) and not (
        attached or match["times"]
    )
    if runs_on or (in_name and not match["letter"]):
        return None
    written = match[0] + (attached[0] if attached else "")
    is_figure = not in_name and bool(measure or not _numbers_a_name(match))
    return Quantity(written, _value(match), Unit.OTHER if attached else _unit(match), is_figure, measure)


def _numbers_a_name(match: re.Match[str]) -> bool:
    start = match.string.rfind(" ", 0, max(0, match.start() - 1)) + 1
    name = _NUMBERED_NAME.search(match.string, start, match.end() + 24)
    return bool(name and name.end() == match.end())


def _value(match: re.Match[str]) -> Decimal:
    value = Decimal(re.sub(r"[^\d.]", "", match["digits"]))
    if match["power"] and value:
        value = _ARITHMETIC.power(value, _exponent(match["power"]))
    if tens := match["e"] or match["tens"]:
        value = _ARITHMETIC.multiply(value, _ARITHMETIC.power(10, _exponent(tens)))
    value = _ARITHMETIC.multiply(value, _scale(match))
    return value.copy_negate() if match["sign"] else value


def _exponent(written: str) -> Decimal:
    return Decimal(re.sub("[−–]", "-", unicodedata.normalize("NFKC", written)).strip("^{}()"))


def _scale(match: re.Match[str]) -> int:
    written = (match["letter"] or match["tera"] or match["word"] or "").lower()
    return SCALES.get(_LETTER_SCALES.get(written, written), 1)


def _unit(match: re.Match[str]) -> Unit:
    text, end = match.string, match.end()
    if match["percent"]:
        return Unit.PERCENT
    if match["times"]:
        is_dimension = re.match(r" ?\d", text[end : end + 2])  # 224×224
        return Unit.BARE if is_dimension else Unit.TIMES
    # In a table that was put on one line, the word after a row's last cell is the next row's name.
    is_cell = "." in match[0] and _CELL_BEFORE.search(text[max(0, match.start() - 4) : match.start()])
    return Unit.OTHER if _FOLLOWING_UNIT.match(text, end) and not is_cell else Unit.BARE


def _share_range_units(found: list[tuple[re.Match[str], Quantity]]) -> Iterator[Quantity]:
    """In "10-20%" and "1 to 2 million", what follows the second number holds for the first."""
    for (match, low), (next_match, high) in pairwise(found):
        if _RANGE.fullmatch(match.string, match.end(), next_match.start()) and low.unit is Unit.BARE:
            scaled = _ARITHMETIC.multiply(low.value, _scale(next_match))
            value = scaled if _scale(match) == 1 and scaled.compare(high.value) == -1 else low.value
            yield replace(low, value=value, unit=high.unit, measure=high.measure)
        else:
            yield low
    yield from (quantity for _, quantity in found[-1:])
