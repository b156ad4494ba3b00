"""A device's firmware."""

from typing import Any

from tonttu.domains.update import Update, UpdateFeature
from tonttu.integration import values

from ..entities.base import MqttEntity
from ..entities.options import COUNT, Option, Options
from ..entities.reading import json_object, reads

_NOTES = dict.fromkeys(("title", "release_summary", "release_url"), values.string)
_REPORT = Options(
    {
        **_NOTES,
        "installed_version": values.string,
        "latest_version": values.string,
        "release_url": values.url,
        "entity_picture": values.url,
        "in_progress": values.boolean,
        "update_percentage": values.or_none(values.number(0, 100)),
    }
)


class MqttUpdate(MqttEntity, Update):
    DEFAULT_NAME = "MQTT Update"
    COMMANDS = {"command_topic": None}
    REQUIRED = ("state_topic",)
    OPTIONS = {**_NOTES, "display_precision": Option(COUNT, 0), "payload_install": "install"}

    entity_picture: str | None = None

    def configure(self) -> None:
        config = self.config
        for key in (*_NOTES, "display_precision"):
            setattr(self, key, config[key])
        can_install = "command_topic" in config
        self.features = UpdateFeature.PROGRESS | (UpdateFeature.INSTALL if can_install else 0)

    def attributes(self) -> Any:
        picture = {"entity_picture": self.entity_picture} if self.entity_picture else {}
        return super().attributes() | picture

    @reads("state_topic", "value_template", strict=True)
    def _read_report(self, text: str) -> None:
        given = json_object(text)
        report = _REPORT.written({"installed_version": text} if given is None else given)
        if "update_percentage" in report:
            self.in_progress = report["update_percentage"] is not None
        vars(self).update(report)

    @reads("latest_version_topic", "latest_version_template")
    def _read_latest(self, text: str) -> None:
        self.latest_version = text

    async def install(self) -> None:
        await self.publish("command_topic", self.config["payload_install"])


CLASSES = (MqttUpdate,)
