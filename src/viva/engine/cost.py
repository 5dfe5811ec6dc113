"""What an answer cost."""

from collections.abc import Mapping

from viva.engine.events import Answered
from viva.workspace.settings import Price


def dollars(answered: Answered, prices: Mapping[str, Price]) -> float | None:
    """None unless the backend counted the tokens and named a model that has a price."""
    usage, price = answered.usage, prices.get(answered.model or "")
    if price is None or usage.estimated:
        return None
    fresh = usage.input_tokens * price.input + usage.output_tokens * price.output
    cached = usage.cache_read_tokens * price.cache_read + usage.cache_write_tokens * price.cache_write
    return (fresh + cached) / 1_000_000
