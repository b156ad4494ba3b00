"""How models are fetched, from a mirror on loopback and into a cache that starts empty."""

import asyncio
import hashlib

import pytest
from aiohttp import web

from support.things import becomes
from support.wyoming_peers import CLIP, wyoming
from tonttu.integration import ActionError
from tonttu.testing import eventually, free_port
from tonttu.voice.engine import GIVE_UP_SECONDS, STALL_SECONDS

VOICE = "piper: {voice: en_US-test-low}\n"


class Mirror:
    """Each file is 2 MB of nothing. Its second half waits for `flowing`."""

    def __init__(self):
        self.flowing = asyncio.Event()
        self.status = 200

    async def serve(self, request):
        if self.status != 200:
            return web.Response(status=self.status)
        small = request.path.endswith(".json")
        halves = [b'{"model_type":', b' "whisper"}'] if small else [bytes(1_000_000)] * 2
        headers = {
            "ETag": hashlib.sha256(request.path.encode()).hexdigest(),
            "X-Repo-Commit": "1" * 40,
            "Content-Length": str(sum(map(len, halves))),
        }
        response = web.StreamResponse(headers=headers)
        await response.prepare(request)
        if request.method == "GET":
            if not small:
                await asyncio.sleep(1.1)  # progress is told once a second
            await response.write(halves[0])
            if not small:
                await self.flowing.wait()
            await response.write(halves[1])
        return response


@pytest.fixture(autouse=True)
async def mirror(monkeypatch, tmp_path):
    mirror, app = Mirror(), web.Application()
    app.router.add_get("/{path:.*}", mirror.serve)
    runner = web.AppRunner(app, handler_cancellation=True, access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    mirror.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
    monkeypatch.setenv("HF_ENDPOINT", mirror.url)
    for name in ("HF_HUB_CACHE", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / name))
    yield mirror
    await runner.cleanup()


def detail(hub, name):
    return hub.get(f"integration.{name}").attributes["detail"] or ""


async def test_a_download_shows_its_progress_and_a_stall_names_the_mirror_setting(
    start_hub, satellite, clock, mirror
):
    hub = await start_hub(VOICE + wyoming(desk=satellite), clock=clock)
    file = "en_US-test-low.onnx of rhasspy/piper-voices"
    await eventually(lambda: detail(hub, "piper") == f"Downloading {file}: 13 % of 2 MB.")
    await satellite.connected()
    with pytest.raises(ActionError, match=r"Piper is not ready yet\. Downloading .* 13 %"):
        await hub.call(
            "assist_satellite.announce", {"entity_id": "assist_satellite.desk", "message": "Hi"}
        )
    await hub.reload(VOICE)

    await clock.advance(STALL_SECONDS)
    (notice,) = hub.notices
    assert notice.startswith(f"The download of {file} has stalled.")
    assert "HF_ENDPOINT" in notice

    await clock.advance(GIVE_UP_SECONDS - STALL_SECONDS)
    await becomes(hub, "integration.piper", "retrying")
    mirror.flowing.set()
    await clock.advance(1)
    await becomes(hub, "integration.piper", "failed")
    assert hub.notices[0].startswith("The voice en_US-test-low.onnx cannot be loaded")


async def test_a_recording_waits_for_the_download_and_shows_how_it_goes(start_hub, mirror, tonttu):
    hub = await start_hub("whisper: {model: test/whisper}")
    await eventually(lambda: "13 %" in detail(hub, "whisper"))
    saying = asyncio.create_task(tonttu("say", "--wav", CLIP, config=hub.config_dir))
    await eventually(
        lambda: any(span.kind == "transcribe" and span.error for span in hub.kernel.spans)
    )
    mirror.flowing.set()

    status, _, errors = await saying
    assert errors.startswith("Whisper is not ready yet. ")
    assert status == 1  # for what came is no model
    await becomes(hub, "integration.whisper", "failed")
    assert "is no Whisper that can be converted" in hub.notices[0]


async def test_pull_names_what_the_mirror_lacks(mirror, tonttu, tmp_path):
    (tmp_path / "configuration.yaml").write_text(f"whisper: {{model: test/wisper}}\n{VOICE}")
    mirror.status = 404

    status, output, errors = await tonttu("models", "pull", config=tmp_path)

    assert (status, output) == (1, "")
    assert f"{mirror.url} does not offer config.json of test/wisper." in errors
    assert f"{mirror.url} does not offer en_US-test-low.onnx.json of rhasspy/" in errors


@pytest.mark.long  # the library tries for half a minute
async def test_pull_names_a_mirror_that_cannot_be_reached(tonttu, tmp_path):
    (tmp_path / "configuration.yaml").write_text(VOICE)
    closed = f"http://127.0.0.1:{free_port()}"

    status, _, errors = await tonttu("models", "pull", config=tmp_path, HF_ENDPOINT=closed)

    assert status == 1
    assert f"from {closed}: " in errors
    assert "set HF_ENDPOINT to a mirror" in errors


@pytest.mark.parametrize(
    ("yaml", "message"),
    [
        ("whisper: {model: base}", "There is no folder"),
        ("whisper: {model: models}", "models has no config.json."),
        ("piper: {voice: models/mine.onnx}", "mine.onnx.json."),
        ("tonttu: {language: fi}\npiper:", "Piper has no default voice for 'fi'."),
    ],
)
async def test_a_model_that_is_not_there_is_a_wrong_setting(start_hub, yaml, message):
    hub = await start_hub(yaml, {"models/mine.onnx": ""})

    assert message in (await eventually(lambda: hub.notices))[0]
    assert hub.state(f"integration.{'piper' if 'piper' in yaml else 'whisper'}") == "failed"
