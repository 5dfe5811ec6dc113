"""Days of a faulty loopback arXiv, read by real `viva scout` processes that are sometimes killed."""

import json
import os
import random
import subprocess
import sys
from collections import Counter
from contextlib import suppress

from support.arxiv_server import error_feed, feed

FAULTS = {
    "429": lambda answer: (429, "Rate exceeded.", {}),
    "406": lambda answer: (406, "", {}),
    "503": lambda answer: (503, "<html>Busy</html>", {}),
    "notice with 200": lambda answer: (200, "Rate exceeded.", {}),
    "empty page": lambda answer: (200, feed([], 7), {}),
    "no matches": lambda answer: (200, feed([], 0), {}),
    "error feed": lambda answer: (200, error_feed("internal error"), {}),
    "cut-off XML": lambda answer: (200, (body := answer()[1])[: len(body) * 2 // 3], {}),
}


class Days:
    def __init__(self, server, root, cap, seed):
        self.server, self.root, self.cap = server, root, cap
        self.random, self.counts = random.Random(seed), Counter()

    def live(self, day):
        """One day's run. On some days the query API is throttled throughout, and on some OAI-PMH is too."""
        self.server.set_day(day)
        self.server.corpus()
        down = self.random.choice([(), (), (), ("export",), ("export", "oaipmh")])
        self.counts["days with the query API down"] += bool(down)
        self.server.interfere = lambda request, answer: self._spoil(request, answer, down)
        self.run(dies_at=self.random.randint(1, self.cap) if self.random.random() < 0.35 else 0)

    def settle(self):
        """Run without faults until no backlog is left."""
        self.server.interfere = lambda request, answer: answer()
        for _ in range(50):
            self.counts["runs without faults"] += 1
            if not self.run()["backlog"]:
                return
        raise AssertionError("The backlog never drains.")

    def run(self, dies_at=0):
        """A kill comes at the process's Nth `fsync`, which is in the middle of a write."""
        code = (
            "import itertools, os, sys; from viva import cli; calls = itertools.count(1);"
            f"os.fsync = lambda _: next(calls) == {dies_at} and os.kill(os.getpid(), 9); cli.main()"
        )
        command = [sys.executable, "-c", code, "-C", self.root, "scout", "--json", f"--max-per-group={self.cap}"]
        environment = os.environ | {"VIVA_MIRROR": self.server.url, "VIVA_OFFLINE": ""}
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert "Traceback" not in done.stderr, done.stderr
        self.counts["killed" if done.returncode == -9 else f"exit {done.returncode}"] += 1
        with suppress(ValueError):
            report = json.loads(done.stdout)
            self.counts["runs that left a backlog"] += bool(report["backlog"])
            return report

    def stored(self):
        """Every stored id, as often as it is stored. A broken file raises."""
        json.loads((self.root / "queries" / "cursors.json").read_bytes())
        return sorted(json.loads(path.read_bytes())["id"] for path in self.root.glob("papers/*/*/metadata.json"))

    def _spoil(self, request, answer, down):
        if any(host in request.path for host in down):
            return FAULTS["429"](answer)
        if self.random.random() < 0.3:
            name = self.random.choice(list(FAULTS))
            self.counts[f"fault: {name}"] += 1
            return FAULTS[name](answer)
        return answer()
