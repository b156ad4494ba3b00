"""Sensors and binary sensors."""

from collections.abc import Mapping
from datetime import timedelta
from functools import partial
from typing import Any

import voluptuous as vol

from tonttu.automation.templates import as_boolean
from tonttu.domains.binary_sensor import BinarySensor
from tonttu.domains.sensor import STATE_CLASSES, Sensor
from tonttu.integration import Undo, values
from tonttu_integrations.template.entity import Results, Templated
from tonttu_integrations.template.results import period


class TemplateSensor(Templated, Sensor):
    READS = {
        "state": ("value", lambda result: result),
        "last_reset": ("last_reset", values.datetime),
    }
    SETTINGS = {
        "device_class": ("device_class", values.string),
        "state_class": ("state_class", values.one_of(STATE_CLASSES)),
        "unit_of_measurement": ("unit", values.string),
    }
    REQUIRED = ("state",)

    def derive(self, changed: Results) -> None:
        if self.value is not None and (not changed or "state" in changed):
            self.value = self._checked("state", self._reading, self.value)

    def _reading(self, result: Any) -> Any:
        if self.numeric:
            if isinstance(result, bool):
                raise vol.Invalid("expected a number")
            number = values.number()(result)
            return result if isinstance(result, int) else number
        if self.device_class in ("timestamp", "uptime"):
            if (moment := values.datetime(result)).tzinfo is None:
                raise vol.Invalid("expected a time with its offset; add '| as_local'")
            return moment
        return values.date(result) if self.device_class == "date" else str(result)


class TemplateBinarySensor(Templated, BinarySensor):
    READS = {
        "state": ("_told", as_boolean),
        **{key: (f"_{key}", period) for key in ("delay_on", "delay_off", "auto_off")},
    }
    SETTINGS = {
        "device_class": ("device_class", values.string),
        "unit_of_measurement": (None, values.string),
    }
    REQUIRED = ("state",)

    _told: bool | None = None
    _delay_on: timedelta | None = None
    _delay_off: timedelta | None = None
    _auto_off: timedelta | None = None
    _pending: tuple[bool, float] | None = None
    """What it turns to next, and when."""
    _cancel: Undo | None = None

    def derive(self, changed: Results) -> None:
        if not changed.keys() & {"state", "availability"}:
            return
        if not self.available:
            if self._pending and self._auto_off is None:  # a delay needs an unbroken watch
                self._await(None)
            return
        told = self._told
        delay = self._delay_on if told else self._delay_off
        if told is None or told == self.is_on or not delay:
            self._turn(told)
        elif self._pending is None or self._pending[0] != told:
            self._await((told, self.scope.clock.now() + delay.total_seconds()))

    def _turn(self, is_on: bool | None) -> None:
        self.is_on = is_on
        if is_on and self._auto_off is not None:
            self._await((False, self.scope.clock.now() + self._auto_off.total_seconds()))
        else:
            self._await(None)

    def _expire(self, is_on: bool) -> None:
        self._turn(is_on)
        self.write()

    def _await(self, pending: tuple[bool, float] | None) -> None:
        if self._cancel:
            self._cancel()
        self._pending, self._cancel = pending, None
        if pending:
            wait = pending[1] - self.scope.clock.now()
            self._cancel = self.scope.call_later(wait, partial(self._expire, pending[0]))
        if self.triggered or self.config.keys() & {"delay_on", "delay_off"}:
            self.save()

    def memory(self) -> dict[str, Any]:
        return super().memory() | {"is_on": self.is_on, "pending": self._pending}

    def restore(self, memory: Mapping[str, Any]) -> None:
        super().restore(memory)
        self.is_on, pending = memory["is_on"], memory["pending"]
        if pending is None:
            return
        if pending[1] > self.scope.clock.now():
            self._await((pending[0], pending[1]))
        elif self.triggered:
            self._turn(pending[0])
