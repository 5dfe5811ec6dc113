"""Who answers an agent step."""

import os
from pathlib import Path

from viva.engine.backends.agent import AgentBackend
from viva.engine.backends.base import Backend
from viva.engine.backends.recorded import RecordedBackend
from viva.workspace.errors import BadInput
from viva.workspace.settings import Settings


def default_backend(settings: Settings) -> str:
    return settings.backend or ("anthropic" if os.environ.get("ANTHROPIC_API_KEY") else "agent")


def open_backend(name: str, run_folder: Path, settings: Settings, recording: Path | None) -> Backend:
    match name:
        case "agent":
            return AgentBackend(run_folder)
        case "anthropic":
            from viva.engine.backends.anthropic import AnthropicBackend  # the SDK takes seconds to import

            return AnthropicBackend(settings)
        case "recorded" if recording:
            return RecordedBackend(recording)
        case "recorded":
            raise BadInput("The recorded backend needs a recording.", "Name an earlier run with --recording.")
    raise BadInput(f"There is no backend `{name}`.", "Choose agent, anthropic or recorded.")
