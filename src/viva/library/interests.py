"""What a workspace shows of its user's taste: seeds, live ideas, and the papers kept and skipped."""

import logging
from collections.abc import Iterator
from typing import NamedTuple

from viva.library.holdings import Holding, Holdings
from viva.library.rerank import passage
from viva.workspace.ideas import stored_ideas
from viva.workspace.ids import canonical
from viva.workspace.root import Workspace
from viva.workspace.seeds import read_seeds
from viva.workspace.triage import Action

logger = logging.getLogger(__name__)

# Each example has to be embedded once, and an imported bibliography can hold thousands.
_MOST_KEPT = 100
_MOST_SKIPPED = 50


class Example(NamedTuple):
    label: str  # reads on from "close to"
    text: str
    paper: str | None = None


class Interests(NamedTuple):
    liked: list[Example]
    skipped: list[Example]


def read_interests(
    workspace: Workspace, holdings: Holdings, held: dict[str, Holding], triage: dict[str, Action]
) -> Interests:
    def example(name: str, verb: str) -> Example:
        paper = holdings.at(held[name].folder).paper
        return Example(f"“{paper.title}”, which you {verb}", passage(paper), name)

    kept = [example(name, verb) for name, verb in list(_kept(held, triage).items())[:_MOST_KEPT]]
    skipped = [name for name, action in triage.items() if action is Action.SKIP and name in held]
    return Interests(
        liked=[*_seeds(workspace, holdings), *_live_ideas(workspace), *kept],
        skipped=[example(name, "skipped") for name in skipped[:_MOST_SKIPPED]],
    )


def _kept(held: dict[str, Holding], triage: dict[str, Action]) -> dict[str, str]:
    """Ids, each with what the user did to the paper. The plainest signs come first, and of those the latest."""
    kept = {name: "kept" for name, action in triage.items() if action is Action.KEEP and name in held}
    chosen = [holding for holding in held.values() if holding.is_digested or holding.is_added]
    for holding in sorted(chosen, key=lambda one: (one.is_digested, one.fetched_at, one.folder), reverse=True):
        if triage.get(holding.id) is not Action.SKIP:
            kept.setdefault(holding.id, "digested" if holding.is_digested else "added")
    return kept


def _seeds(workspace: Workspace, holdings: Holdings) -> Iterator[Example]:
    for seed in read_seeds(workspace):
        label = f"your seed “{seed.title}”"
        # A title that is only the file's name says nothing of the topic.
        if text := seed.text if seed.title in (seed.name, "") else f"{seed.title}. {seed.text}":
            yield Example(label, text)
        for name in seed.papers:
            if found := holdings.under(canonical(name)):
                paper = found[0].paper
                yield Example(f"“{paper.title}”, from {label}", passage(paper), paper.id)
            else:
                logger.warning("seeds/%s.md names %s, which the library lacks. `viva add` adds it.", seed.name, name)


def _live_ideas(workspace: Workspace) -> Iterator[Example]:
    for stored in stored_ideas(workspace):
        if stored.is_live:
            gist = f"{stored.section('core idea')} {stored.section('problem')}".strip() or stored.body
            yield Example(f"your idea {stored.slug}", f"{stored.title}. {gist}")
