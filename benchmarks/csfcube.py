"""Ranks CSFCube's pools with the search that users get: `python benchmarks/csfcube.py DATA/csfcube VECTORS`.

VECTORS is a folder that keeps the embeddings between runs. Filling it takes some five CPU-minutes.
"""

import contextlib
import io
import json
import lzma
import math
import sys
import tempfile
from pathlib import Path
from statistics import mean

import viva
from viva import cli
from viva.library import embeddings

# As in the collection's own evaluation, a paper's objective counts as its background.
LABELS = {
    "background": ("background_label", "objective_label"),
    "method": ("method_label",),
    "result": ("result_label",),
}
SPECTER = (35.43, 53.02)


def read_lines(path: Path) -> list[dict]:
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def average_precision(grades: list[int]) -> float:
    ranks = [rank for rank, grade in enumerate(grades, 1) if grade >= 2]
    return mean(found / rank for found, rank in enumerate(ranks, 1)) if ranks else 0.0


def ndcg(grades: list[int]) -> float:
    def gain(ordered: list[int]) -> float:
        return sum(grade / max(1, math.log2(rank)) for rank, grade in enumerate(ordered[: len(grades) // 5], 1))

    return gain(grades) / (gain(sorted(grades, reverse=True)) or 1)


def score(queries: list[dict], rankings: list[list[str]]) -> tuple[float, float]:
    """MAP and NDCG%20. Papers of a pool that a ranking lacks come last, the relevant ones last of all."""
    graded = []
    for query, ranking in zip(queries, rankings, strict=True):
        pool = dict(zip(query["cands"], query["relevance_adju"], strict=True))
        pool.pop(query["paper_id"], None)
        graded.append([pool.pop(name) for name in ranking if name in pool] + sorted(pool.values()))
    return round(100 * mean(map(average_precision, graded)), 2), round(100 * mean(map(ndcg, graded)), 2)


def imported(folder: Path, papers: list[dict], vectors: Path) -> viva.Workspace:
    viva.init(folder).cache("vectors").rmdir()
    (folder / ".viva/vectors").symlink_to(vectors)
    records = [{"id": one["paper_id"], "title": one["title"], "abstract": " ".join(one["abstract"])} for one in papers]
    (folder / "corpus.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()) as errors:
        code = cli.run(["-C", str(folder), "catalogue", "import", str(folder / "corpus.jsonl")])
    if code:
        sys.exit(errors.getvalue())
    return viva.Workspace.open(folder)


def ranking(workspace: viva.Workspace, paper: dict, facet: str, k: int, keyword: bool) -> list[str]:
    labelled = zip(paper["abstract"], paper["pred_labels"], strict=True)
    sentences = " ".join(sentence for sentence, label in labelled if label in LABELS[facet])
    texts = [f"{paper['title']}. {' '.join(paper['abstract'])}", sentences]
    return [hit.paper.id for hit in viva.search(workspace, texts, k, keyword=keyword)]


def main(data: Path, vectors: Path, scratch: Path) -> None:
    queries = read_lines(data / "queries_dev.jsonl")
    corpus = {paper["paper_id"]: paper for paper in read_lines(data / "corpus.jsonl.xz")}
    specter = {row["query_id"]: row["ranking"] for row in read_lines(data / "specter_ranking_dev.jsonl")}
    if (checked := score(queries, [specter[query["query_id"]] for query in queries])) != SPECTER:
        sys.exit(f"The scorer gives SPECTER {checked}, and not {SPECTER}.")
    print("SPECTER: MAP {}, NDCG%20 {}".format(*checked), flush=True)

    vectors.mkdir(parents=True, exist_ok=True)
    whole = imported(scratch / "whole", list(corpus.values()), vectors)
    if not embeddings.available(whole):
        sys.exit("This needs the embedding model.")
    pools = [imported(scratch / one["query_id"], [corpus[name] for name in one["cands"]], vectors) for one in queries]
    for name, workspaces in (("each pool alone", pools), ("whole corpus", [whole] * len(queries))):
        for keyword in (True, False):
            rankings = [
                ranking(workspace, corpus[query["paper_id"]], query["facet"], len(corpus), keyword)
                for workspace, query in zip(workspaces, queries, strict=True)
            ]
            method = "keywords" if keyword else "reranked"
            print("{}, {}: MAP {}, NDCG%20 {}".format(name, method, *score(queries, rankings)), flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(sys.argv[2]).resolve(), Path(temporary))
