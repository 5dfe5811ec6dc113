"""The inbox: papers that the scout found. Each waits until it is kept, skipped, digested or cleared."""

import json
from pathlib import Path

from pydantic import BaseModel

from viva.library.holdings import Holding, Holdings
from viva.library.interests import Interests, read_interests
from viva.library.lookup import find_paper
from viva.library.scoops import Alert, alerts, watched_ideas
from viva.library.shelf import Entry
from viva.library.suggest import Method, Suggestion, suggest
from viva.workspace.errors import BadInput
from viva.workspace.files import Record, sha256, write_atomic
from viva.workspace.root import Workspace
from viva.workspace.triage import Action, read_seen, read_triage, record, record_look


class Listed(Entry):
    byline: str
    reason: str
    new: bool
    overlaps: list[str]  # the slugs of the ideas that it may overlap


class Inbox(BaseModel):
    results: list[Listed]  # those with an alert, the new ones, and then the others; each best first
    alerts: list[Alert]
    waiting: int
    new: int
    ranked_by: Method


class Decided(BaseModel):
    action: Action
    papers: list[Entry] = []
    failed: list[dict[str, str]] = []


class _Ranking(BaseModel):
    inputs: str
    suggestions: list[Suggestion]
    method: Method
    alerts: list[Alert]


def inbox(workspace: Workspace, k: int | None = None, peek: bool = False) -> Inbox:
    """The best `k` waiting papers, or all, and every alert. Unless this is a `peek`, they are then no longer new."""
    looked = read_seen(workspace)
    seen = looked or set()
    ranking = _ranking(workspace, seen)
    waiting = {suggestion.id for suggestion in ranking.suggestions}
    if not peek and (looked is None or waiting - seen):
        record_look(workspace, waiting - seen)
    places = {name: place for place, name in enumerate(dict.fromkeys(alert.id for alert in ranking.alerts))}
    ordered = sorted(ranking.suggestions, key=lambda one: (places.get(one.id, len(places)), one.id in seen))
    results = [_listed(one, ranking.alerts, seen) for one in ordered[: k and max(k, len(places))]]
    return Inbox(
        results=results, alerts=ranking.alerts, waiting=len(waiting), new=len(waiting - seen), ranked_by=ranking.method
    )


def decide(workspace: Workspace, action: Action, names: list[str]) -> Decided:
    """Keep or skip papers, by any of their names. A name that is unknown costs only itself."""
    decided = Decided(action=action)
    for name in names:
        try:
            entry = Entry.of(find_paper(workspace, name))
        except BadInput as error:
            decided.failed.append({"input": name, "reason": str(error)})
        else:
            decided.papers += [] if entry in decided.papers else [entry]
    record(workspace, action, [entry.id for entry in decided.papers])
    return decided


def clear(workspace: Workspace) -> tuple[int, int]:
    """Dismiss the papers of the last look, or all if there was none. Returns how many went, and how many stay."""
    with Holdings(workspace).current() as holdings:
        waiting, _ = _survey(workspace, holdings)
    seen = read_seen(workspace)
    ids = [holding.id for holding in waiting if seen is None or holding.id in seen]
    record(workspace, Action.CLEAR, ids)
    return len(ids), len(waiting) - len(ids)


def _listed(suggestion: Suggestion, raised: list[Alert], seen: set[str]) -> Listed:
    own = [alert for alert in raised if alert.id == suggestion.id]
    shown = suggestion._replace(reason="; ".join(alert.reason for alert in own) or suggestion.reason)
    return Listed(**shown._asdict(), new=suggestion.id not in seen, overlaps=[alert.idea for alert in own])


def _survey(workspace: Workspace, holdings: Holdings) -> tuple[list[Holding], Interests]:
    held, triage = {holding.id: holding for holding in holdings.all()}, read_triage(workspace)
    interests = read_interests(workspace, holdings, held, triage)
    known = triage.keys() | {example.paper for example in interests.liked}
    waiting = [one for one in held.values() if not (one.id in known or one.is_digested or one.is_added)]
    return waiting, interests


def _ranking(workspace: Workspace, seen: set[str]) -> _Ranking:
    """Ranking reads every waiting paper, so it is done again only when something that it rests on has changed."""
    path = workspace.cache("inbox") / "ranking-3.json"
    with Holdings(workspace).current() as holdings:
        waiting, interests = _survey(workspace, holdings)
        ideas = watched_ideas(workspace)
        inputs = sha256(json.dumps([waiting, interests, ideas, workspace.settings.embeddings]))
        kept = _recall(path, _Ranking)
        if kept and kept.inputs == inputs and not _could_be_better(workspace, kept):
            return kept
        papers = [holdings.at(holding.folder).paper for holding in waiting]
    suggestions, method = suggest(workspace, papers, interests, {paper.id for paper in papers} - seen)
    ranking = _Ranking(inputs=inputs, suggestions=suggestions, method=method, alerts=alerts(workspace, ideas, papers))
    write_atomic(path, ranking.model_dump_json())
    return ranking


def _could_be_better(workspace: Workspace, ranking: _Ranking) -> bool:
    if ranking.method is not Method.KEYWORDS:
        return False
    from viva.library.embeddings import available

    return available(workspace)


def _recall(path: Path, shape: type[Record]) -> Record | None:
    try:
        return shape.model_validate_json(path.read_bytes())
    except (OSError, ValueError):
        return None
