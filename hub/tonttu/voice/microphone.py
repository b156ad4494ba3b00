"""What a microphone has sent and the listener has not yet taken."""

import asyncio

from tonttu.ports.speech import Sound, SpeechError
from tonttu.voice.audio import BYTES_PER_SECOND, MAX_RECORDING_SECONDS, MICROPHONE, Converter
from tonttu.voice.utterance import FRAME_BYTES


class Microphone:
    """It takes `MAX_RECORDING_SECONDS` in all, more than any turn listens, and drops the rest."""

    def __init__(self) -> None:
        self.changed = asyncio.Event()
        self.ended = False
        self._convert = Converter(MICROPHONE)
        self._pcm = bytearray()
        self._room = MAX_RECORDING_SECONDS * BYTES_PER_SECOND
        self._error: SpeechError | None = None

    def feed(self, sound: Sound) -> None:
        if not self.ended and (pcm := self._convert(sound).pcm[: self._room]):
            self._pcm += pcm
            self._room -= len(pcm)
            self.ended = not self._room
            self.changed.set()

    def end(self, error: SpeechError | None = None) -> None:
        """The device says that the speaker has finished, or its sound is of no use."""
        self.ended = True
        self._error = self._error or error
        self.changed.set()

    @property
    def exhausted(self) -> bool:
        return self.ended and len(self._pcm) < FRAME_BYTES and not self._error

    def take(self) -> bytes | None:
        """The next frame, if it has come."""
        if self._error:
            raise self._error
        if len(self._pcm) < FRAME_BYTES:
            return None
        frame = bytes(self._pcm[:FRAME_BYTES])
        del self._pcm[:FRAME_BYTES]
        return frame
