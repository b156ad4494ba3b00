"""The voice pipeline for clients of the API."""

import base64
from typing import Any

import voluptuous as vol

from tonttu.integration import Fields, Role, Scope, values
from tonttu.ports.dialog import Request
from tonttu.ports.speech import Preparing, Sound
from tonttu.ports.web import Command, Message
from tonttu.voice.audio import BYTES_PER_SECOND, MAX_RECORDING_SECONDS


@values.described(type="string")
def _recording(value: Any) -> Sound:
    try:
        pcm = base64.b64decode(value, validate=True)
    except (TypeError, ValueError):
        raise vol.Invalid("expected 16 kHz, 16-bit mono samples in base64") from None
    if len(pcm) > (MAX_RECORDING_SECONDS + 1) * BYTES_PER_SECOND:
        raise vol.Invalid(f"expected at most {MAX_RECORDING_SECONDS} s")
    return Sound(pcm)


async def setup(scope: Scope, _: object) -> None:
    async def transcribe(message: Message) -> dict[str, str]:
        from tonttu.voice.listening import transcribe_recording

        request = Request("", message.caller, language=message.data.get("language"))
        try:
            return {"text": await transcribe_recording(scope, request, message.data["audio"])}
        except Preparing as error:
            return {"preparing": str(error)}

    fields = Fields({vol.Required("audio"): _recording, "language": values.language})
    scope.provide(Command, Command("assist_pipeline/transcribe", transcribe, fields, Role.CHILD))
