"""Every platform shows and sends what Home Assistant was recorded to."""

import json

from support.mqtt_cases import CASES, RECORDING, play
from tonttu_integrations.mqtt.platforms import PLATFORMS


def test_every_platform_has_a_case():
    assert {entity_id.split(".")[0] for entity_id in CASES} == set(PLATFORMS)


async def test_each_step_of_each_case(hub, mosquitto):
    async def settle():
        await mosquitto.send(hub, "after/all", "")

    seen = await play(await hub.connect(), mosquitto, settle)
    recorded = json.loads(RECORDING.read_text("utf-8"))
    differences = [
        f"{entity_id} at {step}:\n  recorded {wanted}\n  seen     {got}"
        for entity_id, case in CASES.items()
        for step, wanted, got in zip(
            ["its announcement", *case["steps"]], recorded[entity_id], seen[entity_id], strict=True
        )
        if wanted != got
    ]
    assert not differences, "\n".join(differences)
