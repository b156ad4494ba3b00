"""Locks, sirens and alarms."""

import secrets
from functools import partialmethod
from typing import Any

from tonttu.automation.templates import template
from tonttu.domains import alarm_control_panel as alarm
from tonttu.domains import lock
from tonttu.domains.siren import Siren, SirenFeature
from tonttu.integration import Fields, values
from tonttu.kernel.codec import encode

from ..entities.base import Commanded, MqttEntity
from ..entities.options import Option, some_of, strings
from ..entities.reading import NONE, among, json_object, reads, reads_field
from .controls import Switched, pattern

# Where a device uses one payload for two states, the first of these is meant.
_LOCK_STATES = ("jammed", "opening", "locking", "open", "unlocking", "locked", "unlocked")


class MqttLock(Commanded, lock.Lock):
    DEFAULT_NAME = "MQTT Lock"
    OPTIONS = {
        "code_format": pattern,
        "payload_lock": "LOCK",
        "payload_unlock": "UNLOCK",
        "payload_open": values.string,
        "payload_reset": NONE,
        **{f"state_{state}": state.upper() for state in _LOCK_STATES},
    }

    def configure(self) -> None:
        super().configure()
        self.code_format = self.config["code_format"]
        self.features = lock.LockFeature.OPEN if "payload_open" in self.config else 0
        if self.assumed_state and self.state is None:
            self.state = "unlocked"

    def _parse(self, text: str) -> str:
        states = {self.config[f"state_{state}"]: state for state in reversed(_LOCK_STATES)}
        return states[among(text, states)]

    _read_state = reads_field("state_topic", "value_template", "state", _parse, "payload_reset")

    async def _work(self, payload: str, state: str, code: str | None = None) -> None:
        await self.send("command_topic", self.config[payload], code=code)
        self.assume("state_topic", state=state)

    lock = partialmethod(_work, "payload_lock", "locked")
    unlock = partialmethod(_work, "payload_unlock", "unlocked")
    open = partialmethod(_work, "payload_open", "open")


_SOUND = Fields(
    {"tone": values.string, "duration": values.integer(0), "volume_level": values.number(0, 1)}
)


class MqttSiren(Switched, Siren):
    DEFAULT_NAME = "MQTT Siren"
    NOT_ATTRIBUTES = ("tone", "duration", "volume_level")
    OPTIONS = {
        "available_tones": strings,
        "command_off_template": template,
        "state_on": values.string,
        "state_off": values.string,
        "support_duration": True,
        "support_volume_set": True,
    }

    def configure(self) -> None:
        super().configure()
        config = self.config
        self.available_tones = config["available_tones"]
        offered = {
            "duration": config["support_duration"] and SirenFeature.DURATION,
            "tone": bool(self.available_tones) and SirenFeature.TONES,
            "volume_level": config["support_volume_set"] and SirenFeature.VOLUME_SET,
        }
        self.features = SirenFeature.TURN_ON | SirenFeature.TURN_OFF | sum(offered.values())
        self._sound: dict[str, Any] = {key: None for key, feature in offered.items() if feature}
        if self.assumed_state and self.is_on is None:
            self.is_on = False

    def attributes(self) -> Any:
        return {**super().attributes(), **self._sound}

    @reads("state_topic", "state_value_template")
    def _read_power(self, text: str) -> None:
        report = json_object(text)
        self.take_power(text if report is None else report.pop("state", None))
        sound = {key: value for key, value in _SOUND(report).items() if key in self._sound}
        if "tone" in sound:
            among(sound["tone"], self.available_tones)
        self._sound = self._sound | sound

    async def turn_on(self, **sound: Any) -> None:
        await self._order("command_template", self.config["payload_on"], sound)
        self.assume("state_topic", is_on=True, _sound=self._sound | sound)

    async def turn_off(self) -> None:
        key = (
            "command_off_template" if "command_off_template" in self.config else "command_template"
        )
        await self._order(key, self.config["payload_off"], {})
        self.assume("state_topic", is_on=False)

    async def _order(self, key: str, state: str, sound: dict[str, Any]) -> None:
        variables = {"state": state, **sound}
        payload = self.fill(key, state, variables) if key in self.config else encode(variables)
        if payload and payload != NONE:
            await self.publish("command_topic", payload)


_ALARM_FEATURES = {str(one.name).lower(): one for one in alarm.AlarmFeature}
_REMOTE_CODES = ("REMOTE_CODE", "REMOTE_CODE_TEXT")


class MqttAlarm(MqttEntity, alarm.AlarmControlPanel):
    DEFAULT_NAME = "MQTT Alarm"
    COMMANDS = {"command_topic": "command_template"}
    REQUIRED = ("command_topic", "state_topic")
    OPTIONS = {
        "supported_features": Option(some_of(_ALARM_FEATURES), tuple(_ALARM_FEATURES)),
        "code": values.string,
        **{f"code_{kind}_required": True for kind in ("arm", "disarm", "trigger")},
        **{f"payload_{verb}": verb.upper() for verb in (*_ALARM_FEATURES, "disarm")},
    }

    def configure(self) -> None:
        config, code = self.config, self.config["code"]
        self.features = sum({_ALARM_FEATURES[name] for name in config["supported_features"]})
        self.code_arm_required = config["code_arm_required"]
        is_number = code == "REMOTE_CODE" or str(code).isdigit()
        self.code_format = None if code is None else "number" if is_number else "text"

    _read_state = reads_field(
        "state_topic", "value_template", "state", lambda _, text: among(text, alarm.STATES)
    )

    async def _order(self, verb: str, code: str | None = None) -> None:
        config, wanted = self.config, self.config["code"]
        if wanted is not None and config[f"code_{verb.partition('_')[0]}_required"]:
            is_right = secrets.compare_digest((code or "").encode(), wanted.encode())
            if not (code if wanted in _REMOTE_CODES else is_right):
                # Home Assistant's rules and keypads count on the call itself not failing.
                refusal = f"{self.entity_id} was given a wrong code, so nothing was sent to it."
                self.link.scope.notice(self.entity_id, refusal, "Try again with its code.")
                return
        self.link.scope.clear_notice(self.entity_id)
        action = config[f"payload_{verb}"]
        await self.send("command_topic", action, action=action, code=code)

    alarm_disarm = partialmethod(_order, "disarm")
    alarm_trigger = partialmethod(_order, "trigger")
    alarm_arm_home = partialmethod(_order, "arm_home")
    alarm_arm_away = partialmethod(_order, "arm_away")
    alarm_arm_night = partialmethod(_order, "arm_night")
    alarm_arm_vacation = partialmethod(_order, "arm_vacation")
    alarm_arm_custom_bypass = partialmethod(_order, "arm_custom_bypass")


CLASSES = (MqttLock, MqttSiren, MqttAlarm)
