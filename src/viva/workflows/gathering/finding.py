"""Finding a topic's papers: the librarian writes the searches, and code runs them and picks what to read."""

from collections.abc import Iterator
from typing import Annotated

import yaml
from pydantic import BaseModel, Field

from viva.engine.audit import Answer
from viva.engine.events import Outcome, Problem
from viva.engine.prompts import section
from viva.engine.run import Run
from viva.engine.stops import StepFailed
from viva.library.fulltext import fetch_pdf
from viva.library.keywords import only_excludes, parse_keyword
from viva.library.scout import newest_and_best
from viva.library.search import search
from viva.library.shelf import Shelf
from viva.workflows.wording import count
from viva.workspace.claims import is_digested
from viva.workspace.errors import BadInput, VivaError
from viva.workspace.files import slugify, write_unless_edited
from viva.workspace.papers import Paper, StoredPaper
from viva.workspace.queries import CATEGORY, Group
from viva.workspace.root import Workspace

CANDIDATES = 60


class Searches(Answer):
    """Write the searches for this topic."""

    keywords: list[Annotated[str, Field(min_length=2, max_length=120)]] = Field(min_length=1, max_length=8)
    """Four to eight. Each is a phrase, or quoted phrases joined by AND and OR with parentheses."""
    categories: list[str] = Field(max_length=6)
    """arXiv categories, such as cs.LG or astro-ph.GA."""
    description: str = Field(min_length=20, max_length=800)
    """Two sentences that could open the abstract of a typical paper on the topic. Papers are ranked against them."""

    def speech(self) -> list[str]:
        return [f"I will search for: {'; '.join(self.keywords)}."]


class Fetched(BaseModel):
    papers: int
    query_file: str


class Choice(BaseModel):
    unread: list[str] = []
    read: list[str] = []
    passed_over: list[str] = []


def find_papers(run: Run, topic: str, wanted: int) -> tuple[list[str], Outcome]:
    """Return the papers to digest. If arXiv can't be asked, those already at hand may do."""
    searches = run.ask("papers/searches", "librarian", Searches, section("The topic", topic), _check).answer
    outcome = Outcome()
    try:
        fetched = run.step("papers/scout", scout_topic, topic, searches)
        outcome.outputs.append(fetched.query_file)
        outcome.summary.append(
            f"arXiv gave {count(fetched.papers, 'paper')}. `viva scout` follows {fetched.query_file}."
        )
    except StepFailed as failure:
        outcome.failures.append(f"No papers were fetched from arXiv. {failure}")
    choice = run.step("papers/choice", choose, [topic, searches.description], wanted)
    outcome.summary += [f"Passed over: {reason}" for reason in choice.passed_over]
    chosen = f"To digest: {', '.join(choice.unread) or 'none'}. Digested before: {', '.join(choice.read) or 'none'}."
    run.tell("papers/found", " ".join([*outcome.summary[:1], *outcome.failures, chosen]), None, topic)
    return choice.unread, outcome


def scout_topic(workspace: Workspace, topic: str, searches: Searches) -> Fetched:
    name = slugify(topic, 40) or "topic"
    group = Group(name=name, label=" ".join(topic.split()), keywords=searches.keywords, categories=searches.categories)
    found = newest_and_best(workspace, group, CANDIDATES)
    if len(found) < CANDIDATES // 4 and group.categories:  # the librarian's categories are a guess
        group.categories = []
        found = newest_and_best(workspace, group, CANDIDATES)
    text = yaml.safe_dump({"groups": [group.model_dump()]}, sort_keys=False, allow_unicode=True, width=120)
    path = write_unless_edited(workspace.queries / f"{name}.yaml", f"# Model-written by `viva research`.\n{text}")
    return Fetched(papers=len(found), query_file=workspace.relative(path))


def choose(workspace: Workspace, queries: list[str], wanted: int) -> Choice:
    """The most relevant papers of the library and the catalogue whose full text can be had."""
    choice = Choice()
    for hit in search(workspace, queries, 2 * wanted):
        if len(choice.read) + len(choice.unread) == wanted:
            break
        if not hit.in_library and not hit.paper.arxiv_id:
            continue
        try:
            stored = _shelved(workspace, hit.paper)
            if is_digested(stored):
                choice.read.append(stored.paper.id)
            else:
                fetch_pdf(workspace, stored)
                choice.unread.append(stored.paper.id)
        except VivaError as error:
            choice.passed_over.append(error.message)
    return choice


def _shelved(workspace: Workspace, paper: Paper) -> StoredPaper:
    shelf = Shelf(workspace)
    with shelf.locked():
        return shelf.named(paper.id) or shelf.put(paper)[0]


def _check(searches: Searches) -> Iterator[Problem]:
    for index, keyword in enumerate(searches.keywords):
        try:
            if only_excludes(parse_keyword(keyword).query):
                raise BadInput("it only excludes, and so lets in nearly every paper")
        except BadInput as error:
            yield Problem(path=("keywords", index), message=error.message)
    for index, category in enumerate(searches.categories):
        if not CATEGORY.fullmatch(category):
            yield Problem(path=("categories", index), message="it is not an arXiv category")
