"""Locks, alarms and sirens."""

from functools import partialmethod

import aioesphomeapi as api
from aioesphomeapi import AlarmControlPanelCommand as Alarm

from tonttu.domains.alarm_control_panel import AlarmControlPanel
from tonttu.domains.lock import Lock, LockFeature
from tonttu.domains.siren import Siren, SirenFeature

from .remote import Remote, flags, word


class _Coded(Remote):
    """The device checks the code."""

    def command(self, command: int, code: str | None = None) -> None:
        self.send(command=command, code=code)


class RemoteLock(_Coded, Lock):
    REPORT = api.LockEntityState

    def describe(self, info: api.LockInfo) -> None:
        self.features = flags({LockFeature.OPEN: info.supports_open})
        self.code_format = info.code_format or None if info.requires_code else None

    def take(self, report: api.LockEntityState) -> None:
        self.state = word(report.state) if report.state else None

    lock = partialmethod(_Coded.command, api.LockCommand.LOCK)
    unlock = partialmethod(_Coded.command, api.LockCommand.UNLOCK)
    open = partialmethod(_Coded.command, api.LockCommand.OPEN)


class RemoteAlarm(_Coded, AlarmControlPanel):
    REPORT = api.AlarmControlPanelEntityState

    def describe(self, info: api.AlarmControlPanelInfo) -> None:
        self.features = info.supported_features
        self.code_format = "number" if info.requires_code else None
        self.code_arm_required = info.requires_code_to_arm

    def take(self, report: api.AlarmControlPanelEntityState) -> None:
        self.state = word(report.state)

    alarm_disarm = partialmethod(_Coded.command, Alarm.DISARM)
    alarm_trigger = partialmethod(_Coded.command, Alarm.TRIGGER)
    alarm_arm_home = partialmethod(_Coded.command, Alarm.ARM_HOME)
    alarm_arm_away = partialmethod(_Coded.command, Alarm.ARM_AWAY)
    alarm_arm_night = partialmethod(_Coded.command, Alarm.ARM_NIGHT)
    alarm_arm_vacation = partialmethod(_Coded.command, Alarm.ARM_VACATION)
    alarm_arm_custom_bypass = partialmethod(_Coded.command, Alarm.ARM_CUSTOM_BYPASS)


class RemoteSiren(Remote, Siren):
    REPORT = api.SirenState

    def describe(self, info: api.SirenInfo) -> None:
        self.available_tones = info.tones
        self.features |= flags(
            {
                SirenFeature.TONES: info.tones,
                SirenFeature.VOLUME_SET: info.supports_volume,
                SirenFeature.DURATION: info.supports_duration,
            }
        )

    def take(self, report: api.SirenState) -> None:
        self.is_on = report.state

    def turn_on(
        self,
        tone: str | None = None,
        duration: int | None = None,
        volume_level: float | None = None,
    ) -> None:
        seconds = duration and min(duration, 2**32 - 1)
        self.send(state=True, tone=tone, duration=seconds, volume=volume_level)

    def turn_off(self) -> None:
        self.send(state=False)
