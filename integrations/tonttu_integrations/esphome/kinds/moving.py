"""Covers, valves and fans."""

import aioesphomeapi as api

from tonttu.domains.cover import Cover, CoverFeature
from tonttu.domains.fan import Fan, FanFeature
from tonttu.domains.valve import Valve, ValveFeature

from .remote import Remote, flags, scaled, word

_TILTS = CoverFeature.OPEN_TILT | CoverFeature.CLOSE_TILT | CoverFeature.SET_TILT_POSITION


class RemoteCover(Remote, Cover):
    REPORT = api.CoverState

    def describe(self, info: api.CoverInfo) -> None:
        self.features |= flags(
            {
                CoverFeature.STOP: info.supports_stop,
                CoverFeature.SET_POSITION: info.supports_position,
                CoverFeature.STOP_TILT: info.supports_stop_tilt,
                _TILTS: info.supports_tilt,
            }
        )

    def take(self, report: api.CoverState) -> None:
        self.is_closed = report.position == 0
        self.is_opening = report.current_operation is api.CoverOperation.IS_OPENING
        self.is_closing = report.current_operation is api.CoverOperation.IS_CLOSING
        if self.info.supports_position:
            self.current_position = scaled(report.position, 100)
        if self.info.supports_tilt:
            self.current_tilt_position = scaled(report.tilt, 100)

    async def travel(self, to_open: bool) -> None:
        self.send(position=float(to_open))

    def stop_cover(self) -> None:
        self.send(stop=True)

    def set_cover_position(self, position: int) -> None:
        self.send(position=position / 100)

    def open_cover_tilt(self) -> None:
        self.send(tilt=1.0)

    def close_cover_tilt(self) -> None:
        self.send(tilt=0.0)

    def stop_cover_tilt(self) -> None:
        self.send(stop_tilt=True)

    def set_cover_tilt_position(self, tilt_position: int) -> None:
        self.send(tilt=tilt_position / 100)


class RemoteValve(Remote, Valve):
    REPORT = api.ValveState

    def describe(self, info: api.ValveInfo) -> None:
        self.reports_position = info.supports_position
        self.features |= flags(
            {
                ValveFeature.STOP: info.supports_stop,
                ValveFeature.SET_POSITION: info.supports_position,
            }
        )

    def take(self, report: api.ValveState) -> None:
        self.is_closed = report.position == 0
        self.is_opening = report.current_operation is api.ValveOperation.IS_OPENING
        self.is_closing = report.current_operation is api.ValveOperation.IS_CLOSING
        self.current_position = scaled(report.position, 100)

    async def travel(self, to_open: bool) -> None:
        self.send(position=float(to_open))

    def stop_valve(self) -> None:
        self.send(stop=True)

    def set_valve_position(self, position: int) -> None:
        self.send(position=position / 100)


class RemoteFan(Remote, Fan):
    REPORT = api.FanState

    def describe(self, info: api.FanInfo) -> None:
        self.speed_count = max(info.supported_speed_count, 1)
        self.preset_modes = info.supported_preset_modes
        self.features |= flags(
            {
                FanFeature.SET_SPEED: info.supports_speed,
                FanFeature.OSCILLATE: info.supports_oscillation,
                FanFeature.DIRECTION: info.supports_direction,
                FanFeature.PRESET_MODE: info.supported_preset_modes,
            }
        )

    def take(self, report: api.FanState) -> None:
        self.is_on = report.state
        self.percentage = self.percentage_of(report.speed_level)
        self.oscillating = report.oscillating
        self.direction = word(report.direction)
        self.preset_mode = report.preset_mode or None

    def turn_on(self, percentage: int | None = None, preset_mode: str | None = None) -> None:
        speed = self.speed_of(percentage) if percentage and self.info.supports_speed else None
        self.send(state=percentage != 0, speed_level=speed, preset_mode=preset_mode)

    set_percentage = turn_on

    def turn_off(self) -> None:
        self.send(state=False)

    def set_preset_mode(self, preset_mode: str) -> None:
        self.send(preset_mode=preset_mode)

    def oscillate(self, oscillating: bool) -> None:
        self.send(oscillating=oscillating)

    def set_direction(self, direction: str) -> None:
        self.send(direction=api.FanDirection[direction.upper()])
