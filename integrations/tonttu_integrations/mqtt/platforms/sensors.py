"""What only reports: sensors, binary sensors, events and device trackers."""

from datetime import datetime
from typing import Any, ClassVar

import voluptuous as vol

from tonttu.automation.templates import TemplateError
from tonttu.domains.binary_sensor import BinarySensor
from tonttu.domains.device_tracker import DeviceTracker
from tonttu.domains.event import EventEntity
from tonttu.domains.sensor import STATE_CLASSES, Sensor
from tonttu.integration import Undo, values

from ..entities.base import MqttEntity
from ..entities.classes import UNITS, takes_unit
from ..entities.options import (
    COUNT,
    Config,
    Option,
    any_case_of,
    apart,
    required,
    strings,
)
from ..entities.reading import NONE, among, reads, require_object


class _Expiring(MqttEntity):
    """With `expire_after`, it is unavailable until its first message, and when they stop."""

    OPTIONS = {
        "expire_after": COUNT,
        "force_update": False,
        "entity_category": values.one_of(("diagnostic",)),
    }
    REQUIRED = ("state_topic",)
    FIELD: ClassVar[str]
    """The one that holds its reading."""

    _lifetime = 0
    _deadline = 0.0
    _cancel_expiry: Undo | None = None

    def configure(self) -> None:
        self.force_update = self.config["force_update"]
        self._lifetime = self.config.get("expire_after", 0)
        if self._cancel_expiry and not self._lifetime:
            self._cancel_expiry()
            self._cancel_expiry = None
        self.is_expired = bool(self._lifetime) and self._cancel_expiry is None

    def added(self) -> None:
        super().added()
        if self._lifetime and (saved := self.link.memory.get(self.memory_key)):
            self.link.memory.remove(self.memory_key)
            left = min(saved.get("until", 0) - self.kernel.clock.now(), self._lifetime)
            if left > 0:
                self.restore(saved["reading"])
                self.live_for(left)

    def leave(self) -> None:
        if self._cancel_expiry:
            self._cancel_expiry()
            clock = self.link.scope.clock
            until = clock.now() + self._deadline - clock.monotonic()
            self.link.memory.put(
                self.memory_key, {"reading": getattr(self, self.FIELD), "until": until}
            )
        super().leave()

    def restore(self, reading: Any) -> None:
        setattr(self, self.FIELD, reading)

    def live_for(self, seconds: float) -> None:
        """One timer serves many messages: when it is early, it is set again."""
        clock = self.link.scope.clock
        self._deadline = clock.monotonic() + seconds
        if self._cancel_expiry is None:
            self._cancel_expiry = clock.call_later(seconds, self._expire)
            self.is_expired = False
            self.available = self._is_available()

    def _expire(self) -> None:
        self._cancel_expiry = None
        if (left := self._deadline - self.link.scope.clock.monotonic()) > 0.001:
            self.live_for(left)
        else:
            self.is_expired = True
            self.check_availability()


class MqttSensor(_Expiring, Sensor):
    DEFAULT_NAME = "MQTT Sensor"
    FIELD = "value"
    NOT_ATTRIBUTES = ("last_reset", "state_class")
    OPTIONS = {
        "unit_of_measurement": values.or_none(values.string),
        "state_class": any_case_of(STATE_CLASSES),
        "suggested_display_precision": COUNT,
        "options": strings,
    }

    @classmethod
    def check(cls, config: Config) -> None:
        super().check(config)
        kind, unit = config.get("device_class"), config.get("unit_of_measurement") or ""
        if not unit.strip():
            config.pop("unit_of_measurement", None)
        elif not takes_unit(kind, unit):
            fitting = UNITS[str(kind)].replace(",", ", ") or "no unit"
            raise vol.Invalid(f"the class {kind} takes {fitting}", ["unit_of_measurement"])
        state_class = config.get("state_class")
        if state_class == "measurement_angle" and unit != "°":
            raise vol.Invalid("an angle needs the unit °", ["state_class"])
        if "last_reset_value_template" in config and state_class != "total":
            raise vol.Invalid("needs the state class total", ["last_reset_value_template"])
        if "options" in config:
            apart(config, "options", "unit_of_measurement")
            if kind != "enum" or state_class or not config["options"]:
                message = "needs an option, the device class enum, and no state class"
                raise vol.Invalid(message, ["options"])

    def configure(self) -> None:
        super().configure()
        config = self.config
        self.unit, self.state_class = config.get("unit_of_measurement"), config.get("state_class")
        self.options = config.get("options")
        self.display_precision = config.get("suggested_display_precision")

    def restore(self, reading: Any) -> None:
        self.value = reading if self.numeric or reading is None else self._parse(str(reading))

    @reads("state_topic", "value_template", strict=True, blank=True)
    def _read_state(self, text: str) -> None:
        if self._lifetime:
            self.live_for(self._lifetime)
        if text == NONE:
            self.value = None
        elif not self._numeric:
            self.value = self._parse(text)
        elif text:
            self.value = text

    @reads("state_topic", "last_reset_value_template", optional=True)
    def _read_last_reset(self, text: str) -> None:
        self.last_reset = datetime.fromisoformat(text)

    def complain(self, message: Any, error: Exception) -> None:
        if self._lifetime and isinstance(error, TemplateError):  # a sign of life all the same
            self.live_for(self._lifetime)
        super().complain(message, error)

    def _parse(self, text: str) -> Any:
        if self.device_class in (None, "enum"):
            return among(text, self.options) if self.options else text
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            return None
        return moment.date() if self.device_class == "date" else moment


