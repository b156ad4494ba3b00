"""One instance's settings."""

from dataclasses import dataclass

import voluptuous as vol

from tonttu.integration import Role, values
from tonttu.voice.satellite import DEFAULT_ROLE


@dataclass(frozen=True, slots=True)
class Settings:
    host: str
    port: int = 10700
    service: str | None = None
    name: str | None = None
    area: str | None = None
    role: Role = DEFAULT_ROLE
    language: str | None = None
    voice: str | None = None


SCHEMA = values.into(
    Settings,
    {
        vol.Required("host"): values.host,
        "port": values.port,
        "service": values.string,
        "name": values.string,
        "area": values.string,
        "role": values.role,
        "language": values.language,
        "voice": values.string,
    },
)
