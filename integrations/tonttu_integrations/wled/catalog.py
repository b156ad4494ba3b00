"""Keeps the hub's entities in step with a strip."""

from collections.abc import Iterable

from tonttu.integration import BadSetting, DeviceInfo, Scope

from .controls import device_controls, segment_controls
from .lights import MainLight, SegmentLight
from .part import Part
from .strip import Strip


class Catalog:
    def __init__(self, scope: Scope, strip: Strip, area: str | None) -> None:
        self._scope = scope
        self._strip = strip
        self._area = area
        self._device = DeviceInfo()
        self._holder = scope.child()
        self._parts: dict[str, Part] = {}
        strip.on_change = self._follow
        self._follow()

    def _follow(self) -> None:
        strip = self._strip
        if not strip.report:
            return
        self._describe()
        if "_restart" not in self._parts:
            self._add(device_controls(strip))
        if "" not in self._parts and len(strip.segments) > 1:
            self._add([MainLight(strip)])
        for number in strip.segments:
            if f"_{number}" not in self._parts:
                self._add([SegmentLight(strip, number), *segment_controls(strip, number)])
        for part in self._parts.values():
            part.follow()

    def _describe(self) -> None:
        info = self._strip.report["info"]
        device = DeviceInfo(
            (("wled", info["mac"].replace(":", "")),),
            (("mac", info["mac"]),),
            info.get("name") or "WLED",
            manufacturer=info.get("brand"),
            model=info.get("product"),
            sw_version=info.get("ver"),
            hw_version=info.get("arch"),
        )
        if device.identifiers != self._device.identifiers:  # a replacement inherits the ids
            self._holder.close()
            self._holder = self._scope.child()
            while self._parts:
                self._scope.entities.forget(self._parts.popitem()[1].entity_id)
        if device != self._device:
            self._device = device
            self._scope.registry.ensure_device("wled", device)

    def _add(self, parts: Iterable[Part]) -> None:
        for part in parts:
            part.unique_id = self._device.identifiers[0][1] + part.key
            part.device, part.area = self._device, self._area
            part.follow()
            self._parts[part.key] = part
            try:
                self._holder.add_entity(part)
            except BadSetting as error:
                self._holder.notice("clash", error.message, "Is the device configured twice?")
