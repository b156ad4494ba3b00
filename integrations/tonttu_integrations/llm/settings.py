"""What `llm:` takes for each model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

import voluptuous as vol

from tonttu.config.nodes import plain
from tonttu.integration import values
from tonttu.ports.chat import Purpose


@dataclass(frozen=True, slots=True)
class Settings:
    base_url: str
    model: str
    purposes: Sequence[Purpose] = (Purpose.CHAT,)
    api_key: str | None = field(default=None, repr=False)
    timeout: timedelta = timedelta(seconds=120)
    """How long the server may stay silent. A small machine is slow to read a first prompt."""
    extra_body: Mapping[str, Any] = field(default_factory=dict)

    @property
    def server(self) -> str:
        """The host and port, for messages: the rest of an address can hold a secret."""
        return urlsplit(self.base_url).netloc.rpartition("@")[2]


def _base_url(value: Any) -> str:
    """Providers' pages often show the whole address of the endpoint."""
    return values.url(value).rstrip("/").removesuffix("/chat/completions")


SCHEMA = values.into(
    Settings,
    {
        vol.Required("base_url"): _base_url,
        vol.Required("model"): values.string,
        "purposes": values.list_of(vol.All(vol.In([*map(str, Purpose)]), vol.Coerce(Purpose))),
        "api_key": values.api_key,
        "timeout": vol.All(values.duration, vol.Range(timedelta(0), min_included=False)),
        "extra_body": vol.All(plain, dict),
    },
)
