"""Prior art in words."""

from collections.abc import Mapping

from viva.evidence.verdicts import Novelty
from viva.workflows.prior_art.records import Closest, PriorArt
from viva.workflows.wording import count
from viva.workspace.markdown import bullets, inline
from viva.workspace.papers import Paper


def novelty_line(found: PriorArt) -> str:
    first = found.rounds[0]
    if found.collisions:
        return f"Already done in {found.collisions[0].title} ({found.collisions[0].id})."
    if found.verdict is Novelty.UNCHECKED:
        cause = "a work that the novelty-checker named failed the checks" if first.was_wide else first.coverage
        return f"Prior art is unchecked: {cause}."
    overlap = f", though {len(found.closest)} {'overlaps' if len(found.closest) == 1 else 'overlap'}"
    among = f"the {count(len(found.works), 'work')} that {len(found.queries)} queries found on {first.date}"
    return f"No collision among {among}{overlap if found.closest else ''}."


def render_prior_art(found: PriorArt, standings: Mapping[str, str]) -> str:
    """`standings` has a sentence for each work that was verified, by its id."""
    lines = [_closest(close, standings.get(close.paper.id, "")) for close in found.closest]
    lines += [
        f"**{inline(title)}** (from the web): *unverified*, and not compared."
        for search in found.rounds
        for title in search.unverified
    ]
    unread = f"Worth reading yourself, since no full text could be had: {inline(', '.join(found.unread))}."
    searches = [
        f"Searched on {search.date}: {inline(search.coverage)}. Queries: {inline('; '.join(search.queries))}."
        for search in found.rounds
        if search.queries
    ]
    parts = [
        f"`{found.verdict}`. {inline(found.summary)}".strip(),
        bullets(lines),
        unread * bool(found.unread),
        *searches,
    ]
    return "\n\n".join(filter(None, parts))


def cite(paper: Paper) -> str:
    return f"**{inline(paper.title)}** ({inline('; '.join(filter(None, [paper.byline, paper.id])))})"


def _closest(close: Closest, standing: str) -> str:
    judged = close.judged
    where = f"text, p. {close.page}" if close.page else "abstract"
    return (
        f"{cite(close.paper)}: {judged.problem} problem, {judged.mechanism} mechanism, "
        f"{judged.evaluation} evaluation.{standing}\n"
        f"  Its {where}: “{inline(close.quote)}”\n"
        f"  Shared: {inline(judged.shared)} Different: {inline(judged.differs)}"
    )
