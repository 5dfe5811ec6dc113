"""What the catalogue knows of venues: their names, and the years for which it holds all of their papers."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import Enum, auto
from functools import cache, cached_property

from viva.evidence.references import venue_names as names
from viva.library.catalogue.store import Catalogue
from viva.sources.reference import Reference

# Fewer records than this are somebody's selection, not a year's proceedings.
_FEWEST = 30
# Venues grow, but not by more than this from one edition to the next, and they seldom shrink for one edition.
_SHARE_OF_NEXT = 0.4
_SHARE_OF_NEIGHBOURS = 0.75
# Many names have the same three initials.
_TELLING_INITIALS = 4


class Fit(Enum):
    SAME = auto()
    UNCLEAR = auto()
    OTHER = auto()


@dataclass(frozen=True)
class Venue:
    short: str
    full: frozenset[str]
    covered: frozenset[int]

    @property
    def is_journal(self) -> bool:
        return any(map(names.is_journal, self.full))

    @cached_property
    def _vocabulary(self) -> set[str]:
        return {word for name in (self.short, *self.full) for word in names.core(name)}

    def is_called(self, written: str) -> bool:
        return any(names.names_agree(written, name) for name in (self.short, *self.full))

    def is_exactly(self, written: str) -> bool:
        """One word that the records don't account for may make it a satellite event, or another venue."""
        if names.side_tracks(written) != names.side_tracks(self.short):
            return False
        has_acronym, is_meeting = names.has_acronym(written, self.short), names.is_meeting(written)
        if not (has_acronym or is_meeting or self.is_journal or len(names.core(written)) > 2):
            return False
        known = (any(word == own or _is_cut(word, own) for own in self._vocabulary) for word in names.core(written))
        if all(known):
            return self.is_called(written)
        is_told_by_initials = is_meeting and not self.full and len(self.short) >= _TELLING_INITIALS
        return (has_acronym or is_told_by_initials) and names.spells(written, self.short)


class Venues:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._named: dict[str, Venue | None] = {}
        self.fit = cache(self._fit)
        self._registrants_by_year = cache(self._registrants)

    def named(self, written: str) -> Venue | None:
        """The one venue of the catalogue that this is beyond doubt."""
        if written not in self._named:
            found = [venue for venue in self._all.values() if venue.is_exactly(written)]
            found = [venue for venue in found if names.core(venue.short) == names.core(written)] or found
            self._named[written] = self._all.get(written) or (found[0] if len(found) == 1 else None)
        return self._named[written]

    def covering(self, reference: Reference) -> Venue | None:
        """The cited venue, if the catalogue would hold the paper."""
        written, year = reference.venue, reference.year
        venue = self.named(written) if written and not self._catalogue.faults else None
        if not (venue and year in venue.covered):
            return None
        # With pages, the year may be that of printing, and the paper one of the edition before.
        is_printed = "pages" in reference.details or names.is_series(reference.text)
        if is_printed and year == min(venue.covered):
            return None
        # Running text doesn't say what its year is the year of, so the edition on either side may be meant.
        return None if reference.is_parsed_text and year in (min(venue.covered), max(venue.covered)) else venue

    def sole_registrant(self, recorded: str, year: int) -> str | None:
        """The one DOI prefix of a venue's editions, before and after a year. Records without DOIs prove nothing."""
        venue = self.named(recorded)
        editions = self._registrants_by_year(venue) if venue else {}
        years, prefixes = [one for one in editions if editions[one]], set().union(*editions.values())
        return prefixes.pop() if len(prefixes) == 1 and min(years) < year < max(years) else None

    def _fit(self, written: str, recorded: str) -> Fit:
        cited, own = self.named(written), self.named(recorded)
        spellings = {recorded, *([own.short, *own.full] if own else [])}
        agree = any(names.names_agree(written, name) for name in spellings)
        if cited and own and not (agree and names.side_tracks(written)):
            return Fit.SAME if cited == own or cited.full & own.full else Fit.OTHER
        if agree or (cited and cited.is_called(recorded)):
            return Fit.SAME if names.side_tracks(written) == names.side_tracks(recorded) else Fit.UNCLEAR
        # Initials are weak evidence where the name itself is known.
        is_like = any(names.names_resemble(written, name) for name in (own.full if own and own.full else spellings))
        return Fit.UNCLEAR if is_like or names.is_series(written) or names.is_series(recorded) else Fit.OTHER

    @cached_property
    def _all(self) -> dict[str, Venue]:
        counts: defaultdict[str, dict[int, int]] = defaultdict(dict)
        with_tracks: defaultdict[names.Words, Counter[int]] = defaultdict(Counter)
        for (short, year), count in self._catalogue.coverage().items():
            counts[short][year] = count
            # Some years list a side track apart, and others don't.
            with_tracks[names.core(short)][year] += count
        return {
            short: Venue(short, self._full_names(short, years), _whole_years(years, with_tracks[names.core(short)]))
            for short, years in counts.items()
            if max(years.values()) >= _FEWEST
        }

    def _full_names(self, short: str, years: dict[int, int]) -> frozenset[str]:
        return frozenset(
            work.venue_full for year in years for work in self._catalogue.sample(short, year, 3) if work.venue_full
        )

    def _registrants(self, venue: Venue) -> dict[int, set[str]]:
        editions = {year: self._catalogue.sample(venue.short, year, _FEWEST) for year in venue.covered}
        return {year: {registrant(work.doi) for work in works if work.doi} for year, works in editions.items()}


def registrant(doi: str) -> str:
    return doi.partition("/")[0]


def _is_cut(word: str, whole: str) -> bool:
    return len(word) < len(whole) and names.abbreviates(word, whole)


def _whole_years(counts: dict[int, int], with_tracks: Counter[int]) -> frozenset[int]:
    """The years whose count looks like a whole edition. The current year's may still grow."""
    years = sorted(counts, reverse=True)
    whole: list[int] = []
    for at, year in enumerate(years):
        neighbours = [counts[other] for other in years[max(at - 1, 0) : at + 2] if other != year]
        is_dip = at < len(years) - 1 and with_tracks[year] < _SHARE_OF_NEIGHBOURS * min(neighbours)
        is_thin = bool(whole) and counts[year] < _SHARE_OF_NEXT * counts[whole[-1]]
        if counts[year] >= _FEWEST and not is_dip and not is_thin:
            whole.append(year)
    return frozenset(year for year in whole if year < datetime.now(UTC).year)
