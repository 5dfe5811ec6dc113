import json
import shutil
import zipfile
from itertools import count

import pytest

from viva.engine.events import Answered, Settled
from viva.engine.log import RunLog
from viva.web.replay import replay

_ROWS = count()


def row(kind, second, content, message=(), **more):
    return {
        "type": kind,
        "uuid": f"row-{next(_ROWS)}",
        "sessionId": "snails",
        "timestamp": f"2031-03-04T10:00:{second:02}Z",
        "message": {"content": content, **dict(message)},
        **more,
    }


def reply(second, name, *blocks, output=1, **more):
    content = [{"type": "text", "text": block} if isinstance(block, str) else block for block in blocks]
    usage = {"input_tokens": 100, "output_tokens": output, "cache_read_input_tokens": None}
    return row("assistant", second, content, {"id": name, "model": "fictional-1", "usage": usage}, **more)


def tool(name, call, **given):
    return {"type": "tool_use", "name": name, "id": call, "input": given}


def result(second, call, kept):
    content = [{"type": "tool_result", "tool_use_id": call, "content": "PRIVATE output"}]
    return row("user", second, content, toolUseResult=kept)


def notification(second, call, text):
    content = f"<task-notification><tool-use-id>{call}</tool-use-id><result>{text}</result></task-notification>"
    return row("user", second, content, origin={"kind": "task-notification"})


def write(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(each) + "\n" for each in rows))
    return path


@pytest.fixture
def transcript(tmp_path):
    subagents = tmp_path / "project" / "snails" / "subagents"
    write(subagents / "agent-a.jsonl", [row("user", 3, "Judge."), reply(4, "a1", "Too slow.")])
    write(subagents / "agent-a.meta.json", [{"agentType": "lab:reviewer", "toolUseId": "front"}])
    write(subagents / "agent-b.jsonl", [row("user", 7, "Look."), reply(9, "b1", "Nobody races snails.")])
    rows = [
        {"type": "made-up-bookkeeping", "message": {"content": "PRIVATE"}},
        row("user", 0, "<command-name>/race</command-name><command-args>snails</command-args>"),
        row("user", 0, "PRIVATE skill", isMeta=True),
        reply(1, "m1", {"type": "thinking", "thinking": "PRIVATE"}),
        reply(1, "m1", "I ask **two**\ncolleagues."),
        reply(2, "m1", tool("Agent", "front", subagent_type="lab:reviewer", prompt="Judge."), output=5),
        result(5, "front", {"agentId": "a", "content": [{"type": "text", "text": "Too slow."}]}),
        reply(6, "m2", tool("Agent", "back", subagent_type="lab:novelty-checker", prompt="Look.")),
        result(7, "back", {"agentId": "b"}),
        reply(8, "m3", tool("Write", "file", content="PRIVATE file")),
        result(8, "file", {"content": "PRIVATE file"}),
        notification(10, "back", "Nobody races snails."),
        notification(10, "file", "PRIVATE output"),
        row("user", 11, "<bash-stdout>PRIVATE</bash-stdout>"),
        row("user", 12, "And so?<system-reminder>PRIVATE</system-reminder>"),
        reply(13, "m4", "We drop it."),
        reply(14, "m5", tool("Bash", "last", command="PRIVATE")),
    ]
    return write(tmp_path / "project" / "snails.jsonl", rows)


SPOKEN = [
    ("user", "/race snails"),
    ("main-agent", "I ask two colleagues."),
    ("reviewer", "Too slow."),
    ("novelty-checker", "Nobody races snails."),
    ("user", "And so?"),
    ("main-agent", "We drop it."),
]


@pytest.fixture
def imported(viva, workspace):
    def run(path):
        done = viva("runs", "import", path)
        assert done.code == 0, done.out
        return RunLog(workspace.runs / done["run"])

    return run


def spoken(log):
    return [(event.agent, *event.speech) for event in log.events if isinstance(event, Settled)]


def test_everyone_speaks_once_at_their_real_time(imported, transcript):
    log = imported(transcript)
    assert spoken(log) == SPOKEN
    assert [event.at.second for event in log.events if isinstance(event, Settled)] == [0, 1, 4, 9, 12, 13]
    played = [turn.agent for scene in replay(log).scenes for turn in scene.turns if turn.kind == "speech"]
    assert played == [agent for agent, _ in SPOKEN]


def test_the_listing_marks_the_run_and_counts_each_message_once(viva, imported, transcript):
    imported(transcript)
    [listed] = viva("runs")["runs"]
    assert (listed["state"], listed["imported"], listed["tokens"]) == ("done", True, 105 + 6 * 101)
    assert "unaudited" in listed["notice"]


def test_tool_output_and_files_are_written_nowhere(imported, transcript):
    files = [path for path in imported(transcript).folder.rglob("*") if path.is_file()]
    assert files
    assert not [path for path in files if "PRIVATE" in path.read_text()]


def test_answers_come_from_the_main_file_when_the_subagents_files_are_gone(imported, transcript):
    shutil.rmtree(transcript.with_suffix(""))
    assert spoken(imported(transcript)) == SPOKEN


