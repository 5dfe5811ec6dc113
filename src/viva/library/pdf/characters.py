"""A page's characters, one entry for each of pdfium's character indices, so that positions can be looked up."""

import re
import unicodedata
from ctypes import c_uint, c_ushort

import pypdfium2 as pdfium

from viva.library.pdf.calls import unchecked

_ACCENTS = dict(
    zip("´`¨˜ˆ˘ˇ¸˙¯˚˝˛", "\u0301\u0300\u0308\u0303\u0302\u0306\u030c\u0327\u0307\u0304\u030a\u030b\u0328", strict=True)
)
_ACCENT = re.compile(f"[{''.join(_ACCENTS)}]")
_ACCENT_REACH = 120  # pdfium may put an accent as far off as the end of its line.
_PRESENTATION_FORMS = re.compile("[\ufb00-\ufb06\U0001d400-\U0001d7ff]")
_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")
_LINE_END_HYPHENS = "\x02\ufffe\xad"
_ODD = re.compile(f"[{_LINE_END_HYPHENS}\uf8e5-\uf8fe\ufb00-\ufb06\U00010000-\U0010ffff]")
_TALL_BRACKET_PARTS = re.compile("[\uf8e5-\uf8fe]")
_MERGED = "\r"  # Stands at an index whose character is part of the one before it.


def read_characters(page: pdfium.PdfTextPage) -> tuple[str, dict[int, str]]:
    """One character for each index, and the true spelling of those that are ligatures or were merged into another."""
    raw = _code_units(page)
    characters = list(raw)
    spellings: dict[int, str] = {}
    for odd in _ODD.finditer(raw):
        index = odd.start()
        plain = "-" if odd[0] in _LINE_END_HYPHENS else _TALL_BRACKET_PARTS.sub(" ", _plain(odd[0]))
        characters[index] = plain
        if len(plain) > 1:
            spellings[index] = plain
        if _TWO_UNITS.match(odd[0]) and raw[index + 1 : index + 2] == _MERGED:
            spellings[index + 1] = ""
    for accent in _ACCENT.finditer(raw):
        spellings |= _attach(page, characters, accent.start())
    for index, spelling in spellings.items():
        characters[index] = spelling[:1] or _MERGED
    return "".join(characters), spellings


def _code_units(page: pdfium.PdfTextPage) -> str:
    count = page.count_chars()
    buffer = (c_ushort * (2 * count + 1))()
    if not count or pdfium.raw.FPDFText_GetText(page, 0, count, buffer) != count + 1:
        # The bulk call leaves out some control characters, and then its offsets are not indices.
        code_at, handle = unchecked("FPDFText_GetUnicode", c_uint), page.raw
        buffer[:count] = [code if (code := code_at(handle, index)) <= 0xFFFF else 0xFFFD for index in range(count)]
    text = bytes(buffer)[: 2 * count].decode("utf-16-le", "surrogatepass")
    return text if len(text) == count else _TWO_UNITS.sub(rf"\g<0>{_MERGED}", text)


def _plain(character: str) -> str:
    return unicodedata.normalize("NFKC", character) if _PRESENTATION_FORMS.match(character) else character


def _attach(page: pdfium.PdfTextPage, characters: list[str], accent: int) -> dict[int, str]:
    """TeX draws an accent as a character of its own, over its letter."""
    left, bottom, right, _ = page.get_charbox(accent)
    for index in (accent + side * distance for distance in range(1, _ACCENT_REACH) for side in (-1, 1)):
        if not 0 <= index < len(characters) or not characters[index].isalpha() or characters[index] in _ACCENTS:
            continue
        start, low, end, high = page.get_charbox(index)
        if start <= (left + right) / 2 <= end + 0.5 and low - 0.7 * (high - low) < bottom < high + 0.7 * (high - low):
            letter = characters[index].replace("ı", "i")
            characters[index] = unicodedata.normalize("NFC", letter + _ACCENTS[characters[accent]])
            return {index: characters[index], accent: ""}
    return {}
