import pytest


@pytest.fixture
async def hub(start_hub, mosquitto):
    """One that has joined `mosquitto`, and listens for announcements."""
    hub = await start_hub(mosquitto.yaml)
    await mosquitto.sync(hub)
    return hub
