"""The ways in which a workflow stops short of its end."""

from viva.workspace.errors import VivaError


class Waiting(Exception):
    """A task is out with the coding agent. Other branches go on."""


class NeedsApproval(Exception):
    """The plan is in the log, and the user has not approved it."""


class Paused(VivaError):
    """The backend can't answer now. Nothing is recorded, so `viva next` asks again."""


class StepFailed(VivaError):
    """A step ended without a result, for good. A workflow catches this to let its other papers or ideas go on."""


class CannotResume(VivaError):
    """The log and the workflow disagree about a step."""

    def __init__(self, run_id: str, cause: str) -> None:
        hint = f"It still plays in `viva serve`. Close it with `viva cancel {run_id}`, and start a new one."
        super().__init__(f"Run {run_id} can't go on: {cause}.", hint)
