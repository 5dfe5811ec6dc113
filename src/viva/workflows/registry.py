"""Every workflow that `viva next` can resume."""

from typing import Any

from viva.engine.runner import Workflow
from viva.workflows.digest import DIGEST
from viva.workflows.ideate import IDEATE
from viva.workflows.research import RESEARCH

WORKFLOWS: dict[str, Workflow[Any]] = {workflow.name: workflow for workflow in (DIGEST, IDEATE, RESEARCH)}
