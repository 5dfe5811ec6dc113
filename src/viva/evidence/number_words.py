"""Numbers that are spelt out in English."""

import re
from decimal import Decimal

SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_TEENS = ("ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen")
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_VALUES = {
    **{word: value for value, word in enumerate(_DIGITS + _TEENS)},
    **{word: 10 * tens for tens, word in enumerate(_TENS, start=2)},
    "a": 1,
}

_DIGIT = rf"(?:{'|'.join(_DIGITS)})"
_BELOW_100 = rf"(?:(?:{'|'.join(_TENS)})(?:[\s-]{_DIGIT}\b)?|{'|'.join(_TEENS)}|{_DIGIT})"
_BELOW_1000 = rf"(?:(?:{_BELOW_100}|a)[\s-]hundred(?:\s(?:and\s)?{_BELOW_100}\b)?|{_BELOW_100})"
_SCALED = rf"(?:{_BELOW_1000}|a)[\s-](?:{'|'.join(SCALES)})"
NUMBER_WORDS = (
    rf"\b(?:{_SCALED}(?:\s{_SCALED})*(?:\s(?:and\s)?{_BELOW_1000})?|{_BELOW_1000}(?:\spoint(?:\s{_DIGIT}\b)+)?)"
    r"(?=fold\b|\b)"
)


def spelt_value(words: str) -> Decimal:
    """The value of words that match `NUMBER_WORDS`."""
    whole, _, fraction = words.casefold().partition("point")
    total = group = 0
    for word in re.findall(r"\w+", whole):
        if word in SCALES:
            total, group = total + group * SCALES[word], 0
        elif word == "hundred":
            group *= 100
        else:
            group += _VALUES.get(word, 0)
    return Decimal(f"{total + group}.{''.join(str(_VALUES.get(word, 0)) for word in fraction.split())}")
