"""A burglar alarm."""

from enum import IntFlag

from tonttu.config import values
from tonttu.domains._base import ALWAYS, Data, Declared, command
from tonttu.kernel.actions import Risk
from tonttu.kernel.errors import InvalidCall

MODES = ("home", "away", "night", "vacation", "custom_bypass")
STATES = ("disarmed", "arming", "disarming", "pending", "triggered", *(f"armed_{m}" for m in MODES))


class AlarmFeature(IntFlag):
    ARM_HOME = 1
    ARM_AWAY = 2
    ARM_NIGHT = 4
    TRIGGER = 8
    ARM_CUSTOM_BYPASS = 16
    ARM_VACATION = 32


class AlarmControlPanel(Declared):
    """A subclass has `alarm_disarm(code=None)` and, as far as its features go, `alarm_trigger`
    and `alarm_arm_<mode>`, with the same argument. It checks the code, or has the device do so.
    """

    domain = "alarm_control_panel"
    features: int = 0
    CHANGING = dict.fromkeys(("code_format", "changed_by", "code_arm_required"), ALWAYS)

    state: str | None = None
    """One of `STATES`."""
    code_format: str | None = None
    """`number` or `text`, if it takes a code."""
    code_arm_required = True
    changed_by: str | None = None

    def risk(self, action: str, declared: Risk) -> Risk:
        # Going from `armed_away` or `triggered` to `armed_home` is as good as disarming.
        rearming = ".alarm_arm_" in action and self.state != "disarmed"
        return Risk.DANGEROUS if rearming else declared


def _check_code(panel: AlarmControlPanel, data: Data) -> None:
    if panel.code_arm_required and not data.get("code"):
        raise InvalidCall(f"Arming {panel.entity_id} needs a code.")


_CODE = {"code": values.string}

ACTIONS = (
    command("alarm_control_panel.alarm_disarm", "Disarm an alarm.", _CODE, risk=Risk.DANGEROUS),
    command(
        "alarm_control_panel.alarm_trigger",
        "Set off an alarm.",
        _CODE,
        features=AlarmFeature.TRIGGER,
        risk=Risk.DANGEROUS,
    ),
    *(
        command(
            f"alarm_control_panel.alarm_arm_{mode}",
            f"Arm an alarm in its {mode.replace('_', ' ')} mode.",
            _CODE,
            features=AlarmFeature[f"ARM_{mode.upper()}"],
            check=_check_code,
        )
        for mode in MODES
    ),
)
