"""Speakers and cameras."""

import asyncio
from functools import partialmethod

import aioesphomeapi as api
from aioesphomeapi import MediaPlayerCommand as Command

from tonttu.domains.camera import Camera, Picture
from tonttu.domains.media_player import MediaPlayer
from tonttu.domains.media_player import MediaPlayerFeature as Can
from tonttu.integration import InvalidCall

from .remote import Remote, reading, word

_WITHOUT_A_COMMAND = (
    Can.SEEK
    | Can.PREVIOUS_TRACK
    | Can.NEXT_TRACK
    | Can.SELECT_SOURCE
    | Can.SELECT_SOUND_MODE
    | Can.SHUFFLE_SET
)


class RemoteMediaPlayer(Remote, MediaPlayer):
    REPORT = api.MediaPlayerEntityState

    def describe(self, info: api.MediaPlayerInfo) -> None:
        self.device_class = "speaker"
        claimed = info.feature_flags or info.feature_flags_compat(api.APIVersion())
        self.features = claimed & ~_WITHOUT_A_COMMAND & sum(Can)

    def take(self, report: api.MediaPlayerEntityState) -> None:
        state = word(report.state) if report.state else None
        self.state = "playing" if state == "announcing" else state
        self.volume_level = reading(report.volume)
        self.is_volume_muted = report.muted

    def _order(self, command: Command) -> None:
        self.send(command=command)

    turn_on = partialmethod(_order, Command.TURN_ON)
    turn_off = partialmethod(_order, Command.TURN_OFF)
    media_play = partialmethod(_order, Command.PLAY)
    media_pause = partialmethod(_order, Command.PAUSE)
    media_stop = partialmethod(_order, Command.STOP)
    clear_playlist = partialmethod(_order, Command.CLEAR_PLAYLIST)

    async def volume_up(self) -> None:
        self._order(Command.VOLUME_UP)

    async def volume_down(self) -> None:
        self._order(Command.VOLUME_DOWN)

    def volume_set(self, volume_level: float) -> None:
        self.send(volume=volume_level)

    def volume_mute(self, is_volume_muted: bool) -> None:
        self._order(Command.MUTE if is_volume_muted else Command.UNMUTE)

    def repeat_set(self, repeat: str) -> None:
        if repeat == "all":
            raise InvalidCall(f"{self.entity_id} can repeat only one track.")
        self._order(Command.REPEAT_ONE if repeat == "one" else Command.REPEAT_OFF)
        self.repeat = repeat  # the device never tells
        self.write()

    def play_media(
        self, media_content_id: str, announce: bool | None = None, enqueue: str = "", **_: object
    ) -> None:
        command = Command.ENQUEUE if enqueue in ("add", "next") else None
        self.send(command=command, media_url=media_content_id, announcement=announce)


class RemoteCamera(Remote, Camera):
    REPORT = api.CameraState
    ALWAYS_REPORTS = False

    def describe(self, info: api.CameraInfo) -> None:
        self._arrived = asyncio.Event()

    def report(self, report: api.CameraState) -> None:
        self.picture = Picture(report.data)
        self._arrived.set()

    async def fetch_picture(self) -> Picture | None:
        self._arrived.clear()
        with self._line.use() as client:
            client.request_single_image()
        await self._arrived.wait()
        return self.picture
