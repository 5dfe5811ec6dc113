import bz2
import gzip
import io
import json
import lzma
import shutil
import zipfile

import pytest

from viva.library.catalogue.store import Catalogue
from viva.library.search import Scope, search
from viva.workspace.errors import BadInput

SNAPSHOT_LINE = {
    "id": "0704.0010",
    "authors": 'Z. M\\"archen, Al Sample Jr',
    "authors_parsed": [["Märchen", "Z.", ""], ["Sample", "Al", "Jr", "Teapot Institute"]],
    "title": "Juggling\n  teapots",
    "comments": "To appear",
    "journal-ref": "J. Fict. 1\n (2008) 1",
    "doi": "10.5555/TEA 10.5555/erratum",
    "categories": "cs.RO math.DS",
    "abstract": "  Spouts\nfly.\n",
    "versions": [{"version": "v1", "created": "Mon, 2 Apr 2007 19:18:42 GMT"}],
    "update_date": "2009-01-05",
}


def lines(*records):
    return "".join(f"{json.dumps(record)}\n" for record in records).encode()


def zipped(content):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("snapshot.json", content)
        archive.writestr("__MACOSX/._snapshot.json", b"\x00")
    return out.getvalue()


PACKERS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zip": zipped}


@pytest.fixture
def put(viva, workspace):
    def run(content, name="works.jsonl"):
        (workspace.root / name).write_bytes(content)
        return viva("catalogue", "import", workspace.root / name)

    return run


def ids(viva, query):
    return sorted(hit["id"] for hit in viva("search", query, "--keyword")["results"])


@pytest.mark.parametrize("suffix", ["json", *PACKERS])
def test_the_snapshot_is_read_plain_or_packed(put, workspace, suffix):
    assert put(PACKERS.get(suffix, bytes)(lines(SNAPSHOT_LINE)), f"works.{suffix}")["records"] == 1
    (work,) = Catalogue.open(workspace).by_doi("https://doi.org/10.5555/tea")
    assert (work.id, work.title, work.published) == ("0704.0010", "Juggling teapots", "2007-04-02")
    assert work.authors == ["Z. Märchen", "Al Sample Jr"]
    assert (work.venue_full, work.comment, work.source) == ("J. Fict. 1 (2008) 1", "To appear", "arxiv")
    assert work.paper.summary == "Spouts fly."


@pytest.mark.parametrize("suffix", PACKERS)
def test_a_cut_off_archive_is_an_error_and_adds_nothing(viva, put, workspace, suffix):
    put(lines({"id": 7, "title": "Tea"}))
    packed = PACKERS[suffix](lines(*({"id": n, "title": f"Tea {n**3}"} for n in range(2_000))))
    result = put(packed[:-30], f"cut.{suffix}")
    assert result.code == 2
    assert f"cut.{suffix} is cut off" in result["error"]["message"]
    assert ids(viva, "tea") == ["7"]
    assert "cut" not in (workspace.root / "viva.yaml").read_text()


def test_a_failed_file_does_not_stop_the_others(viva, tmp_path):
    (tmp_path / "good.jsonl").write_bytes(lines({"title": "Tea"}))
    (tmp_path / "table.csv").write_text("title,year\nTea,2020")
    result = viva("catalogue", "import", *(tmp_path / name for name in ("absent", "table.csv", "good.jsonl")))
    assert (result.code, result["records"], len(result["failed"])) == (1, 1, 2)


def test_a_bad_line_costs_only_itself_and_ids_are_kept_as_written(viva, put):
    bad = b'{"id":\n[]\n{"title": " "}\n{"title": "\xff"}\n{"title": "\\ud800"}\n'
    good = b'{"id": 12, "title": "Tea"}\r\n\n{"id": 2604.09330, "title": "Tea", "year": NaN}'
    result = put(b'\xef\xbb\xbf{"id": "A/b", "title": "Tea"}\n' + bad + good)
    assert (result.code, result["records"], result["skipped"]) == (0, 3, 5)
    assert "works.jsonl, line 4: title" in result.err
    assert ids(viva, "tea") == ["12", "2604.09330", "A/b"]


