import pytest

from support.browser import chromium, watched_page
from viva.workspace.claims import Kind, read_digest
from viva.workspace.papers import stored_papers

HOSTILE = '<script>document.title="x"</script> [a](javascript:alert(1)) ![b](pic.png) <javascript:alert(1)> [c]'


@pytest.fixture
def claim(digested):
    stored = next(stored_papers(digested, "claims.json"))
    return stored, next(claim for claim in read_digest(stored).claims if claim.kind is Kind.STATED)


@pytest.fixture
def idea(digested, claim):
    stored, stated = claim
    ref, path = f"{stored.paper.id}#{stated.id}", digested.ideas / "_draft" / "moss.md"
    path.parent.mkdir(exist_ok=True)
    path.write_text(
        f"---\nstatus: draft\nrun: r\ncitations: [{{id: '{stored.paper.id}'}}]\n---\n\n# Moss\n\nThe pitch.\n\n"
        "## Core Idea\n\nGrow moss [E1].\n\n## My Budget\n\nTwo trowels.\n\n## Evidence\n\n"
        f"- **E1** “{stated.quote}” (p. {stated.page}, `{ref}`)\n"
        f"- **E2** *Inferred by a model, not the authors' words:* Moss is slow. (`{ref}`)\n\n"
        f"---\n\n## Draft\n\nAn older plan.\n\n- **E3** “Words that nobody ever wrote down.” (p. 1, `{ref}`)\n"
    )
    return path


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new, 1))


@pytest.mark.parametrize("name", ["out.html", "out.md"])
def test_it_holds_the_proposal_and_a_bibliography_without_the_trail(viva, idea, claim, tmp_path, name):
    result = viva("export", "idea", "moss", "--out", tmp_path / name)
    text = (tmp_path / name).read_text()
    assert (result.code, result["path"], result["findings"]) == (0, str(tmp_path / name), [])
    assert all(part in text for part in ("Model-written", "The pitch.", "Two trowels.", "stated, checked"))
    assert claim[0].paper.title in text.partition("Bibliography")[2]
    assert "older plan" not in text
    assert text.startswith("# Moss") == (name == "out.md")


def test_a_changed_quote_is_marked_and_reported(viva, idea, tmp_path):
    edit(idea, "**E1** “", "**E1** “It is never true that ")
    result = viva("export", "idea", "moss", "--out", tmp_path / "out.md", as_json=False)
    (line,) = [line for line in (tmp_path / "out.md").read_text().splitlines() if "**E1**" in line]
    assert (result.code, "Failed the check" in line, "stated, checked" in line) == (1, True, False)
    assert "error: It is never true" in result.out


def test_quotes_that_cannot_be_checked_say_so(viva, idea, claim, tmp_path):
    claim[0].pdf.unlink()
    edit(idea, "Two trowels.", "A saying: “moss gathers on every idle trowel”.")
    assert viva("export", "idea", "moss", "--out", tmp_path / "out.md").code == 0
    lines = (tmp_path / "out.md").read_text().splitlines()
    assert ["Not checked" in line for line in lines if "**E1**" in line or "A saying" in line] == [True, True]


def test_it_replaces_only_its_own_unedited_file(viva, idea, tmp_path):
    out = tmp_path / "out.html"
    assert [viva("export", "idea", "moss", "--out", out).code for _ in range(2)] == [0, 0]
    edit(out, "The pitch.", "My pitch.")
    for path in (out, idea):
        before = path.read_bytes()
        assert (viva("export", "idea", "moss", "--out", path).code, path.read_bytes()) == (2, before)


def test_markup_stays_text_and_inferred_looks_different(viva, idea, tmp_path):
    edit(idea, "# Moss", f"# </title>{HOSTILE}")
    edit(idea, "Two trowels.", f"{HOSTILE}\n\n[c]: javascript:alert(1)")
    for name in ("out.md", "out.html"):
        viva("export", "idea", "moss", "--out", tmp_path / name)
    assert not any(part in (tmp_path / "out.md").read_text() for part in ("<script", "](", "<java", "\n[c]:"))
    with chromium() as browser, watched_page(browser) as (page, errors):
        page.goto((tmp_path / "out.html").as_uri())
        assert (page.locator("script, a, img, link").count(), errors) == (0, [])
        assert HOSTILE in page.inner_text("main")
        style = "item => getComputedStyle(item).borderTopStyle"
        assert [page.locator("li", has_text=label).evaluate(style) for label in ("E1", "E2")] == ["none", "dashed"]
