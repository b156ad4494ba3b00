"""Pictures and recordings, from a fake OpenAI-compatible server and from a Wyoming one."""

import base64
import io
import wave

import pytest

from support.site import running_site
from support.wyoming_peers import FakeSpeechServer, wyoming
from tonttu.integration import ActionError, Role
from tonttu.ports.speech import TextToSpeech
from tonttu.testing import eventually

DRAW, RECORD = "image_generation.draw_picture", "speech_generation.record_audio"
IMAGES, SPEECH = "/v1/images/generations", "/v1/audio/speech"
PNG, JPEG = b"\x89PNG\r\n\x1a\n-", b"\xff\xd8\xff\xe0-"


async def made(hub, action, **data):
    """The file, as a client gets it."""
    attachment = (await hub.call(action, data))["attachment"]
    response = await (await hub.http()).get(attachment["url"])
    return attachment["name"], response.content_type, await response.read()


async def test_a_picture_is_stored_however_the_server_hands_it_over(start_hub, site):
    settings = "model: painter, api_key: k1, extra_body: {size: 512x512}"
    hub = await start_hub(f'image_generation: {{base_url: "{site.url}{IMAGES}", {settings}}}')
    encoded = base64.b64encode(PNG).decode()
    for item in ({"b64_json": encoded, "url": None}, {"url": f"data:image/png;base64,{encoded}"}):
        site.serve_json(IMAGES, {"data": [item]})
        assert await made(hub, DRAW, prompt="一只猫") == ("picture.png", "image/png", PNG)
    assert site.requests[0].body == {"model": "painter", "size": "512x512", "prompt": "一只猫"}
    assert site.requests[0].headers["Authorization"] == "Bearer k1"

    site.serve("/files/1", body=JPEG)
    for url in (f"{site.url}/files/1", "/files/1"):
        site.serve_json(IMAGES, {"data": [{"url": url}]})
        assert await made(hub, DRAW, prompt="A cat") == ("picture.jpeg", "image/jpeg", JPEG)
    assert "Authorization" not in site.requests[-1].headers
    with pytest.raises(ActionError, match="may not use"):
        await hub.call(DRAW, {"prompt": "A cat"}, Role.CHILD)


async def test_a_picture_on_another_private_server_must_be_allowed(start_hub, site):
    yaml = f'image_generation:\n  base_url: "{site.url}/v1"\n  model: painter\n'
    hub = await start_hub(yaml)
    async with running_site() as other:
        other.serve("/", body=PNG)
        site.serve_json(IMAGES, {"data": [{"url": other.url}]})
        with pytest.raises(ActionError, match="a private address"):
            await made(hub, DRAW, prompt="A cat")
        assert not other.requests
        assert await hub.reload(f"{yaml}  allow: [127.0.0.0/8]") == []
        assert (await made(hub, DRAW, prompt="A cat"))[2] == PNG


async def test_each_failure_names_its_cause_and_not_the_key(start_hub, site):
    hub = await start_hub(f'image_generation: {{base_url: "{site.url}/v1", model: m, api_key: k1}}')
    for status, body, cause in (
        (401, {"error": {"message": "Wrong key k1"}}, r"Unauthorized\. Check the api_key\.$"),
        (404, {}, "Check the base_url"),
        (400, {"error": {"message": "Unsafe prompt from k1"}}, r"Unsafe prompt from \.\.\.$"),
        (200, {"data": []}, "holds no picture"),
        (200, {"data": [{"url": "file:///nothing"}]}, "holds no picture"),
        (200, {"data": [{"b64_json": "PHN2Zy8+"}]}, "no PNG"),
    ):
        site.serve_json(IMAGES, body, status)
        with pytest.raises(ActionError, match=cause):
            await hub.call(DRAW, {"prompt": "A cat"})
    with pytest.raises(ActionError, match="cannot be empty"):
        await hub.call(DRAW, {"prompt": " "})


async def test_a_server_records_a_text(start_hub, site):
    server = f'{{base_url: "{site.url}/v1/", model: tts, voice: nova}}'
    hub = await start_hub(f"speech_generation: {{server: {server}}}")
    site.serve(SPEECH, body=b"ID3-", content_type="audio/mpeg")
    assert await made(hub, RECORD, text="晚安") == ("speech.mp3", "audio/mpeg", b"ID3-")
    sent = {"model": "tts", "input": "晚安", "voice": "nova", "response_format": "mp3"}
    assert site.requests[0].body == sent
    site.serve_json(SPEECH, {"error": "busy"})
    with pytest.raises(ActionError, match="holds no sound"):
        await hub.call(RECORD, {"text": "晚安"})


async def test_the_hubs_own_voice_records_a_text(start_hub):
    hub = await start_hub("speech_generation:")
    with pytest.raises(ActionError, match="No speech synthesizer"):
        await hub.call(RECORD, {"text": "Good night."})
    async with FakeSpeechServer() as server:
        await hub.reload(f"speech_generation:\n{wyoming(voice=server)}")
        await eventually(lambda: hub.scope.find(TextToSpeech))
        name, kind, content = await made(hub, RECORD, text="Good **night**. 晚安。")
        with pytest.raises(ActionError, match="no words"):
            await hub.call(RECORD, {"text": "🌙"})
    with wave.open(io.BytesIO(content)) as wav:
        assert (name, kind, wav.getframerate()) == ("speech.wav", "audio/wav", 16_000)
        assert wav.readframes(1000).decode("utf-16-le") == "Good night.晚安。"
