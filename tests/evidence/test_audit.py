import json
import shutil

import pytest

from support import lab
from support.lab import A, Model
from viva.library.lookup import find_paper


@pytest.fixture
def idea(viva, digested):
    script = {"*/judge": lab.prior_work(), "*/review": lab.review(4, 4, 4)}
    return digested.root / Model(script).finish(viva, "ideate", "--count", 1, "--yes")["outputs"][0]


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def kinds(result, severity="error"):
    return [finding["kind"] for finding in result["findings"] if finding["severity"] == severity]


def test_vivas_own_output_has_no_finding(viva, idea):
    result = viva("audit")
    assert (result.code, result["findings"], result["files"]) == (0, [], 10)


def test_the_demo_has_no_error(viva, workspace, tmp_path):
    assert viva("demo", tmp_path / "demo", "--no-serve").code == 0
    shutil.copytree(tmp_path / "demo", workspace.root, dirs_exist_ok=True)
    assert kinds(viva("audit")) == []


def test_without_the_pdfs_it_warns_and_still_notices_a_changed_quote(viva, digested, idea):
    for folder in digested.papers.glob("*/*/pdf"):
        shutil.rmtree(folder)
    result = viva("audit")
    assert (result.code, set(kinds(result, "warning"))) == (0, {"no-full-text"})
    edit(idea, "“Glazenet finds 83.5%", "“Glazenet finds 93.5%")
    assert "quote" in kinds(viva("audit"))


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("finds 83.5% of cracks [E1]", "finds 93.5% of cracks [E1]", "number"),
        ("“Glazenet finds 83.5%", "“Glazenet misses 83.5%", "quote"),
        ("(p. 2, `", "(p. 1, `", "page"),
        ("[E1]", "[E77]", "citation"),
        (f"- id: {A}", "- id: ghost2020pots", "citation"),
        ("Tapping finished pots.", 'The Glazenet authors admit that it "never works on real pots".', "quote"),
        ("Tapping finished pots.", 'The authors ask "does it hold for other clays".', "quote-from-notes"),
        ("Tapping finished pots.", f"The authors note other clays [{A}#c5].", "inferred-as-stated"),
        ("Tapping finished pots.", "Glazenet reports 99.1% recall.", "number"),
        ("Tapping finished pots.", f"CrackGPT (arXiv {lab.PRIOR_ID}) is close.", "name-and-id"),
        ("Tapping finished pots.", f"Nobody et al. ({lab.PRIOR_ID}) come close.", "name-and-id"),
        ("Tapping finished pots.", "See arXiv 2501.99999.", "citation"),
        (lab.PRIOR_QUOTE, "We predict every glaze crack from sound.", "quote"),
        ("status: revised", "status: accepted", "verdict"),
        ("by rule: `improve`", "by rule: `accept`", "verdict"),
        ("[x] Falsifiable", "[ ] Falsifiable", "verdict"),
        ("C3, holds", "C3, fatal", "verdict"),
        ("status: revised", "status: [", "unreadable"),
    ],
)
def test_a_hand_edit_to_an_idea_is_found(viva, digested, idea, old, new, kind):
    edit(idea, old, new)
    result = viva("audit")
    assert (result.code, set(kinds(result))) == (1, {kind})
    assert result["findings"][0]["file"] == digested.relative(idea)


@pytest.mark.parametrize(
    "addition",
    [
        'The Glazenet authors write that "all pots came from one studio".',
        "We will fire 300 pots, and expect 12% more.",
        f"KilnEar, the method of [{lab.PRIOR_ID}], listens too.",
        'I call this the "slow and steady cooling" trick.',
    ],
)
def test_honest_edits_are_no_error(viva, idea, addition):
    edit(idea, "Tapping finished pots.", addition)
    assert kinds(viva("audit")) == []


@pytest.mark.parametrize(
    ("name", "old", "new", "kind"),
    [
        ("notes.md", "83.5%", "93.5%", "number"),
        ("notes.md", "(p. 2, c3)", "(p. 1, c3)", "page"),
        ("notes.md", "*Inferred*: ", "", "inferred-as-stated"),
        ("gaps.md", "We did not test", "We did test", "quote"),
        ("claims.json", "We did not test", "We did test", "quote"),
        ("claims.json", '"claims": [', '<<<<<<< "claims": [', "unreadable"),
    ],
)
def test_a_hand_edit_to_a_digest_is_found_in_its_file(viva, digested, name, old, new, kind):
    path = find_paper(digested, A).folder / name
    edit(path, old, new)
    assert kinds(viva("audit", path)) == [kind]
    assert kinds(viva("audit", digested.ideas)) == []


def test_a_later_change_of_the_bar_does_not_fault_an_earlier_verdict(viva, digested, idea):
    (digested.root / "viva.yaml").write_text("accept_sum: 12")
    assert viva("audit")["findings"] == []


def test_the_known_faults_of_a_real_workspace_are_found(viva, workspace, shared_data, arxiv):
    shutil.copytree(shared_data / "heidi", workspace.root, dirs_exist_ok=True, copy_function=shutil.copyfile)
    arxiv.add("2511.03077", "WorldPlanner: a stand-in record", "A stand-in abstract.")
    errors = [finding for finding in viva("audit")["findings"] if finding["severity"] == "error"]
    scorer = json.dumps([(f["kind"], f["text"]) for f in errors if "contact-reward" in f["file"]])
    assert '"quote-from-notes", "would require a different scorer' in scorer
    assert '"name-and-id", "STORM (2511.03077)"' in scorer
    assert '"verdict", "accept"' in scorer
    assert sum("library has no paper" in f["message"] for f in errors if "h08b" in f["file"]) == 3