class MqttBinarySensor(_Expiring, BinarySensor):
    DEFAULT_NAME = "MQTT Binary sensor"
    FIELD = "is_on"
    OPTIONS = {"payload_on": "ON", "payload_off": "OFF", "off_delay": COUNT}

    _cancel_delay: Undo | None = None

    @reads("state_topic", "value_template", blank=True)
    def _read_state(self, text: str) -> None:
        config = self.config
        if self._lifetime:
            self.live_for(self._lifetime)
        if text.strip():
            among(text, (config["payload_on"], config["payload_off"], NONE))
            self.sense(True if text == config["payload_on"] else None if text == NONE else False)

    def sense(self, is_on: bool | None) -> None:
        self.is_on = is_on
        if self._cancel_delay:
            self._cancel_delay()
        if is_on and (delay := self.config.get("off_delay")) is not None:
            self._cancel_delay = self.link.scope.clock.call_later(delay, self._fall)

    def _fall(self) -> None:
        self.is_on = False
        self.write()

    def leave(self) -> None:
        if self._cancel_delay:
            self._cancel_delay()
            self.is_on = False
        super().leave()


class MqttEvent(MqttEntity, EventEntity):
    DEFAULT_NAME = "MQTT Event"
    NOT_ATTRIBUTES = ("event_type", "event_types")
    OPTIONS = {"event_types": required(strings)}
    REQUIRED = ("state_topic",)

    def configure(self) -> None:
        self.event_types = self.config["event_types"]

    @reads("state_topic", "value_template", strict=True, news=True)
    def _read_event(self, text: str) -> None:
        if text not in (NONE, "{}"):
            details = require_object(text)
            self.trigger(str(details.pop("event_type")), details)


class MqttDeviceTracker(MqttEntity, DeviceTracker):
    OPTIONS = {
        "payload_home": "home",
        "payload_not_home": "not_home",
        "payload_reset": NONE,
        "source_type": Option(values.one_of(("gps", "router", "bluetooth", "bluetooth_le")), "gps"),
    }

    @classmethod
    def check(cls, config: Config) -> None:
        super().check(config)
        values.at_least_one("state_topic", "json_attributes_topic")(config)

    def configure(self) -> None:
        self.source_type = self.config["source_type"]

    @reads("state_topic", "value_template")
    def _read_place(self, text: str) -> None:
        config = self.config
        places = {
            config["payload_reset"]: None,
            config["payload_not_home"]: "not_home",
            config["payload_home"]: "home",
        }
        self.location_name = places.get(text, text[:255])

    def take_attributes(self, attributes: dict[str, Any]) -> None:
        has_position = "latitude" in attributes or "longitude" in attributes
        latitude, longitude, accuracy = (
            attributes.pop(key, None) for key in ("latitude", "longitude", "gps_accuracy")
        )
        if has_position:
            is_valid = _is_within(latitude, 90) and _is_within(longitude, 180)
            self.latitude, self.longitude = (latitude, longitude) if is_valid else (None, None)
            self.gps_accuracy = accuracy if isinstance(accuracy, int | float) else 0
        super().take_attributes(attributes)


def _is_within(degrees: object, limit: int) -> bool:
    return isinstance(degrees, int | float) and abs(degrees) <= limit


CLASSES = (MqttSensor, MqttBinarySensor, MqttEvent, MqttDeviceTracker)
