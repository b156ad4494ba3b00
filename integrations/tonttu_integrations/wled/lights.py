"""A light for each segment, and one for the whole when there are several."""

from typing import Any

from tonttu.domains._base import check_choice
from tonttu.domains.light import Light, LightFeature

from .part import Part
from .reports import RGB, TEMPERATURE, WHITE, Json, name_of
from .strip import Strip

_MODES = {
    0: ("onoff",),
    RGB: ("rgb",),
    WHITE: ("brightness",),
    RGB | WHITE: ("rgbw",),
    TEMPERATURE: ("color_temp",),
    RGB | TEMPERATURE: ("rgb", "color_temp"),
    WHITE | TEMPERATURE: ("color_temp",),
    RGB | WHITE | TEMPERATURE: ("rgbw", "color_temp"),
}
_LONGEST_TRANSITION = 65.0
"""The device counts its milliseconds in 16 bits."""


def _fade(transition: float | None) -> Json:
    return {} if transition is None else {"tt": round(min(transition, _LONGEST_TRANSITION) * 10)}


class MainLight(Part, Light):
    features = LightFeature.TRANSITION
    supported_color_modes = ("brightness",)

    def __init__(self, strip: Strip) -> None:
        super().__init__(strip, "", "Main")

    def take(self, said: Json) -> None:
        self.is_on = said["on"] and any(one["on"] for one in said["seg"])
        self.brightness = said["bri"]

    async def turn_on(self, brightness: int | None = None, transition: float | None = None) -> None:
        fields = _fade(transition) | ({"bri": brightness} if brightness else {})
        if not any(one["on"] for one in self._strip.segments.values()):
            fields["seg"] = [{"id": number, "on": True} for number in self._strip.segments]
        await self.send(on=True, **fields)

    async def turn_off(self, transition: float | None = None) -> None:
        await self.send(on=False, **_fade(transition))


class SegmentLight(Part, Light):
    """The only segment also works the device's own switch and dimmer."""

    features = LightFeature.EFFECT | LightFeature.TRANSITION

    def __init__(self, strip: Strip, segment: int) -> None:
        super().__init__(strip, "", None, segment)

    @property
    def _alone(self) -> bool:
        return len(self._strip.segments) == 1

    def take(self, said: Json) -> None:
        whole, effects = self._strip.report["state"], self._strip.names.effects
        self.is_on = whole["on"] and said["on"]
        self.brightness = round(said["bri"] * whole["bri"] / 255) if self._alone else said["bri"]
        self.effect_list, self.effect = list(effects), name_of(said["fx"], effects)
        self.supported_color_modes = modes = _MODES[said["lc"] & (RGB | WHITE | TEMPERATURE)]
        self._white = [0, 0, 0, 255] if said["lc"] & WHITE else [255, 255, 255, 0]
        self.rgbw_color = color = [*said["col"][0], 0][:4]
        self.rgb_color = color[:3]
        # The device has no such mode: plain white stands for it.
        self.color_mode = modes[-1] if color == self._white else modes[0]
        warm, cold = self.whites
        self.color_temp_kelvin = round(warm + said["cct"] / 255 * (cold - warm))

    async def turn_on(self, transition: float | None = None, **data: Any) -> None:
        whole: Json = {"on": True, **_fade(transition)}
        segment: Json = {"id": self._segment, "on": True}
        if "brightness" in data:
            segment["bri"] = data["brightness"]
            if self._alone:
                whole["bri"], segment["bri"] = data["brightness"], 255
        if color := data.get("rgb_color", data.get("rgbw_color")):
            segment["col"] = [color]
        if "color_temp_kelvin" in data:
            warm, cold = self.whites
            share = min(max((data["color_temp_kelvin"] - warm) / (cold - warm), 0), 1)
            segment |= {"cct": round(share * 255), "col": [self._white]}
        if "effect" in data:
            check_choice(self, "effect", data["effect"], self.effect_list)
            segment["fx"] = self._strip.names.effects[data["effect"]]
        await self._strip.send(**whole, seg=[segment])

    async def turn_off(self, transition: float | None = None) -> None:
        off: Json = {"on": False} if self._alone else {"seg": [{"id": self._segment, "on": False}]}
        await self._strip.send(**off, **_fade(transition))
