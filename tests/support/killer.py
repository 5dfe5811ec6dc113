"""Kills real processes at every point where a run reaches the disk: `python -m support.killer WORKSPACE ARGS...`.

For N = 1, 2, ... a forked child works on a copy of the workspace and is killed at its Nth `fsync`. A second child then
runs `viva next`. The copies are left in `WORKSPACE-N`, up to the first N that the command outlives.
"""

import itertools
import os
import shutil
import signal
import sys

import viva.workflows.registry  # noqa: F401  imported once, rather than in every child
from viva import cli


def in_child(arguments, dies_at=None):
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    calls = itertools.count(1)
    os.fsync = lambda _: next(calls) == dies_at and os.kill(os.getpid(), signal.SIGKILL)
    os._exit(cli.run(arguments))


def main(workspace, *command):
    for point in itertools.count(1):
        copy = shutil.copytree(workspace, f"{workspace}-{point}")
        if in_child(["-C", copy, *command], dies_at=point) != -signal.SIGKILL:
            return
        if in_child(["-C", copy, "next"]) == 2:  # it died before there was a run
            in_child(["-C", copy, *command])


if __name__ == "__main__":
    main(*sys.argv[1:])
