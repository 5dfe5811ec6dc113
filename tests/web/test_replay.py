from viva.engine.events import Audited, Decided, Outcome, Problem, Remedy, State, Stepped, Stopped
from viva.web.replay import replay


def lines_of(scene):
    return [(line.label, line.text) for turn in scene.turns for line in turn.lines]


def test_interleaved_threads_play_one_after_another(runs):
    scenes = replay(runs.teapots()).scenes
    assert [(scene.thread, scene.subject) for scene in scenes] == [
        (None, None),
        ("idea-1", "Spouts that never drip"),
        ("idea-2", "Whistling lids"),
        (None, None),
    ]
    speakers = [turn.agent for turn in scenes[1].turns]
    assert speakers == [None, None, "lead-researcher", "novelty-checker", "reviewer", "idea-validator", None]


def test_steps_of_code_and_earlier_stops_are_not_told(runs):
    told = replay(runs.teapots()).model_dump_json()
    assert "not for show" not in told
    assert "Waiting for answers" not in told


def test_numbered_threads_play_by_number_and_others_as_they_began(runs):
    threads = ["zeta", "idea-10", "idea-9", "alpha"]
    log = runs.write("a", *(runs.said(f"{thread}/step", "scribe", "Hello.") for thread in threads))
    assert [scene.thread for scene in replay(log).scenes if scene.thread] == ["zeta", "idea-9", "idea-10", "alpha"]


def test_an_attempt_of_a_lone_step_opens_no_thread(runs):
    audit = Audited(key="answer/attempt-1", agent="oracle", attempt=1, problems=[Problem(path=(), message="Empty.")])
    played = replay(runs.write("a", audit, runs.said("answer", "oracle", "Yes.")))
    assert played.agents == ["oracle"]
    assert [scene.thread for scene in played.scenes] == [None, None]
    assert lines_of(played.scenes[0])[1:] == [("Refused", "Empty."), ("", "Yes.")]


def test_every_refusal_repair_and_drop_is_told_once(runs):
    asked, fixed, dropped = (Problem(path=("claims", 0), message=remedy.value, remedy=remedy) for remedy in Remedy)
    log = runs.write(
        "a",
        Audited(key="p/read/attempt-1", agent="digester", attempt=1, problems=[asked, fixed, dropped]),
        runs.said("p/read", "digester", "The rest.", dropped=[dropped, asked]),
    )
    assert lines_of(replay(log).scenes[1]) == [
        ("Refused", "ask"),
        ("Repaired", "fix"),
        ("Dropped", "drop"),
        ("Dropped", "ask"),
        ("", "The rest."),
    ]


def test_a_failed_step_is_told_by_code(runs):
    scene = replay(runs.write("a", runs.said("p/read", "digester", error="It was cut off."))).scenes[1]
    assert [turn.agent for turn in scene.turns] == [None]
    assert lines_of(scene) == [("Failed", "It was cut off.")]


def test_the_summary_keeps_its_outline_and_hides_no_failure(runs):
    outcome = Outcome(summary=["Kept", "  a.md", "", "p: no text"], failures=["p: no text", "q: locked"])
    closing = replay(runs.write("a", Stopped(state=State.PARTIAL, outcome=outcome))).scenes[-1]
    assert lines_of(closing) == [("", "Kept"), ("", "p: no text"), ("Failed", "q: locked")]
    assert closing.turns[0].lines[0].details == ["a.md"]


def test_an_interrupted_run_says_so(runs):
    closing = replay(runs.write("a", Decided(key="p/found", text="Two hits."))).scenes[-1].turns[0]
    assert closing.verdict == "paused"
    assert "interrupted" in closing.lines[0].text


def test_a_refusal_is_followed_by_its_repair(runs):
    refusal = Problem(path=("claims", 0, "quote"), message="Not in the paper.")
    log = runs.write(
        "a",
        Audited(key="p/read/attempt-1", agent="digester", attempt=1, problems=[refusal]),
        Audited(key="p/read/attempt-2", agent="digester", attempt=2, problems=[]),
        runs.said("p/read", "digester", "Done.", answer={"claims": [{"quote": "Tea is wet."}]}),
    )
    refused, repaired, _ = replay(log).scenes[1].turns
    assert (refused.kind, repaired.kind, repaired.audited) == ("audit", "repair", "digester")
    assert repaired.lines[0].details == ["It reads: Tea is wet."]


def test_speech_is_cut_into_short_lines_and_loses_no_word(runs):
    text = "Tea is wet. So is milk, on most days. " + "Spouts drip and " * 30 + "lids rattle. That is all."
    short = replay(runs.write("a", runs.said("p/read", "digester", text))).scenes[1].turns[0].lines[0].short
    assert short[0] == "Tea is wet. So is milk, on most days."
    assert " ".join(short) == text
    assert max(map(len, short)) <= 175


def test_an_answer_of_an_unknown_shape_still_plays(runs):
    answer = {"citations": ["p", {"id": 3}, {"id": "q", "claims": ["c1"]}], "works": 7, "c1": {"outcome": []}}
    step = Stepped(key="p/search", input="", result={"works": [None], "paper": "p", "claims": 1})
    turn = replay(runs.write("a", step, runs.said("p/draft", "scribe", "Hello.", answer=answer))).scenes[1].turns[0]
    assert ([paper.title for paper in turn.papers], turn.found, turn.marks) == (["q"], [], [])
