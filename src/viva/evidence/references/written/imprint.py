"""What follows a citation's title: where and when the work appeared."""

import re
from itertools import takewhile

from viva.evidence.references.written.names import YEAR
from viva.sources.reference import MONTHS

MONTH = rf"(?i:{'|'.join(MONTHS)})[a-z]{{0,6}}\.?"
_SERIAL = re.compile(
    r"(?i:\b(?:journal|transactions|proceedings|conference|symposium|workshop|letters|annals|advances in)\b)"
    r"|\b(?:Proc|Conf|Trans|IEEE|ACM)\b"
)
_PUBLISHER = re.compile(r"(?i)\b(?:press|publish\w+|springer|wiley|elsevier|verlag|universit\w+|thesis|report)\b")
_EDITORS = re.compile(r"[^\d(]{3,300}?(?:, editors?,| \([Ee]ds?\.?\)[,:]?|, [Ee]ds?\.,|, editors?\.) ")
_NUMBERS = re.compile(
    rf"[,.]? \(?(?i:pages?|pp?\.|vol\.|volume|no\.|chapter|ser\.) ?[\dIVX]|, edited by|, ser\. "
    rf"|[,.] \(?(?:{MONTH} )?\d+[a-z]?\b(?! [A-Z]{{2}})| \d+(?=[,:(.]| \(| ?$)| \((?:[^()]*[ ,])?{YEAR}\)|; |  |\.?$"
)
_ACCESSED = re.compile(r"(?i)\b(?:accessed|retrieved|visited|cited|is[bs]n)\b.*?\d{4}\S*")


def looks_like_imprint(text: str) -> bool:
    return bool(re.search(rf"^(?:In:? [A-Z\d]|(?i:arxiv|corr)\b)|, \d|\d\(\d|\b{YEAR}$", text) or _SERIAL.search(text))


def read_year(text: str) -> str:
    """Volumes, pages and a conference's name hold such numbers too, so one that closes a field goes first."""
    dates = _ACCESSED.sub("", text)
    years = list(re.finditer(rf"(?<![\w:–/.-])(?<!: )(?<!p\. )(?<!page )({YEAR})[a-z]?(?![\w–(/-]|[.:]\d)", dates))
    in_brackets = [year for year in years if re.fullmatch(r"\(.*\)", dates[year.start() - 1 : year.end() + 1])]
    closing = [year for year in years if re.match(rf"[.;]|, pp?\.| {MONTH}[ ;]", dates[year.end() :])]
    return next((year[1] for year in (*in_brackets, *closing, *reversed(years))), "")


def read_venue(text: str) -> tuple[str, str]:
    """The venue, and the kind of entry that it suggests. A publisher is no venue."""
    text = re.sub(r"\.? (?:Retrieved|Accessed)\b.*", "", text).lstrip(" .,")
    # A title may hold a stop, and then its last part comes first.
    text = re.sub(r"^(?!In\b)[^,]*?\w\. (?=In [A-Z\d])", "", text)
    if re.match(r"(?i)(?:arxiv|corr)\b", text):
        return "", "misc"
    within = re.match(r"[Ii]n:? ", text)
    if within:
        editors = _EDITORS.match(text, within.end())
        text = text[(editors or within).end() :]
    numbers = _NUMBERS.search(text)
    name = text[: numbers.start() if numbers else None]
    venue = _without_place(name)
    has_volume = venue == name and re.match(
        rf"[,.]? (?:vol\. \d|(?!{YEAR})\d+(?:[,:(]| \()|{YEAR}[\w ]*; ?\d)", text[len(name) :]
    )
    is_acronym = re.fullmatch(r"[A-Z][a-z]{0,3}[A-Z]{2,5}", venue) and venue not in ("SIAM", "IEEE", "ACM", "ISBN")
    if not re.search(r"[^\W\d]{2}", venue) or (_PUBLISHER.search(venue) and not _SERIAL.search(venue)):
        return "", "misc"
    if within:
        return venue, "inproceedings"
    return (venue, "article") if has_volume or is_acronym or _SERIAL.search(venue) else ("", "misc")


def _without_place(name: str) -> str:
    """A town or a publisher may follow. A stop after a short word is an abbreviation's."""
    stop = re.search(r"(?:(?<=[\w]{10})|(?<=[)\d])|(?<=[A-Z]{3})|(?<= [a-z]{3}))\. ", name)
    if not stop and name.count(". ") == 1 and not re.match(r"(?:\w+ )?\w{1,6}\. ", name):
        stop = re.search(r"\. ", name)
    first, *others = name[: stop.start() if stop else None].split(", ")
    others = list(takewhile(lambda part: not re.search(r"\b[A-Z]\. |\bInstitute\b|^(?:IEEE|ACM)$", part), others))
    is_name = [bool(re.search(r"\band\b|&", part) or _SERIAL.search(part)) for part in others]
    kept = max((at + 1 for at, is_kept in enumerate(is_name) if is_kept), default=0)
    venue = ", ".join([first, *others[:kept]]).strip(" ,.")
    return venue.rpartition(" (")[0] if venue.count("(") > venue.count(")") else venue
