"""Commands run real programs, and a template's value is never more than one argument's text."""

import asyncio
import json
import os
import sys

import pytest

from tonttu.integration import ActionError, Role
from tonttu.kernel.errors import NeedsApproval
from tonttu.testing.harness import eventually

FILES = {"show.py": "import json, sys; print(json.dumps(sys.argv[1:]))"}
SHOW = f"{sys.executable} -S show.py"


@pytest.mark.parametrize(
    "text", ["two words", 'it\'s "so" \\', "$(touch x); touch y | `z` *", "", " 你好\n{{ 1 }} "]
)
async def test_a_value_stays_one_argument(start_hub, text):
    hub = await start_hub(
        """
        shell_command:
          line: SHOW {{ text }} "a {{ text }}" --x={{ text }} 'b | c' {{ "}} '" }}
          loop: >
            SHOW {% for one in [text, 1] %} -i {{ one }} {% endfor %} {% if no %} -n {% endif %}
          listed: [PYTHON, -S, show.py, "{{ text }}", "a > {{ text }}"]
          piped: sh -c 'printf %s "$1" | cat' sh {{ text }}
        """.replace("SHOW", SHOW).replace("PYTHON", sys.executable),
        FILES,
    )

    async def output(name):
        return (await hub.call(f"shell_command.{name}", {"text": text, "no": False}))["stdout"]

    assert json.loads(await output("line")) == [text, f"a {text}", f"--x={text}", "b | c", "}} '"]
    assert json.loads(await output("loop")) == ["-i", text, "-i", "1"]
    assert json.loads(await output("listed")) == [text, f"a > {text}"]
    assert await output("piped") == text.strip()
    assert not {"x", "y"} & {one.name for one in hub.config_dir.iterdir()}


async def test_what_would_need_a_shell_is_refused_with_its_line(start_hub):
    refused = {
        "ls | wc": "'|' needs a shell",
        "cd a && ls": "'&&' needs a shell",
        "echo {{ a }} > file": "'>' needs a shell",
        "ls *.jpg": "'*' needs a shell",
        "ls ~/a": "'~' needs a shell",
        "echo 'open": "not closed",
        "{{ program }} a": "cannot be a template",
        "bash -c 'echo {{ a }}'": "would run a template's value as code",
        "env /bin/sh -o errexit -c {{ a }}": "would run a template's value as code",
        "echo {% filter upper %}{{ a }}{% endfilter %}": "cannot be used here",
    }
    lines = "".join(f"  c{n}: {json.dumps(line)}\n" for n, line in enumerate(refused))
    hub = await start_hub(f"shell_command:\n{lines}  fine: echo a?b=1&c=2", expect_problems=True)
    for line, (problem, cause) in enumerate(zip(hub.problems, refused.values(), strict=True), 2):
        assert problem.startswith(f"configuration.yaml:{line}: ")
        assert cause in problem
    assert (await hub.call("shell_command.fine"))["stdout"] == "a?b=1&c=2"


async def test_results_risk_and_failures(start_hub):
    hub = await start_hub(
        """
        shell_command:
          fail: sh -c 'echo out; echo err >&2; exit 3'
          flood: {command: head -c 3000000 /dev/zero, risk: write}
          missing: ./nothing {{ text }}
        """
    )
    result = await hub.call("shell_command.fail")
    assert result == {"stdout": "out", "stderr": "err", "returncode": 3}
    with pytest.raises(NeedsApproval):
        await hub.call("shell_command.fail", by=Role.CHILD)
    assert len((await hub.call("shell_command.flood", by=Role.CHILD))["stdout"]) == 1024 * 1024
    for text, cause in (("a", "No such file"), ("a\0b", "NUL")):
        with pytest.raises(ActionError, match=cause):
            await hub.call("shell_command.missing", {"text": text})


async def test_a_command_that_hangs_is_ended_with_its_children(start_hub, clock):
    hub = await start_hub("shell_command: {hang: sh -c 'sleep 600 > pipe & wait'}", clock=clock)
    os.mkfifo(hub.config_dir / "pipe")
    running = asyncio.create_task(hub.call("shell_command.hang"))
    with await asyncio.to_thread((hub.config_dir / "pipe").open, "rb", 0) as pipe:
        os.set_blocking(pipe.fileno(), False)
        await clock.advance(60)
        with pytest.raises(ActionError, match="timed out after 60 s"):
            await running
        await eventually(lambda: pipe.read() == b"")  # it ends when its only writer is gone
