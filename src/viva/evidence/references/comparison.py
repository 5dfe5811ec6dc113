"""One reference against one record, field by field."""

from functools import cached_property

from viva.evidence.references import venue_names
from viva.evidence.references.authors import Agreement, compare_authors, is_named_in
from viva.evidence.references.results import Difference, Field
from viva.evidence.references.titles import Nearness, is_telling, nearness, stands_in
from viva.evidence.references.venues import Fit, Venues, registrant
from viva.evidence.references.witnesses import Witness, own_doi, year_on_arxiv
from viva.library.identity import PREPRINT_DOI
from viva.sources.reference import Reference
from viva.workspace.ids import parse_arxiv, parse_doi

_WHOLE_WORKS = {"book", "booklet", "manual", "mastersthesis", "phdthesis", "proceedings", "techreport"}


class Findings:
    def __init__(self) -> None:
        self.differences: list[Difference] = []
        self.faults: list[str] = []
        self.doubts: list[str] = []
        self.notes: list[str] = []

    def accuse(self, difference: Difference, reason: str) -> None:
        self.differences.append(difference)
        self.faults.append(reason)


class Comparison:
    """A work has versions, and they differ. So a difference is a fault only in the version that is cited."""

    def __init__(self, reference: Reference, witness: Witness, venues: Venues) -> None:
        self.witness, self._paper = witness, witness.paper
        self.reference, self._venues = reference, venues
        self._venue = "" if venue_names.is_preprint_server(reference.venue) else reference.venue
        self._findings = Findings()

    @cached_property
    def title(self) -> Nearness:
        reference, recorded = self.reference, self._paper.title
        is_in_text = reference.is_parsed_text and is_telling(recorded) and stands_in(recorded, reference.text)
        # A short title can stand inside another work's longer one.
        is_in_text = is_in_text and any(is_named_in(name, reference.text) for name in self._paper.authors[:1])
        return Nearness.SAME if is_in_text or not reference.title else nearness(reference.title, recorded)

    @cached_property
    def authors(self) -> Agreement:
        return compare_authors(self.reference.authors, self.reference.more_authors, self._paper.authors)

    @cached_property
    def is_the_work(self) -> bool:
        """Whether the record is of the work that was meant, however badly that was cited."""
        if self.witness.found_by != "title":
            return self.title >= Nearness.NEAR or self._has_same_people
        if self.title == Nearness.OTHER or (not self.reference.title and not self.reference.text):
            return False
        if self.title == Nearness.NEAR:
            # One group writes many papers with like titles.
            if self._fit != Fit.SAME and not self._is_lacking:
                return self._has_same_people and not self.authors.dropped
            return self._has_same_people or (self.authors.shared > 1 and not self.authors.is_gross)
        if self.authors.shared:
            return True
        if self.title == Nearness.PART or self.reference.kind in _WHOLE_WORKS:
            return False
        return is_telling(self._paper.title) or (self._fit == Fit.SAME and self._years_apart == 0)

    @cached_property
    def findings(self) -> Findings:
        for check in (self._title, self._authors, self._place, self._year, self._doi, self._arxiv_id):
            check()
        return self._findings

    @property
    def _has_same_people(self) -> bool:
        return bool(self.authors.shared) and not self.authors.strangers

    @cached_property
    def _fit(self) -> Fit | None:
        if not (self._venue and self._paper.venue):
            return None
        fit = self._venues.fit(self._venue, self._paper.venue)
        if fit != Fit.SAME and self.reference.is_parsed_text:
            rest = self.reference.text.replace(self.reference.title, ",")
            return Fit.UNCLEAR if self._venues.fit(rest, self._paper.venue) == Fit.SAME else fit
        return fit

    @property
    def _years_apart(self) -> int | None:
        return self.reference.year - self._paper.year if self.reference.year and self._paper.year else None

    @property
    def _is_pinned(self) -> bool:
        """A publisher's DOI names one version."""
        return self.witness.found_by == "doi" and not self.witness.is_preprint

    @cached_property
    def is_cited_version(self) -> bool:
        if self._is_pinned:
            return True
        if self.witness.is_preprint:
            return not self._venue and (self.witness.found_by != "title" or bool(self.reference.venue))
        return self._fit == Fit.SAME and (
            self.title != Nearness.NEAR or self._years_apart in (0, None) or self._is_lacking
        )

    @property
    def _is_lacking(self) -> bool:
        """The cited proceedings are all in the catalogue, so no better version is to be found there."""
        return bool(self._venues.covering(self.reference))

    def _differs(self, field: Field, written: object, right: object, reason: str, is_sure: bool) -> None:
        source = self.witness.source
        if is_sure:
            difference = Difference(
                field=field, written=str(written), right=str(right) if right else None, source=source
            )
            self._findings.accuse(difference, reason)
        else:
            self._findings.doubts.append(f"{reason} It may be another version, or a slip in {source}.")

    def _title(self) -> None:
        reason = f"The record's title is “{self._paper.title}”."
        if self.title == Nearness.PART or (self.title == Nearness.SLIP and self.reference.is_parsed_text):
            self._findings.notes.append(reason)
        elif self.title != Nearness.SAME:
            is_retitled = self.witness.is_listing and self.title == Nearness.NEAR and self._fit == Fit.SAME
            is_sure = (self.is_cited_version or self._is_lacking) and not is_retitled
            self._differs("title", self.reference.title, self._paper.title, reason, is_sure)

    def _authors(self) -> None:
        reference, authors = self.reference, self.authors
        if not reference.authors:
            return
        if not authors.faults:
            if authors.renamed:
                self._findings.doubts.append(f"The record gives {authors.renamed[0]} another given name.")
            elif not authors.shared and self._paper.authors != list(map(str, reference.authors)):
                self._findings.doubts.append("The authors could not be compared with the record's.")
            return
        # A lone author without a venue is often the maker of the software or the data that a paper describes.
        is_gross = (
            authors.is_gross and self.title >= Nearness.SLIP and (len(reference.authors) > 1 or bool(self._venue))
        )
        is_sure = self.is_cited_version or self._is_lacking or is_gross
        if reference.is_parsed_text:
            unnamed = [name for name in self._paper.authors if not is_named_in(name, reference.text)]
            if not unnamed:
                return
            is_sure = is_sure and self._paper.authors[0] in unnamed and not authors.shared
        written = ", ".join(map(str, reference.authors)) + (" et al." if reference.more_authors else "")
        reason = f"The authors differ ({'; '.join(authors.faults)})."
        self._differs("authors", written, ", ".join(self._paper.authors), reason, is_sure)

    def _place(self) -> None:
        paper, written = self._paper, self._venue
        if not written:
            if not self.witness.is_preprint:
                self._findings.notes.append(f"It appeared in {paper.venue} ({paper.year}).")
        elif self._fit == Fit.SAME:
            return
        elif self.witness.is_preprint:
            self._preprint_as_published()
        else:
            reason = f"The record's venue is {paper.venue} ({paper.year})."
            self._differs("venue", written, paper.venue, reason, self._is_misplaced)

    def _preprint_as_published(self) -> None:
        year, comment = self.reference.year, self._paper.comment or ""
        venue = self._venues.covering(self.reference)
        if venue and not venue.is_called(comment):
            reason = f"Only a preprint was found: it is not among the catalogue's papers of {venue.short} {year}."
            self._differs("venue", self._venue, None, reason, is_sure=True)
        else:
            self._findings.doubts.append(f"A preprint was found, but no record of it in {self._venue}.")

    @property
    def _is_misplaced(self) -> bool:
        """A paper may also go to a workshop, or grow into an article, but not to two conferences."""
        if self._fit != Fit.OTHER and not (self._is_lacking and not self.reference.is_parsed_text):
            return False
        if self._is_lacking or self._is_pinned:
            return not venue_names.is_series(self._paper.venue or "")
        if any(map(venue_names.side_tracks, (self._venue, self._paper.venue or ""))) or self.title < Nearness.SLIP:
            return False
        cited, own = self._venues.named(self._venue), self._venues.named(self._paper.venue or "")
        if cited and own and not (cited.is_journal or own.is_journal):
            return True
        return self._years_apart == 0 and not self.reference.is_parsed_text and self.reference.kind not in _WHOLE_WORKS

    def _year(self) -> None:
        reference, apart = self.reference, self._years_apart
        if not apart or (reference.is_parsed_text and str(self._paper.year) in reference.text):
            return
        reason = f"The record's year is {self._paper.year}."
        if self.witness.is_preprint:
            # A preprint is also cited by the year of a revision, or of its publication.
            if apart < 0 or (apart > 1 and not self._venue):
                self._differs("year", reference.year, self._paper.year, reason, apart < -1 and not self._venue)
        elif self._fit == Fit.OTHER and not self._is_misplaced:
            return
        elif apart == -1 or (apart < 0 and not self._venue) or self._is_preprints_year:
            self._findings.notes.append(f"{reason} {reference.year} may be its preprint's.")
        elif self.is_dated_early:
            self._findings.doubts.append(f"{reason} {self.witness.source} may give the year of the preprint.")
        elif apart == 1 and (self.is_cited_version or not self._venue):
            self._findings.doubts.append(f"{reason} Proceedings are sometimes printed a year later.")
        elif self.is_cited_version or not self._venue or self._is_misplaced:
            self._differs("year", reference.year, self._paper.year, reason, bool(self._venue) or self._is_pinned)

    @property
    def is_dated_early(self) -> bool:
        """Whether the record's year is before the cited one, and may be only that of the preprint."""
        return self.witness.has_preprints_year and (self._years_apart or 0) > 0

    @property
    def _is_preprints_year(self) -> bool:
        arxiv = parse_arxiv(self._paper.arxiv_id or "") or self.reference.arxiv
        return arxiv is not None and year_on_arxiv(arxiv.id) == self.reference.year

    def _doi(self) -> None:
        doi, paper = parse_doi(own_doi(self.reference) or ""), self._paper
        if not doi or self.witness.found_by == "doi" or self.witness.is_preprint or not self.is_cited_version:
            return
        if any(map(PREPRINT_DOI.match, (doi, paper.doi or ""))):
            return
        if paper.doi:
            if doi != paper.doi.lower():
                self._differs("doi", doi, paper.doi, f"The record's DOI is {paper.doi}.", is_sure=True)
        elif paper.venue and paper.year:
            prefix = self._venues.sole_registrant(paper.venue, paper.year)
            if prefix and prefix != registrant(doi):
                reason = f"The catalogue's DOIs of {paper.venue}, before and after {paper.year}, start with {prefix}."
                self._differs("doi", doi, None, reason, is_sure=True)

    def _arxiv_id(self) -> None:
        arxiv, listed = self.reference.arxiv, self._paper.arxiv_id
        if arxiv and listed and arxiv.id != listed:
            self._differs("arxiv", arxiv.id, listed, f"The record's arXiv id is {listed}.", self.title == Nearness.SAME)
