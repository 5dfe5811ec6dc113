"""Results go to stdout, as lines or as one JSON object. Progress and errors go to stderr."""

import json
import logging
import re
import sys
from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from viva.workspace.errors import VivaError


def show(result: BaseModel | dict[str, Any], lines: Iterable[str], as_json: bool) -> None:
    if as_json:
        print(json.dumps(to_jsonable_python(result), indent=2), flush=True)
    else:
        print("\n".join(map(printable, lines)), flush=True)


def show_error(error: VivaError, as_json: bool) -> None:
    if as_json:
        show({"error": {"message": error.message, "hint": error.hint}}, [], as_json)
    else:
        tell(f"Error: {error.message}\n{error.hint}".strip())


def tell(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def printable(text: str) -> str:
    """A title or an answer can hold escape codes, which a terminal would obey."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text)


class _Stderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(("Warning: " if record.levelno >= logging.WARNING else "") + record.getMessage())


def log_to_stderr() -> None:
    logger = logging.getLogger("viva")
    logger.handlers = [_Stderr()]
    logger.setLevel(logging.INFO)
