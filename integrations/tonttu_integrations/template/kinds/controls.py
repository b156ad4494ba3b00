"""Alarms, buttons, locks, numbers and selects."""

from typing import Any

from tonttu.automation.templates import TemplateError
from tonttu.domains import alarm_control_panel as alarm
from tonttu.domains import lock as locks
from tonttu.domains.button import Button
from tonttu.domains.number import Number
from tonttu.domains.select import Select
from tonttu.integration import ActionError, values
from tonttu_integrations.template.entity import Templated, does, sets, takes_code
from tonttu_integrations.template.results import state_text, texts, word


class TemplateAlarmControlPanel(Templated, alarm.AlarmControlPanel):
    READS = {"state": ("state", word(alarm.STATES))}
    SCRIPTS = {"disarm": 0, **{str(one.name).lower(): one for one in alarm.AlarmFeature}}
    SETTINGS = {
        "code_arm_required": ("code_arm_required", values.boolean),
        "code_format": (None, values.one_of(("no_code", "number", "text"))),
    }

    alarm_disarm = takes_code("disarm", "disarmed")
    alarm_trigger = takes_code("trigger", "triggered")
    alarm_arm_home = takes_code("arm_home", "armed_home")
    alarm_arm_away = takes_code("arm_away", "armed_away")
    alarm_arm_night = takes_code("arm_night", "armed_night")
    alarm_arm_vacation = takes_code("arm_vacation", "armed_vacation")
    alarm_arm_custom_bypass = takes_code("arm_custom_bypass", "armed_custom_bypass")

    def configure(self) -> None:
        code_format = self.config.get("code_format", "number")
        self.code_format = None if code_format == "no_code" else code_format


class TemplateButton(Templated, Button):
    SCRIPTS = {"press": 0}
    SETTINGS = {"device_class": ("device_class", values.string)}
    REQUIRED = ("press",)
    STATE = ()

    press = does("press")


class TemplateLock(Templated, locks.Lock):
    READS = {
        "state": ("state", word(locks.STATES, "locked", "unlocked")),
        "code_format": ("code_format", lambda result: values.string(result) or None),
    }
    SCRIPTS = {"lock": 0, "unlock": 0, "open": locks.LockFeature.OPEN}
    REQUIRED = ("lock", "unlock")
    ASSUMES_FIRST = True

    lock = takes_code("lock", "locked")
    unlock = takes_code("unlock", "unlocked")
    open = takes_code("open", "open")

    async def command(self, key: str, variables: Any, **outcome: Any) -> None:
        if isinstance(error := self._results.get("code_format"), TemplateError):
            raise ActionError(f"{self.entity_id} cannot tell which code it needs. {error}")
        await super().command(key, variables, **outcome)


class TemplateNumber(Templated, Number):
    READS = {
        "state": ("value", values.number()),
        **{key: (key, values.number()) for key in ("min", "max", "step")},
    }
    SCRIPTS = {"set_value": 0}
    SETTINGS = {
        "device_class": ("device_class", values.string),
        "unit_of_measurement": ("unit", values.string),
    }
    REQUIRED = ("set_value",)
    ASSUMES_FIRST = True

    set_value = sets("set_value", "state")


class TemplateSelect(Templated, Select):
    READS = {"state": ("option", state_text), "options": ("options", texts)}
    SCRIPTS = {"select_option": 0}
    REQUIRED = ("options",)
    ASSUMES_FIRST = True

    select_option = sets("select_option", "state")
