import json
import shutil
import threading
from contextlib import ExitStack, contextmanager

import httpx2
import pytest
from filelock import FileLock

from support import anthropic_server
from support.browser import chromium, viewer, watched_page
from support.lab import A, Model, proposal, review, sound_answer
from viva.engine.cost import dollars
from viva.engine.events import Answered, Approved, Decided, State, Stopped, Usage
from viva.engine.log import RunLog, run_folder
from viva.web.agent_log import agent_log
from viva.workspace.settings import Settings

WRONG = proposal()["problem"].replace("83.5%", "97.5%")
SCRIPT = {
    "idea-1/draft/attempt-1": {"problem": WRONG},
    "idea-1/review": review(novelty=3),
}


@contextmanager
def stream(address, run_id, **headers):
    """Yield the stream's messages that have data, each as its fields."""

    def messages(lines):
        fields = {}
        for line in lines:
            if line:
                fields.update([line.split(": ", 1)])
                continue
            if "data" in fields:
                yield fields
            fields = {}

    with httpx2.stream("GET", f"{address}api/runs/{run_id}/events", headers=headers, trust_env=False) as response:
        yield messages(response.iter_lines())


def answer_to_the_end(viva):
    return Model(SCRIPT).finish(viva, "next")


@pytest.fixture
def planned(digested, viva):
    (digested.root / "viva.yaml").write_text("embeddings: false\n")  # or the server warns that it has no model
    return run_folder(digested, viva("ideate", "--count", "2", "--backend", "agent")["run"])


def test_the_stream_passes_over_a_torn_line_and_ends_with_the_run(runs, url):
    log = runs.write("growing")
    with log.path.open("a") as file:
        file.write('{"type": "deci')
    with stream(url, "growing") as messages:
        assert next(messages)["id"] == "1"
        log.append(Decided(key="found", text="One\nand two"))
        second = next(messages)
        assert (second["id"], json.loads(second["data"])["text"]) == ("2", "One\nand two")
        log.append(Stopped(state=State.DONE))
        assert [message.get("id") or message["event"] for message in messages] == ["3", "closed"]


@pytest.mark.parametrize(("last", "ids"), [("2", ["3"]), ("3", []), ("-1", ["1", "2", "3"])])
def test_a_dropped_connection_picks_up_where_it_was(runs, url, last, ids):
    runs.write("short", Decided(text="Found."), Stopped(state=State.DONE))
    with stream(url, "short", **{"Last-Event-ID": last}) as messages:
        assert [message["id"] for message in messages if "id" in message] == ids


def test_a_run_that_is_removed_ends_its_stream_with_the_cause(runs, url):
    log = runs.write("gone")
    with stream(url, "gone") as messages:
        next(messages)
        shutil.rmtree(log.folder)
        (last,) = messages
    assert last["event"] == "damaged"
    assert "can't be read" in last["data"]


def test_an_open_stream_does_not_keep_the_server_from_stopping(runs):
    runs.write("open")
    with ExitStack() as outliving:
        with viewer(runs.root) as address:
            messages = outliving.enter_context(stream(address, "open"))
            next(messages)
        assert list(messages) == []


def test_an_approval_is_answered_while_the_model_still_works(library, viva, monkeypatch, tmp_path):
    may_answer = threading.Event()

    def respond(body):
        may_answer.wait(30)
        is_check = "rulings" in body["output_config"]["format"]["schema"]["properties"]
        task = "\n".join(part["text"] for part in body["messages"][0]["content"])
        return anthropic_server.message(json.dumps(sound_answer(f"{A}/{'fact-check' if is_check else 'read-1'}", task)))

    settings = "embeddings: false\napproval_tokens: 0\nprices: {fictional-model: {input: 10, output: 50}}\n"
    (library.root / "viva.yaml").write_text(settings)
    with anthropic_server.AnthropicServer(respond) as model:
        for name, value in {"HOME": tmp_path, "ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": "none"}.items():
            monkeypatch.setenv(name, str(value))
        run_id = viva("digest", A)["run"]
        with viewer(library.root) as address:
            headers = {"Origin": address.rstrip("/")}
            with httpx2.Client(base_url=f"{address}api/runs/", headers=headers, trust_env=False, timeout=30) as user:
                assert user.post(f"{run_id}/approve", json={"changes": []}).status_code == 422
                assert user.post(f"{run_id}/approve", json={}).json()["state"] == "paused"
                assert user.post(f"{run_id}/approve", json={}).status_code == 422
                may_answer.set()
                assert user.get(f"{run_id}/events").text.endswith('event: closed\ndata: "done"\n\n')
                steps = user.get(f"{run_id}/log").json()["steps"]
    assert [attempt["dollars"] for step in steps for attempt in step["attempts"]] == [0.002, 0.002]


