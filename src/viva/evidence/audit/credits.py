"""A second look at what the prose checks refuse, now with the full texts and the notes at hand."""

from collections.abc import Iterator, Sequence

from viva.evidence.audit.findings import Issue, Kind, error, warning
from viva.evidence.audit.witnesses import Witness
from viva.evidence.numbers import unsupported_numbers
from viva.evidence.prose import Fault, Flaw
from viva.evidence.quotes import Source
from viva.evidence.sentences import quoted


def weigh(fault: Fault, witnesses: Sequence[Witness]) -> Iterator[Issue]:
    """`witnesses` are the papers that the fault's sentence may be speaking of."""
    match fault.flaw:
        case Flaw.REFERENCE:
            yield unknown_claim(fault.text.removesuffix("#c0"))
        case Flaw.AUTHOR:
            yield warning(Kind.UNCHECKED, fault.text, "It has no id, and is none of the works that this file cites.")
        case Flaw.INFERRED:
            yield error(Kind.INFERRED, fault.text, f"{fault.message}.")
        case Flaw.QUOTE if fault.credited_to or fault.is_report:
            yield from check_quote(fault.text, witnesses, is_certain=fault.is_report or _cites_claims(fault))
        case Flaw.NUMBER if fault.credited_to or fault.is_report:
            yield from _number(fault, witnesses)


def check_quote(quote: str, witnesses: Sequence[Witness], is_certain: bool = True) -> Iterator[Issue]:
    """Unless `is_certain`, the quotation marks may only set off a term or an example."""
    if any(witness.says(quote) for witness in witnesses):
        return
    could_look = bool(witnesses) and all(witness.source for witness in witnesses)
    for path, notes in (entry for witness in witnesses for entry in witness.notes.items()):
        if Source.of_text(notes).find(quote):
            # Notes that quote the words may have them from the paper. Notes that say them in their own voice don't.
            is_passed_on = any(Source.of_text(span).find(quote) for span in quoted(notes))
            report = error if is_certain and (could_look or not is_passed_on) else warning
            where = "not in the paper" if could_look else "there is no full text to check"
            yield report(Kind.QUOTE_FROM_NOTES, quote, f"Found only in model-written notes, {path}; {where}.")
            return
    if not could_look:
        yield no_full_text(quote, witnesses)
        return
    near = next(filter(None, (witness.source.closest(quote) for witness in witnesses if witness.source)), None)
    closest = f" The closest passage, on page {near.page}: “{near.text}”" if near else ""
    yield (error if is_certain else warning)(Kind.QUOTE, quote, f"These words are not in {_ids(witnesses)}.{closest}")


def unknown_claim(name: str) -> Issue:
    return error(Kind.CITATION, name, f"{name} is no claim or paper of the library, nor listed under Evidence.")


def no_full_text(text: str, witnesses: Sequence[Witness]) -> Issue:
    lacking = _ids([witness for witness in witnesses if not witness.source]) or "the paper meant"
    return warning(Kind.NO_FULL_TEXT, text, f"Can't be checked: there is no full text of {lacking}.")


def _number(fault: Fault, witnesses: Sequence[Witness]) -> Iterator[Issue]:
    texts = [witness.document.text for witness in witnesses if witness.document]
    is_in_paper = bool(texts) and not unsupported_numbers(fault.text, "\n".join(texts))
    if not witnesses or len(texts) < len(witnesses):
        yield from [] if is_in_paper else [no_full_text(fault.text, witnesses)]
    elif _cites_claims(fault):
        elsewhere = ", though the paper has it elsewhere" if is_in_paper else ""
        passage = f"the passage cited for it ({', '.join(fault.credited_to)})"
        yield error(Kind.NUMBER, fault.text, f"{fault.text} is not in {passage}{elsewhere}.")
    elif not is_in_paper:
        report = error if fault.is_report else warning
        yield report(Kind.NUMBER, fault.text, f"{fault.text} is nowhere in {_ids(witnesses)}.")


def _cites_claims(fault: Fault) -> bool:
    return any("#" in ref for ref in fault.credited_to)


def _ids(witnesses: Sequence[Witness]) -> str:
    return ", ".join(witness.paper.id for witness in witnesses)
