"""Media players."""

from tonttu.domains._base import IF_SET
from tonttu.domains.media_player import STATES, MediaPlayer
from tonttu.domains.media_player import MediaPlayerFeature as Can
from tonttu.integration import values
from tonttu_integrations.template.entity import Templated, does, sets
from tonttu_integrations.template.results import texts, word

_MORE = (
    *("app_id", "app_name", "media_album_artist", "media_channel", "media_episode"),
    *("media_playlist", "media_season", "media_series_title"),
)
_TEXTS = (
    *_MORE,
    *("source", "sound_mode", "media_content_id", "media_content_type"),
    *("media_title", "media_artist", "media_album_name"),
)


class TemplateMediaPlayer(Templated, MediaPlayer):
    CHANGING = MediaPlayer.CHANGING | dict.fromkeys((*_MORE, "media_track"), IF_SET)
    READS = {
        "state": ("state", word(STATES, "on", "off")),
        **{key: (key, values.string) for key in _TEXTS},
        **{key: (key, texts) for key in ("source_list", "sound_mode_list")},
        **{key: (key, values.boolean) for key in ("is_volume_muted", "shuffle")},
        **{
            key: (key, values.integer(0))
            for key in ("media_duration", "media_position", "media_track")
        },
        "volume_level": ("volume_level", values.number(0, 1)),
        "repeat": ("repeat", word(("off", "one", "all"))),
        "media_image_url": ("entity_picture", values.string),
    }
    SCRIPTS = {
        **{
            key: Can[key.removeprefix("media_").upper()]
            for key in (
                *("turn_on", "turn_off", "media_play", "media_pause", "media_stop", "media_seek"),
                *("media_next_track", "media_previous_track", "play_media", "clear_playlist"),
                *("volume_set", "volume_mute", "shuffle_set", "repeat_set"),
                *("select_source", "select_sound_mode"),
            )
        },
        **dict.fromkeys(("volume_up", "volume_down"), Can.VOLUME_STEP),
    }
    SETTINGS = {"device_class": ("device_class", values.string)}

    app_id = app_name = media_album_artist = media_channel = media_episode = None
    media_playlist = media_season = media_series_title = media_track = None

    turn_on = does("turn_on", state="on")
    turn_off = does("turn_off", state="off")
    media_play = does("media_play", state="playing")
    media_pause = does("media_pause", state="paused")
    media_stop = does("media_stop", state="idle")
    media_seek = does("media_seek")
    media_next_track = does("media_next_track")
    media_previous_track = does("media_previous_track")
    play_media = does("play_media", state="playing")
    clear_playlist = does("clear_playlist")
    volume_set = sets("volume_set", "volume_level")
    volume_mute = sets("volume_mute", "is_volume_muted")
    shuffle_set = sets("shuffle_set", "shuffle")
    repeat_set = sets("repeat_set", "repeat")
    select_source = sets("select_source", "source")
    select_sound_mode = sets("select_sound_mode", "sound_mode")

    async def _step_volume(self, step: float) -> None:
        script = "volume_up" if step > 0 else "volume_down"
        await (self.command(script, {}) if script in self.config else super()._step_volume(step))
