"""Three fictional papers about kilns, and a scripted model that knows sound answers about them."""

import copy
import json
import re
from fnmatch import fnmatch
from pathlib import Path

from support.pdfs import make_pdf
from viva import add, init
from viva.engine.report import report
from viva.engine.runner import Launch, advance
from viva.workflows.digest import start_digest
from viva.workflows.registry import WORKFLOWS

A, B, C = PAPERS = ["sampleglazenet", "examplekilnwatch", "specimenclaybank"]
NAMES = {A: "Glazenet", B: "Kilnwatch", C: "Claybank"}
PRIOR_ID = "2501.00042"
PRIOR_TITLE = "Listening to a fictional kiln"
PRIOR_QUOTE = "We predict glaze cracks from the sound of a cooling kiln."
PRIOR_ABSTRACT = f"{PRIOR_QUOTE} A microphone outside the door is enough."


def sentences(name):
    return {
        "problem": "Potters lose much of their work because glaze cracks appear only after cooling.",
        "method": f"{name} estimates the stress in each pot from a series of thermal images.",
        "result": f"{name} finds 83.5% of the cracks on a test set of 240 pots.",
        "limitation": f"We did not test {name} on kilns that are fired with wood.",
    }


def paper_pdf(folder, name, author, filler=0):
    said = sentences(name)
    padding = "\n".join(
        f"Fictional firing {n} followed the usual schedule, and nothing of note happened." for n in range(filler)
    )
    pages = [
        f"# Abstract\nThis fictional paper is about glaze cracks in kilns.\n# 1 Introduction\n{said['problem']}\n"
        f"# 2 Method\n{said['method']} The camera looks through a small window in the door.\n{padding}",
        f"# 3 Results\n{said['result']} A potter who looks at them finds 61% of the cracks.\n"
        f"# 4 Limitations\n{said['limitation']} All pots came from one studio.\n"
        "# References\n[1] Z. Nobody. Firing schedules for imaginary stoneware. Fictional Press, 2001.",
    ]
    return make_pdf(folder / f"{name}.pdf", f"{name}: a fictional study of glaze cracks", [author], pages)


def add_papers(workspace, folder):
    authors = ["Ada Sample", "Bo Example", "Cy Specimen"]
    pdfs = [str(paper_pdf(folder, name, author)) for name, author in zip(NAMES.values(), authors, strict=True)]
    assert [paper.id for paper in add(workspace, pdfs).added] == PAPERS


def digested_workspace(folder):
    workspace = init(folder / "workspace")
    add_papers(workspace, folder)
    log = start_digest(workspace, PAPERS, False, Launch("agent"))
    while tasks := report(log).tasks:
        Model().answer([task.model_dump() for task in tasks])
        log = advance(workspace, log.folder, WORKFLOWS)
    assert log.state == "done"
    return workspace


def reading(name):
    said = sentences(name)
    texts = {
        "problem": "Glaze cracks show too late for potters to save their work.",
        "method": f"{name} works out each pot's stress from thermal images.",
        "result": f"{name} finds 83.5% of cracks in 240 pots.",
        "limitation": f"{name} is untested on wood-fired kilns.",
    }
    doubt = {"topic": "question", "quote": "All pots came from one studio.", "text": "Does it hold for other clays?"}
    stated = [{"topic": topic, "quote": said[topic], "text": text} for topic, text in texts.items()]
    return {"stated": stated, "inferred": [doubt], "connections": [], "withdrawn": []}


CORES = [
    "Cracks begin as tiny clicks, so a contact microphone should warn of stress before any camera sees it.",
    "Smoke hides pots from a camera, but cones of known shrinkage placed beside them could stand in for it.",
    "Weigh the shelf throughout the firing, because water that leaves late predicts where glaze will craze.",
]


def proposal(number=1):
    return {
        "title": f"Hearing cracks early, take {number}",
        "pitch": "Warn potters of cracks while the kiln can still be slowed.",
        "problem": f"Thermal imaging finds 83.5% of cracks [{A}#c3], but is untested with wood firing [{A}#c4].",
        "core_idea": CORES[number - 1],
        "approach": "1. Record 50 firings.\n2. Align the signal with stress estimates.",
        "why_now": f"Stress can now be estimated for each pot [{B}#c2].",
        "contribution": "Whether the warning comes early enough.",
        "data": "Fifty firings in two studios.",
        "baselines": "Thermal imaging alone.",
        "metric": "Recall at a fixed rate of false alarms.",
        "expected_signal": "A guess: 10 points more recall.",
        "compute": "One laptop.",
        "kill_criterion": "Recall gains under 5 points.",
        "risks": "- Burners may drown the signal.",
        "not_to_be_confused_with": "Tapping finished pots.",
        "recalled": [],
        "venue": "",
        "citations": [
            {"id": paper, "role": role, "claims": ["c2"], "note": "Its stress estimate."}
            for paper, role in zip(PAPERS, ["gap-source", "baseline", "data-source"], strict=True)
        ],
    }


