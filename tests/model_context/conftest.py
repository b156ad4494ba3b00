from pathlib import Path

import pytest

from tonttu.evaluation.dataset import read_layout
from tonttu.evaluation.furnish import furnish

FLAT = Path(__file__).parents[1] / "dialog/homes/flat_en.yaml"
PEOPLE = (
    "people: {mia: {role: owner}, eva: {role: adult}, ben: {role: child}, gus: {role: guest}}\n"
)


@pytest.fixture
def family(start_hub):
    """`hub = await family(yaml)` has a furnished flat, and one person of each role."""

    async def start(yaml=""):
        hub = await start_hub(PEOPLE + yaml)
        furnish(hub.scope, read_layout(FLAT))
        return hub

    return start
