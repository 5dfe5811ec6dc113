"""What earlier ideas have to tell the next drafts: which ones died and why, and which the user pursues."""

from viva.workflows.ideation.choosing import fit
from viva.workspace.ideas import State, Status, StoredIdea

_EARLIER_CHARS = 2_500
_TITLE_CHARS, _WHY_CHARS = 160, 240


def idea_text(stored: StoredIdea) -> str:
    return f"{stored.title} {stored.section('core idea')}"


def leaning(stored: StoredIdea) -> int:
    """1 if the user pursues it, -1 if it died, and otherwise 0. The user's mark outranks Viva's verdict."""
    if mark := stored.idea.mark:
        return {State.PURSUING: 1, State.DROPPED: -1}.get(mark.state, 0)
    return -(stored.idea.status == Status.REJECTED)


def earlier_lines(about: str, earlier: list[StoredIdea]) -> list[str]:
    """The most relevant that fit. Of two as relevant, one with a lesson leads, and most of all one that is pursued."""
    scored = zip(earlier, fit(about, [idea_text(stored) for stored in earlier]), strict=True)
    ranked = sorted(scored, key=lambda pair: -pair[1] - {1: 0.5, -1: 0.2, 0: 0}[leaning(pair[0])])
    lines: list[str] = []
    for stored, _ in ranked:
        line = f"{_short(stored.title, _TITLE_CHARS)} ({_short(_fate(stored), _WHY_CHARS)})"
        if sum(map(len, lines)) + len(line) > _EARLIER_CHARS:
            break
        lines.append(line)
    return lines


def _fate(stored: StoredIdea) -> str:
    idea = stored.idea
    reason = idea.reason if idea.status == Status.REJECTED else None
    if idea.mark:
        state, why = f"marked {idea.mark.state} by the researcher", idea.mark.note
        return f"{state}: {why}" if why else f"{state}; rejected: {reason}" if reason else state
    return f"{idea.status}: {reason}" if reason else idea.status


def _short(text: str, limit: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= limit else f"{line[: limit - 1]}…"
