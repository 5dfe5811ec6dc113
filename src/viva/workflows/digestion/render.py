"""`notes.md` and `gaps.md`."""

from viva.workflows.digestion.reading import Findings
from viva.workflows.wording import count
from viva.workspace.claims import Claim, Kind, Topic
from viva.workspace.markdown import bullets, inline
from viva.workspace.papers import Paper

PROVENANCE = "Model-written from the full text"


def render_notes(paper: Paper, findings: Findings) -> str:
    def listed(topic: Topic, kind: Kind | None = None) -> str:
        chosen = [claim for claim in findings.claims if claim.topic is topic and kind in (None, claim.kind)]
        return bullets([_line(claim) for claim in chosen], "None recorded.")

    lost = findings.dropped + findings.refused
    left_out = (
        f" {count(lost, 'claim')} failed the checks and {'was' if lost == 1 else 'were'} left out." if lost else ""
    )
    return f"""\
# {inline(paper.title)}

{inline(" · ".join(filter(None, [paper.byline, paper.id])))}

> {PROVENANCE} ({count(findings.pages, "page")}). A line with a page paraphrases a quote that code \
found there (see `claims.json`). *Inferred* lines are the model's view, not the authors'.{left_out}

## Problem

{listed(Topic.PROBLEM)}

## Method

{listed(Topic.METHOD)}

## Key Results

{listed(Topic.RESULT)}

## Limitations

**Author-stated:**

{listed(Topic.LIMITATION, Kind.STATED)}

**Observed:**

{listed(Topic.LIMITATION, Kind.INFERRED)}

## Open Questions

{listed(Topic.QUESTION)}

## Connections

{listed(Topic.CONNECTION)}
"""


def render_gaps(paper: Paper, claims: list[Claim]) -> str:
    gaps = [claim for claim in claims if claim.is_gap]
    stated = [f"{_line(gap)}\n  > “{inline(gap.quote or '')}”" for gap in gaps if gap.kind is Kind.STATED]
    inferred = [_line(gap) for gap in gaps if gap.kind is Kind.INFERRED]
    return f"""\
# Gaps: {inline(paper.title)}

## Stated by the authors

A model's paraphrase, then their own words.

{bullets(stated, "None recorded.")}

## Inferred by a model

{bullets(inferred, "None recorded.")}
"""


def _line(claim: Claim) -> str:
    if claim.kind is Kind.STATED:
        return f"{inline(claim.text)} (p. {claim.page}, {claim.id})"
    related = f" ({inline(claim.related)})" if claim.related else ""
    return f"*Inferred*{related}: {inline(claim.text)} ({claim.id})"
