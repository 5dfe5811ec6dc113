import json
import threading
from pathlib import Path

import pytest

from support import lab
from support.anthropic_server import AnthropicServer, error, message
from support.lab import PAPERS, A
from viva.engine.audit import Answer, Part
from viva.engine.events import Outcome
from viva.engine.log import run_folder
from viva.engine.report import report
from viva.engine.run import Consent
from viva.engine.runner import Launch, Workflow, advance, start
from viva.workflows.registry import WORKFLOWS
from viva.workspace.root import Workspace

KEY = "dummy-key-for-loopback"
STEPS = {
    "FactCheck": "x/fact-check",
    "Draft": "idea-1/draft",
    "Queries": "idea-1/queries",
    "QueriesAndFinds": "idea-1/queries",
    "FirstJudgement": "idea-1/judge",
    "Judgement": "idea-1/judge",
    "Review": "idea-1/review",
    "Rewrite": "idea-1/rewrite",
    "Validation": "idea-1/validate",
}


def sound(body):
    task = body["messages"][0]["content"][0]["text"]
    paper = next((paper for paper, name in lab.NAMES.items() if f"{name} estimates" in task), "")
    step = STEPS.get(body["output_config"]["format"]["schema"]["title"], f"{paper}/read-1")
    return message(json.dumps(lab.review(3) if step.endswith("review") else lab.sound_answer(step, task)))


@pytest.fixture
def claude(monkeypatch, tmp_path):
    with AnthropicServer(sound) as server:
        monkeypatch.setenv("HOME", str(tmp_path))
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
        yield server


def objects(schema):
    if isinstance(schema, dict):
        yield from [schema] if schema.get("type") == "object" else []
        for inner in schema.values():
            yield from objects(inner)


def test_with_a_key_a_digest_runs_unattended_with_a_model_for_each_agent(viva, library, claude):
    (library.root / "viva.yaml").write_text("model: big\nmodels: {fact-checker: small}")
    result = viva("digest", A)
    assert (result["state"], result["tokens"]) == ("done", 2 * 123)
    assert [request["model"] for request in claude.requests] == ["big", "small"]
    request = claude.requests[0]
    assert request["authorization"] == f"Bearer {KEY}"
    assert request["system"][0]["cache_control"] == request["messages"][0]["content"][0]["cache_control"]
    assert not any(KEY.encode() in path.read_bytes() for path in library.root.rglob("*") if path.is_file())


def test_ideation_runs_to_its_end_on_schemas_that_the_api_accepts(viva, digested, claude):
    assert viva("ideate", "--count", 1, "--yes")["details"]["ideas"][0]["status"] == "revised"
    for request in claude.requests:
        schema = request["output_config"]["format"]["schema"]
        for part in objects(schema):
            assert part["additionalProperties"] is False
            assert set(part["required"]) == set(part["properties"])
        assert not any(f'"{bound}":' in json.dumps(schema) for bound in ("minLength", "maximum", "maxItems"))


def test_papers_are_read_side_by_side(viva, library, claude):
    together = threading.Barrier(3, timeout=30)
    claude.respond = lambda body: (together.wait(), sound(body))[1]
    assert viva("digest", *PAPERS)["state"] == "done"


@pytest.mark.parametrize(
    "reason", ["max_tokens", "stop_sequence", "tool_use", "schema_enforcement_failed", "unheard_of"]
)
def test_a_reply_that_did_not_end_its_turn_is_discarded_though_it_parses(viva, library, claude, reason):
    claude.queued = [message(json.dumps(lab.reading("Glazenet")), reason)]
    result = viva("digest", A)
    assert (result["state"], len(claude.requests)) == ("done", 3)
    assert "attempt-1.json" in result.err


@pytest.mark.parametrize(("reason", "cause"), [("refusal", "declined"), ("model_context_window_exceeded", "too long")])
def test_a_task_that_cannot_succeed_is_not_asked_again(viva, library, claude, reason, cause):
    claude.queued = [message("", reason)]
    result = viva("digest", A)
    assert (result["state"], len(claude.requests)) == ("failed", 1)
    assert cause in result["failures"][0]


def test_a_paused_turn_is_sent_back_unchanged(viva, library, claude):
    claude.queued = [paused := message("Still reading.", "pause_turn")]
    assert viva("digest", A)["state"] == "done"
    assert claude.requests[1]["messages"][1] == {"role": "assistant", "content": paused[1]["content"]}


@pytest.mark.parametrize("faults", [[error(529, "overloaded_error")] * 3, [error(401, "authentication_error")]])
def test_an_outage_pauses_the_run_and_next_goes_on(viva, library, claude, faults):
    claude.queued = [message(json.dumps(lab.reading("Glazenet"))), *faults]
    result = viva("digest", A)
    assert (result.code, result["state"]) == (1, "paused")
    assert "viva next" in result["message"]
    asked = len(claude.requests)
    assert viva("next")["state"] == "done"
    assert len(claude.requests) == asked + 1


def test_a_missing_key_is_named_and_starts_no_run(viva, library):
    result = viva("digest", A, "--backend", "anthropic")
    assert result.code == 2
    assert "ANTHROPIC_API_KEY" in result["error"]["message"]
    assert viva("runs")["runs"] == []


def test_naming_the_agent_backend_sends_nothing_though_a_key_is_set(viva, library, claude):
    assert viva("digest", A, "--backend", "agent")["state"] == "waiting"
    assert claude.requests == []


class Finding(Answer):
    """Name a work."""

    title: str

    def speech(self):
        return [self.title]


def look_on_the_web(workspace):
    def function(run, _):
        return Outcome(summary=[run.ask("look", "reviewer", Finding, "Kilns.", lambda _: (), web=True).answer.title])

    return report(start(workspace, Workflow("look", 1, Part, ("reviewer",), function), Part(), "Look", Launch()))


def test_a_web_search_resumes_in_its_container_and_a_repair_does_not_search(workspace, claude, arxiv):
    container = {"id": "container_fictional", "expires_at": "2030-01-01T00:00:00Z"}
    blocks = [{"type": "text", "text": text} for text in ("I searched.", '{"title": "Found"}')]
    claude.queued = [message("", "pause_turn", container=container), message("{}"), message("", content=blocks)]
    assert look_on_the_web(workspace).summary == ["Found"]
    first, resumed, repair = claude.requests
    assert first["tools"] == resumed["tools"] and first["tools"][0]["name"] == "web_search"
    assert (resumed["container"], "container" in first, "tools" in repair) == (container["id"], False, False)


def test_an_offline_run_does_not_search_the_web(workspace, claude):
    claude.queued = [message('{"title": "Recalled"}')]
    assert look_on_the_web(workspace).summary == ["Recalled"]
    assert "tools" not in claude.requests[0]


@pytest.mark.parametrize("setting", [True, False])
def test_a_coding_agent_is_offered_the_web_only_if_the_setting_allows(workspace, arxiv, setting):
    (workspace.root / "viva.yaml").write_text(f"web_search: {setting}")
    (task,) = look_on_the_web(Workspace.open(workspace.root)).tasks
    assert ("web search tool" in Path(task.task_file).read_text()) is setting


def test_once_consent_is_withdrawn_no_further_call_is_made(viva, digested, claude):
    folder, consent = run_folder(digested, viva("ideate", "--count", 1)["run"]), Consent("viewer")
    claude.respond = lambda body: (consent.withdrawn.set(), sound(body))[1]
    assert (advance(digested, folder, WORKFLOWS, consent).state, len(claude.requests)) == ("paused", 1)
    assert viva("next")["state"] == "done"
