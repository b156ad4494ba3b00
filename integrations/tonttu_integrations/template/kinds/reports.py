"""The other kinds that mostly tell: trackers, events, images and updates."""

from typing import Any

from tonttu.domains._linked_image import LinkedImage
from tonttu.domains.device_tracker import DeviceTracker
from tonttu.domains.event import EventEntity
from tonttu.domains.update import Update, UpdateFeature
from tonttu.integration import State, values
from tonttu_integrations.template.entity import Results, Templated
from tonttu_integrations.template.results import texts


class TemplateDeviceTracker(Templated, DeviceTracker):
    READS = {
        "in_zones": ("_zone_ids", texts),
        "latitude": ("latitude", values.number(-90, 90)),
        "longitude": ("longitude", values.number(-180, 180)),
        "location_accuracy": ("gps_accuracy", values.number(0)),
    }
    REQUIRED = (("in_zones", "latitude"), ("in_zones", "longitude"))
    STATE = ()

    _zone_ids: list[str] | None = None

    def _find_zones(self) -> list[State] | None:
        if self._zone_ids is None or None not in (self.latitude, self.longitude):
            return super()._find_zones()
        zones = [
            one for one in self.scope.states.in_domain("zone") if one.entity_id in self._zone_ids
        ]
        return sorted(zones, key=lambda zone: zone.attributes.get("radius", 0))


class TemplateEvent(Templated, EventEntity):
    READS = {"event_types": ("event_types", texts), "event_type": ("_type", values.string)}
    SETTINGS = {"device_class": ("device_class", values.string)}
    REQUIRED = ("event_type", "event_types")
    STATE = ()

    _type: str | None = None

    def derive(self, changed: Results) -> None:
        if "event_type" not in changed or self._type is None or not self.available:
            return
        if self._type in self.event_types:
            self.trigger(self._type)
        else:
            self.complain("event_type", f"'{self._type[:80]}' is not among its 'event_types'.")


class TemplateImage(Templated, LinkedImage):
    READS = {"url": ("_url", values.url)}
    SETTINGS = {"verify_ssl": (None, values.boolean)}
    REQUIRED = ("url",)
    STATE = ()

    def derive(self, changed: Results) -> None:
        if self._url and ("url" in changed or self.state is None):
            self.show()

    @property
    def verify_ssl(self) -> bool:
        return bool(self.config.get("verify_ssl", True))


class TemplateUpdate(Templated, Update):
    READS = {
        **{
            key: (key, values.string)
            for key in ("installed_version", "latest_version", "release_summary", "title")
        },
        "release_url": ("release_url", values.url),
        "in_progress": ("in_progress", values.boolean),
        "update_percentage": ("update_percentage", values.number(0, 100)),
    }
    SCRIPTS = {"install": UpdateFeature.INSTALL}
    SETTINGS = {
        "device_class": ("device_class", values.string),
        "backup": (None, values.boolean),
        "specific_version": (None, values.boolean),
    }
    REQUIRED = ("installed_version", "latest_version")
    STATE = ()

    def configure(self) -> None:
        for key in ("backup", "specific_version"):
            if self.config.get(key):
                self.features |= UpdateFeature[key.upper()]
        if self.config.keys() & {"in_progress", "update_percentage"}:
            self.features |= UpdateFeature.PROGRESS

    def derive(self, changed: Results) -> None:
        if "in_progress" not in self.config:
            self.in_progress = self.update_percentage is not None

    async def install(self, version: str | None = None, backup: Any = False) -> None:
        await self.command("install", {"specific_version": version, "backup": backup})
