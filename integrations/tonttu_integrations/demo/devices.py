"""Devices that do as they are told, and drive nothing."""

from typing import Any

from tonttu.domains.binary_sensor import BinarySensor
from tonttu.domains.cover import Cover, CoverFeature
from tonttu.domains.light import Light
from tonttu.domains.lock import Lock
from tonttu.domains.sensor import Sensor
from tonttu.domains.switch import Switch


class Lamp(Light):
    supported_color_modes = ("hs",)
    is_on = False
    brightness = 255
    hs_color = (38, 45)

    def turn_on(self, **data: Any) -> None:
        self.is_on = True
        self.brightness = data.get("brightness", self.brightness)
        self.hs_color = data.get("hs_color", self.hs_color)
        self.write()

    def turn_off(self) -> None:
        self.is_on = False
        self.write()


class Plug(Switch):
    is_on = False

    def turn_on(self) -> None:
        self.is_on = True
        self.write()

    def turn_off(self) -> None:
        self.is_on = False
        self.write()


class Curtain(Cover):
    device_class = "curtain"
    features = CoverFeature.OPEN | CoverFeature.CLOSE | CoverFeature.SET_POSITION
    current_position = 100
    is_closed = False

    def open_cover(self) -> None:
        self.set_cover_position(100)

    def close_cover(self) -> None:
        self.set_cover_position(0)

    def set_cover_position(self, position: int) -> None:
        self.current_position, self.is_closed = position, position == 0
        self.write()


class DoorLock(Lock):
    state = "locked"

    def lock(self, code: str | None = None) -> None:
        self.state = "locked"
        self.write()

    def unlock(self, code: str | None = None) -> None:
        self.state = "unlocked"
        self.write()


class Thermometer(Sensor):
    device_class = "temperature"
    unit = "°C"
    value = 21.5


class Window(BinarySensor):
    device_class = "window"
    is_on = False
