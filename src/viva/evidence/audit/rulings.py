"""Whether an idea's verdict and status follow from the scores and findings in its own file."""

import re
from collections.abc import Iterator

from viva.evidence.audit.findings import Issue, Kind, error, warning
from viva.evidence.verdicts import Bar, Decision, Novelty, Soundness, decision, status
from viva.workspace.ideas import Status, StoredIdea
from viva.workspace.settings import Settings

_SCORE = re.compile(r"^[-* ]*(?:Novelty|Impact|Feasibility)[*: ]+([1-5]) ?/ ?5", re.MULTILINE)
_FAILED_ITEM = re.compile(r"^- (?:\[ \] |[^:\n]{1,30}: *[✗✘❌])", re.MULTILINE)
_RULING = re.compile(r"^\W*(?:Verdict|Decision)\b[^:\n]*:[*` ]*(\w+)", re.MULTILINE)
_BAR = re.compile(r"every score (\d) or more, and a sum of (\d+) or more")
_NOVELTY = re.compile(rf"(?:\A`|Novelty-checker report:[* ]*)({'|'.join(Novelty)})")
_OUTCOME = re.compile(r"^- [\w-]+, (holds|fixable|fatal)\.", re.MULTILINE)
_FOLDERS = {Status.REJECTED: "_rejected", Status.DRAFT: "_draft"}


def check_verdict(stored: StoredIdea, settings: Settings) -> Iterator[Issue]:
    review, written = stored.section("review"), stored.idea.status
    scores = _scores(review)
    if written in set(Status) and stored.path.parent.name != _FOLDERS.get(Status(written), "ideas"):
        yield warning(Kind.VERDICT, f"status: {written}", f"The file is in {stored.path.parent.name}/.")
    if len(scores) < 3:
        if written in (Status.ACCEPTED, Status.REVISED):
            yield error(Kind.VERDICT, f"status: {written}", "The file holds no review with three scores.")
        return
    prior_art, bar, due = _prior_art(stored), _bar(review, settings), _decision(review, settings)
    assert due
    ruled = next(iter(_RULING.findall(review)), due).lower()
    why = f"Scores {', '.join(map(str, scores))} sum to {sum(scores)}, and `accept` needs {bar}."
    why = "An item of its checklist is marked as failed." if due is Decision.REJECT else why
    if ruled != due and not (ruled == Decision.REJECT and prior_art is not Novelty.CLEAN):
        report = error if list(Decision).index(due) > _rank(ruled) else warning
        yield report(Kind.VERDICT, ruled, f"The verdict is `{ruled}`, and the rule gives `{due}`. {why}")
    else:
        yield from _check_status(stored, status(due, prior_art, _soundness(stored)), why)


def status_by_rule(stored: StoredIdea, settings: Settings, prior_art: Novelty) -> Status:
    """The status that the file's own review and validation give, with this prior art."""
    return status(_decision(stored.section("review"), settings), prior_art, _soundness(stored))


def _scores(review: str) -> list[int]:
    return [int(score) for score in _SCORE.findall(review)[:3]]


def _bar(review: str, settings: Settings) -> Bar:
    """A file names the bar that it was judged by, since that is a setting."""
    named = _BAR.search(review)
    return Bar(int(named[1]), int(named[2])) if named else Bar.of(settings)


def _decision(review: str, settings: Settings) -> Decision | None:
    if len(scores := _scores(review)) < 3:
        return None
    return decision(scores, not _FAILED_ITEM.search(review), Novelty.CLEAN, _bar(review, settings))


def _check_status(stored: StoredIdea, due: Status, why: str) -> Iterator[Issue]:
    written = stored.idea.status
    is_milder = written in (Status.REJECTED, Status.DRAFT, Status.UNCHECKED, "improve")
    if written == due or (is_milder and (due is not Status.REJECTED or written == Status.DRAFT)):
        return
    # Dr. Heidi calls an idea accepted once its rewrite has passed the validator.
    is_other_usage = not stored.idea.run and due in (Status.REVISED, Status.DRAFT, Status.UNCHECKED)
    message = f"By the rule its status is `{due}`." + (f" {why}" if due is Status.REVISED else "")
    yield (warning if is_other_usage else error)(Kind.VERDICT, f"status: {written}", message)


def _rank(ruling: str) -> int:
    return list(Decision).index(Decision(ruling)) if ruling in set(Decision) else len(Decision)


def _prior_art(stored: StoredIdea) -> Novelty:
    found = _NOVELTY.search(stored.section("prior art")) or _NOVELTY.search(stored.section("review"))
    return Novelty(found[1]) if found else Novelty.UNCHECKED


def _soundness(stored: StoredIdea) -> Soundness | None:
    text = stored.section("validator")
    ruled = next(iter(_RULING.findall(text)), "").lower()
    if "fatal" in _OUTCOME.findall(text):
        return Soundness.DOWNGRADE
    return Soundness(ruled) if ruled in set(Soundness) else None
