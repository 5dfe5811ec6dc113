"""Counts what happened in a workspace's runs: `python benchmarks/run_figures.py WORKSPACE`."""

import json
import sys
from collections import Counter
from statistics import median

from viva import Workspace
from viva.engine.audit import parse
from viva.engine.events import Answered, Audited, Decided, Settled
from viva.engine.log import RunLog, list_runs
from viva.engine.report import report
from viva.workspace.claims import digested_papers


def quotes_in(answer: object) -> int:
    if isinstance(answer, dict):
        return ("quote" in answer) + sum(map(quotes_in, answer.values()))
    return sum(map(quotes_in, answer)) if isinstance(answer, list) else 0


def figures(log: RunLog) -> dict[str, object]:
    answers = [event for event in log.events if isinstance(event, Answered)]
    first = [event for event in answers if event.key.endswith("/attempt-1")]
    audits = [event for event in log.events if isinstance(event, Audited)]
    first_problems = [problem for event in audits if event.attempt == 1 for problem in event.problems]
    standing = report(log)
    return {
        "state": standing.state,
        "agent steps": len(first),
        "repairs asked for": len(answers) - len(first),
        "problems by remedy": Counter(problem.remedy for event in audits for problem in event.problems),
        "items dropped": sum(len(event.dropped) for event in log.events if isinstance(event, Settled)),
        "quotes at the first attempt": sum(quotes_in(parse(event.text)) for event in first),
        "of which refused": sum(problem.path[-1:] == ("quote",) for problem in first_problems),
        "refused by the fact-checker": sum(paper["refused"] for paper in standing.details.get("papers", [])),
        "verdicts": Counter(event.verdict for event in log.events if isinstance(event, Decided) and event.verdict),
        "tokens planned": standing.plan and standing.plan.estimated_tokens,
        "tokens used": standing.tokens,
    }


def main(workspace: Workspace) -> None:
    result: dict[str, object] = {log.id: figures(log) for log in reversed(list_runs(workspace).logs)}
    result["claims"] = Counter(claim.kind for paper in digested_papers(workspace) for claim in paper.claims)
    words = [len(path.read_text(encoding="utf-8").split()) for path in workspace.papers.glob("*/*/notes.md")]
    result["words of notes"] = {"least": min(words), "median": median(words), "most": max(words)}
    print(json.dumps(result, indent=2))


if __name__ == "__main__":
    main(Workspace.open(sys.argv[1]))
