"""Cameras and images."""

import base64

import voluptuous as vol

from tonttu.domains.camera import Camera, Picture
from tonttu.domains.image import Image
from tonttu.integration import ActionError, values
from tonttu.net.download import download

from ..connection.stream import MAX_PACKET
from ..entities.base import MqttEntity
from ..entities.options import Config, apart
from ..entities.reading import reads

FETCH_SECONDS = 10


class _Pictured(MqttEntity):
    OPTIONS = {"image_encoding": values.one_of(("b64", "raw"))}

    def decode(self, payload: bytes) -> Picture | None:
        content = base64.b64decode(payload) if self.config["image_encoding"] == "b64" else payload
        return Picture(content, self.config["content_type"] or "image/jpeg") if content else None


class MqttCamera(_Pictured, Camera):
    DEFAULT_NAME = "MQTT Camera"
    REQUIRED = ("topic",)

    @reads("topic", raw=True)
    def _read_picture(self, payload: bytes) -> None:
        self.picture = self.decode(payload)


class MqttImage(_Pictured, Image):
    DEFAULT_NAME = "MQTT Image"
    OPTIONS = {"content_type": values.string}

    _url: str | None = None

    @classmethod
    def check(cls, config: Config) -> None:
        super().check(config)
        values.at_least_one("image_topic", "url_topic")(config)
        apart(config, "url_topic", "image_topic", "content_type")
        if not config.get("content_type", "image/").startswith("image/"):
            raise vol.Invalid("expected the type of a picture, such as image/png", ["content_type"])

    @reads("image_topic", raw=True)
    def _read_picture(self, payload: bytes) -> None:
        self._url = None
        self.show(self.decode(payload))

    @reads("url_topic", "url_template")
    def _read_url(self, text: str) -> None:
        self._url = values.url(text)
        self.show()

    async def fetch_picture(self) -> Picture | None:
        """An address is fetched only once someone looks, and nothing but a picture is passed on."""
        if self.picture is not None or (url := self._url) is None:
            return self.picture
        answer = await download(url, MAX_PACKET, FETCH_SECONDS)
        if not (kind := answer.content_type).startswith("image/"):
            raise ActionError(f"The address of {self.entity_id} gave {kind}, not a picture.")
        picture = Picture(answer.content, kind)
        if url == self._url:
            self.picture = picture
        return picture


CLASSES = (MqttCamera, MqttImage)
