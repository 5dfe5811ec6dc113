import json
import re

import pytest

from support import lab
from support.lab import A, B, Model, finished_text
from viva.library.lookup import find_paper


def digest(viva, script=None, papers=(A,)):
    return Model(script).finish(viva, "digest", *papers, "--backend", "agent")


def folder(workspace, paper=A):
    return find_paper(workspace, paper).folder


def claims(workspace, paper=A):
    return json.loads((folder(workspace, paper) / "claims.json").read_text())["claims"]


def result_with(**changes):
    return lambda reading: reading["stated"][2].update(changes)


def test_a_digest_has_notes_gaps_and_quotes_with_their_pages(viva, library):
    result = digest(viva)
    assert (result.code, result["state"], len(result["outputs"])) == (0, "done", 3)
    notes = (folder(library) / "notes.md").read_text()
    headings = ["Problem", "Method", "Key Results", "Limitations", "Open Questions", "Connections"]
    assert re.findall(r"^## (.*)", notes, re.MULTILINE) == headings
    assert "*Inferred*: Does it hold for other clays?" in notes
    stated = [(claim["quote"], claim["page"]) for claim in claims(library) if claim["kind"] == "stated"]
    assert stated == list(zip(lab.sentences("Glazenet").values(), [1, 1, 2, 2], strict=True))
    assert "“We did not test Glazenet on kilns that are fired with wood.”" in (folder(library) / "gaps.md").read_text()


@pytest.mark.parametrize(
    ("changes", "forged"),
    [
        (
            {"quote": "Glazenet finds all of the cracks on a test set of 240 pots.", "text": "It finds them all."},
            "finds all",
        ),
        ({"text": "Glazenet finds 97.5% of cracks in 240 pots."}, "97.5"),
        ({"text": "Glazenet finds 61% of cracks in 240 pots."}, "61%"),
        ({"text": 'The authors call it "a flawless detector".'}, "flawless"),
        ({"text": "It beats the detector of Madeup et al. on these pots."}, "Madeup"),
        ({"quote": "Firing schedules for imaginary stoneware.", "text": "It uses stoneware."}, "stoneware"),
    ],
    ids=["quote", "number", "number-from-nearby", "quote-in-prose", "unknown-work", "reference-list"],
)
def test_what_is_invented_never_reaches_a_file(viva, library, changes, forged):
    model = Model({"*/read-1": result_with(**changes)})
    result = model.finish(viva, "digest", A, "--backend", "agent")
    assert result["state"] == "done"
    assert sum("read-1" in key for key in model.tasks) == 3
    assert forged not in finished_text(library)
    assert len(claims(library)) == 4
    assert "1 claim failed the checks" in finished_text(library)


def test_a_paraphrase_that_the_fact_checker_refuses_never_reaches_a_file(viva, library):
    false = "Glazenet misses 83.5% of cracks in 240 pots."
    model = Model(
        {"*/read-1": result_with(text=false), "*/fact-check": lambda check: check["rulings"][2].update(supported=False)}
    )
    result = model.finish(viva, "digest", A, "--backend", "agent")
    task = model.tasks[f"{A}/fact-check/attempt-1"]
    assert false in task
    assert "A potter who looks at them" in task, "the fact-checker sees the passage, not only the quote"
    assert "misses" not in finished_text(library)
    assert "1 refused by the fact-checker" in result["summary"][1]


def test_a_claim_without_a_ruling_is_not_taken_as_checked(viva, library):
    result = digest(viva, {"*/fact-check": lambda check: check["rulings"].pop()})
    assert (result.code, result["state"]) == (1, "failed")
    assert not (folder(library) / "notes.md").exists()


def test_a_repair_asks_for_the_failing_item_alone_and_offers_the_true_passage(viva, library):
    true = lab.reading("Glazenet")["stated"][2]
    model = Model(
        {
            "*/read-1/attempt-1": result_with(quote="Glazenet detects 83.5% of the cracks on a test set of 240 pots."),
            "*/read-1/attempt-2": json.dumps({"stated": [{"index": 2, "item": true}, {"index": 0, "item": true}]}),
        }
    )
    model.finish(viva, "digest", A, "--backend", "agent")
    repair = model.tasks[f"{A}/read-1/attempt-2"]
    assert f"the closest passage reads: {true['quote']}" in repair
    assert list(json.loads(repair.split("```json")[1].strip("`\n"))["properties"]) == ["stated"]
    assert [claim["topic"] for claim in claims(library)] == ["problem", "method", "result", "limitation", "question"]


