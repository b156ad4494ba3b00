import pytest

from support.esphome_device import KEY, Device


@pytest.fixture
async def device():
    device = await Device().start()
    yield device
    await device.stop()


@pytest.fixture
def connect(start_hub, device):
    """Start a hub that has the device, with these further settings."""

    async def connect(settings="", yaml=""):
        own = f"host: 127.0.0.1, port: {device.port}, encryption_key: '{KEY}', {settings}"
        hub = await start_hub(f"esphome:\n  desk: {{{own}}}\n{yaml}")
        await device.subscribed()
        return hub

    return connect
