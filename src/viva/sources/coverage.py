"""Which service can be expected to hold a cited work. In doubt none is, since a miss there accuses the author."""

import re
import unicodedata
from datetime import date, timedelta

from viva.sources.records import names_arxiv, without_maths
from viva.sources.reference import Reference
from viva.sources.words import content_words

# Proceedings can take months to be deposited and indexed.
_LAG = timedelta(days=180)
# Before this, the indexes have little beyond the largest journals.
_FIRST_YEAR = 1970
_FEWEST_WORDS = 3
_INFORMAL = re.compile(
    r"(?i)\b(workshops?|blog|thread|newsletter|magazine|news|times|post|wikipedia|github|https?|www|online at|thesis"
    r"|dissertation|tech(nical|\.)? rep(ort)?|white ?paper|working papers?|manuscript|unpublished|submitted|in press"
    r"|to appear|forthcoming|accepted|under review|in prep(aration)?|personal communication|abstracts?|poster"
    r"|lecture notes(?! in)|coursera|course)\b"
)
# These mint no DOIs, or mint them elsewhere. Authors also cite their conferences as journals.
_NOT_IN_CROSSREF = re.compile(
    r"(?i)\b(j(ournal|\.)? (of )?mach(ine|\.)? learn|trans\w*\.? (on )?mach(ine|\.)? learn|jmlr|tmlr|pmlr|law"
    r"|neur(al|\.)? inf|adv\w*\.? (in )?neur|n(eur)?ips|iclr|icml|aistats|uai|colt|corl|colm|usenix|ceur|lipics"
    r"|proc|proceedings(?! of the (national|royal|ieee))|conf|conference|symposium|preprint)"
)
_CONFERENCES_IN_CROSSREF = re.compile(
    r"(?i)\b(ieee|acm|cvpr|iccv|eccv|icra|iros|icassp|kdd|sigir|sigmod|emnlp|naacl)\b"
)
_JOURNAL = re.compile(r"(?i)\b(journal|j\.|trans|letters|lett\b|review|rev\.|annals|nature|science)")


def on_arxiv(reference: Reference) -> bool:
    """Whether it is cited as an arXiv preprint, under a title that a search can find."""
    is_preprint = names_arxiv(reference.venue) or bool(reference.arxiv and not reference.venue)
    return is_preprint and _is_searchable(reference.title)


def in_broad_indexes(reference: Reference) -> bool:
    """Semantic Scholar and OpenAlex hold articles, conference papers and preprints, once they have had time to."""
    return (on_arxiv(reference) or _is_formal_paper(reference)) and _is_settled(reference)


def in_crossref(reference: Reference) -> bool:
    """Most journals deposit with Crossref, but of the conferences only those of some publishers."""
    venue = reference.venue
    if names_arxiv(venue) or not in_broad_indexes(reference):
        return False
    is_journal = reference.kind == "article" and bool(_JOURNAL.search(venue) or reference.details.get("volume"))
    return bool(_CONFERENCES_IN_CROSSREF.search(venue)) or (is_journal and not _NOT_IN_CROSSREF.search(venue))


def _is_formal_paper(reference: Reference) -> bool:
    is_located = reference.doi or reference.details.keys() & {"volume", "pages", "number"}
    is_web_page = reference.kind == "article" and reference.url and not is_located
    is_paper = reference.kind in ("article", "inproceedings") and bool(reference.venue) and not is_web_page
    return is_paper and not _INFORMAL.search(reference.venue) and _is_searchable(reference.title)


def _is_settled(reference: Reference) -> bool:
    """A year without a month may mean its last."""
    latest = f"{reference.date}-12"[:7]
    return (reference.year or 0) >= _FIRST_YEAR and latest < f"{date.today() - _LAG:%Y-%m}"


def _is_searchable(title: str) -> bool:
    """A short title drowns among others, and one in another script may be indexed in translation."""
    letters = [letter for letter in title if letter.isalpha()]
    latin = sum("LATIN" in unicodedata.name(letter, "") for letter in letters)
    return len(content_words(without_maths(title))) >= _FEWEST_WORDS and latin > len(letters) / 2
