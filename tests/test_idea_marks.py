import pytest

from viva.workspace.editing import edited_idea
from viva.workspace.errors import BadInput

FILE = """---
# my own remark
id: 2604.09330
status: draft   # for now
reason: |
  Two lines
  of reason.
# about the papers
citations:
    -   id: 2604.09330  # read twice
        role: baseline
    -   id: 2501.00010
# the end
---

# Moss

Text.
"""


def test_only_the_changed_keys_are_touched():
    edited = edited_idea(FILE, {"status": "accepted", "reason": None, "id": "2604.09330", "gap": "2604.09330"})
    expected = FILE.replace("draft ", "accepted ").replace("reason: |\n  Two lines\n  of reason.\n", "")
    assert edited == expected.replace("# the end\n", "# the end\ngap: '2604.09330'\n")


def test_list_items_that_stay_keep_their_lines():
    edited = edited_idea(FILE, {"citations": [{"id": "2604.09330", "role": "baseline"}, {"id": "1e5"}]})
    assert edited == FILE.replace("-   id: 2501.00010", "- id: '1e5'")


def test_a_new_body_keeps_the_front_matter_and_the_line_ends():
    edited = edited_idea(FILE.replace("\n", "\r\n"), {}, "# Fern\n")
    assert edited == FILE.replace("# Moss\n\nText.", "# Fern").replace("\n", "\r\n")


def test_a_file_without_front_matter_gets_one():
    assert edited_idea("# Moss\n", {"status": "draft"}) == "---\nstatus: draft\n---\n\n# Moss\n"


def test_front_matter_that_an_edit_would_break_is_refused():
    with pytest.raises(BadInput, match="can't take status"):
        edited_idea("---\n{id: moss}\n---\n", {"status": "draft"})


def test_a_mark_is_appended_and_changes_nothing_else(viva, workspace):
    path = workspace.ideas / "moss.md"
    path.write_text(FILE)
    viva("idea", "mark", "moss", "parked", "--note", "wait: for #spring\n---\nthen go")
    marked = viva("idea", "mark", "moss", "pursuing")
    assert marked["ideas"] == viva("idea", "list")["ideas"]
    marks = [(mark["state"], mark["note"]) for mark in marked["ideas"][0]["marks"]]
    assert marks == [("parked", "wait: for #spring\n---\nthen go"), ("pursuing", None)]
    before, after = FILE.split("# the end\n")
    assert path.read_text().startswith(f"{before}# the end\nmarks:\n")
    assert path.read_text().endswith(after)
    assert "pursuing since" in viva("idea", "list", as_json=False).out


@pytest.mark.parametrize("arguments", [("fern", "parked"), ("moss", "abandoned")])
def test_an_unknown_idea_or_state_is_bad_input(viva, workspace, arguments):
    (workspace.ideas / "moss.md").write_text(FILE)
    assert viva("idea", "mark", *arguments).code == 2
    assert (workspace.ideas / "moss.md").read_text() == FILE
