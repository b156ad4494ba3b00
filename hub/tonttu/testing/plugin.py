"""The pytest fixtures."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from datetime import UTC, datetime

import pytest
import pytest_asyncio

from tonttu.config.configuration import MAIN_FILE
from tonttu.kernel.clock import Clock, ManualClock
from tonttu.testing.harness import Harness
from tonttu.testing.model import ScriptedModel


@pytest.fixture
def clock() -> ManualClock:
    """It stands at noon UTC on Monday 1 March 2027."""
    return ManualClock(datetime(2027, 3, 1, 12, tzinfo=UTC).timestamp())


@pytest_asyncio.fixture
async def start_hub(
    tmp_path_factory: pytest.TempPathFactory,
) -> AsyncIterator[Callable[..., Awaitable[Harness]]]:
    """`hub = await start_hub(yaml)`. A problem in the YAML fails the test, unless expected."""
    started: list[Harness] = []

    async def start(
        yaml: str = "",
        files: Mapping[str, str] | None = None,
        clock: Clock | None = None,
        expect_problems: bool = False,
    ) -> Harness:
        harness = Harness(tmp_path_factory.mktemp("config"), clock)
        for name, text in {MAIN_FILE: yaml, **(files or {})}.items():
            harness.write(name, text)
        started.append(harness)
        await harness.start()
        assert bool(harness.problems) == expect_problems, harness.problems
        return harness

    yield start
    for harness in reversed(started):
        await harness.stop()


@pytest_asyncio.fixture
async def model() -> AsyncIterator[ScriptedModel]:
    """`start_hub(model.yaml)` gives a hub this chat model."""
    scripted = ScriptedModel()
    await scripted.start()
    yield scripted
    await scripted.kill()
