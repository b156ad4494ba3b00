"""`tonttu say`. A recording with real Whisper is in `test_whole_path`."""

import wave

import pytest

from support.things import Plug
from support.wyoming_peers import CLIP, WORDS, silence, wyoming
from tonttu.api.client import Refused
from tonttu.integration import InvalidCall
from tonttu.ports.speech import Sound
from tonttu.voice.audio import Converter, read_recording


def save(path, sound):
    with wave.open(str(path), "wb") as file:
        file.setparams((sound.channels, sound.width, sound.rate, 0, "NONE", ""))
        file.writeframes(sound.pcm)
    return path


async def test_a_text_is_answered_and_the_next_can_answer_a_question(start_hub, tonttu):
    hub = await start_hub()
    for name in ("Red lamp", "Green lamp"):
        hub.scope.add_entity(Plug(name))

    asked = await tonttu("say", "turn on", "the lamp", config=hub.config_dir)
    assert asked == (0, "Which one: Green lamp or Red lamp?\n", "")
    answered = await tonttu("say", "the green one", config=hub.config_dir)
    assert answered == (0, "Turned on Green lamp.\n", "")
    assert hub.state("switch.green_lamp") == "on"


async def test_what_fails_has_status_1_and_its_cause(start_hub, tonttu):
    hub = await start_hub()

    status, output, _ = await tonttu("say", "Why is the sky blue?", config=hub.config_dir)
    assert (status, "add a chat model" in output) == (1, True)
    status, _, errors = await tonttu("say", "--wav", CLIP, config=hub.config_dir)
    assert (status, "'whisper:'" in errors) == (1, True)
    await hub.stop()
    status, _, errors = await tonttu("say", "Hello", config=hub.config_dir)
    assert (status, "No hub is running" in errors) == (1, True)


async def test_a_recording_is_heard_whole_whatever_its_format(start_hub, server, tonttu, tmp_path):
    hub = await start_hub(wyoming(speech=server))
    hub.scope.add_entity(Plug("台灯"))
    server.hears("打开台灯")
    sound = Converter(Sound(b"", 44_100, 4, 2))(Sound(WORDS + silence(3) + WORDS + silence(50)))
    recording = save(tmp_path / "录音 1.wav", sound)

    status, output, _ = await tonttu(
        "say", "--wav", recording, "--language", "zh-CN", config=hub.config_dir
    )

    assert (status, output.splitlines()[0]) == (0, "Heard: 打开台灯")
    assert hub.state("switch.tai_deng") == "on"
    assert server.of("transcribe")[0].data["language"] == "zh"
    assert 5.5 < Sound(b"".join(one.payload for one in server.of("audio-chunk"))).seconds < 7


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "Cannot read .*: No such file"),
        (b"", "is not an audio file"),
        (b"Turn on the light", "is not an audio file"),
        (Sound(silence(61)), "is longer than 60 s"),
    ],
    ids=["missing", "empty", "text", "too long"],
)
def test_a_file_that_cannot_be_heard_is_named(tmp_path, content, message):
    path = tmp_path / "words.wav"
    if isinstance(content, Sound):
        save(path, content)
    elif content is not None:
        path.write_bytes(content)

    with pytest.raises(InvalidCall, match=message):
        read_recording(path)


@pytest.mark.parametrize(
    ("person", "audio", "message"),
    [
        (None, "A" * 40_000, "There is no speech in the recording."),
        (None, "not base64", "expected 16 kHz"),
        (None, "A" * 3_000_000, "expected at most 60 s"),
        ("visitor", "AAAA", "may not use"),
    ],
    ids=["silence", "not base64", "too long", "a guest"],
)
async def test_the_api_refuses_what_it_should_not_hear(start_hub, server, person, audio, message):
    hub = await start_hub(wyoming(speech=server) + "people: {visitor: {name: Vi, role: guest}}")
    client = await hub.connect(person)

    with pytest.raises(Refused, match=message):
        await client.request("assist_pipeline/transcribe", audio=audio)
    assert server.of("transcribe") == []
