"""Each domain shows and does what Home Assistant did with the same entity and the same call."""

import re
from pathlib import Path

import pytest
import yaml

from support.dummies import add_dummy, as_json, ask
from tonttu.integration import InvalidCall

RECORDED = yaml.load(Path(__file__).with_name("recorded.yaml").read_bytes(), yaml.CSafeLoader)


def rounded(state):
    """The last digit of a converted number hangs on the order of the multiplications."""
    return f"{float(state):.12}" if re.fullmatch(r"\d+\.\d{10,}", state) else state


async def replay(hub, domain, case):
    dummy = add_dummy(hub, domain, **case["is"])
    state = hub.get(dummy.entity_id)
    found = {**case, "state": rounded(state.state), "attributes": as_json(state.attributes)}
    found["calls"] = []
    for verb, data, *_ in case.get("calls", ()):
        try:
            [[method, arguments]] = await ask(hub, dummy, verb, **data)
            found["calls"].append([verb, data, method, arguments])
        except InvalidCall:
            found["calls"].append([verb, data, "refused"])
    return found


@pytest.mark.parametrize(
    ("units", "domain"), [(units, domain) for units in RECORDED for domain in RECORDED[units]]
)
async def test_as_in_home_assistant(start_hub, units, domain):
    hub = await start_hub(f"tonttu: {{unit_system: {units}}}")
    for case in RECORDED[units][domain]:
        expected = {"calls": [], **case, "state": rounded(case["state"])}
        assert await replay(hub, domain, case) == expected
