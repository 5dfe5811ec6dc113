"""Digest: read a paper part by part, have its claims fact-checked, and write what passed."""

from collections.abc import Sequence
from functools import partial

from viva.engine.events import Outcome
from viva.engine.log import RunLog
from viva.engine.run import Run
from viva.engine.runner import Launch, Workflow, start
from viva.engine.stops import StepFailed
from viva.workflows.digestion import fact_check, reading, saving
from viva.workflows.digestion.plan import DigestOptions, choose_papers, plan
from viva.workflows.digestion.summary import Result, summarise
from viva.workflows.wording import count
from viva.workspace.papers import folder_name
from viva.workspace.root import Workspace


def digest(run: Run, options: DigestOptions) -> Outcome:
    options = run.approval(options, plan, always=False)
    return summarise(run.each(partial(digest_paper, run), options.papers), options.skipped)


def digest_paper(run: Run, paper_id: str) -> Result:
    key = folder_name(paper_id)
    try:
        subject = run.step(f"{key}/record", reading.look_up, paper_id)
        document = run.private_step(f"{key}/text", reading.full_text, paper_id)
        read = reading.read(run, key, subject, document)
        checked = fact_check.fact_check(run, key, subject, document, read)
        saved = run.step(f"{key}/save", saving.save, paper_id, checked, run.log.id)
    except StepFailed as failure:
        run.tell(f"{key}/outcome", str(failure), "failed")
        return Result(paper_id, failure=str(failure))
    result = Result(paper_id, subject.paper.title, checked, saved)
    run.tell(f"{key}/outcome", result.tally, "digested", subject.paper.title)
    return result


DIGEST = Workflow("digest", 1, DigestOptions, ("digester", "fact-checker"), digest)


def start_digest(workspace: Workspace, names: Sequence[str], undigested: bool, launch: Launch) -> RunLog:
    options = choose_papers(workspace, names, undigested)
    what = options.papers[0] if len(options.papers) == 1 else count(len(options.papers), "paper")
    return start(workspace, DIGEST, options, f"Digest of {what}", launch)
