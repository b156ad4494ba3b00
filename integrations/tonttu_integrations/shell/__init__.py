"""A shell in the sandbox. For the owner's own fixed commands there is `shell_command`."""

import voluptuous as vol

from tonttu.integration import Action, Call, Fields, Response, Scope, values
from tonttu.ports.sandbox import JOB, Job, Sandbox

MAX_COMMAND_CHARACTERS = 100_000

SCHEMA = Fields({})


async def setup(scope: Scope, _: object) -> None:
    sandbox = scope.require(Sandbox)

    async def run(call: Call) -> dict[str, object]:
        script = call.data["command"].replace("\r\n", "\n")
        job = Job(("bash", f"{JOB}/command"), {"command": script})
        return (await sandbox.run(job, call.caller)).report()

    scope.add_action(
        Action(
            "shell.run",
            run,
            Fields({vol.Required("command"): values.string_up_to(MAX_COMMAND_CHARACTERS)}),
            sandbox.risk,
            f"Run a bash command or script in a Linux sandbox. {sandbox.surroundings}",
            response=Response.OPTIONAL,
            role=sandbox.role,
            deadline=None,
            outside_text=True,
        )
    )
