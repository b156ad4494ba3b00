"""Files as the sandbox sees them. The hub itself opens no path that a model gave."""

import asyncio
import json
import posixpath
from pathlib import Path
from typing import Any

import orjson
import voluptuous as vol

from tonttu.integration import Action, ActionError, Call, Fields, Response, Risk, Scope, values
from tonttu.ports.sandbox import JOB, SHARED, WORKSPACE, Job, Sandbox

SCHEMA = Fields({})

_ANSWER_BYTES = 1 << 17
_TEXT = values.string_up_to(1_000_000)
_NAME = values.string_up_to(4096)
_PATH: dict[Any, Any] = {vol.Required("path"): _NAME}
_OFFSET: dict[Any, Any] = {vol.Optional("offset", default=0): values.integer(0)}

_READING: dict[str, tuple[str, dict[Any, Any]]] = {
    "list": ("List the files in a folder.", {vol.Optional("path", default="."): _NAME} | _OFFSET),
    "read": ("Read a text file, a page at a time.", _PATH | _OFFSET),
}
_CHANGING: dict[str, tuple[str, dict[Any, Any]]] = {
    "write": (
        "Save text to a file, or append to it.",
        _PATH | {vol.Required("text"): _TEXT, "append": values.boolean},
    ),
    "edit": (
        "Replace one passage in a text file.",
        _PATH | {vol.Required("old"): _TEXT, vol.Required("new"): _TEXT},
    ),
    "delete": (
        "Delete a file or folder.",
        _PATH | {vol.Optional("recursive", default=False): values.boolean},
    ),
}


def _changes_shared(call: Call) -> bool:
    """By its path as written. Any other job is contained, so a link gains it nothing."""
    path = posixpath.normpath(posixpath.join(WORKSPACE, call.data["path"]))
    return call.action.name.partition(".")[2] in _CHANGING and path.startswith(f"{SHARED}/")


async def setup(scope: Scope, _: object) -> None:
    sandbox = scope.require(Sandbox)
    inside = await asyncio.to_thread(Path(__file__).with_name("inside.py").read_text, "utf-8")

    def risk_of_change(call: Call) -> Risk:
        return sandbox.risk if _changes_shared(call) else Risk.WRITE

    async def run(call: Call) -> Any:
        verb = call.action.name.partition(".")[2]
        job = Job(
            ("python3", "-I", "-S", f"{JOB}/inside.py", verb, f"{JOB}/request"),
            {"inside.py": inside, "request": json.dumps(call.data)},
            contained=not _changes_shared(call),
            takes_space=verb in ("write", "edit"),
            output_bytes=_ANSWER_BYTES,
        )
        outcome = await sandbox.run(job, call.caller)
        if outcome.returncode:
            cause = (outcome.note or outcome.stderr).strip().rstrip(".")[-300:]
            raise ActionError(f"Cannot {verb} {call.data['path'][:200]}: {cause}.")
        return orjson.loads(outcome.stdout)

    for verb, (description, fields) in (_READING | _CHANGING).items():
        reads = verb in _READING
        scope.add_action(
            Action(
                f"files.{verb}",
                run,
                Fields(fields),
                Risk.READ if reads else risk_of_change,
                f"{description} {sandbox.surroundings.removesuffix(' No network.')}",
                response=Response.ONLY if reads else Response.OPTIONAL,
                role=sandbox.role,
                deadline=None,
                outside_text=reads,
            )
        )
