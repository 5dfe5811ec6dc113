"""How long the replay of a 10,000-event log takes to answer a jump of its slider, in Debian's Chromium.

    VIVA_OFFLINE=1 python benchmarks/replay_scrub.py

The log is the demo's ideation, with its ideas repeated under new numbers. A jump is timed from the slider's event to
the end of the next frame, so layout and paint count.
"""

import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

from playwright.sync_api import Page

from viva.engine.log import RunLog, begin_log

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.browser import chromium, viewer

EVENTS = 10_000
JUMPS = 100
JUMP = """async (slider, position) => {
  const start = performance.now();
  slider.value = position;
  slider.dispatchEvent(new Event("input"));
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""


def write_long_run(root: Path) -> None:
    subprocess.run([sys.executable, "-m", "viva", "demo", root, "--no-serve"], check=True, capture_output=True)
    events = RunLog(next(root.glob("runs/*-ideate"))).events
    opening = [event for event in events[:-1] if not event.key.startswith("idea-")]
    copies = (
        event.model_copy(update={"key": event.key.replace("idea-", f"idea-{copy}", 1)})
        for copy in count(1)
        for event in events
        if event.key.startswith("idea-")
    )
    (root / "runs/long").mkdir()
    begin_log(root / "runs/long", [*opening, *islice(copies, EVENTS - len(opening) - 1), events[-1]])


def timed_jumps(page: Page, places: list[int]) -> Iterator[tuple[float, float]]:
    """Each jump's wall time, and the CPU time of the page's main thread, which other programs don't inflate."""
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable")

    def cpu_ms() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return 1000 * next(float(metric["value"]) for metric in metrics if metric["name"] == "ThreadTime")

    slider = page.get_by_label("Position").element_handle()
    for place in places:
        before = cpu_ms()
        yield slider.evaluate(JUMP, place), cpu_ms() - before


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder) / "demo"
        write_long_run(root)
        with viewer(root) as url, chromium() as browser:
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            page.goto(url + "?run=long")
            beats = int(page.get_by_label("Position").get_attribute("max") or 0) + 1
            jumps = list(timed_jumps(page, random.Random(0).sample(range(beats), JUMPS)))
    print(f"{EVENTS:,} events, {beats:,} positions, {JUMPS} random jumps")
    for clock, times in zip(("wall", "CPU"), map(sorted, zip(*jumps, strict=True)), strict=True):
        middle, high = statistics.median(times), times[JUMPS * 95 // 100 - 1]
        print(f"{clock}: median {middle:.0f} ms, 95th percentile {high:.0f} ms, worst {times[-1]:.0f} ms")


if __name__ == "__main__":
    main()
