"""The language, against what Home Assistant 2026.12 did with the same YAML and the same steps.

In `cases/`, `$` stands for the case's name. `recorded.json` has, by the number of the step, the
step's answer and the data of the `$_seen` events that followed. A step takes `PAUSE` seconds.
"""

import json
from pathlib import Path

import pytest
import yaml

from tonttu.integration import ActionError
from tonttu.kernel.codec import encode

CASES = Path(__file__).parent / "cases"
PAUSE = 0.3


async def call(hub, action, data, respond):
    """In a task, for the call may wait for the clock."""
    task = hub.scope.start(attempt(hub, action, data, respond))
    await hub.settle()
    while not task.done():
        await hub.clock.advance(0.05)
    return task.result()


async def attempt(hub, action, data, respond):
    try:
        response = await hub.kernel.actions.call(action, data, hub.caller(), respond)
    except ActionError:
        return "error"
    return response if respond else "ok"


async def perform(hub, verb, subject, *more):
    answer = None
    match verb:
        case "sleep":
            return await hub.clock.advance(subject)
        case "get":
            shown = {key: hub.get(subject).attributes.get(key) for key in more}
            if shown.get("last_triggered"):
                shown["last_triggered"] = "<now>"
            return {"state": hub.state(subject), **shown}
        case "set":
            await hub.set(subject, str(more[0]), **dict(*more[1:]))
        case "fire":
            await hub.fire(subject, **dict(*more))
        case _:
            answer = await call(hub, subject, dict(*more), respond=verb == "ask")
    await hub.clock.advance(PAUSE)
    return answer


@pytest.mark.parametrize("file", ["triggers", "conditions", "steps", "purposes"])
async def test_the_hub_does_what_home_assistant_did(start_hub, clock, file):
    written = yaml.safe_load((CASES / f"{file}.yaml").read_text("utf-8"))
    cases = {name: json.loads(json.dumps(one).replace("$", name)) for name, one in written.items()}
    hub = await start_hub(
        "homeassistant: {packages: !include_dir_named packages}",
        {f"packages/{name}.yaml": case["yaml"] for name, case in cases.items()},
        clock,
        expect_problems="invalid_items" in cases,
    )
    recorded = json.loads((CASES / "recorded.json").read_text("utf-8"))
    differences = []
    for name, case in cases.items():
        events = hub.record_events(f"{name}_seen")
        for number, step in enumerate(case["steps"], 1):
            got = {"answer": await perform(hub, *step), "events": [e.data for e in events] or None}
            events.clear()
            for kind, value in json.loads(encode(got)).items():
                wanted = recorded[name].get(f"{number} {kind}")
                if json.dumps(value, sort_keys=True) != json.dumps(wanted, sort_keys=True):
                    differences.append(f"{name} {number} {step}: {value}, not {wanted}")
    assert not differences, "\n".join(differences)
