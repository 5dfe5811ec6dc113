"""Thirty days of scouting a faulty arXiv: `VIVA_DATA=DIR python benchmarks/scout_days.py [SEED]`.

The papers are real. Their submission times are made up: most lie up to three days before the day on which they show,
and one in thirty lies two to seven weeks before it. What should be stored is decided by regular expressions here, which
share nothing with Viva's query language.
"""

import json
import lzma
import os
import random
import re
import sys
import tempfile
from datetime import date, timedelta
from importlib import import_module
from pathlib import Path

DAYS, CAP = 30, 25
QUERIES = """
groups:
  - {name: worlds, keywords: [world model, ti:tactile], categories: [cs.RO, cs.CV]}
  - {name: rl, keywords: RL NOT ti:LLM}
  - {name: diffusion, keywords: '"diffusion policy" OR (VLA AND abs:grasp)', categories: cs.*}
filters: {drop_title_contains: survey}
"""


def has(pattern, *texts):
    return any(re.search(rf"\b(?:{pattern})\b", re.sub(r"[\W_]+", " ", text), re.IGNORECASE) for text in texts)


def is_wanted(row):
    title, categories = row["title"], row["categories"].split()
    both = title, row["abstract"]
    worlds = has("worlds? model(s|l?ing|l?ed)?", *both) or has("tactile", title)
    grasps = has("VLAs?", *both) and has("grasp(s|ing|ed)?", row["abstract"])
    diffusion = has("diffus(ion|ive|ed|ing) polic(y|ies)", *both) or grasps
    groups = [
        worlds and {"cs.RO", "cs.CV"} & set(categories),
        has("RL|(?-i:RLs)", *both) and not has("LLMs?", title),
        diffusion and any(name.startswith("cs.") for name in categories),
    ]
    return any(groups) and not has("survey(s|ing|ed)?", title)


def stock(server, seed):
    """Put the last 30 days of the data on the server. Returns the days, and the ids that should be stored."""
    with lzma.open(max(Path(os.environ["VIVA_DATA"], "arxiv").glob("*.jsonl.xz")), "rt", encoding="utf-8") as lines:
        rows = list(map(json.loads, lines))
    days, chance = sorted({row["update_date"] for row in rows})[-DAYS:], random.Random(seed)
    rows = [row for row in rows if row["update_date"] in days]
    for row in rows:
        delay = chance.randint(14, 49) if chance.random() < 1 / 30 else chance.randint(0, 3)
        submitted = f"{date.fromisoformat(row['update_date']) - timedelta(delay)}T{chance.randint(0, 23):02}"
        about = row["abstract"], row["authors"].split(", "), row["categories"].split(), submitted
        server.add(row["id"], row["title"], *about, announced=row["update_date"])
    return days, sorted(row["id"] for row in rows if is_wanted(row))


def main(seed=1):
    sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
    with import_module("support.arxiv_server").ArxivServer() as server, tempfile.TemporaryDirectory() as folder:
        for name in ("papers", "queries"):
            Path(folder, name).mkdir()
        Path(folder, "queries", "days.yaml").write_text(QUERIES)
        days, wanted = stock(server, seed)
        simulation = import_module("support.scout_days").Days(server, Path(folder), CAP, seed)
        # A first run leaves older papers on purpose, so it comes before there are any.
        server.set_day("2000-01-01")
        simulation.run()
        for day in days:
            simulation.live(day)
        simulation.settle()
        stored = simulation.stored()
    figures = {"served": len(server.visible()), "wanted": len(wanted), "stored": len(stored)}
    faults = {"missed": sorted({*wanted} - {*stored}), "unwanted": sorted({*stored} - {*wanted})}
    counts = dict(sorted(simulation.counts.items()))
    print(json.dumps(figures | faults | {"stored twice": len(stored) - len({*stored})} | counts, indent=2))
    return int(stored != wanted)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
