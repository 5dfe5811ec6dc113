import shutil

import pytest

from support.browser import chromium, viewer, watched_page
from viva.engine.events import (
    Asked,
    Audited,
    Decided,
    Outcome,
    Plan,
    Planned,
    PlanStep,
    Problem,
    Settled,
    Started,
    State,
    Stepped,
    Stopped,
)
from viva.engine.log import LOG, RunLog

EXAMINERS = ["lead-researcher", "novelty-checker", "reviewer", "idea-validator"]


class Runs:
    """Writes logs into a workspace, as the engine would."""

    def __init__(self, root):
        self.root = root

    def write(self, run_id, *events, **started):
        fields = {"title": "Ideas on teapots", "workflow": "ideate", "workflow_version": 1, "backend": "recorded"}
        fields |= {"options": {}, "settings": {}, "specs": dict.fromkeys(EXAMINERS, "")}
        lines = [event.model_dump_json() + "\n" for event in (Started(**fields | started), *events)]
        return RunLog(self.write_text(run_id, "".join(lines)))

    def write_text(self, run_id, text):
        folder = self.root / "runs" / run_id
        folder.mkdir(parents=True)
        (folder / LOG).write_text(text, encoding="utf-8")
        return folder

    @staticmethod
    def said(key, agent, *speech, **fields):
        return Settled(key=key, agent=agent, input="", speech=list(speech), **fields)

    def teapots(self):
        """Two fictional ideas whose steps interleave."""
        steps = [PlanStep(agent=agent, what="takes a turn", calls=2, tokens=1000) for agent in EXAMINERS]
        refusal = Problem(path=("citations", 0, "note"), message="The paper never says 93%.")
        summary = ["1 idea survived.", "Spouts that never drip", "  ideas/spouts.md"]
        return self.write(
            "teapots",
            Planned(key="plan", plan=Plan(title="Draft 2 ideas", values={}, steps=steps, bounds=["Three attempts."])),
            Stepped(key="papers", input="", result="not for show"),
            Asked(key="idea-2/draft/attempt-1", agent=EXAMINERS[0], job="draft", attempt=1, input="", context=""),
            Stopped(state=State.WAITING, message="Waiting for answers."),
            self.said("idea-2/draft", "lead-researcher", "Lids could whistle."),
            Audited(key="idea-1/draft/attempt-1", agent="lead-researcher", attempt=1, problems=[refusal]),
            Audited(key="idea-1/draft/attempt-2", agent="lead-researcher", attempt=2, problems=[]),
            self.said("idea-1/draft", "lead-researcher", "Spouts drip.", "A groove would stop that."),
            Decided(key="idea-2/verdict", text="Done before.", verdict="rejected", subject="Whistling lids"),
            self.said("idea-1/prior-art/judge", "novelty-checker", "Nobody grooves spouts."),
            self.said("idea-1/review", "reviewer", "It can be tested."),
            self.said("idea-1/validate", "idea-validator", "The test measures drips."),
            Decided(key="idea-1/verdict", text="It stands.", verdict="accepted", subject="Spouts that never drip"),
            Stopped(state=State.DONE, outcome=Outcome(summary=summary)),
            notice="These answers are recorded.",
        )


@pytest.fixture(scope="session")
def served_root(tmp_path_factory):
    root = tmp_path_factory.mktemp("served")
    (root / "viva.yaml").write_text("format: 1\n", encoding="utf-8")
    return root


@pytest.fixture(scope="session")
def url(served_root):
    with viewer(served_root) as address:
        yield address


@pytest.fixture
def runs(served_root):
    yield Runs(served_root)
    shutil.rmtree(served_root / "runs", ignore_errors=True)


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    with watched_page(browser) as (opened, errors):
        yield opened
    assert errors == []
