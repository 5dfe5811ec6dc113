"""Records the demo's answers anew: `python scripts/record_demo.py DIR`.

Each call lists the tasks that are waiting. Give each to a fresh model, and call again. The last call copies the
answers, unedited, into the package.
"""

import shutil
import sys
from pathlib import Path

from viva.cli.runs import run_lines
from viva.demo import RECORDINGS, play
from viva.engine.events import State
from viva.engine.log import list_runs
from viva.engine.report import report
from viva.engine.runner import Launch


def record(folder: Path) -> None:
    workspace, last = play(folder, lambda _: Launch("agent", preapproved=True))
    print("\n".join(run_lines(report(last))))
    if last.state is State.DONE:
        shutil.rmtree(RECORDINGS, ignore_errors=True)
        for log in list_runs(workspace).logs:
            shutil.copytree(log.folder / "answers", RECORDINGS / log.started.workflow / "answers")


if __name__ == "__main__":
    record(Path(sys.argv[1]))
