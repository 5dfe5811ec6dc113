"""A page's characters, one entry for each of pdfium's character indices, so that positions can be looked up."""

import re
import unicodedata
from array import array
from ctypes import c_ushort

import pypdfium2 as pdfium

_ACCENTS = dict(
    zip("´`¨˜ˆ˘ˇ¸˙¯˚˝˛", "\u0301\u0300\u0308\u0303\u0302\u0306\u030c\u0327\u0307\u0304\u030a\u030b\u0328", strict=True)
)
_ACCENT = re.compile(f"[{''.join(_ACCENTS)}]")
_ACCENT_REACH = 120  # pdfium may put an accent as far off as the end of its line.
_LINE_END_HYPHEN = re.compile("[\x02\ufffe\xad]")
_SURROGATES = re.compile("[\ud800-\udbff][\udc00-\udfff]")
_PRESENTATION_FORMS = re.compile("[\ufb00-\ufb06\U0001d400-\U0001d7ff]")
_TALL_BRACKET_PARTS = re.compile("[\uf8e5-\uf8fe]")


def read_characters(page: pdfium.PdfTextPage) -> list[str]:
    """An entry is empty where its character was merged into another, and longer for a ligature."""
    raw = _LINE_END_HYPHEN.sub("-", _code_units(page))
    characters = list(_TALL_BRACKET_PARTS.sub(" ", raw))
    for pair in _SURROGATES.finditer(raw):
        joined = pair[0].encode("utf-16", "surrogatepass").decode("utf-16")
        characters[pair.start() : pair.end()] = [_plain(joined), ""]
    for form in _PRESENTATION_FORMS.finditer(raw):
        characters[form.start()] = _plain(form[0])
    for accent in _ACCENT.finditer(raw):
        _attach(page, characters, accent.start())
    return characters


def _code_units(page: pdfium.PdfTextPage) -> str:
    count = page.count_chars()
    buffer = (c_ushort * (2 * count + 1))()
    if count and pdfium.raw.FPDFText_GetText(page, 0, count, buffer) == count + 1:
        return "".join(map(chr, array("H", bytes(buffer))[:count]))
    # The bulk call leaves out some control characters, and then its offsets are not indices.
    codes = (pdfium.raw.FPDFText_GetUnicode(page.raw, index) for index in range(count))
    return "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)


def _plain(character: str) -> str:
    return unicodedata.normalize("NFKC", character) if _PRESENTATION_FORMS.match(character) else character


def _attach(page: pdfium.PdfTextPage, characters: list[str], accent: int) -> None:
    """TeX draws an accent as a character of its own, over its letter."""
    left, bottom, right, _ = page.get_charbox(accent)
    nearby = range(max(0, accent - _ACCENT_REACH), min(len(characters), accent + _ACCENT_REACH))
    for index in sorted(nearby, key=lambda index: abs(index - accent)):
        if not characters[index].isalpha() or characters[index] in _ACCENTS:
            continue
        start, low, end, high = page.get_charbox(index)
        if start <= (left + right) / 2 <= end + 0.5 and low - 0.7 * (high - low) < bottom < high + 0.7 * (high - low):
            letter = characters[index].replace("ı", "i")
            characters[index] = unicodedata.normalize("NFC", letter + _ACCENTS[characters[accent]])
            characters[accent] = ""
            return