def test_a_repeat_adds_nothing_and_only_a_newer_record_replaces(viva, put):
    content = lines(SNAPSHOT_LINE, {"title": "Clouds"}, {"title": "Clouds"})
    assert [put(content, name)["records"] for name in ("a.jsonl", "a.jsonl", "b.jsonl")] == [2, 2, 2]
    put(lines(SNAPSHOT_LINE | {"title": "Kettles", "update_date": "2010-01-01"}), "newer.jsonl")
    assert put(lines(SNAPSHOT_LINE | {"title": "Urns", "update_date": "2008-01-01"}), "older.jsonl")["records"] == 2
    assert (ids(viva, "kettles"), ids(viva, "teapots urns")) == (["0704.0010"], [])


@pytest.mark.parametrize(
    "before", ["# Mine.\n", "# Mine.\ncatalogue:\neffort: low  # cheap\n", "# Mine.\ncatalogue: []"]
)
def test_settings_remember_the_files_and_keep_their_comments(put, workspace, before):
    (workspace.root / "viva.yaml").write_text(before)
    for name in ("a.jsonl", "b: #1.jsonl", "a.jsonl"):
        put(lines({"title": name}), name)
    after = (workspace.root / "viva.yaml").read_text()
    assert workspace.open(workspace.root).settings.catalogue == ["a.jsonl", "b: #1.jsonl"]
    assert all(line in after for line in before.splitlines() if "#" in line)


@pytest.mark.parametrize("pattern", ["meta.json", "ledger.json", "*.store", "*.term", "*.idx", None])
def test_a_damaged_or_deleted_index_is_rebuilt(viva, put, workspace, pattern):
    put(lines({"id": "w", "title": "Tea"}))
    assert ids(viva, "tea") == ["w"]
    if pattern:
        for path in workspace.root.glob(f".viva/search/*/{pattern}"):
            path.write_bytes(path.read_bytes()[:9])
    else:
        shutil.rmtree(workspace.root / ".viva")
    result = viva("search", "tea", "--keyword")
    assert [hit["id"] for hit in result["results"]] == ["w"]
    assert "Rebuilding the catalogue from works.jsonl" in result.err


def test_the_index_follows_changed_and_unlisted_files(viva, put, workspace):
    put(lines({"id": "shared", "title": "Tea"}), "a.jsonl")
    put(lines({"id": "shared", "title": "Tea"}, {"id": "old", "title": "Tea"}), "b.jsonl")
    (workspace.root / "b.jsonl").write_bytes(lines({"id": "new", "title": "Tea"}))
    assert ids(viva, "tea") == ["new", "shared"]
    (workspace.root / "viva.yaml").write_text("catalogue: b.jsonl")
    assert ids(viva, "tea") == ["new"]


def test_a_file_that_has_gone_is_a_warning_while_the_index_holds_it(viva, put, workspace):
    put(lines({"id": "w", "title": "Tea"}))
    (workspace.root / "works.jsonl").unlink()
    result = viva("search", "tea", "--keyword")
    assert (len(result["results"]), "works.jsonl is gone" in result.err) == (1, True)
    shutil.rmtree(workspace.root / ".viva")
    assert "incomplete. works.jsonl is missing" in viva("search", "tea", "--keyword").err
    with pytest.raises(BadInput, match=r"works\.jsonl is missing"):
        search(workspace, "tea", keyword=True, scope=Scope.CATALOGUE)


def test_works_are_looked_up_by_id_and_title_and_counted_by_venue(put, workspace):
    work = {"title": "Jüggling Tea-pots", "authors": ["Al Sample"], "year": 2020, "venue": "FICT", "source": "dblp"}
    other = work | {"title": "Counting clouds", "abstract": "Juggling, juggling."}
    put(lines(SNAPSHOT_LINE, work, work | {"year": 2021, "arxiv_id": "0704.0010"}, work | {"venue": "J Tea"}, other))
    put(lines(other | {"doi": "10.5555/cloud"}), "more.jsonl")
    catalogue = Catalogue.open(workspace)
    assert [work.year for work in catalogue.by_title("juggling teapots!")] == [2007, 2020, 2020, 2021]
    assert [work.venue for work in catalogue.by_arxiv("arXiv:0704.0010v2")] == [None, "FICT"]
    assert catalogue.by_doi("10.48550/arXiv.0704.0010") == catalogue.by_arxiv("0704.0010")
    assert catalogue.by_doi("nonsense") == catalogue.by_arxiv("") == catalogue.by_title("") == []
    assert [work.id for work in catalogue.like_title("On juggled teapots")][:1] == ["0704.0010"]
    assert len(catalogue.like_title("juggling")) == 4
    assert catalogue.coverage() == {("FICT", 2020): 2, ("FICT", 2021): 1, ("J Tea", 2020): 1}
