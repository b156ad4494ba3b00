"""Simple controls: switches, buttons, scenes, notifiers, numbers, selects and texts."""

import re
from typing import Any, ClassVar

import voluptuous as vol

from tonttu.domains.button import Button
from tonttu.domains.notify import Notify
from tonttu.domains.number import Number
from tonttu.domains.scene import Scene
from tonttu.domains.select import Select
from tonttu.domains.switch import Switch
from tonttu.domains.text import Text
from tonttu.integration import Call, values
from tonttu.kernel.states import MAX_STATE_LENGTH

from ..entities.base import Commanded, MqttEntity
from ..entities.options import Config, Option, ordered, required, strings
from ..entities.reading import NONE, Reading, among, finite, reads, within

MAX_PATTERN_LENGTH = 1000


def pattern(value: Any) -> str:
    text = values.string(value)
    if len(text) > MAX_PATTERN_LENGTH:
        raise vol.Invalid(f"a pattern has at most {MAX_PATTERN_LENGTH} characters")
    try:
        re.compile(text)
    except (re.error, OverflowError, RecursionError) as error:
        raise vol.Invalid(f"this is not a regular expression: {error}") from None
    return text


class Switched(Commanded):
    """What is turned on and off by two payloads."""

    OPTIONS: ClassVar[dict[str, Any]] = {"payload_on": "ON", "payload_off": "OFF"}

    is_on: bool | None = None

    def take_power(self, text: Any) -> None:
        config = self.config
        if text == (config["state_on"] or config["payload_on"]):
            self.is_on = True
        elif text == (config["state_off"] or config["payload_off"]):
            self.is_on = False
        elif text == NONE:
            self.is_on = None

    _read_power = Reading("state_topic", "state_value_template", take_power)

    async def switch(self, is_on: bool) -> None:
        await self.send("command_topic", self.config["payload_on" if is_on else "payload_off"])
        self.assume("state_topic", is_on=is_on)

    async def turn_on(self) -> None:
        await self.switch(True)

    async def turn_off(self) -> None:
        await self.switch(False)


class MqttSwitch(Switched, Switch):
    DEFAULT_NAME = "MQTT Switch"
    OPTIONS = {"state_on": values.string, "state_off": values.string}

    _read_power = Reading("state_topic", "value_template", Switched.take_power)


class _Sending(MqttEntity):
    COMMANDS = {"command_topic": "command_template"}
    REQUIRED = ("command_topic",)


class MqttButton(_Sending, Button):
    DEFAULT_NAME = "MQTT Button"
    OPTIONS = {"payload_press": "PRESS"}

    async def press(self) -> None:
        await self.send("command_topic", self.config["payload_press"])


class MqttScene(_Sending, Scene):
    DEFAULT_NAME = "MQTT Scene"
    OPTIONS = {"payload_on": "ON"}

    async def activate(self, call: Call) -> None:
        await self.send("command_topic", self.config["payload_on"])


class MqttNotify(_Sending, Notify):
    DEFAULT_NAME = "MQTT notify"

    async def send_message(self, message: str) -> None:
        await self.send("command_topic", message)


class MqttNumber(Commanded, Number):
    DEFAULT_NAME = "MQTT Number"
    NOT_ATTRIBUTES = ("min", "max", "step")
    OPTIONS = {
        "min": Option(values.number(), 0.0),
        "max": Option(values.number(), 100.0),
        "step": Option(values.number(0.001), 1.0),
        "mode": Option(values.one_of(("auto", "box", "slider")), "auto"),
        "unit_of_measurement": values.or_none(values.string),
        "payload_reset": NONE,
    }

    @classmethod
    def check(cls, config: Config) -> None:
        super().check(config)
        ordered(config, "min", "max", may_equal=True)

    def configure(self) -> None:
        super().configure()
        config = self.config
        self.min, self.max, self.step = config["min"], config["max"], config["step"]
        self.mode, self.unit = config["mode"], config["unit_of_measurement"]

    @reads("state_topic", "value_template")
    def _read_value(self, text: str) -> None:
        if text == self.config["payload_reset"]:
            self.value = None
        else:
            self.value = within(int(text) if text.isdigit() else finite(text), self.min, self.max)

    async def set_value(self, value: float) -> None:
        value = int(value) if float(value).is_integer() else value
        await self.send("command_topic", value)
        self.assume("state_topic", value=value)


class MqttSelect(Commanded, Select):
    DEFAULT_NAME = "MQTT Select"
    OPTIONS = {"options": required(strings)}

    def configure(self) -> None:
        super().configure()
        self.options = self.config["options"]

    @reads("state_topic", "value_template")
    def _read_option(self, text: str) -> None:
        self.option = None if text.lower() == "none" else among(text, self.options)

    async def select_option(self, option: str) -> None:
        await self.send("command_topic", option)
        self.assume("state_topic", option=option)


class MqttText(Commanded, Text):
    DEFAULT_NAME = "MQTT Text"
    OPTIONS = {
        "min": Option(values.integer(0), 0),
        "max": Option(values.integer(0, MAX_STATE_LENGTH), MAX_STATE_LENGTH),
        "mode": Option(values.one_of(("text", "password")), "text"),
        "pattern": pattern,
    }

    @classmethod
    def check(cls, config: Config) -> None:
        super().check(config)
        ordered(config, "min", "max", may_equal=True)

    def configure(self) -> None:
        super().configure()
        config = self.config
        self.min, self.max = config["min"], config["max"]
        self.mode, self.pattern = config["mode"], config["pattern"]

    @reads("state_topic", "value_template", blank=True)
    def _read_value(self, text: str) -> None:
        if not self.min <= len(text) <= self.max:
            raise ValueError(f"it does not have {self.min} to {self.max} characters")
        self.value = text

    async def set_value(self, value: str) -> None:
        await self.send("command_topic", value)
        self.assume("state_topic", value=value)


CLASSES = (MqttSwitch, MqttButton, MqttScene, MqttNotify, MqttNumber, MqttSelect, MqttText)
