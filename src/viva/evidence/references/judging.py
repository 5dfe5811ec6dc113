"""From the evidence about a reference to its status."""

from copy import deepcopy
from datetime import UTC, datetime

from viva.evidence.references.comparison import Comparison, Findings
from viva.evidence.references.results import Difference, Field, Result, Status
from viva.evidence.references.venue_names import is_preprint_server, names_agree, names_resemble
from viva.evidence.references.venues import Venues
from viva.evidence.references.witnesses import Evidence, Witness, own_doi, year_on_arxiv
from viva.sources import crossref
from viva.sources.reference import Reference

_ID_NAMES = {"doi": "DOI", "arxiv": "arXiv id"}


def judge(reference: Reference, comparisons: list[Comparison], evidence: Evidence, venues: Venues) -> Result:
    """Records are noisy, so the one that agrees best is the one that counts."""
    matching = [comparison for comparison in comparisons if comparison.is_the_work]
    best = min(matching, key=_disagreement, default=None)
    findings, witness = (deepcopy(best.findings), best.witness) if best else (Findings(), None)
    for field, written in _identifiers(reference).items():
        _check_identifier(field, written, comparisons, witness, evidence, findings)
    _check_date(reference, witness, findings)
    if best and all(comparison.witness.is_preprint for comparison in matching):
        _check_publication(best, evidence, findings)
    status, reasons = Status.VERIFIED, []
    if findings.faults:
        is_nowhere = not witness and {one.field for one in findings.differences} <= evidence.unknown_ids.keys()
        status, reasons = Status.NOT_FOUND if is_nowhere else Status.MISMATCH, findings.faults
    elif not witness and (absence := _absence(reference, evidence, venues)):
        status, reasons = Status.NOT_FOUND, [absence]
    elif not witness or findings.doubts:
        doubts = findings.doubts if witness else ["No record was found, and no source that should hold it answered."]
        status, reasons = Status.UNCHECKED, [*doubts, *dict.fromkeys(evidence.faults)]
    return Result(
        key=reference.key,
        status=status,
        reasons=reasons,
        differences=findings.differences,
        notes=findings.notes,
        reference=reference,
        match=witness.paper if witness else None,
        source=witness.source if witness else None,
    )


def _disagreement(comparison: Comparison) -> tuple[int, ...]:
    """A version that was not cited can't excuse a fault in the one that was, unless it agrees outright."""
    findings = comparison.findings
    count = len(findings.faults) + len(findings.doubts)
    return (
        bool(count),
        -comparison.title,
        not comparison.is_cited_version,
        comparison.is_dated_early,
        len(findings.faults),
        count,
        len(findings.notes),
    )


def _identifiers(reference: Reference) -> dict[Field, str]:
    written: dict[Field, str | None] = {"doi": own_doi(reference), "arxiv": reference.arxiv and reference.arxiv.id}
    return {field: value for field, value in written.items() if value}


def _check_identifier(
    field: Field,
    written: str,
    comparisons: list[Comparison],
    match: Witness | None,
    evidence: Evidence,
    findings: Findings,
) -> None:
    named = [comparison for comparison in comparisons if comparison.witness.found_by == field]
    right = (match.paper.doi if field == "doi" else match.paper.arxiv_id) if match else None
    if any(comparison.is_the_work for comparison in named) or (right or "").lower() == written:
        return
    name, is_accused = f"The {_ID_NAMES[field]} {written}", any(one.field == field for one in findings.differences)
    if named and not _is_its_volume(named[0]):
        other = named[0].witness
        reason, source = f"{name} belongs to another work: “{other.paper.title}” ({other.paper.byline}).", other.source
    elif field in evidence.unknown_ids:
        source = evidence.unknown_ids[field]
        reason = f"{name} does not exist, says {source}."
    else:
        findings.doubts += [] if is_accused else [f"{name} could not be confirmed."]
        return
    if is_accused:
        findings.faults.append(reason)
    else:
        findings.accuse(Difference(field=field, written=written, right=right, source=source), reason)


def _is_its_volume(comparison: Comparison) -> bool:
    """A chapter is often given its book's DOI."""
    paper, venue = comparison.witness.paper, comparison.reference.venue
    is_volume = paper.bib is not None and paper.bib.type in ("book", "proceedings")
    return is_volume and bool(venue) and names_resemble(venue, paper.title)


def _check_date(reference: Reference, match: Witness | None, findings: Findings) -> None:
    if not (reason := _impossible_date(reference)):
        return
    if any(one.field == "year" for one in findings.differences):
        findings.faults.append(reason)
        return
    right = str(match.paper.year) if match and match.paper.year else None
    source = match.source if match else "the reference itself"
    findings.accuse(Difference(field="year", written=str(reference.year), right=right, source=source), reason)


def _impossible_date(reference: Reference) -> str | None:
    """Next year's volume may be in press. In running text, a page or an id can be taken for a year."""
    if not reference.year or reference.is_parsed_text:
        return None
    if reference.year > datetime.now(UTC).year + 1:
        return f"The year {reference.year} is in the future."
    is_preprint = is_preprint_server(reference.venue) or (not reference.venue and reference.kind in ("article", "misc"))
    # An id is given on announcement, which for a paper of late December is in January.
    if is_preprint and reference.arxiv and reference.year < (posted := year_on_arxiv(reference.arxiv.id)) - 1:
        return f"The arXiv id {reference.arxiv.id} dates from {posted}, long after {reference.year}."
    return None


def _check_publication(preprint: Comparison, evidence: Evidence, findings: Findings) -> None:
    """Publishers tell Crossref of all their papers. The other indexes often list a paper as its preprint alone."""
    source, venue, paper = crossref.API.name, preprint.reference.venue, preprint.witness.paper
    is_settled = findings.faults or paper.venue or (paper.comment and names_agree(venue, paper.comment))
    if source in evidence.absent_from and not evidence.faults and not is_settled:
        reason = f"Only a preprint was found: {source} has no record of it in {venue}."
        findings.accuse(Difference(field="venue", written=venue, right=None, source=source), reason)


def _absence(reference: Reference, evidence: Evidence, venues: Venues) -> str | None:
    if not reference.title:
        return None
    if venue := venues.covering(reference):
        return f"It is not among the catalogue's papers of {venue.short} {reference.year}."
    if evidence.absent_from and not evidence.faults:
        return f"It is not in {' or '.join(dict.fromkeys(evidence.absent_from))}, which should hold it."
    return None