def test_torn_and_odd_lines_cost_only_themselves(viva, imported, transcript):
    transcript.write_bytes(b'[]\n{"type": "user"}\n\n' + transcript.read_bytes() + b'{"type": "user", "mess\xc3')
    subagents = transcript.with_suffix("") / "subagents"
    (subagents / "agent-a.meta.json").write_text("{")
    (subagents / "agent-b.jsonl").write_bytes((subagents / "agent-b.jsonl").read_bytes()[:-30])
    assert "skipped 3 damaged line(s), the first at line 1" in viva("runs", "import", transcript).err
    assert spoken(imported(transcript)) == SPOKEN


@pytest.mark.parametrize(
    ("before", "key"),
    [
        ("", "sk-ant-" + "made-up0" * 4),
        ("\x1b[32m", "sk-" + "made-up0" * 4),
        ("", "ghp_" + "x" * 30),
        ("", "AKIA" + "X" * 16),
        ("", "aB3" * 12),
        ("SNAIL_API_KEY=", "0f" * 12),
        ('"token": "', "0f" * 12),
        ("Bearer ", "0f" * 12),
        ("-----BEGIN RSA PRIVATE KEY-----\n", "madeup"),
    ],
)
def test_keys_are_masked_everywhere(imported, tmp_path, before, key):
    text = f"Use {before}{key} today."
    log = imported(write(tmp_path / "keys.jsonl", [row("user", 0, text), reply(1, "m", text)]))
    assert "[key]" in log.started.title
    assert not [path for path in log.folder.rglob("*") if path.is_file() and key in path.read_text()]


def test_ordinary_words_and_hashes_are_not_masked(imported, tmp_path):
    text = f"The key is task-specific-fine-tuning-of-snails, in commit {'0f' * 20}."
    assert spoken(imported(write(tmp_path / "plain.jsonl", [row("user", 0, text)]))) == [("user", text)]


@pytest.mark.parametrize("linked", ["snails", "snails/subagents", "snails/subagents/agent-b.jsonl"])
def test_no_link_is_followed(imported, transcript, tmp_path, linked):
    write(transcript.parent / "snails/subagents/agent-b.jsonl", [reply(9, "b1", "PRIVATE")])
    link = transcript.parent / linked
    link.symlink_to(link.rename(tmp_path / "elsewhere"))
    assert spoken(imported(transcript)) == SPOKEN


def test_importing_again_brings_the_one_run_up_to_date(viva, imported, transcript):
    imported(transcript)
    transcript.write_text(transcript.read_text() + json.dumps(row("user", 20, "Thanks.")) + "\n")
    assert spoken(imported(transcript.parent)) == [*SPOKEN, ("user", "Thanks.")]
    assert len(viva("runs")["runs"]) == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"%PDF\xff\x00", "not a Claude Code transcript"),
        (json.dumps(row("user", 0, "Judge.", isSidechain=True)).encode(), "only a subagent's part"),
        (json.dumps(row("user", 0, "Skill.", isMeta=True)).encode(), "Nobody says anything"),
    ],
)
def test_a_file_that_is_no_conversation_is_refused(viva, tmp_path, content, cause):
    (tmp_path / "odd.jsonl").write_bytes(content)
    refused = viva("runs", "import", tmp_path / "odd.jsonl")
    assert refused.code == 2
    assert cause in refused["error"]["message"]
    assert viva("runs")["runs"] == []


def test_the_size_limit_counts_the_subagents_files(viva, transcript):
    with (transcript.with_suffix("") / "subagents/agent-c.jsonl").open("wb") as file:
        file.truncate(100_000_000)
    assert "over 100 MB" in viva("runs", "import", transcript)["error"]["message"]


def test_a_folder_must_itself_hold_exactly_one_transcript(viva, transcript):
    shutil.copy(transcript, transcript.with_name("slugs.jsonl"))
    causes = {transcript.parent: "holds 2", transcript.parent.parent: "holds no", transcript.parent / "x": "no file"}
    for path, cause in causes.items():
        assert cause in viva("runs", "import", path)["error"]["message"]


def test_other_commands_leave_an_imported_run_as_it_is(viva, imported, transcript, tmp_path):
    log = imported(transcript)
    before = log.path.read_bytes()
    assert viva("next", log.id)["state"] == viva("cancel", log.id)["state"] == "done"
    assert "is imported" in viva("branch", log.id, "--from", "reply-2")["error"]["message"]
    with zipfile.ZipFile(viva("export", "run", log.id, "--out", tmp_path / "run.zip")["path"]) as bundle:
        bundle.extractall(tmp_path / "unpacked")
    assert spoken(RunLog(tmp_path / "unpacked/runs" / log.id)) == SPOKEN
    assert log.path.read_bytes() == before


@pytest.mark.parametrize(("sample", "subagents"), [("foreground", 1), ("background", 2)])
def test_real_transcripts_agree_with_their_own_closing_totals(imported, shared_data, sample, subagents):
    [path] = (shared_data / "claude-code-transcript" / sample).glob("projects/*/*.jsonl")
    totals = [each for each in map(json.loads, path.read_text().splitlines()) if each["type"] == "cost-state"][-1]
    log = imported(path.parent)
    answers = [event for event in log.events if isinstance(event, Answered)]
    for model, used in totals["modelUsage"].items():
        assert sum(e.usage.total for e in answers if e.model == model) == used["inputTokens"] + used["outputTokens"]
    speakers = [agent for agent, *_ in spoken(log)]
    assert (speakers.count("user"), speakers.count("critic")) == (1, subagents)