def test_the_log_has_the_diff_of_a_repair_and_of_a_rewrite(planned, viva):
    viva("approve", "--set", "count=1")
    answer_to_the_end(viva)
    steps = {step.key: step for step in agent_log(RunLog(planned), with_prompts=False).steps}
    refused, repaired = steps["idea-1/draft"].attempts
    assert "97.5" in refused.problems[0].message
    (change,) = repaired.repairs
    edits = [(span.kind, span.text.strip()) for span in change.spans if span.kind != "same"]
    assert (change.field, edits) == ("problem", [("removed", "97.5%"), ("added", "83.5%")])
    assert [change.field for change in steps["idea-1/rewrite"].rewritten] == ["baselines"]
    assert not refused.has_prompt
    assert not any(step.result for step in steps.values())


def test_cost_counts_the_cache_and_needs_a_price_and_a_count():
    usage = Usage(input_tokens=1000, output_tokens=100, cache_read_tokens=10_000, cache_write_tokens=2000)
    prices = Settings(prices={"own": {"input": 1, "output": 10}}).prices

    def cost(model, usage=usage):
        return dollars(Answered(agent="reviewer", text="", model=model, usage=usage), prices)

    assert cost("claude-opus-5-5") == pytest.approx(0.004 + 0.002 + 0.002 + 0.01)
    assert cost("own") == pytest.approx(0.002)
    assert [cost(None), cost("other"), cost("own", Usage(input_tokens=9, estimated=True))] == [None] * 3


def test_a_plan_is_approved_in_the_page_which_follows_the_run_and_opens_its_log(planned, digested, viva):
    with (
        viewer(digested.root, planned.name) as address,
        chromium() as browser,
        watched_page(browser, reduced_motion="reduce") as (page, errors),
    ):
        page.goto(address)
        plan = page.get_by_role("region", name="The plan")
        plan.get_by_label("Count").fill("many")
        page.keyboard.press("Enter")
        plan.get_by_text("can't take that value: count").wait_for()
        assert "422" in errors.pop()
        assert RunLog(planned).state == "needs_approval"

        plan.get_by_label("Count").fill("1")
        page.keyboard.press("Enter")
        plan.get_by_text(f"viva next {planned.name}").wait_for()
        approved = RunLog(planned).find(Approved, "plan")
        assert (approved.how, approved.changes) == ("viewer", {"count": "1"})

        with FileLock(digested.cache("locks") / f"run-{planned.name}"):
            assert RunLog(planned).state == "waiting"
        assert answer_to_the_end(viva)["state"] == "done"
        plan.wait_for(state="detached")
        page.get_by_title(proposal()["title"]).first.click()

        page.get_by_title("Open the log").filter(has_text="Lead researcher").click()
        log = page.get_by_role("dialog")
        log.get_by_text("Tokens are estimated").wait_for()
        assert log.locator("del").inner_text().strip() == "97.5%"
        log.get_by_text("Prompt", exact=True).first.click()
        log.locator("pre", has_text=f"[{A}#c").wait_for()
        shutil.rmtree(planned / "contexts")
        log.get_by_text("Prompt", exact=True).last.click()
        log.get_by_text("no longer has it").wait_for()
        page.keyboard.press("Escape")
        log.wait_for(state="detached")
        assert errors == []
