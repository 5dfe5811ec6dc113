"""Every workflow that `viva next` can resume."""

from typing import Any

from viva.engine.runner import Workflow
from viva.workflows.digest import DIGEST
from viva.workflows.ideate import IDEATE
from viva.workflows.novelty import NOVELTY
from viva.workflows.research import RESEARCH
from viva.workflows.revise import REVISE

WORKFLOWS: dict[str, Workflow[Any]] = {
    workflow.name: workflow for workflow in (DIGEST, IDEATE, NOVELTY, RESEARCH, REVISE)
}
