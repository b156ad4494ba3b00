"""Cameras and images."""

import base64

import voluptuous as vol

from tonttu.domains._linked_image import LinkedImage
from tonttu.domains.camera import Camera, Picture
from tonttu.integration import values

from ..entities.base import MqttEntity
from ..entities.options import Config, apart
from ..entities.reading import reads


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


class MqttImage(_Pictured, LinkedImage):
    DEFAULT_NAME = "MQTT Image"
    OPTIONS = {"content_type": values.string}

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


CLASSES = (MqttCamera, MqttImage)
