"""What a device only tells."""

import contextlib
from datetime import UTC, datetime

import aioesphomeapi as api

from tonttu.domains.binary_sensor import BinarySensor
from tonttu.domains.event import EventEntity
from tonttu.domains.sensor import Sensor

from .remote import Remote, reading, word

_TIMES = ("timestamp", "uptime")


class RemoteBinarySensor(Remote, BinarySensor):
    REPORT = api.BinarySensorState

    def describe(self, info: api.BinarySensorInfo) -> None:
        if info.is_status_binary_sensor:
            self.available, self.is_on = True, False

    def take(self, report: api.BinarySensorState) -> None:
        known = None if report.missing_state else report.state
        self.is_on = self.info.is_status_binary_sensor or known

    def disconnect(self) -> None:
        if self.info.is_status_binary_sensor:  # to say so is what it is for
            self.is_on = False
            self.write()
        else:
            super().disconnect()


class RemoteSensor(Remote, Sensor):
    REPORT = api.SensorState

    def describe(self, info: api.SensorInfo) -> None:
        self.force_update = info.force_update
        if self.device_class not in _TIMES:
            self.unit = info.unit_of_measurement or None
            self.display_precision = max(info.accuracy_decimals, 0)
            self.state_class = word(info.state_class) if info.state_class else None

    def take(self, report: api.SensorState) -> None:
        self.value = None if report.missing_state else reading(report.state)
        if self.value is not None and self.device_class in _TIMES:
            with contextlib.suppress(ValueError, OverflowError, OSError):  # the domain complains
                self.value = datetime.fromtimestamp(self.value, UTC)


class RemoteTextSensor(Remote, Sensor):
    REPORT = api.TextSensorState

    def take(self, report: api.TextSensorState) -> None:
        self.value = None if report.missing_state else report.state
        if self.value and self.device_class in ("date", *_TIMES):
            with contextlib.suppress(ValueError):  # the domain complains
                time = datetime.fromisoformat(self.value)
                self.value = time.date() if self.device_class == "date" else time


class RemoteEvent(Remote, EventEntity):
    REPORT = api.Event
    ALWAYS_REPORTS = False

    def describe(self, info: api.EventInfo) -> None:
        self.event_types = info.event_types

    def report(self, report: api.Event) -> None:
        if report.event_type in self.event_types:
            self.trigger(report.event_type)
