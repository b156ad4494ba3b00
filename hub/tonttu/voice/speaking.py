"""Text into a stream of sound, a clause at a time, while the text is still being written."""

import asyncio
import contextlib
from collections.abc import AsyncIterable, AsyncIterator

from tonttu.kernel.scope import Scope
from tonttu.ports.speech import Sound, TextToSpeech
from tonttu.voice.audio import Converter
from tonttu.voice.providers import provider
from tonttu.voice.sentences import Splitter, language_of

MAX_CLAUSES = 500
"""The text waits while this many are unspoken."""
MAX_SOUNDS = 150
"""Synthesis runs this many chunks ahead of the loudspeaker, about 14 s, and then waits."""


class Speech:
    """`async with Speech(...) as speech: async for sound in speech:`, all in one format.

    The text is read at its own pace, and to its end even if it cannot be spoken: whoever writes
    it may be switching things as well.
    """

    def __init__(
        self, scope: Scope, pieces: AsyncIterable[str], language: str, voice: str | None = None
    ) -> None:
        self._scope = scope
        self._pieces = pieces
        self._language = language
        self._voice = voice
        self._clauses: asyncio.Queue[str | None] = asyncio.Queue(MAX_CLAUSES)
        self._sounds: asyncio.Queue[Sound | None] = asyncio.Queue(MAX_SOUNDS)
        self._untold: list[str] = []
        self._error: Exception | None = None

    async def __aenter__(self) -> "Speech":
        self._tasks = [asyncio.create_task(work) for work in (self._read(), self._synthesize())]
        return self

    async def __aexit__(self, *_: object) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.wait(self._tasks)

    async def __aiter__(self) -> AsyncIterator[Sound]:
        while sound := await self._sounds.get():
            yield sound
        if self._error:
            raise self._error

    def new_text(self) -> str:
        """The clauses that have been written since this was last asked."""
        text, self._untold = " ".join(self._untold), []
        return text

    async def _read(self) -> None:
        splitter = Splitter()
        try:
            async for piece in self._pieces:
                await self._queue(splitter.feed(piece))
            await self._queue(splitter.finish())
        except Exception as error:
            self._error = error
        await self._clauses.put(None)

    async def _queue(self, clauses: list[str]) -> None:
        self._untold += clauses
        for clause in clauses:
            await self._clauses.put(clause)

    async def _synthesize(self) -> None:
        convert: Converter | None = None
        try:
            while clause := await self._clauses.get():
                engine = provider(self._scope, TextToSpeech)
                sounds = engine.synthesize(clause, language_of(clause, self._language), self._voice)
                async with contextlib.aclosing(sounds):
                    async for sound in sounds:
                        convert = convert or Converter(sound)
                        await self._sounds.put(convert(sound))
        except Exception as error:
            self._error = error
            while await self._clauses.get():
                pass
        await self._sounds.put(None)
