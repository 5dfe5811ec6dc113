"""`viva.yaml`: every setting, with its default."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from viva.workspace.errors import BadInput
from viva.workspace.files import Strings, as_list, read_yaml

FORMAT = 1

Source = Literal["library", "catalogue", "arxiv", "semantic-scholar", "openalex"]


class Section(BaseModel):
    """Part of a file that users type. A misspelt key is an error, and a key left empty keeps its default."""

    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _skip_empty(cls, data: Any) -> Any:
        return {key: value for key, value in data.items() if value is not None} if isinstance(data, dict) else data


class Price(Section):
    """Dollars per million tokens."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cache_read: float = Field(0, ge=0)
    cache_write: float = Field(0, ge=0)


# Anthropic's list prices of December 2026. A write to the five-minute cache costs 1.25 times the input.
PRICES = {
    "claude-fable-5-2": Price(input=8, output=40, cache_read=0.2, cache_write=10),
    "claude-opus-5-6": Price(input=4, output=20, cache_read=0.2, cache_write=5),
    "claude-opus-5-5": Price(input=4, output=20, cache_read=0.2, cache_write=5),
    "claude-sonnet-5-6": Price(input=2, output=10, cache_read=0.1, cache_write=2.5),
    "claude-haiku-5-5": Price(input=0.1, output=0.5, cache_read=0.01, cache_write=0.125),
}


class Settings(Section):
    format: int = FORMAT
    backend: str | None = None
    model: str = "claude-opus-5-5"
    models: dict[str, str] = {}
    prices: Annotated[dict[str, Price], AfterValidator(lambda own: PRICES | own)] = PRICES
    effort: Literal["low", "medium", "high", "xhigh", "max"] = "medium"
    concurrency: int = Field(4, ge=1, le=32)
    approval_tokens: int = Field(150_000, ge=0)
    # About 16,000 tokens, so that a task with its role and schema stays under the 25,000 of one file read.
    context_chars: int = Field(54_000, ge=4_000)
    accept_score: int = Field(4, ge=1, le=5)
    accept_sum: int = Field(13, ge=3, le=15)
    prior_art: Annotated[list[Source], BeforeValidator(as_list)] = list(get_args(Source))
    web_search: bool = True
    field: str = Field("", max_length=500)
    venues: Strings = Field([], max_length=20)
    resources: str = Field("", max_length=1_000)
    catalogue: Strings = []
    catalogue_sets: Strings = []
    catalogue_is_wide: bool = False
    embeddings: bool = True

    @property
    def has_catalogue(self) -> bool:
        return bool(self.catalogue or self.catalogue_sets)

    @property
    def prior_art_sources(self) -> list[Source]:
        return [name for name in self.prior_art if name != "catalogue" or self.has_catalogue]

    @property
    def asks_services(self) -> bool:
        """Whether examining an idea may reach outside this computer."""
        return not set(self.prior_art) <= {"library", "catalogue"}

    def model_for(self, agent: str) -> str:
        return self.models.get(agent, self.model)


class _Version(BaseModel):
    format: int | None = None


def read_settings(path: Path) -> Settings:
    if not path.exists():
        return Settings()
    # The version comes first: a newer format's keys would otherwise be reported as misspelt.
    version = read_yaml(path, _Version).format or FORMAT
    if version > FORMAT:
        raise BadInput(f"{path} has format {version}, and this Viva reads up to {FORMAT}.", "Upgrade Viva.")
    return read_yaml(path, Settings)


def is_offline() -> bool:
    return os.environ.get("VIVA_OFFLINE", "").lower() not in ("", "0", "false", "no")
