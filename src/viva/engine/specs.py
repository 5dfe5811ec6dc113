"""Agent specs: one Markdown page a role."""

from pydantic import BaseModel

from viva.workspace.assets import ASSETS
from viva.workspace.errors import BadInput
from viva.workspace.files import read_markdown
from viva.workspace.root import Workspace


class _FrontMatter(BaseModel):
    """Its keys are for the coding agent, and Viva needs none of them."""


def read_spec(workspace: Workspace, agent: str) -> str:
    """A workspace's own `agents/NAME.md` wins over the packaged one."""
    own = workspace.root / "agents" / f"{agent}.md"
    path = own if own.exists() else ASSETS / "agents" / f"{agent}.md"
    _, role = read_markdown(path, _FrontMatter)
    if not role:
        raise BadInput(f"{path} describes no role.", "Write one, or delete the file to use Viva's.")
    return role
