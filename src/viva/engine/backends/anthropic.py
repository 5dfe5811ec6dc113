"""Claude through Anthropic's SDK, for unattended runs."""

import os
from urllib.parse import urlsplit

import anthropic
from anthropic.types import Message, MessageParam, WebSearchTool20260318Param

from viva.engine.backends.base import Reply, Request
from viva.engine.events import Usage
from viva.engine.stops import Paused
from viva.workspace.errors import BadInput
from viva.workspace.settings import Settings, is_offline

MAX_TOKENS = 21_000  # the most that the SDK allows without streaming; thinking counts towards it
MAX_RESUMES = 3
_WEB_SEARCH: WebSearchTool20260318Param = {"type": "web_search_20260318", "name": "web_search", "max_uses": 4}

_FAULTS = {
    "max_tokens": "the answer is cut off at the limit of output tokens",
    "stop_sequence": "the answer is cut off at a stop sequence",
    "pause_turn": "the model paused again and again without finishing",
    "tool_use": "the model called a tool instead of answering",
    "schema_enforcement_failed": "the answer could not be held to its schema",
    "model_context_window_exceeded": "the task is too long for the model's context",
    "refusal": "the model declined the task",
}
_FINAL = {"model_context_window_exceeded", "refusal"}


class AnthropicBackend:
    searches_web = True

    def __init__(self, settings: Settings) -> None:
        key = os.environ.get("ANTHROPIC_API_KEY", "").strip()
        if not key:
            raise BadInput(
                "The anthropic backend needs a key, and ANTHROPIC_API_KEY is not set.",
                "Set it, or use `--backend agent` from a coding agent.",
            )
        self.client = anthropic.Anthropic(api_key=key)
        is_local = urlsplit(str(self.client.base_url)).hostname in ("127.0.0.1", "localhost", "::1")
        if is_offline() and not is_local:
            raise BadInput("VIVA_OFFLINE=1 forbids requests to Anthropic.", "Unset it, or use `--backend agent`.")
        self.settings = settings
        self.concurrency = settings.concurrency

    def answer(self, request: Request) -> Reply:
        history: list[MessageParam] = [
            {
                "role": "user",
                "content": [
                    {"type": "text", "text": request.context, "cache_control": {"type": "ephemeral"}},
                    {"type": "text", "text": request.instruction},
                ],
            }
        ]
        turns = [self._send(request, history, None)]
        while turns[-1].stop_reason == "pause_turn" and len(turns) <= MAX_RESUMES:
            history.append({"role": "assistant", "content": turns[-1].content})
            containers = [turn.container.id for turn in turns if turn.container]
            turns.append(self._send(request, history, containers[-1] if containers else None))
        last = turns[-1]
        texts = [block.text for block in last.content if block.type == "text"]
        return Reply(texts[-1] if texts else "", _fault(last), last.stop_reason in _FINAL, last.model, _usage(turns))

    def _send(self, request: Request, history: list[MessageParam], container: str | None) -> Message:
        model = self.settings.model_for(request.agent)
        try:
            message = self.client.messages.create(
                model=model,
                max_tokens=MAX_TOKENS,
                system=[{"type": "text", "text": request.role, "cache_control": {"type": "ephemeral"}}],
                messages=history,
                tools=[_WEB_SEARCH] if request.web else anthropic.omit,
                container=container or anthropic.omit,
                output_config={
                    "effort": self.settings.effort,
                    "format": {"type": "json_schema", "schema": anthropic.transform_schema(request.schema)},
                },
            )
        except anthropic.AuthenticationError as error:
            raise Paused("Anthropic refused the key in ANTHROPIC_API_KEY.", "Mend it, and run `viva next`.") from error
        except anthropic.NotFoundError as error:
            hint = "Cancel this run, mend `model` or `models` in viva.yaml, and start again."
            raise Paused(f"Anthropic has no model `{model}`.", hint) from error
        except anthropic.APIError as error:
            cause = error.message.replace(str(self.client.api_key), "[key]")[:300]
            raise Paused(f"Anthropic did not answer: {cause}", "Run `viva next` to go on.") from error
        if not isinstance(message, Message):
            raise Paused(f"{self.client.base_url} sent something other than a message.", "Run `viva next` to go on.")
        return message


def _fault(message: Message) -> str | None:
    if message.stop_reason == "end_turn":
        return None
    fault = _FAULTS.get(str(message.stop_reason), f"the model stopped for an unknown reason, `{message.stop_reason}`")
    category = getattr(message.stop_details, "category", None)
    return f"{fault} ({category})" if category else fault


def _usage(turns: list[Message]) -> Usage:
    return Usage(
        input_tokens=sum(turn.usage.input_tokens for turn in turns),
        output_tokens=sum(turn.usage.output_tokens for turn in turns),
        cache_read_tokens=sum(turn.usage.cache_read_input_tokens or 0 for turn in turns),
        cache_write_tokens=sum(turn.usage.cache_creation_input_tokens or 0 for turn in turns),
    )
