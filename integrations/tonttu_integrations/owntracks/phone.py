"""One phone, and what its reports say of where it is."""

from collections.abc import Mapping
from typing import Any

import voluptuous as vol

from tonttu.domains._zones import place_name, position_of
from tonttu.domains.device_tracker import DeviceTracker
from tonttu.integration import Scope, State, values
from tonttu.kernel.codec import utc
from tonttu.kernel.names import slug

MAX_REGIONS = 20

_TEXT = values.string_up_to(200)
_FIELDS: dict[Any, Any] = {
    vol.Required("_type"): str,
    vol.Required("lat"): values.number(-90, 90),
    vol.Required("lon"): values.number(-180, 180),
    "acc": values.number(),
    "tst": values.number(0),
    **dict.fromkeys(("batt", "bs", "vel", "cog"), vol.All(values.number(), round)),
    **dict.fromkeys(("t", "tid", "desc", "event"), _TEXT),
    "inregions": [_TEXT],
}
REPORT = vol.Schema(_FIELDS, extra=vol.REMOVE_EXTRA)
_ATTRIBUTES = {"vel": "velocity", "cog": "course", "bs": "battery_status", "tid": "tid"}


class Phone(DeviceTracker):
    def __init__(self, scope: Scope, config: Mapping[str, Any], key: str) -> None:
        self._scope = scope
        self._config = config
        self._store = scope.store()
        self.unique_id = self.key = key
        self.name = key.replace("/", " ")
        kept = self._store.get(key, {})
        self._fix: dict[str, Any] = kept.get("fix", {})
        self._regions: list[str] = kept.get("regions", [])
        """Those that the app has entered and not left. They win over a wandering GPS."""
        self._place()

    def attributes(self) -> dict[str, Any]:
        shown = {name: self._fix[key] for key, name in _ATTRIBUTES.items() if key in self._fix}
        if self._fix:
            shown["update_timestamp"] = utc(self._fix["tst"]).isoformat()
        return super().attributes() | shown

    def take(self, report: dict[str, Any]) -> None:
        now = self._scope.clock.now()
        # A phone whose clock is ahead must not shut out its own later reports.
        report["tst"] = min(report.get("tst", now), now)
        is_new = report["tst"] >= self._fix.get("tst", 0)
        is_exact = 0 < report.get("acc", 0) <= self._config["max_gps_accuracy"]
        if report["_type"] == "transition":
            self._cross(report)
        elif self._config["events_only"] or not (is_new and is_exact):
            return
        else:  # this mends a departure whose message was lost
            self._regions = [one for one in self._regions if one in report.get("inregions", ())]
        if is_new and is_exact:
            self._fix = {key: self._fix[key] for key in ("batt", "bs") if key in self._fix} | report
        self._store.put(self.key, {"fix": self._fix, "regions": self._regions})
        self._place()
        self.write()

    def _cross(self, report: dict[str, Any]) -> None:
        region = report.get("desc", "")
        self._regions = [one for one in self._regions if one != region]
        # A beacon that is no zone travels, on a key ring or in a car, and names no place.
        is_place = region and (report.get("t") != "b" or self._zone(region))
        if report.get("event") == "enter" and is_place:
            self._regions = [*self._regions, region][-MAX_REGIONS:]

    def _name(self, region: str) -> str:
        region = region.lstrip("-")
        return str(self._config["region_mapping"].get(region, region))

    def _zone(self, region: str) -> State | None:
        return self._scope.states.get(f"zone.{slug(self._name(region))}")

    def _place(self) -> None:
        fix = self._fix
        self.latitude, self.longitude = fix.get("lat"), fix.get("lon")
        self.gps_accuracy, self.battery_level = fix.get("acc", 0), fix.get("batt")
        self.location_name = None
        if self._regions:
            zone = self._zone(self._regions[-1])
            self.location_name = place_name(zone) if zone else self._name(self._regions[-1])
            if zone and (centre := position_of(zone)):
                (self.latitude, self.longitude), self.gps_accuracy = centre, 0
