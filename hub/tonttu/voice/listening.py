"""From a microphone to words. Each pause is transcribed while it lasts, and the words say how
long to wait for more."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace

from tonttu.kernel.scope import Scope
from tonttu.ports.dialog import Completeness, Dialog, Request
from tonttu.ports.pins import concealed
from tonttu.ports.speech import Sound, SpeechError, SpeechToText
from tonttu.voice.microphone import Microphone
from tonttu.voice.patience import AFTER_FRAGMENT, patience
from tonttu.voice.providers import provider
from tonttu.voice.soundalike import respelled
from tonttu.voice.utterance import FRAME_BYTES, Utterance, load_detector

FIRST_WORD_SECONDS = 6.0
MAX_SPEECH_SECONDS = 25.0
PAUSE_SECONDS = 0.06
"""Recognition starts this long after a word."""
NOISE_SECONDS = 0.5
"""A sound this short with no words in it, such as a cough, does not end the listening."""
STALL_SECONDS = 5.0
MAX_NAMES = 100
"""Sent to the recogniser."""


class NoSpeech(SpeechError):
    """Nobody spoke to us. That gets no spoken answer."""


class NotUnderstood(SpeechError):
    def __init__(self) -> None:
        super().__init__("The words could not be made out.")


@dataclass(frozen=True, slots=True)
class _Reading:
    text: str
    patience: float


async def listen(
    scope: Scope, request: Request, microphone: Microphone, on_voice: Callable[[], object]
) -> str:
    """The words, once the speaker has finished. `request` says who speaks, and where."""
    provider(scope, SpeechToText)
    listener = _Listener(scope, request, microphone, on_voice)
    try:
        return await listener.run()
    finally:
        listener.drop_reading()


async def transcribe_recording(scope: Scope, request: Request, recording: Sound) -> str:
    """All that is said in it, whatever its pauses."""
    utterance = Utterance(await asyncio.to_thread(load_detector))
    for end in range(FRAME_BYTES, len(recording.pcm) + 1, FRAME_BYTES):
        utterance.add(recording.pcm[end - FRAME_BYTES : end])
        await asyncio.sleep(0)
    if not utterance.begun:
        raise NoSpeech("There is no speech in the recording.")
    _check_length(utterance)
    if text := (await _read(scope, request, utterance.sound())).text:
        return text
    raise NotUnderstood


class _Listener:
    def __init__(
        self, scope: Scope, request: Request, microphone: Microphone, on_voice: Callable[[], object]
    ) -> None:
        self._scope = scope
        self._request = request
        self._microphone = microphone
        self._on_voice: Callable[[], object] | None = on_voice
        self._reading: asyncio.Task[_Reading] | None = None

    async def run(self) -> str:
        utterance = Utterance(await asyncio.to_thread(load_detector))
        while True:
            if frame := self._microphone.take():
                self._hear(utterance, frame)
                await asyncio.sleep(0)
            elif not self._microphone.ended:
                await self._wait()
            elif not utterance.begun:
                raise NoSpeech("Nobody spoke.")
            if utterance.begun and self._is_finished(utterance):
                if text := (await self._start_reading(utterance)).text:
                    return text
                if utterance.spoken > NOISE_SECONDS:
                    raise NotUnderstood
                utterance.forget()
                self.drop_reading()

    def drop_reading(self) -> None:
        if self._reading:
            self._reading.cancel()
            self._reading = None

    def _hear(self, utterance: Utterance, frame: bytes) -> None:
        utterance.add(frame)
        if not utterance.begun:
            if utterance.seconds > FIRST_WORD_SECONDS and not utterance.stirring:
                raise NoSpeech("Nobody spoke.")
        elif utterance.pause >= PAUSE_SECONDS:
            self._start_reading(utterance)
        elif not utterance.pause:
            self.drop_reading()
            _check_length(utterance)
            if self._on_voice:
                self._on_voice()
                self._on_voice = None

    def _is_finished(self, utterance: Utterance) -> bool:
        if self._microphone.exhausted:
            return True
        reading = self._reading
        # A failure comes out here, at once.
        wanted = reading.result().patience if reading and reading.done() else AFTER_FRAGMENT
        return utterance.pause >= wanted and not utterance.stirring

    def _start_reading(self, utterance: Utterance) -> asyncio.Task[_Reading]:
        if self._reading is None:
            self._reading = asyncio.create_task(
                _read(self._scope, self._request, utterance.sound())
            )
            self._reading.add_done_callback(self._wake)
        return self._reading

    def _wake(self, reading: asyncio.Task[_Reading]) -> None:
        if not reading.cancelled():
            reading.exception()  # it may be dropped before anyone asks
            self._microphone.changed.set()

    async def _wait(self) -> None:
        self._microphone.changed.clear()
        try:
            async with self._scope.clock.timeout(STALL_SECONDS):
                await self._microphone.changed.wait()
        except TimeoutError:
            raise SpeechError(f"The microphone sent nothing for {STALL_SECONDS:g} s.") from None


def _check_length(utterance: Utterance) -> None:
    if utterance.spoken > MAX_SPEECH_SECONDS:
        raise NoSpeech(f"The speech went on for over {MAX_SPEECH_SECONDS:g} s, so it was ignored.")


async def _read(scope: Scope, request: Request, speech: Sound) -> _Reading:
    dialog, recogniser = provider(scope, Dialog), provider(scope, SpeechToText)
    names = dialog.names(request.area_id)
    language = request.language or scope.home.language
    with scope.spans.open("transcribe", language, request.caller, seconds=speech.seconds) as span:
        text = await recogniser.transcribe(speech, language, names[:MAX_NAMES])
        span.data["text"] = concealed(text, digits=1)  # a pause may fall within a PIN
    if not text:
        return _Reading("", AFTER_FRAGMENT)
    completeness = await dialog.completeness(replace(request, text=text))
    if completeness is Completeness.UNKNOWN and (mended := respelled(text, names)):
        better = await dialog.completeness(replace(request, text=mended))
        if better is not Completeness.UNKNOWN:
            text, completeness = mended, better
    return _Reading(text, patience(text, completeness, names))
