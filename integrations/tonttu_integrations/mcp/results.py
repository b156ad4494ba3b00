"""What a tool gave, as an action's response."""

import base64
import mimetypes
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from mcp import types

from tonttu.integration import ActionError, Call, InvalidCall, Scope, TonttuError
from tonttu.kernel.codec import encode
from tonttu.ports.attachments import Attachments

MAX_CHARACTERS = 100_000
MAX_ERROR = 2000
MAX_FILES = 10


@dataclass(frozen=True, slots=True)
class _File:
    encoded: str
    content_type: str


async def read_result(scope: Scope, call: Call, result: types.CallToolResult) -> dict[str, Any]:
    parts = list(_parts(result))
    text = "\n".join(part for part in parts if isinstance(part, str))
    if result.is_error:
        raise ActionError(f"{call.action.name} failed: {text[:MAX_ERROR] or 'no reason given'}")
    lines = [text if len(text) <= MAX_CHARACTERS else f"{text[:MAX_CHARACTERS]}... (cut short)"]
    response: dict[str, Any] = {}
    if (data := result.structured_content) is not None:
        if len(encode(data).decode()) <= MAX_CHARACTERS:
            response["data"] = data
        else:
            lines.append("[The structured result is too large.]")
    files = [part for part in parts if isinstance(part, _File)]
    for file in files[:MAX_FILES]:
        try:
            kept = await _keep(scope, call, file)
        except TonttuError as error:  # the tool has done its work, so the call does not fail
            lines.append(f"[A file was left out. {error}]")
        else:
            response.setdefault("attachments", []).append(kept)
    if len(files) > MAX_FILES:
        lines.append(f"[Only the first {MAX_FILES} files were kept.]")
    return {"text": "\n".join(filter(None, lines)), **response}


def _parts(result: types.CallToolResult) -> Iterator[str | _File]:
    for part in result.content:
        if isinstance(part, types.TextContent):
            yield part.text
        elif isinstance(part, types.ResourceLink):
            yield f"[{part.name}: {part.uri}]"
        elif not isinstance(part, types.EmbeddedResource):
            yield _File(part.data, part.mime_type)
        elif isinstance(part.resource, types.TextResourceContents):
            yield part.resource.text
        else:
            yield _File(part.resource.blob, part.resource.mime_type or "")


async def _keep(scope: Scope, call: Call, file: _File) -> dict[str, Any]:
    if (shelf := scope.find(Attachments)) is None:
        raise ActionError("The conversation integration is not running.")
    try:
        content = base64.b64decode(file.encoded)
    except ValueError:
        raise InvalidCall("Its data is not valid base64.") from None
    name = call.action.name.partition(".")[2] + (mimetypes.guess_extension(file.content_type) or "")
    return (await shelf.add(content, name, file.content_type, call.caller)).as_dict()