def test_a_connection_to_an_unknown_paper_is_dropped_without_a_repair(viva, library):
    link = {"quote": "All pots came from one studio.", "text": "They could share their pots."}
    digest(viva, {"*/read-1": {"connections": [link | {"paper": "ghost2020pots"}, link | {"paper": B}]}})
    assert [claim["related"] for claim in claims(library) if claim["topic"] == "connection"] == [B]


def test_a_long_paper_is_read_in_parts_and_a_later_part_can_settle_a_doubt(viva, workspace, tmp_path):
    (workspace.root / "viva.yaml").write_text("context_chars: 4000")
    pdf = lab.paper_pdf(tmp_path, "Glazenet", "Ada Sample", filler=60)
    first = lambda reading: reading.update(stated=reading["stated"][:2])  # noqa: E731
    second = lambda reading: reading.update(stated=reading["stated"][2:], inferred=[], withdrawn=[1, 3])  # noqa: E731
    model = Model({"*/read-1": first, "*/read-2": second, "*/read-*": {"stated": [], "inferred": []}})
    model.finish(viva, "digest", pdf, "--backend", "agent")
    read = "".join(task for key, task in model.tasks.items() if "read-" in key)
    assert all(read.count(f"Fictional firing {n} followed") == 1 for n in range(60))
    assert "imaginary stoneware" not in read
    assert [claim["kind"] for claim in claims(workspace)] == ["stated"] * 4


def test_a_missing_pdf_is_fetched(viva, workspace, arxiv, tmp_path):
    pdf = lab.paper_pdf(tmp_path, "Glazenet", "Ada Sample").read_bytes()
    arxiv.add("2501.00007", "Glazenet: a fictional study of glaze cracks", pdf=pdf)
    result = viva("digest", "arxiv.org/abs/2501.00007", "--backend", "agent")
    assert [task["agent"] for task in result["tasks"]] == ["digester"]
    assert find_paper(workspace, "2501.00007").pdf.read_bytes() == pdf


def test_with_no_full_text_there_is_no_digest_and_the_batch_goes_on(viva, library, arxiv):
    arxiv.add("2501.00007", "A fictional paper with only an abstract")
    result = digest(viva, papers=["2501.00007", "nobody1999nothing", A])
    assert (result.code, result["state"]) == (1, "partial")
    assert "nobody1999nothing" in result["failures"][0]
    assert "no full text" in result["failures"][1].lower()
    assert [path.parent.name for path in library.papers.rglob("notes.md")] == [A]


def test_an_unknown_id_alone_starts_no_run(viva, library):
    result = viva("digest", "nobody1999nothing")
    assert result.code == 2
    assert "nobody1999nothing" in result["error"]["message"]
    assert viva("runs")["runs"] == []


def test_digesting_again_keeps_claim_ids_and_never_reuses_one(viva, library):
    digest(viva)
    before = {claim["quote"]: claim["id"] for claim in claims(library)}
    camera = {
        "topic": "method",
        "quote": "The camera looks through a small window in the door.",
        "text": "It needs a window.",
    }
    digest(viva, {"*/read-1": lambda reading: reading.update(stated=[camera, *reading["stated"][1:]])})
    saved = json.loads((folder(library) / "claims.json").read_text())
    assert [claim["id"] for claim in saved["claims"]] == ["c6", "c2", "c3", "c4", "c5"]
    assert all(before.get(claim["quote"], "c6") == claim["id"] for claim in saved["claims"])
    assert [claim["id"] for claim in saved["retired"]] == ["c1"]
    assert "It needs a window." in (folder(library) / "notes.md").read_text()


def test_digesting_again_leaves_edited_notes_alone(viva, library):
    digest(viva)
    (folder(library) / "notes.md").write_text("My own thoughts.")
    result = digest(viva)
    assert (folder(library) / "notes.md").read_text() == "My own thoughts."
    assert "## Key Results" in (folder(library) / "notes.new.md").read_text()
    assert "notes.new.md" in " ".join(result["summary"])


def test_another_tools_digest_is_kept_beside_the_new_one(viva, library):
    for name in ("notes", "gaps"):
        (folder(library) / f"{name}.md").write_text(f"Older {name}.")
    digest(viva)
    assert (folder(library) / "gaps.earlier.md").read_text() == "Older gaps."
    assert "## Key Results" in (folder(library) / "notes.md").read_text()


def test_a_models_markup_stays_text(viva, library):
    digest(viva, {"*/read-1": result_with(text="Fine.\n## Problem\n<img src=x> ![a](http://example.invalid/a)")})
    notes = (folder(library) / "notes.md").read_text()
    assert notes.count("\n## Problem") == 1
    assert "<img" not in notes
    assert "](http" not in notes
