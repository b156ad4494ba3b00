"""Dates, times of day, and both together."""

import datetime as dt
from abc import ABC, abstractmethod
from typing import Any

from tonttu.domains.date import Date
from tonttu.domains.datetime import DateTime
from tonttu.domains.time import Time
from tonttu.integration import values

from ..entities.base import Commanded
from ..entities.reading import reads_field


class _Moment(Commanded, ABC):
    value: Any

    @abstractmethod
    def parse(self, text: str) -> Any: ...

    _read_value = reads_field(
        "state_topic", "value_template", "value", lambda one, text: one.parse(text)
    )

    def added(self) -> None:
        super().added()
        if isinstance(self.value, str):  # it was assumed, and is stored as text
            self.value = self.restored(self.value)

    def restored(self, text: str) -> Any:
        return self.parse(text)

    async def set_value(self, **given: Any) -> None:
        value = given[self.domain]
        has_template = "command_template" in self.config
        await self.send("command_topic", value if has_template else value.isoformat())
        self.assume("state_topic", value=value)


class MqttDate(_Moment, Date):
    DEFAULT_NAME = "MQTT Date"

    def parse(self, text: str) -> dt.date:
        return values.datetime(text).date()


class MqttTime(_Moment, Time):
    DEFAULT_NAME = "MQTT Time"

    def parse(self, text: str) -> dt.time:
        return values.datetime(text).time() if "-" in text else values.time(text)


class MqttDateTime(_Moment, DateTime):
    DEFAULT_NAME = "MQTT Date/Time"
    OPTIONS = {"timezone": values.time_zone}

    def parse(self, text: str) -> dt.datetime:
        moment, zone = values.datetime(text), self.config["timezone"]
        if (moment.tzinfo is None) == (zone is None):
            raise ValueError("it needs either an offset or the setting 'timezone', but not both")
        return moment.replace(tzinfo=zone or moment.tzinfo)

    def restored(self, text: str) -> dt.datetime:
        return values.datetime(text)


CLASSES = (MqttDate, MqttTime, MqttDateTime)
