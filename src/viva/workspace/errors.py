"""The errors that a user is meant to read."""

from pydantic import ValidationError


class VivaError(Exception):
    """Something could not be done. `message` names the cause, and `hint` the next step."""

    exit_code = 1

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message} {self.hint}".strip()


class BadInput(VivaError):
    """The command, or a file that it was given, is at fault."""

    exit_code = 2


def describe(error: ValidationError) -> str:
    """Say in one line which fields are wrong, and how."""
    faults = []
    for fault in error.errors():
        place = ".".join(str(part) for part in fault["loc"])
        cause = "unknown key" if fault["type"] == "extra_forbidden" else fault["msg"].removeprefix("Value error, ")
        faults.append(f"{place}: {cause}" if place else cause)
    return "; ".join(faults)
