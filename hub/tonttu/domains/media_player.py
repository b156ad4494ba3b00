"""A speaker, a television or a receiver."""

from collections.abc import Sequence
from enum import IntFlag
from typing import Any

import voluptuous as vol

from tonttu.config import values
from tonttu.domains._base import IF_SET, Data, Declared, choice, command, needs_all, tell
from tonttu.kernel.actions import Action
from tonttu.kernel.explain import Fields

STATES = ("off", "on", "idle", "playing", "paused", "buffering")
VOLUME_STEP = 0.1


class MediaPlayerFeature(IntFlag):
    PAUSE = 1
    SEEK = 2
    VOLUME_SET = 4
    VOLUME_MUTE = 8
    PREVIOUS_TRACK = 16
    NEXT_TRACK = 32
    TURN_ON = 128
    TURN_OFF = 256
    PLAY_MEDIA = 512
    VOLUME_STEP = 1024
    SELECT_SOURCE = 2048
    STOP = 4096
    CLEAR_PLAYLIST = 8192
    PLAY = 16384
    SHUFFLE_SET = 32768
    SELECT_SOUND_MODE = 65536
    REPEAT_SET = 262144
    MEDIA_ANNOUNCE = 1048576
    MEDIA_ENQUEUE = 2097152


_Can = MediaPlayerFeature


class MediaPlayer(Declared):
    """A subclass has a method for each action that its features allow, with the action's name and
    fields. `toggle`, `media_play_pause`, `volume_up` and `volume_down` are here already.
    """

    domain = "media_player"
    features: int = 0
    FIXED = {"source_list": _Can.SELECT_SOURCE, "sound_mode_list": _Can.SELECT_SOUND_MODE}
    CHANGING = dict.fromkeys(
        (
            *("volume_level", "is_volume_muted", "source", "sound_mode", "shuffle", "repeat"),
            *("media_content_id", "media_content_type", "media_duration", "media_position"),
            *("media_title", "media_artist", "media_album_name"),
        ),
        IF_SET,
    )

    state: str | None = None
    """One of `STATES`."""
    source_list: Sequence[str] | None = None
    sound_mode_list: Sequence[str] | None = None
    volume_level: float | None = None
    is_volume_muted: bool | None = None
    source: str | None = None
    sound_mode: str | None = None
    shuffle: bool | None = None
    repeat: str | None = None
    media_content_id: str | None = None
    media_content_type: str | None = None
    media_duration: float | None = None
    media_position: float | None = None
    media_title: str | None = None
    media_artist: str | None = None
    media_album_name: str | None = None

    def attributes(self) -> Data:
        return {} if self.state == "off" else super().attributes()

    async def toggle(self) -> None:
        await tell(self, "turn_on" if self.state == "off" else "turn_off")

    async def media_play_pause(self) -> None:
        await tell(self, "media_pause" if self.state == "playing" else "media_play")

    async def volume_up(self) -> None:
        await self._step_volume(VOLUME_STEP)

    async def volume_down(self) -> None:
        await self._step_volume(-VOLUME_STEP)

    async def _step_volume(self, step: float) -> None:
        if self.volume_level is not None:
            level = round(min(max(self.volume_level + step, 0), 1), 4)
            await tell(self, "volume_set", volume_level=level)


def _action(verb: str, description: str, features: int, **required: object) -> Action:
    fields = {vol.Required(name): validator for name, validator in required.items()}
    return command(f"media_player.{verb}", description, fields, features=features)


def _either_way(verb: str, description: str, features: int) -> Action:
    name = f"media_player.{verb}"
    return command(name, description, features=features, check=needs_all(features, name))


def _flatten(data: dict[str, Any]) -> dict[str, Any]:
    """Home Assistant's editor nests the id and the type under `media`, beside notes of its own."""
    if not isinstance(media := data.get("media"), dict):
        return data
    return {key: value for key, value in (media | data).items() if key != "media"}


_ENQUEUE = values.one_of(("add", "next", "play", "replace"))


@values.described(**vars(_ENQUEUE)["json_schema"])
def _enqueue(value: Any) -> str:
    return ("add" if value else "play") if isinstance(value, bool) else _ENQUEUE(value)


_MEDIA_FIELDS = Fields(
    {
        vol.Required("media_content_id"): values.string,
        vol.Required("media_content_type"): values.string,
        "announce": values.boolean,
        "enqueue": _enqueue,
        vol.Optional("extra", default=dict): dict,
        vol.Remove("metadata"): dict,
    }
)
_VOLUME = _Can.VOLUME_SET | _Can.VOLUME_STEP

ACTIONS = (
    _action("turn_on", "Turn on a media player.", _Can.TURN_ON),
    _action("turn_off", "Turn off a media player.", _Can.TURN_OFF),
    _either_way("toggle", "Toggle a media player.", _Can.TURN_ON | _Can.TURN_OFF),
    _action("media_play", "Resume playing.", _Can.PLAY),
    _action("media_pause", "Pause playing.", _Can.PAUSE),
    _either_way("media_play_pause", "Pause, or resume if paused.", _Can.PLAY | _Can.PAUSE),
    _action("media_stop", "Stop playing.", _Can.STOP),
    _action("media_next_track", "Skip to the next track.", _Can.NEXT_TRACK),
    _action("media_previous_track", "Go back a track.", _Can.PREVIOUS_TRACK),
    _action(
        "media_seek", "Go to a second of the track.", _Can.SEEK, seek_position=values.number(0)
    ),
    _action("clear_playlist", "Empty the queue.", _Can.CLEAR_PLAYLIST),
    _action("volume_up", "Turn the volume up a step.", _VOLUME),
    _action("volume_down", "Turn the volume down a step.", _VOLUME),
    _action("volume_set", "Set the volume.", _Can.VOLUME_SET, volume_level=values.number(0, 1)),
    _action("volume_mute", "Mute or unmute.", _Can.VOLUME_MUTE, is_volume_muted=values.boolean),
    _action("shuffle_set", "Turn shuffling on or off.", _Can.SHUFFLE_SET, shuffle=values.boolean),
    _action(
        "repeat_set",
        "Set what repeats.",
        _Can.REPEAT_SET,
        repeat=values.one_of(("off", "one", "all")),
    ),
    choice(
        "media_player.select_source",
        "Choose an input.",
        "source",
        "source_list",
        _Can.SELECT_SOURCE,
    ),
    choice(
        "media_player.select_sound_mode",
        "Choose a sound mode.",
        "sound_mode",
        "sound_mode_list",
        _Can.SELECT_SOUND_MODE,
    ),
    command(
        "media_player.play_media",
        "Play something, by its URL or id.",
        vol.All(_flatten, _MEDIA_FIELDS),
        features=_Can.PLAY_MEDIA,
    ),
)
