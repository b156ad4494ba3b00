"""The way to the device, for entities and actions, which outlive any one connection."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

import aioesphomeapi as api
import orjson

from tonttu.integration import ActionError, InvalidCall

MAX_MESSAGE_BYTES = 8000
"""An ESP8266 hangs up on a message of over 8 KiB."""


def check_size(data: object) -> None:
    if len(orjson.dumps(data)) > MAX_MESSAGE_BYTES:
        raise InvalidCall(f"An ESPHome device takes at most {MAX_MESSAGE_BYTES:,} bytes at once.")


@dataclass(slots=True)
class Line:
    name: str
    client: api.APIClient | None = None

    @contextlib.contextmanager
    def use(self) -> Iterator[api.APIClient]:
        """Nothing is queued for later: a door must not open an hour after it was told to."""
        if self.client is None:
            raise ActionError(f"{self.name} is not connected.")
        try:
            yield self.client
        except api.APIConnectionError:
            raise ActionError(f"{self.name} has lost its connection.") from None
