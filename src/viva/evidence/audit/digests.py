"""Auditing a paper's claims, notes and gaps."""

import re
from collections.abc import Iterator

from viva.evidence.audit.credits import no_full_text
from viva.evidence.audit.findings import Issue, Kind, error, warning
from viva.evidence.audit.witnesses import Witness
from viva.evidence.numbers import unsupported_numbers
from viva.evidence.quotes import Source
from viva.evidence.sentences import quoted
from viva.workspace import claims
from viva.workspace.claims import Claim, Digest, claim_ref
from viva.workspace.markdown import inline, unescaped

_CLAIM_LINE = re.compile(
    r"- (?P<label>\*Inferred\*(?: \(\S+\))?: )?(?P<text>.*) \((?:p\. (?P<page>\d+), )?(?P<id>c\d+)\)"
)
_OWN_VIEW = re.compile(r"observed|inferred|question|gap|connection", re.IGNORECASE)


def audit_claims(digest: Digest, witness: Witness) -> Iterator[Issue]:
    for claim in digest.claims:
        if claim.quote:
            yield from check_located(claim.quote, claim.page, witness)
            if not claim.related:  # a connection may also use the other paper's numbers
                yield from _numbers(claim.text, claim)
        elif claim.kind is claims.Kind.STATED:
            yield error(Kind.QUOTE, claim.text, f"Claim {claim.id} is marked as stated, and has no quote.")


def check_located(quote: str, page: int | None, witness: Witness) -> Iterator[Issue]:
    """A quote that is given with its page."""
    if not witness.source:
        yield no_full_text(quote, [witness])
    elif not (match := witness.source.find(quote)) or match.in_references:
        near = witness.source.closest(quote)
        closest = f" The closest passage, on page {near.page}: “{near.text}”" if near and not match else ""
        yield error(Kind.QUOTE, quote, f"These words are not in the text of {witness.paper.id}.{closest}")
    elif page != match.page and not _is_also_on(page, quote, witness):
        yield error(Kind.PAGE, quote, f"It is on page {match.page} of {witness.paper.id}, not page {page}.")


def audit_notes(text: str, witness: Witness) -> Iterator[Issue]:
    """`notes.md` or `gaps.md`, by Viva, another tool or the user."""
    heading = ""
    for line in map(str.strip, text.splitlines()):
        if line.startswith(("#", "**")):
            heading = line[:40]
        if found := _CLAIM_LINE.fullmatch(line):
            yield from _claim_line(found, witness)
        elif heading and not line.startswith("#") and not _is_preamble(heading, line):
            yield from _free_line(unescaped(line), bool(_OWN_VIEW.search(heading)), witness)


def _claim_line(line: re.Match[str], witness: Witness) -> Iterator[Issue]:
    text = line["text"]
    if not (claim := witness.claims.get(claim_ref(witness.paper.id, line["id"]))):
        yield error(Kind.CITATION, text, f"claims.json has no claim {line['id']}.")
    elif claim.kind is claims.Kind.INFERRED and not line["label"]:
        yield error(Kind.INFERRED, text, f"Claim {claim.id} is a model's inference, and is shown as the authors'.")
    elif line["page"] and int(line["page"]) != claim.page:
        yield error(Kind.PAGE, text, f"The quote of claim {claim.id} is on page {claim.page}, not {line['page']}.")
    elif text != inline(claim.text):
        faults = [*_numbers(unescaped(text), claim), *_quotes(unescaped(text), witness, is_own_view=False)]
        yield from faults or [warning(Kind.EDITED, text, f"This wording of {claim.id} was not fact-checked.")]


def _free_line(line: str, is_own_view: bool, witness: Witness) -> Iterator[Issue]:
    is_block_quote = line.startswith("> “") and line.endswith("”")
    if is_block_quote and not witness.says(line[3:-1]):
        report = error if witness.source or witness.claims else warning
        yield report(Kind.QUOTE, line[3:-1], f"These words are not {witness.paper.id}'s, as far as its files show.")
    elif not is_block_quote:
        yield from _quotes(line, witness, is_own_view)
        given = f"{witness.paper.summary}\n{witness.document.text if witness.document else ''}"
        for number in [] if is_own_view else unsupported_numbers(line, given):
            absent = warning(Kind.NUMBER, number, f"{number} is nowhere in {witness.paper.id}.")
            yield absent if witness.document else no_full_text(number, [witness])


def _quotes(line: str, witness: Witness, is_own_view: bool) -> Iterator[Issue]:
    for span in quoted(line):
        if len(span.split()) < 4 or witness.says(span):
            continue
        absent = (warning if is_own_view else error)(Kind.QUOTE, span, f"These words are not in {witness.paper.id}.")
        yield absent if witness.source else no_full_text(span, [witness])


def _numbers(text: str, claim: Claim) -> Iterator[Issue]:
    for number in unsupported_numbers(text, claim.quote or ""):
        yield error(Kind.NUMBER, number, f"{number} is not in the quote of claim {claim.id}.")


def _is_preamble(heading: str, line: str) -> bool:
    """Under the title stand the byline and how the notes were made."""
    return heading.startswith("# ") and not line.startswith(("-", "*"))


def _is_also_on(page: int | None, quote: str, witness: Witness) -> bool:
    """A paper can say a thing twice, and the matcher gives the first place."""
    assert witness.document
    starts = [*witness.document.page_starts, len(witness.document.text)]
    if not page or not 0 < page < len(starts):
        return False
    return Source.of_text(witness.document.text[starts[page - 1] : starts[page]]).find(quote) is not None
