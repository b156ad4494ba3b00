"""The action `mqtt.publish`."""

import ast
import contextlib
from typing import Any

import voluptuous as vol

from tonttu.integration import Action, Call, Fields, Risk, values
from tonttu.kernel.codec import encode

from .connection.client import Client
from .topics import qos, topic_name


def as_bytes_if_literal(payload: str) -> str | bytes:
    """A template can give bytes only as their literal, such as `b'\\x01'`."""
    if payload.startswith(("b'", 'b"')):
        with contextlib.suppress(ValueError, SyntaxError, MemoryError, RecursionError):
            if isinstance(literal := ast.literal_eval(payload), bytes):
                return literal
    return payload


def expiry_seconds(value: Any) -> int:
    return values.integer(0, 2**32 - 1)(values.duration(value).total_seconds())


@values.described(type="string")
def _payload(value: Any) -> str | bytes:
    if isinstance(value, dict | list | tuple):
        # A template's result that looked like JSON remembers its text, and that is what is meant.
        return encode(value) if type(value) in (dict, list, tuple) else str(value)
    return "" if value is None else value if isinstance(value, bytes) else str(value)


_FIELDS = Fields(
    {
        vol.Required("topic"): topic_name,
        vol.Optional("payload", default=""): _payload,
        vol.Optional("qos", default=0): qos,
        vol.Optional("retain", default=False): values.boolean,
        "evaluate_payload": values.boolean,
        "message_expiry_interval": expiry_seconds,
    }
)


def publish_action(client: Client) -> Action:
    async def publish(call: Call) -> None:
        data, payload = call.data, call.data["payload"]
        if data.get("evaluate_payload") and isinstance(payload, str):
            payload = as_bytes_if_literal(payload)
        expiry = data.get("message_expiry_interval")
        await client.publish(data["topic"], payload, data["qos"], data["retain"], expiry)

    # Any lock or door on the broker can be worked this way.
    return Action("mqtt.publish", publish, _FIELDS, Risk.DANGEROUS, "Publish an MQTT message.")
