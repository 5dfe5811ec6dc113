import pytest

from viva.library.keywords import matches, parse_keyword
from viva.library.lookup import find_paper
from viva.library.scout import scout
from viva.workspace.assets import ASSETS
from viva.workspace.errors import BadInput
from viva.workspace.papers import Paper

TITLES = ["RL for pick-and-place", "World models of tea", "Tea with LLMs", "A survey of world tea"]


def write(workspace, text, name="q.yaml"):
    (workspace.queries / name).write_text(text, encoding="utf-8")


@pytest.fixture
def stocked(arxiv):
    for number, title in enumerate(TITLES):
        arxiv.add(f"2501.0000{number}", title, authors=[f"Ada Del Fictional{number}"], published=f"202{number}-01-05")
    return arxiv


@pytest.mark.parametrize(
    ("keyword", "expected"),
    [
        ("RL", [0]),
        ("pick and place", [0]),
        ("world-model", [1]),
        ("tea world", []),
        ("“world model” OR ti:RL", [0, 1]),
        ("tea AND NOT (survey OR LLMs)", [1]),
        ("NOT survey AND world", [1]),
        ("tea NOT survey ANDNOT world", [2]),
        ("RL OR tea AND survey", [0, 3]),
        ("survey OR NOT tea", [0, 3]),
        ("abs:(tea OR RL)", []),
        ('au:"del fictional2" AND cat:cs.*', [2]),
    ],
)
def test_arxiv_and_the_local_filter_read_a_keyword_alike(workspace, stocked, keyword, expected):
    write(workspace, f"groups: [{{name: g, keywords: '{keyword}', categories: cs.LG}}]")
    report = scout(workspace)
    assert sorted(int(entry.id[-1]) for entry in report.new) == expected
    assert (report.per_group["g"].fetched, report.failed) == (len(expected), False)
    query = parse_keyword(keyword).query
    papers = [
        Paper(id=str(number), title=title, authors=[f"Ada Del Fictional{number}"], categories=["cs.LG"])
        for number, title in enumerate(TITLES)
    ]
    assert [int(paper.id) for paper in papers if matches(query, paper)] == expected


@pytest.mark.parametrize("marked", ["tea AND▶", "tea ▶)", 'tea OR ▶"cup', "▶title:tea", '"a b" ▶c', "▶robot*", '▶""'])
def test_a_syntax_error_points_at_its_place(marked):
    with pytest.raises(BadInput) as caught:
        parse_keyword(marked.replace("▶", ""))
    assert marked in caught.value.message


def test_only_a_bare_mix_of_operators_is_flagged():
    assert parse_keyword("a OR b AND c").mixes_operators
    assert not parse_keyword("a OR (b AND c)").mixes_operators


def test_filters_apply_and_a_second_run_adds_nothing(workspace, stocked):
    filters = "filters: {min_year: 2022, drop_title_contains: Survey}"
    write(workspace, f"groups: [{{name: a, keywords: tea}}, {{name: b, categories: cs.LG}}]\n{filters}")
    assert [entry.id for entry in scout(workspace).new] == ["2501.00002"]
    assert find_paper(workspace, "2501.00002").paper.matched_groups == ["a", "b"]
    assert scout(workspace).new_total == 0


def test_an_archive_stands_for_all_its_subjects(workspace, stocked):
    write(workspace, "groups: [{name: g, categories: cs}]")
    assert scout(workspace).new_total == len(TITLES)


def test_a_bad_file_or_group_or_reply_costs_only_itself(workspace, stocked):
    write(workspace, "groups: [", "bad.yml")
    write(workspace, "groups: [{name: a, keyword: x}, {name: b, keywords: NOT x}, {name: c, keywords: tea}]")
    write(workspace, "groups: [{name: c, keywords: RL}]", "r.yaml")
    stocked.fail(400)
    report = scout(workspace)
    assert [name for name, group in report.per_group.items() if group.error] == ["bad.yml", "a", "b", "c"]
    assert report.per_group["c (2)"].new == 1


def test_an_unknown_group_lists_the_known_ones(workspace):
    with pytest.raises(BadInput, match="robot-learning"):
        scout(workspace, ASSETS / "queries" / "example.yaml", group="nope")


def test_dr_heidis_queries_work(workspace, arxiv, shared_data):
    arxiv.add("2501.00001", "World Models for Robotic Tea", categories=["cs.RO"])
    report = scout(workspace, next((shared_data / "heidi" / "queries").glob("*.yaml")))
    assert (report.failed, report.new_total) == (False, 1)