def prior_work(relation="overlaps", **changes):
    work = {"id": PRIOR_ID, "quote": PRIOR_QUOTE, "shared": "It listens.", "differs": "No stress."}
    work |= {"problem": "same", "mechanism": "same" if relation == "same" else "related", "evaluation": "different"}
    return {"works": [work | changes], "summary": "One work comes close."}


def queries(problem=("glaze cracks",), mechanism=("kiln sound", "cooling kiln"), evaluation=("crack recall",)):
    parts = {"problem": problem, "mechanism": mechanism, "evaluation": evaluation}
    return {name: {"gist": f"It is about {words[0]}.", "queries": list(words)} for name, words in parts.items()}


def review(novelty=5, impact=4, feasibility=4, fails=None):
    items = ["not_already_done", "falsifiable", "non_trivial", "has_experiment", "has_stakeholder"]
    scores = {"novelty": novelty, "impact": impact, "feasibility": feasibility}
    return (
        {"assessment": "A clear test of a plausible mechanism.", "objections": ["Burner noise is not controlled."]}
        | {item: {"reason": f"Judged on {item}.", "passes": item != fails} for item in items}
        | {name: {"reason": "As argued.", "score": score} for name, score in scores.items()}
    )


def rewrite(number=1, **changes):
    extra = {"changes": ["Added a control."], "unresolved": [], "mechanism_changed": False, "kill_criterion_change": ""}
    return proposal(number) | {"baselines": "Thermal imaging, and shuffled audio."} | extra | changes


def validation(patches=(), **outcomes):
    checks = ["c1", "c2", "c3", "c4", "c5"]
    findings = {name: {"reason": f"Finding on {name}.", "outcome": outcomes.get(name, "holds")} for name in checks}
    return findings | {"concerns": [], "patches": list(patches)}


def sound_answer(step, task):
    thread, _, job = step.partition("/")
    number = int(thread[5:]) if thread.startswith("idea-") else 1
    if job.startswith("read-"):
        return reading(NAMES[thread])
    if job == "searches":
        return {}
    if job == "fact-check":
        claims = re.findall(r"^Claim (\d+) \(", task, re.MULTILINE)
        return {"rulings": [{"claim": int(claim), "reason": "It says so.", "supported": True} for claim in claims]}
    if job == "draft":
        return proposal(number) | {"gap": re.search(r"^\[(\S+#c\d+)\] \(", task, re.MULTILINE)[1]}
    if job == "revise":
        return proposal() | {"changes": ["Took in the feedback."]}
    if job.endswith("queries"):
        return queries() | {"web_finds": []}
    if job.endswith(("judge", "judge-again")):
        return {"works": [], "summary": "None of these works overlaps.", "more_queries": [], "read_in_full": []}
    return {"review": review, "rewrite": lambda: rewrite(number), "validate": validation}[job]()


class Model:
    """Answers soundly, except where `script` maps a pattern of step keys to something else.

    A dict is laid over the sound answer, a function changes it in place, and a string is the whole reply. A script
    for a step holds in its repairs too, where the model repeats what it said, unless an attempt has its own.
    """

    def __init__(self, script=None):
        self.script = script or {}
        self.tasks = {}

    def reply(self, key, task):
        assert key not in self.tasks, f"{key} was asked twice"
        self.tasks[key] = task
        step = key.rpartition("/")[0]
        own = next(
            (how for pattern, how in self.script.items() if "attempt" in pattern and fnmatch(key, pattern)), None
        )
        how = own if own is not None else next((h for p, h in self.script.items() if fnmatch(step, p)), {})
        if isinstance(how, str):
            return how
        answer = copy.deepcopy(sound_answer(step, task))
        how(answer) if callable(how) else answer.update(how)
        return json.dumps(as_repair(answer, task))

    def answer(self, tasks):
        for task in tasks:
            key = task["answer_file"].split("/answers/")[1].removesuffix(".json")
            Path(task["answer_file"]).write_text(self.reply(key, Path(task["task_file"]).read_text()))

    def finish(self, viva, *command):
        """Start a run, and answer its tasks to the end as a coding agent would."""
        result = viva(*command)
        while result.json.get("state") == "waiting":
            self.answer(result["tasks"])
            result = viva("next")
        return result


def as_repair(answer, task):
    """Put an answer's lists in the shape that a repair asks for."""
    for name, items in answer.items():
        if f'"New{name.title()}"' in task:
            answer[name] = [{"index": index, "item": item} for index, item in enumerate(items)]
    return answer


def finished_text(workspace):
    """All that a researcher would read."""
    files = [*workspace.ideas.rglob("*.md"), *workspace.papers.rglob("*.md"), *workspace.papers.rglob("claims.json")]
    return "\n".join(path.read_text() for path in sorted(files))
